"""These tests check the target of each published table, and `rankwright replicate`."""

import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from rankwright.cli import main, replicate
from rankwright.workflow.targets import TARGETS

pytestmark = pytest.mark.xdist_group("tables")


@pytest.fixture(scope="module")
def project(checkout):
    return checkout()


def test_every_listed_target_is_a_rule(project, capsys):
    assert main(["replicate", "--list"]) == 0
    listed = re.findall(r"^([a-z]\w+) ", capsys.readouterr().out, re.MULTILINE)
    assert listed == list(TARGETS)
    assert set(listed) <= set(re.findall(r"^\w+", project.run("--list-rules"), re.MULTILINE))


def test_a_table_runs_only_what_it_needs(project):
    def fits(target):
        return {path.partition("predictions/")[2] for _, path in project.planned(target)} - {""}

    assert fits("table3") == {"CC/none-0.0.npz", "TR/none-0.0.npz"}
    assert fits("table6") - fits("table3") == {"CC/swap-0.1.npz", "TR/swap-0.1.npz"}
    methods = {
        path.rpartition("/")[2]
        for rule, path in project.planned("prediction_table")
        if rule == "cross_validate"
    }
    assert methods == {"1-Rank.csv"}


def test_tables_on_the_papers_grid_are_printed_beside_the_published_ones(tmp_path):
    (tmp_path / "few.yaml").write_text(
        "ordering: {methods: [CC], draws: 2}\n"
        "label_ranking: {methods: [naive-Kmeans], datasets: [circles], missing: [0], folds: 2}"
    )
    words = ["table3", "--out", str(tmp_path), "clustering_table"]
    command = [sys.executable, "-m", "rankwright", "replicate", *words, "--configfile", "few.yaml"]
    printed = subprocess.check_output(command, cwd=tmp_path, stderr=subprocess.STDOUT, text=True)
    assert len(printed) < 2500
    table = pd.read_csv(tmp_path / "results/ordering/tables/table3.csv")
    assert f"{table['ours'][0]:.3f} (0.811)" in printed
    assert "(0.444)" in printed
    assert set(table["draws"]) == {2}
    assert "rule train_ordering:" in (tmp_path / "logs/snakemake.log").read_text()
    for latex in tmp_path.glob("results/**/tables/*.tex") if shutil.which("pdflatex") else []:
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", latex]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("words", "targets", "flags"),
    [
        ("", ["all"], []),
        ("full -- all", ["full", "all"], []),
        ("--cores 2 table3 --seed 3 table4", ["table3", "table4"], []),
        ("-- --config seed=2 table9", ["table9"], ["--config", "seed=2"]),
        ("-- -k results/a.csv -p results/b.csv", ["results/a.csv", "results/b.csv"], ["-k", "-p"]),
        ("table3 -- --forcerun plot_ordering", ["table3"], ["--forcerun", "plot_ordering"]),
    ],
)
def test_targets_and_options_may_come_in_any_order(monkeypatch, tmp_path, words, targets, flags):
    calls = []
    monkeypatch.setattr(replicate, "run_workflow", lambda *given, **_: calls.append(given[-2:]))
    monkeypatch.setattr(replicate, "_summary", lambda *_: [])
    monkeypatch.chdir(tmp_path)
    assert main(["replicate", *words.split()]) == 0
    assert calls == [(targets, flags)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tabel3", "Did you mean 'table3'?"),
        ("results/nothing.csv", "No rule to produce results/nothing.csv"),
        ("-- --configfile other.yaml", "before the lone --"),
        ("-- --config seed", "Invalid config definition"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(tmp_path, capfd, words, message):
    assert main(["replicate", "--out", str(tmp_path), *words.split()]) == 1
    printed = "".join(capfd.readouterr())
    assert message in printed
    assert "Traceback" not in printed
