import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager

import pandas as pd
import pytest

from rankwright.registry import LABEL_RANKING

pytestmark = pytest.mark.xdist_group("replication")
BOTH = ("ordering", "label_ranking")


@pytest.fixture(scope="module")
def finished(checkout):
    project = checkout()
    project.run(*BOTH, "--cores", "2")
    return project


def planned(project, *words):
    """Return the outputs that a run would make, except the tables, figures and report."""
    outputs = [path.removeprefix("results/") for _, path in project.planned(*BOTH, *words)]
    return {path for path in outputs if re.search("replicate-|/folds/|/clusters/|/data/", path)}


@contextmanager
def set_aside(path, replacement=None):
    kept = path.rename(path.with_name("kept"))
    if replacement:
        path.write_text(replacement)
    yield
    kept.replace(path)


def test_targets_named_together_each_get_their_report(finished):
    scores = pd.read_csv(finished.folder / "results/ordering/scores.csv")
    assert len(scores) == 4 * (4 + 2 + 2) * 2
    assert scores.groupby("noise")["draw"].unique().map(list).to_dict() == {
        "none": [0, 1, 4, 5],
        "swap": [0, 4],
        "attribute": [0, 4],
    }
    assert scores["rho"].mean() > 0.3
    for part in reversed(BOTH):
        page = (finished.folder / f"results/{part}/report.html").read_text(encoding="utf-8")
        assert re.findall(r'<section id="(\w+)"', page) == [part]
        assert "snakemake --cores 2 full" in page
        assert not re.search(r'src="(?!data:)', page)
    assert "rest on 4 draws" in page


def test_the_report_has_contents_keys_and_no_table_that_a_phone_cuts_off(finished, browse):
    steps = """
      for (const box of all("details")) box.open = true;
      const target = link => page.getElementById(link.getAttribute("href").slice(1));
      const hasKey = box => box.previousElementSibling.textContent.includes("Key:");
      const facts = {
        tables: [all("table").length],
        cut: all(".scroll").filter(box => box.scrollWidth > box.clientWidth),
        dead: all("a").filter(link => !target(link)),
        keyless: all(".scroll:has(.compared)").filter(box => !hasKey(box)),
        contents: all("nav a").map(link => link.textContent),
        methods: all("dt").map(term => term.textContent),
      };"""
    for part, methods in {
        "ordering": ["CC", "TR"],
        "label_ranking": ["1-Rank", "naive-Kmeans"],
    }.items():
        facts = browse(finished.folder / "results" / part, steps)
        assert int(facts("tables")[0]) > 5
        assert facts("cut") == facts("dead") == facts("keyless") == []
        assert facts("overflow") == ["0"]
        assert facts("methods") == methods
    assert "The loss in clustering" in facts("contents")


def test_forcing_one_methods_file_on_one_data_set_runs_that_job_alone(finished):
    path = "results/label_ranking/folds/slides/checker/naive-Kmeans.csv"
    assert finished.planned("--force", path) == [("cross_validate", path)]


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in finished.run(*BOTH, "--cores", "2")


def test_a_deleted_artifact_is_made_again_with_what_follows_from_it(finished):
    path = "ordering/replicate-1/predictions/TR/swap-0.1.npz"
    with set_aside(finished.folder / "results" / path):
        again = planned(finished)
    assert again == {path}


def test_a_changed_setting_reruns_only_its_users(finished):
    again = planned(
        finished, "--config", "label_ranking={n_clusters: 4}", "ordering={noise_levels: [0.2]}"
    )
    assert again
    assert all("-0.2" in path for path in again)


def edited(project, name, old, new):
    source = project.folder / "src/rankwright" / name
    text = source.read_text(encoding="utf-8")
    assert old in text
    return set_aside(source, text.replace(old, new))


def test_an_edited_method_reruns_only_that_method(finished):
    definition = "class ThurstoneRegression("
    with edited(finished, "ordering/thurstone.py", definition, f"{definition}Edited, "):
        again = planned(finished)
    assert len(again) == 2 * 3
    assert all("/TR" in path for path in again)


def test_an_edited_ranker_reruns_its_folds_and_its_clusters_alone(finished):
    module, name = LABEL_RANKING["naive-Kmeans"].target.removeprefix("rankwright.").split(":")
    with edited(finished, f"{module.replace('.', '/')}.py", f"class {name}(", f"class {name}(E, "):
        assert planned(finished) == {
            f"label_ranking/{kind}/{dataset}/naive-Kmeans.csv"
            for kind in ("folds/slides", "clusters")
            for dataset in ("circles", "checker")
        }


def test_an_edited_line_of_the_registry_reruns_only_that_method(finished):
    with edited(finished, "registry.py", 'ties="codes"', 'ties="codes", n_bins=4'):
        again = planned(finished)
    assert again
    assert all("/TR" in path for path in again)


def test_an_edited_template_reruns_no_fit(finished):
    with edited(finished, "report/templates/parts.html", "Their claims", "What it says"):
        rules = {rule for rule, _ in finished.planned(*BOTH)}
    assert {"ordering_section", "label_ranking_section"} <= rules
    assert all(rule.endswith(("_section", "_report")) for rule in rules)


def test_a_new_release_of_a_library_reruns_the_fits(finished, tmp_path, monkeypatch):
    (tmp_path / "numpy-99.dist-info").mkdir()
    (tmp_path / "numpy-99.dist-info/METADATA").write_text("Name: numpy\nVersion: 99\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "label_ranking/folds/slides/circles/1-Rank.csv" in planned(finished)


def test_a_source_file_that_is_saved_unchanged_reruns_nothing(finished):
    with edited(finished, "arrays.py", "import", "import"):
        assert not finished.planned(*BOTH)


def test_a_deleted_report_is_written_again(finished):
    page = finished.folder / "results/ordering/report.html"
    before = page.read_bytes()
    page.unlink()
    finished.run(*BOTH, "--cores", "2")
    assert page.read_bytes() == before


def test_a_killed_run_on_one_core_ends_with_the_same_bytes(finished, checkout):
    project = checkout()
    tables = (
        "results/ordering/tables/table3.csv",
        "results/label_ranking/folds/slides/circles/naive-Kmeans.csv",
    )
    command = project.command(*tables, "--cores", "1")
    with subprocess.Popen(
        command, cwd=project.folder, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        while run.poll() is None and not list(project.folder.glob("logs/ordering/train/*/*/*")):
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
    assert "--unlock" in project.run(*tables, "--cores", "1", check=False)
    project.run("--unlock")
    project.run(*tables, "--cores", "1")
    assert {name.removeprefix("results/") for name in tables} <= set(project.tables())
    assert project.tables().items() <= finished.tables().items()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sead=3", "key 'sead': there is no such key. Did you mean 'seed'?"),
        ("ordering={methods: [XX]}", "'XX' is not one of"),
        ("sushi=nowhere", "nowhere does not exist"),
    ],
)
def test_a_wrong_setting_gets_a_short_message(finished, setting, message):
    printed = finished.run("-n", "--config", setting, check=False)
    assert message in printed
    assert len(printed.splitlines()) < 4
