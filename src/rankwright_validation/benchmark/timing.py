"""This module times both sides of a benchmark, and makes the rows of benchmarks.csv."""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rankwright.experiments.trial import Timed

T = TypeVar("T")

# A quick job is repeated until it has run for this long, and its best time counts.
ENOUGH_SECONDS = 20.0
MOST_REPEATS = 9


class BenchmarkRow(NamedTuple):
    """Holds a row of benchmarks.csv. `ours` and `theirs` are each side's value of the `measure`."""

    job: str
    peer: str
    ours_seconds: float
    peer_seconds: float
    speedup: float
    measure: str
    ours: float
    theirs: float


def timed(work: Callable[[], T]) -> Timed[T]:
    """Return the work's result and its CPU seconds, which other programs disturb least."""
    started = time.process_time()
    answer = work()
    return Timed(answer, time.process_time() - started)


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def best_of(*attempts: Callable[[], Timed[T]]) -> list[Timed[T]]:
    """Return each attempt's fastest run. The attempts take turns, so a slow spell hits them all."""
    rounds: list[list[Timed[T]]] = []
    spent = 0.0
    while len(rounds) < MOST_REPEATS and spent < ENOUGH_SECONDS:
        rounds.append([attempt() for attempt in attempts])
        spent += sum(run.seconds for run in rounds[-1])
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


def benchmark_row(
    job: str, peer: str, measure: str, ours: Timed[float], theirs: Timed[float] | None = None
) -> BenchmarkRow:
    """Return a row from each side's measure and seconds. `theirs` is None if the peer is absent."""
    if theirs is None:
        peer = f"{peer} (absent)"
        theirs = Timed(np.nan, np.nan)
    speedup = theirs.seconds / max(ours.seconds, 1e-9)
    return BenchmarkRow(
        job, peer, ours.seconds, theirs.seconds, speedup, measure, ours.answer, theirs.answer
    )


def benchmark_table(rows: Iterable[BenchmarkRow]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(BenchmarkRow._fields))
