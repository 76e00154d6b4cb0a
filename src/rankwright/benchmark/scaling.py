"""Time and memory against the number of rankings, on made-up rankings of 10 from 1,000 items."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.benchmark.timing import best_of, timed
from rankwright.files import Location, replacing
from rankwright.label_ranking.prototype_mixture import PrototypeMixture
from rankwright.ordering.plackett_luce import PlackettLuce
from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.rankings.data import Rankings
from rankwright.readers.read import read_rankings

N_ITEMS, LENGTH, N_COLUMNS = 1000, 10, 4


def _tables(n_rankings: int, seed: int) -> tuple[pd.DataFrame, Array]:
    """The items' attributes and the respondents' features."""
    rng, names = stream(seed, "scaling tables"), [f"item {n}" for n in range(N_ITEMS)]
    items = pd.DataFrame(rng.normal(size=(N_ITEMS, N_COLUMNS)), names)
    return items, rng.normal(size=(n_rankings, N_COLUMNS))


def write_survey(path: Location, n_rankings: int, seed: int) -> None:
    """In layout `long`. The sign of a respondent's first feature flips the second attribute."""
    (items, features), rng = _tables(n_rankings, seed), stream(seed, "scaling rankings")
    # Steps that sum to less than a full turn never meet an item twice.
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


def _fit(step: str, rankings: Rankings, items: pd.DataFrame, features: Array) -> Any:
    if step == "MM-PL":
        return PrototypeMixture(random_state=0).fit(features, rankings)
    if step == "TR":
        return ThurstoneRegression().fit(rankings, items)
    return PlackettLuce().fit(rankings)


def measure(step: str, path: Location, seed: int) -> float:
    """The step's CPU seconds. Every step reads the file first, so its peak memory covers both."""
    work: Callable[[], Any] = partial(read_rankings, path, unranked="not-shown")
    if step != "reading":
        rankings = work()
        work = partial(_fit, step, rankings, *_tables(len(rankings), seed))
    # Answers are dropped, or the repeats would add to the peak.
    return best_of(lambda: (None, timed(work)[1]))[0][1]
