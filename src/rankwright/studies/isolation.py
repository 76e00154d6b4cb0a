"""This module runs each trial in its own process, so that one method's crash stops no other.

A trial is one method's cross-validation on one data set.
"""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir, redirect_stderr
from multiprocessing import active_children, get_context
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rankwright.errors import RankwrightError
from rankwright.experiments.fold_maker import FoldMaker, Step
from rankwright.files import write_csv, write_text
from rankwright.studies.design import Contender
from rankwright.studies.outcomes import Outcome
from rankwright.studies.results import results_of

STDOUT = 1
STDERR = 2
Progress: TypeAlias = Callable[[Sequence[Step], str], Iterable[Step]]


class TrialFiles(NamedTuple):
    outcome: str
    predictions: str
    log: str


def run_in_subprocess(
    fold_maker: FoldMaker, contender: Contender, progress: Progress, files: TrialFiles
) -> None:
    """Run a trial, and write its outcome and predictions. What the method prints is logged.

    A user's class runs in the experiment's folder.
    """
    process = get_context("fork").Process(
        target=_run, args=(fold_maker, contender, progress, files)
    )
    process.start()
    process.join()
    if not Path(files.outcome).exists():
        _record_failure(fold_maker, contender, files, _describe_exit(process.exitcode or 0))


def _run(
    fold_maker: FoldMaker, contender: Contender, progress: Progress, files: TrialFiles
) -> None:
    with redirect_stderr(os.fdopen(os.dup(STDERR), "w")):  # progress stays on the terminal
        steps = progress(fold_maker.steps(), f"{contender.name} on {fold_maker.dataset}")
    _print_to(files.log)
    try:
        with chdir(contender.folder or "."):
            results = results_of(fold_maker, contender, steps)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        _record_failure(fold_maker, contender, files, _one_line(error))
        return
    finally:
        # This process would wait for its workers, and joblib's stay idle for five minutes.
        for worker in active_children():
            worker.kill()  # the worker may have inherited a handler that ignores SIGTERM
    write_csv(files.predictions, results.predictions)
    write_text(files.outcome, results.outcome.text())


def _print_to(log: str) -> None:
    """Redirect the file descriptors to the log, which also catches C code and subprocesses."""
    with Path(log).open("a", encoding="utf-8") as file:
        os.dup2(file.fileno(), STDOUT)
        os.dup2(file.fileno(), STDERR)
    sys.stderr = sys.stdout


def _record_failure(
    fold_maker: FoldMaker, contender: Contender, files: TrialFiles, error: str
) -> None:
    write_text(files.predictions, "")
    write_text(files.outcome, Outcome(fold_maker.dataset, contender.name, [], error).text())


def _one_line(error: BaseException) -> str:
    message = " ".join(str(error).split())[:300]
    if isinstance(error, RankwrightError):
        return message
    return f"{type(error).__name__}: {message}".removesuffix(": ")


def _describe_exit(code: int) -> str:
    if code >= 0:
        return f"Its process ended with the exit code {code}."
    advice = " It may have run out of memory." if code == -signal.SIGKILL else ""
    return f"Its process was ended by {signal.Signals(-code).name}.{advice}"
