"""A user's class runs in its own process. These tests check how it fails and what it imports."""

import numpy as np
import pytest

from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.protocol import Protocol
from rankwright.studies.design import Contender
from rankwright.studies.isolation import TrialFiles, run_in_subprocess
from rankwright.studies.outcomes import Outcome

RANKS = np.tile([1.0, 2.0, 3.0], (20, 1))
PROBLEM = LabelProblem(RANKS, RANKS, np.array(list("abc")), np.arange(20), np.arange(20))


class Job:
    """Runs a class whose `predict` has the given body, as the workflow's rule would."""

    def __init__(self, folder, body, file="mine.py"):
        imports = "import importlib, os, sys"
        source = f"{imports}\nclass Mine:\n fit = print\n def predict(self, X): {body}\n"
        (folder / file).write_text(source)
        self.contender = Contender("mine", f"{folder}/{file}:Mine", folder=str(folder))
        self.files = TrialFiles(*(str(folder / name) for name in TrialFiles._fields))

    def run(self):
        fold_maker = FoldMaker("set", [PROBLEM], Protocol(1, 2), 1)
        run_in_subprocess(fold_maker, self.contender, lambda splits, _: splits, self.files)
        return Outcome.load(self.files.outcome)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("raise KeyError('k')", "KeyError: 'k'"),
        ("raise SystemExit", "SystemExit"),
        ("os.kill(os.getpid(), 9)", "Its process was ended by SIGKILL."),
        ("return X[:, 0]", "predict gave the shape (10,), not rows × labels, (10, 3)."),
        ("return X * float('nan')", "predict gave NaN"),
        ("return (", "SyntaxError"),
    ],
)
def test_whatever_a_method_does_its_failure_is_recorded(tmp_path, body, error):
    assert Job(tmp_path, body).run().error.startswith(error)


def test_a_methods_workers_are_ended_and_not_waited_for(tmp_path):
    late = "lambda: (__import__('time').sleep(20), open('late', 'w'))"
    start = f"__import__('multiprocessing').get_context('fork').Process(target={late}).start()"
    assert not Job(tmp_path, f"{start}; return X").run().error
    assert not (tmp_path / "late").exists()


@pytest.mark.parametrize(
    ("file", "helper", "body"),
    [
        ("mine.py", "utils/sign.py", "from utils import sign; return sign.SIGN * X"),
        ("mine_v1.2.py", "sign.py", "import sign; return sign.SIGN * X"),
        ("mine.py", "sign.py", "return importlib.import_module('sign').SIGN * X"),
        ("mine.py", "../sign.py", "sys.path.append('..'); import sign; return sign.SIGN * X"),
        ("mine.py", "sign.txt", "return int(open('sign.txt').read()[7:]) * X"),
    ],
)
def test_a_class_uses_the_files_beside_it_as_they_are_now(tmp_path, file, helper, body):
    folder = tmp_path / "experiment"
    (folder / "utils").mkdir(parents=True)
    job = Job(folder, body, file)
    for sign in (1, -1, 1):
        (folder / helper).write_text(f"SIGN = {sign}")
        assert job.run().scores[0]["tau"] == sign
