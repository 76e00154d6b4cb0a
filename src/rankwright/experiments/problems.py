"""This module says what an experiment needs from a data set, for either kind of method."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from rankwright.arrays import Array
from rankwright.experiments.metrics import Tally
from rankwright.lazy import pd

NOTHING_TO_LEARN = "No training ranking is left with a pair to learn from. Is `missing` too high?"


class Facts(NamedTuple):
    """Describes a data set for the report: its size, and notes on how it was read."""

    rows: int
    features: int
    labels: int
    ties: bool
    notes: list[str]


class Problem(Protocol):
    """Holds rankings, with the features or attributes from which they are predicted."""

    @property
    def units(self) -> Array:
        """Each ranking's respondent. A respondent's rankings stay in one fold."""

    @property
    def has_ties(self) -> bool: ...

    def take(self, rows: Array) -> Self:
        """Return the rankings with these row numbers."""

    def with_missing(self, rate: float, rng: np.random.Generator) -> Self:
        """Return a copy in which each ranked label or item is deleted with this probability."""

    def fit_predict(self, model: Any, held_out: Self, rng: np.random.Generator) -> Array:
        """Fit the model to these rankings, and return its ranks for the held-out ones."""

    def tally(self, predicted: Array) -> Tally:
        """Score the predictions, with a row for each ranking."""

    def table(self, predicted: Array, keys: dict[str, Array]) -> pd.DataFrame:
        """Return the predictions as they are saved. `keys` are leading columns, by ranking."""
