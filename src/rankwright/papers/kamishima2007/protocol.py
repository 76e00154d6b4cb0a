"""This module runs leave-one-out on the artificial example sets, as in Sects. 4.1.2 and 4.1.3."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.fold_maker import FoldMaker, Step
from rankwright.experiments.learner import Learner
from rankwright.experiments.orders import OrderingProblem
from rankwright.experiments.protocol import LEAVE_ONE_OUT, NO_NOISE
from rankwright.experiments.run import Run
from rankwright.files import Location, read_arrays
from rankwright.papers.kamishima2007.grid import ExampleSetGrid, count_sets, count_shapes

DATASET = "example-sets"
_NO_JOB = {"method": "", "noise": "", "level": 0.0}
SCORE_COLUMNS = ["example_set", "length", "n_orders", "noise", "level", "method", "rho", "draw"]


def left_out_run(
    learner: Learner,
    examples: Sequence[OrderingProblem],
    seed: int,
    noise: tuple[str, float] = (NO_NOISE, 0.0),
    replicate: int = 0,
) -> Run:
    """Return the run of one method under one kind and level of noise.

    The first replicate has the random streams of an experiment on `example-sets`.
    """
    kind, level = noise
    name = f"{DATASET} {replicate}" if replicate else DATASET
    protocol = replace(LEAVE_ONE_OUT, noise={kind: [level]})
    return Run(FoldMaker(name, examples, protocol, seed), learner)


def predictions(run: Run, steps: Iterable[Step]) -> dict[str, Array]:
    """Return each example set's number and mean ρ, and the predicted ranks end to end."""
    scores = []
    ranks = []
    for step in steps:
        batches = run.predict(step)
        scores += run.score(batches)
        ranks += [batch.predicted.astype(np.int8) for batch in batches]
    return {
        "example_set": np.array([row.repeat for row in scores]),
        "rho": np.array([row.rho for row in scores]),
        "ranks": np.concatenate(ranks),
    }


def read_scores(
    paths: Sequence[Location], jobs: Sequence[tuple[str, str, float]], grid: ExampleSetGrid
) -> pd.DataFrame:
    """Return the rows of scores.csv, from saved `predictions` and each one's method and noise."""
    shapes = np.array(list(product(grid["lengths"], grid["n_orders"])))
    tables = [pd.DataFrame({"example_set": np.zeros(0, int), "rho": 0.0, **_NO_JOB})]
    for path, (method, noise, level) in zip(paths, jobs, strict=True):
        saved = read_arrays(path)
        table = pd.DataFrame({name: saved[name] for name in ("example_set", "rho")})
        tables.append(
            table.sort_values("example_set").assign(method=method, noise=noise, level=level)
        )
    scores = pd.concat(tables, ignore_index=True)
    scores[["length", "n_orders"]] = shapes[scores["example_set"] % count_shapes(grid)]
    return scores.assign(draw=scores["example_set"] // count_sets(grid))[SCORE_COLUMNS]
