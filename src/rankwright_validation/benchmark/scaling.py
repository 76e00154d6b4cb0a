"""This module measures time and memory on ever more rankings, each of 10 from 1,000 items."""

import sys
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.files import Location, replacing
from rankwright.label_ranking.mmpl.mixture import PrototypeMixture
from rankwright.ordering.plackett_luce import PlackettLuce
from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.rankings.data import Rankings
from rankwright.readers.read import read_rankings
from rankwright_validation.benchmark.processes import cost_of
from rankwright_validation.benchmark.timing import best_of, timed

N_ITEMS = 1000
LENGTH = 10
N_COLUMNS = 4
BASELINE = "reading, baseline"
_READING_RUNS = 5
# This script uses only documented names, so that any release can run it.
_READING_SCRIPT = """
import sys, time
from rankwright import read_rankings
started = time.process_time()
read_rankings(sys.argv[1], unranked="not-shown")
print(time.process_time() - started)
"""


class SideTables(NamedTuple):
    """Holds the items' attributes and the respondents' features."""

    items: pd.DataFrame
    features: Array


def side_tables(n_rankings: int, seed: int) -> SideTables:
    rng = stream(seed, "scaling tables")
    names = [f"item {number}" for number in range(N_ITEMS)]
    items = pd.DataFrame(rng.normal(size=(N_ITEMS, N_COLUMNS)), names)
    return SideTables(items, rng.normal(size=(n_rankings, N_COLUMNS)))


def write_survey(path: Location, n_rankings: int, seed: int) -> None:
    """Write a made-up survey in the layout `long`.

    The sign of a respondent's first feature decides whether they like or dislike the second
    attribute.
    """
    items, features = side_tables(n_rankings, seed)
    rng = stream(seed, "scaling rankings")
    # The steps sum to less than the number of items, so no item is shown twice.
    steps = rng.integers(1, N_ITEMS // LENGTH, (n_rankings, LENGTH)).cumsum(axis=1)
    shown = (rng.integers(N_ITEMS, size=(n_rankings, 1)) + steps) % N_ITEMS
    first, second = items.to_numpy().T[:2]
    utilities = first[shown] + np.sign(features[:, :1]) * second[shown]
    utilities += rng.gumbel(size=shown.shape)
    table = {
        "ranking": np.repeat(np.arange(n_rankings), LENGTH),
        "item": pd.Categorical.from_codes(shown.ravel(), items.index),
        "rank": (-utilities).argsort().argsort().ravel() + 1,
    }
    with replacing(path) as scratch:
        pd.DataFrame(table).to_csv(scratch, index=False)


def measure(step: str, path: Location, seed: int) -> float:
    """Return the CPU seconds of a fit. It reads the file first, so peak memory covers both."""
    rankings = read_rankings(path, unranked="not-shown")
    work = partial(_fit, step, rankings, side_tables(len(rankings), seed))
    (fastest,) = best_of(partial(timed, work))
    return fastest.seconds


def measure_reading(path: Location, baseline: str | None) -> pd.DataFrame:
    """Read the file several times in new processes, and return the least time and peak memory.

    `baseline` is a Python with another release installed. If it is given, the two take turns.
    """
    pythons = {"reading": sys.executable} | ({BASELINE: baseline} if baseline else {})
    runs = []
    for _ in range(_READING_RUNS):
        for step, python in pythons.items():
            cost, printed = cost_of([python, "-c", _READING_SCRIPT, str(path)])
            seconds = float(printed.split()[-1])
            runs.append({"step": step, "seconds": seconds, "peak_mb": cost.peak_mb})
    return pd.DataFrame(runs).groupby("step", as_index=False, sort=False).min()


def _fit(step: str, rankings: Rankings, tables: SideTables) -> None:
    if step == "MM-PL":
        PrototypeMixture(random_state=0).fit(tables.features, rankings)
    elif step == "TR":
        ThurstoneRegression().fit(rankings, tables.items)
    else:
        PlackettLuce().fit(rankings)
