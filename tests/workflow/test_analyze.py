import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from rankwright import analyze
from rankwright.cli import main
from rankwright.workflow.folder import SURVEY_FILES, locked, publish
from rankwright.workflow.job import explain

pytestmark = pytest.mark.xdist_group("analyze")
ANALYZE = ["analyze", "my survey.csv", "--out", "my results", "--cores", "2"]


class Installed:
    """Holds the unpacked wheel, ahead of the checkout on the path, and a user's folder."""

    def __init__(self, project, fixtures):
        self.package, self.folder = project.folder / "site", project.folder.with_name("my work")
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist"]
        subprocess.run(build, cwd=project.folder, check=True, capture_output=True)
        with zipfile.ZipFile(next(project.folder.glob("dist/*.whl"))) as wheel:
            wheel.extractall(self.package)
        self.shipped = self.files()
        environment = project.folder / "my environment"
        environment.symlink_to(sys.prefix)
        self.python = environment / Path(sys.executable).relative_to(sys.prefix)
        self.folder.mkdir()
        shutil.copy(fixtures / "exports/qualtrics.csv", self.folder / "my survey.csv")
        shutil.copy(project.folder / "small.yaml", self.folder)

    def files(self):
        return {path for path in self.package.rglob("*") if "__pycache__" not in path.parts}

    def start(self, *words, path=os.defpath):
        return subprocess.Popen(
            [self.python, "-m", "rankwright", *words],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.package), "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # If a shell runs the tests in the background, children would inherit ignoring Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def run(self, *words, code=0, **options):
        with self.start(*words, **options) as process:
            printed = process.communicate(timeout=600)[0]
        assert process.returncode == code, printed
        return printed

    def results(self, name="my results"):
        paths = (self.folder / name / file for file in SURVEY_FILES)
        return {path.name: path.read_bytes() for path in paths if path.exists()}


@pytest.fixture(scope="module")
def installed(checkout, fixtures):
    wheel = Installed(checkout(), fixtures)
    wheel.run(*ANALYZE)
    return wheel


def test_the_wheel_analyses_a_survey(installed, fixtures):
    out = installed.folder / "my results"
    expected = json.loads((fixtures / "exports/expected.json").read_text())["score"]
    items = pd.read_csv(out / "items.csv")
    assert list(items)[:6] == ["item", "place", "score", "se", "place_low", "place_high"]
    # The file is rounded to the precision that the errors warrant: here two decimals.
    rounded = {item: round(score, 2) for item, score in expected.items()}
    assert items.set_index("item")["score"].to_dict() == rounded
    assert json.loads((out / "summary.json").read_text())["n_segments"] == 1
    assert installed.files() == installed.shipped


def test_python_and_the_command_write_the_same_files(installed, root, tmp_path):
    example = root / "data/example"
    sides = {"items": example / "flavours.csv", "respondents": example / "people.csv"}
    flags = [f"--{name}={path}" for name, path in sides.items()]
    installed.run("analyze", example / "survey.csv", *flags, "--seed=3", "--out=example")
    analyze(example / "survey.csv", **sides, seed=3).save(tmp_path)
    assert installed.results("example") == installed.results(tmp_path)


def test_the_wheel_replicates(installed):
    target = "results/ordering/tables/table3.csv"
    installed.run("replicate", target, "--out", "the papers", "--configfile", "small.yaml")
    assert len(pd.read_csv(installed.folder / "the papers" / target)) == 2 * 4
    assert installed.files() == installed.shipped


def test_interrupted_and_killed_runs_are_finished_by_repeating_them(installed):
    words = [*ANALYZE, "--out", "cut short"]
    logs = installed.folder / "cut short/.rankwright/logs/surveys/survey"
    for stop, step in ((signal.SIGINT, "read.log"), (signal.SIGKILL, "find_consensus.log")):
        with installed.start(*words) as process:
            while process.poll() is None and not (logs / step).exists():
                time.sleep(0.01)
            os.killpg(process.pid, stop)
            assert "Traceback" not in process.communicate()[0]
        assert not (installed.folder / "cut short/report.html").exists()
    installed.run(*words)
    assert installed.results("cut short") == installed.results()


def test_a_failed_step_leaves_the_last_report_whole(installed):
    before = installed.results()
    step = installed.package / "rankwright/_workflow/scripts/report_survey.py"
    sound = step.read_text()
    step.write_text(sound.replace("write_report(", "raise MemoryError("))
    printed = installed.run(*ANALYZE, "--title", "Another", code=1)
    step.write_text(sound)
    assert "Out of memory" in printed
    assert len(printed.splitlines()) < 15
    assert installed.results() == before


def test_snakemakes_own_errors_are_shown(installed):
    assert "No rule to produce nosuch" in installed.run(*ANALYZE, "--", "-R", "nosuch", code=1)


def test_the_slurm_profile_without_slurm_says_so(installed, tmp_path):
    for program in ("bash", "which"):
        (tmp_path / program).symlink_to(shutil.which(program))
    words = [*ANALYZE, "--out", "no cluster", "--profile", "slurm"]
    assert "sbatch is not on the PATH" in installed.run(*words, code=1, path=str(tmp_path))


@pytest.fixture
def analyze_into(fixtures, capsys):
    def run(out):
        assert main(["analyze", str(fixtures / "exports/long.csv"), "--out", str(out)]) == 1
        return capsys.readouterr().err

    return run


def test_a_users_file_is_not_overwritten(analyze_into, write):
    theirs = write("mine", "items.csv")
    assert "'items.csv', which the results would replace" in analyze_into(theirs.parent)
    assert theirs.read_text() == "mine"


def test_a_second_run_in_one_folder_is_refused(analyze_into, tmp_path):
    with locked(tmp_path):
        assert "Another run is using" in analyze_into(tmp_path)


def test_an_unwritable_folder_is_named(analyze_into, write):
    assert "Cannot use" in analyze_into(write("a file", "taken") / "out")


def test_a_disk_that_fills_while_publishing_changes_no_file(installed, tmp_path, monkeypatch):
    old, new = tmp_path / "out", tmp_path / "new"
    shutil.copytree(installed.folder / "my results", old)
    new.mkdir()
    for name in SURVEY_FILES:
        (new / name).write_text("new")

    def copy(source, target):
        Path(target).write_text("ne")
        if source.name == "pairs.csv":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", copy)
    with pytest.raises(OSError, match="No space") as raised:
        publish(new, old, [], SURVEY_FILES)
    assert "The disk is full" in explain(raised.value)
    assert {path.name: path.read_bytes() for path in old.iterdir() if path.is_file()} == (
        installed.results()
    )


def test_the_docs_experiment_then_an_edit_that_breaks_one_method(installed, root):
    page = (root / "docs/experiments.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(\w+\.\w+)`[^`]*?:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        (installed.folder / name).write_text(text, encoding="utf-8")
    command = re.search(r"```sh\nrankwright (.*)", page)[1].split()
    installed.run(*command)
    out = installed.folder / "comparison"
    scores = pd.read_csv(out / "scores.csv")
    assert ",".join(scores) == "dataset,method,missing,repeat,fold,tau,loss,seconds"
    assert scores["method"].tolist() == ["PairwiseComparison"] * 8 + ["mine"] * 8
    assert "PairwiseComparison & mine" in (out / "table.tex").read_text()
    assert (out / "predictions/panel/mine.csv").exists()

    ranker = installed.folder / "ranker.py"
    ranker.write_text(ranker.read_text().replace("return self\n", "raise KeyError('oops')\n"))
    assert "'mine' failed on 'panel': KeyError: 'oops'" in installed.run(*command, code=1)
    # Even the seconds are the same, so the other method was not run again.
    pd.testing.assert_frame_equal(pd.read_csv(out / "scores.csv"), scores[:8])
    assert not (out / "predictions/panel/mine.csv").exists()
    assert not list(out.rglob("outcomes/panel/mine.json"))


def test_a_method_runs_again_when_one_of_its_inputs_changes(installed):
    predict = "def predict(self, X): return int(open('sign.txt').read()) * X"
    files = {
        "signed.py": f"class Signed:\n fit = print\n {predict}\n",
        "echo.csv": "x,y,a,b\n" + "0.1,0.2,1,2\n0.4,0.3,2,1\n" * 4,
        "signed.yaml": (
            "datasets: [{file: echo.csv, labels: [a, b]}]\n"
            "methods: [{class: 'signed.py:Signed', inputs: [sign.txt]}]\n"
            "repeats: 1\nfolds: 2\n"
        ),
    }
    for name, text in files.items():
        (installed.folder / name).write_text(text)
    for sign in (1, -1):
        (installed.folder / "sign.txt").write_text(str(sign))
        installed.run("experiment", "signed.yaml", "--out", "signed")
        assert set(pd.read_csv(installed.folder / "signed/scores.csv")["tau"]) == {sign}


def test_several_questions_in_one_run_give_the_files_of_the_library(fixtures, tmp_path):
    file = fixtures / "cases/ten-questions-alike.csv"
    chosen = list(analyze(file, question="all"))[:2]
    flags = [word for question in chosen for word in ("--question", question)]
    assert main(["analyze", str(file), "--out", str(tmp_path / "run"), *flags]) == 0
    analyze(file, question=chosen).save(tmp_path / "library")

    def files(name):
        paths = (tmp_path / name).glob("[!.]*/**/*")
        return {path.relative_to(tmp_path / name): path for path in paths if path.is_file()}

    run, library = files("run"), files("library")
    assert run.keys() == library.keys()
    for name in ["report.html", *(path for path in run if path.name in ("items.csv", "items.svg"))]:
        assert (tmp_path / "run" / name).read_text() == (tmp_path / "library" / name).read_text()


def test_a_survey_in_a_path_with_braces_and_then_a_step_that_was_cut_short(fixtures, tmp_path):
    survey = tmp_path / "wave {a}/survey.csv"
    survey.parent.mkdir()
    shutil.copy(fixtures / "exports/long.csv", survey)
    words = ["analyze", str(survey), "--out", str(tmp_path / "out")]
    assert main(words) == 0
    items = (tmp_path / "out/items.csv").read_bytes()
    step = tmp_path / "out/.rankwright/results/surveys/survey/steps/consensus.npz"
    step.write_bytes(step.read_bytes()[:200])
    assert main([*words, "--title", "Another"]) == 0
    assert "Another" in (tmp_path / "out/report.html").read_text()
    assert (tmp_path / "out/items.csv").read_bytes() == items


def test_an_upgrade_whose_files_have_older_dates_reruns_what_it_changes(installed):
    installed.run(*ANALYZE)
    module = installed.package / "rankwright/survey/findings/order.py"
    released = module.read_text()
    module.write_text(released.replace("Taken together", "Upgraded: not equally"))
    os.utime(module, (10**9, 10**9))
    installed.run(*ANALYZE)
    module.write_text(released)
    assert "Upgraded" in (installed.folder / "my results/summary.json").read_text()
