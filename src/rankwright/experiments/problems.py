"""What an experiment needs of a data set, whichever kind of method learns from it."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from rankwright.arrays import Array
from rankwright.experiments.metrics import Tally
from rankwright.lazy import pd

NOTHING_TO_LEARN = "No training ranking is left with a pair to learn from. Is `missing` too high?"


class Facts(NamedTuple):
    """A data set's line in the report, and sentences on what was left out of it."""

    rows: int
    features: int
    labels: int
    ties: bool
    notes: list[str]


class Problem(Protocol):
    """Rankings with what predicts them."""

    @property
    def units(self) -> Array:
        """Each ranking's respondent. A respondent's rankings stay in one fold."""

    @property
    def has_ties(self) -> bool: ...

    def take(self, rows: Array) -> Self:
        """The rankings with these numbers."""

    def with_missing(self, rate: float, rng: np.random.Generator) -> Self:
        """With each label or item deleted from each ranking at this rate."""

    def fit_predict(self, model: Any, asked: Self, rng: np.random.Generator) -> Array:
        """Fit the model to these rankings, and predict the ranks of those `asked` for."""

    def tally(self, predicted: Array) -> Tally:
        """Score the predictions, with a row for each ranking."""

    def table(self, predicted: Array, keys: dict[str, Array]) -> pd.DataFrame:
        """The predictions as they are saved, after `keys` with a value for each ranking."""
