"""Lin-LL and Lin-PL share this base class, in which label j has the utility fⱼ(x) = bⱼ + wⱼ · x."""

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.optimiser import Objective, maximise
from rankwright.label_ranking.base import LabelRanker
from rankwright.rankings.data import Rankings, order_by, ranks_of


class LinearRanker(LabelRanker):
    """Orders the labels by their utilities.

    Args:
        penalty: The precision of a normal prior on the slopes of standardised features.
        intercept: False fixes every bⱼ at zero.

    Attributes:
        coefficients_: One row per term and one column per label. The first row holds the bⱼ.
    """

    def __init__(self, penalty: float = 1.0, intercept: bool = True) -> None:
        self.penalty = penalty
        self.intercept = intercept

    def _fit(self, features: Array, rankings: Rankings) -> None:
        design = self._design(features)
        n_terms = design.shape[1]
        start = np.zeros((n_terms, rankings.n_items))
        penalties = np.full((n_terms, 1), float(self.penalty))
        penalties[0] = min(self.penalty, 1.0)
        rows_per_label = rankings.weights @ rankings.lengths / rankings.n_items
        objective = self.objective(design, rankings)
        self.coefficients_ = maximise(objective, start, rows_per_label, penalties, tolerance=1e-2)

    def _predict(self, features: Array) -> Array:
        return ranks_of(order_by(self._design(features) @ self.coefficients_))

    @staticmethod
    def objective(design: Array, rankings: Rankings) -> Objective:
        """Return the function of the coefficients to maximise. `design` has one column per term."""
        raise NotImplementedError

    def _design(self, features: Array) -> Array:
        return np.column_stack([np.full(len(features), float(self.intercept)), features])
