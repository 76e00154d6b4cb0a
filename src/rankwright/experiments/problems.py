"""What cross-validation needs of a data set, whichever kind of method learns from it."""

from typing import Any, NamedTuple, Protocol, Self

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices
from rankwright.rankings.distances import kendall_losses, tau_x

NOTHING_TO_LEARN = "No training ranking is left with a pair to learn from. Is `missing` too high?"


class Facts(NamedTuple):
    """A data set's line in the report, and sentences on what was left out of it."""

    rows: int
    features: int
    labels: int
    ties: bool
    notes: list[str]


class Tally(NamedTuple):
    """Weighted sums over some rankings, from which their scores follow."""

    taus: float = 0.0
    rankings: float = 0.0
    wrong: float = 0.0
    ordered: float = 0.0

    @classmethod
    def of(cls, ranks: Array, predicted: Array, weights: Array) -> "Tally":
        """From row × item ranks. A row with fewer than two ranked items does not count."""
        total = cls()
        for rows in slices(len(ranks), ranks.shape[1] ** 2):
            taus = tau_x(ranks[rows], predicted[rows])
            pairs = kendall_losses(ranks[rows], predicted[rows])
            by_row = [np.nan_to_num(taus), ~np.isnan(taus), pairs.wrong, pairs.ordered]
            total = total.plus(cls(*(np.array(by_row, dtype=float) @ weights[rows])))
        return total

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*np.add(self, other))

    @property
    def tau(self) -> float:
        """The mean τₓ of the rankings."""
        return self.taus / self.rankings if self.rankings else np.nan

    @property
    def loss(self) -> float:
        """The share of the ordered pairs that were predicted wrongly."""
        return self.wrong / self.ordered if self.ordered else np.nan


class Problem(Protocol):
    """Rankings with what predicts them."""

    @property
    def units(self) -> Array:
        """Each ranking's respondent. A respondent's rankings stay in one fold."""

    @property
    def has_ties(self) -> bool: ...

    def take(self, rows: Array) -> Self:
        """The rankings of a mask."""

    def with_missing(self, rate: float, rng: np.random.Generator) -> Self:
        """With each label or item deleted from each ranking at this rate."""

    def fit_predict(self, model: Any, asked: Self, rng: np.random.Generator) -> Array:
        """Fit the model to these rankings, and predict the ranks of those `asked` for."""

    def tally(self, predicted: Array) -> Tally: ...

    def table(self, predicted: Array) -> pd.DataFrame:
        """The predictions as they are saved."""
