"""How a benchmark is timed and written down."""

import time
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
import pandas as pd

T = TypeVar("T")

COLUMNS = ["job", "peer", "ours_seconds", "peer_seconds", "speedup", "measure", "ours", "theirs"]
# A quick job is repeated until it has had this long, and its best time counts.
ENOUGH_SECONDS, MOST_REPEATS = 20.0, 9


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The answer, and the CPU seconds, which other programs on the machine disturb least."""
    started = time.process_time()
    return work(), time.process_time() - started


def best_of(*attempts: Callable[[], tuple[T, float]]) -> list[tuple[T, float]]:
    """Each attempt's answer and least time. They take turns, so that a slow spell hits all."""
    rounds, spent = list[list[tuple[T, float]]](), 0.0
    while len(rounds) < MOST_REPEATS and spent < ENOUGH_SECONDS:
        rounds.append([attempt() for attempt in attempts])
        spent += sum(seconds for _, seconds in rounds[-1])
    return [min(runs, key=itemgetter(1)) for runs in zip(*rounds, strict=True)]


def line(
    job: str,
    peer: str,
    measure: str,
    ours: tuple[float, float],
    theirs: tuple[float, float] | None = None,
) -> list[Any]:
    """Each side gives its answer's measure and its seconds; an absent peer gives None."""
    value, seconds = theirs or (np.nan, np.nan)
    name = peer if theirs else f"{peer} (absent)"
    return [job, name, ours[1], seconds, seconds / max(ours[1], 1e-9), measure, ours[0], value]


def table(lines: Iterable[list[Any]]) -> pd.DataFrame:
    return pd.DataFrame(lines, columns=COLUMNS)
