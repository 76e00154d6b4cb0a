"""This module times each feature through the command and through Python, beside a baseline.

The baseline is a Python with an earlier release installed. A command's time includes starting it.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import yaml

import rankwright
from rankwright.experiments.trial import Timed
from rankwright.files import write_csv, write_text
from rankwright.options import flag_of
from rankwright_validation.benchmark.processes import Cost, cost_of
from rankwright_validation.benchmark.timing import best_of, timed
from rankwright_validation.benchmark.workloads import RESULTS, SURVEY, WORKLOADS, Workload

EXPERIMENT = "experiment"
EXPERIMENT_METHODS = ["IB-PL", "MM-PL refined", "RankingEnsemble"]
# Each of these tables takes one more step of the analysis.
STEP_TABLES = ("curves", "items", "partworths", "individuals", "quality", "menus", "segments")
_NOT_RUN = Cost(np.nan, np.nan)


class FeatureRow(NamedTuple):
    """This is a row of features.csv. A step within `analyze` is only timed in Python."""

    feature: str
    python_seconds: float = np.nan
    command_seconds: float = np.nan
    baseline_seconds: float = np.nan
    peak_mb: float = np.nan
    baseline_peak_mb: float = np.nan


def time_workload(name: str, size: int, seed: int, baseline: str | None) -> pd.DataFrame:
    """Return the `FeatureRow`s of one made-up study of one size."""
    workload = WORKLOADS[name](size, seed)
    time_features = {EXPERIMENT: _time_experiment, "planning": _time_planning}.get(
        name, _time_survey
    )
    with _in_a_new_folder():
        for file, table in workload.tables.items():
            write_csv(file, table)
        rows = list(time_features(workload, baseline))
    return pd.DataFrame([{"workload": name, "size": size, **row._asdict()} for row in rows])


def time_replication(
    target: str, copies: dict[str, str], seed: int, baseline: str | None
) -> pd.DataFrame:
    """Time a target from nothing. Each release has to compile its code, as on a first run.

    `copies` holds the config's `sushi` and `kebi`, where those are not to be downloaded.
    """
    config = {key: str(Path(path).absolute()) for key, path in copies.items()} | {"seed": seed}
    words = ["replicate", target, "--out", RESULTS, "--cores", "1", "--configfile", "config.yaml"]
    costs = []
    for python in filter(None, (sys.executable, baseline)):
        with _in_a_new_folder() as folder:
            write_text("config.yaml", yaml.safe_dump(config))
            cache = str(folder / "compiled")
            costs.append(cost_of([python, "-m", "rankwright", *words], NUMBA_CACHE_DIR=cache)[0])
    row = _row(f"replicate {target}", np.nan, *costs)
    return pd.DataFrame([{"workload": "papers", "size": np.nan, **row._asdict()}])


def _time_survey(workload: Workload, baseline: str | None) -> Iterator[FeatureRow]:
    flags = [word for key, value in workload.options.items() for word in (flag_of(key), value)]
    read: Callable[[], Any] = partial(rankwright.analyze, SURVEY, **workload.options)
    analysis, seconds = timed(read)
    yield _row("check", seconds, _command_cost(["check", SURVEY, *flags]))
    steps: dict[str, Callable[[], object]] = {}
    if isinstance(analysis, rankwright.Analysis):
        steps = {table: partial(getattr, analysis, table) for table in STEP_TABLES}
    steps["the rest"] = partial(analysis.save, "saved")
    for step, work in steps.items():
        step_seconds = timed(work).seconds
        seconds += step_seconds
        yield FeatureRow(f"analyze: {step}", step_seconds)
    yield _row("analyze", seconds, *_workflow_costs(["analyze", SURVEY, *flags], baseline))
    for words, call in workload.follow_ups:
        yield _row(words[0], timed(partial(call, analysis)).seconds, _command_cost(words))


def _time_experiment(workload: Workload, baseline: str | None) -> Iterator[FeatureRow]:
    ranks = workload.tables[SURVEY].drop(columns="respondent")
    write_csv("panel.csv", workload.tables["people.csv"].drop(columns="respondent").join(ranks))
    panel = {"name": "panel", "file": "panel.csv", "labels": list(ranks)}
    settings: dict[str, Any] = {"datasets": [panel], "methods": EXPERIMENT_METHODS, "repeats": 1}
    write_text("experiment.yaml", yaml.safe_dump(settings))
    costs = _workflow_costs([EXPERIMENT, "experiment.yaml"], baseline)
    yield _row(EXPERIMENT, timed(partial(rankwright.experiment, **settings)).seconds, *costs)


def _time_planning(workload: Workload, _: str | None) -> Iterator[FeatureRow]:
    cost = _command_cost(["design", "--items", "items.csv", "--versions", "20", "--out", "d.csv"])
    design = partial(rankwright.design, items="items.csv", versions=20)
    yield _row("design", timed(design).seconds, cost)
    words = ["power", "d.csv", "--effects", "effects.csv", "--answer", "best-worst"]
    power = partial(rankwright.power, "d.csv", "effects.csv", answer="best-worst")
    yield _row("power", timed(power).seconds, *_workflow_costs(words, baseline=None))


def _workflow_costs(words: list[str], baseline: str | None) -> list[Cost]:
    """Return our cost and the baseline's. We run last, so that our results remain."""

    def attempt(python: str) -> Timed[Cost]:
        shutil.rmtree(RESULTS, ignore_errors=True)
        cost = _command_cost([*words, "--out", RESULTS, "--cores", "1"], python)
        return Timed(cost, cost.seconds)

    attempts = [partial(attempt, python) for python in (baseline, sys.executable) if python]
    return [fastest.answer for fastest in reversed(best_of(*attempts))]


def _command_cost(words: list[str], python: str = sys.executable) -> Cost:
    return cost_of([python, "-m", "rankwright", *words])[0]


def _row(feature: str, python_seconds: float, ours: Cost, baseline: Cost = _NOT_RUN) -> FeatureRow:
    seconds = (python_seconds, ours.seconds, baseline.seconds)
    return FeatureRow(feature, *seconds, ours.peak_mb, baseline.peak_mb)


@contextmanager
def _in_a_new_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield Path(folder)
