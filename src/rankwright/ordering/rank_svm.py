"""This module implements a linear RankSVM (Herbrich, Graepel and Obermayer 2000; Joachims 2002)."""

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.design import design_of, terms_of
from rankwright.ordering.base import ScoringMethod
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import pair_counts


class RankSVM(ScoringMethod):
    """Scores an item as w · x, where w minimises the squared hinge loss on pairs.

        ‖w‖² / 2 + C Σ max(0, 1 − w · (x_winner − x_loser))²

    The sum is over every pair that a ranking orders, weighted by that ranking's weight.

    Args:
        C: The weight of the loss relative to the penalty.

    Attributes:
        weights_: The coefficients w of the standardised quantities and the category indicators.
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.terms_ = terms_of(table, with_reference=False)
        if not self.terms_:
            raise RankwrightError("RankSVM needs at least one attribute of the items.")
        design = design_of(self.terms_, table)
        counts = pair_counts(rankings)
        winners, losers = np.nonzero(counts)
        gaps = design[winners] - design[losers]
        # The solver needs two classes, so each pair appears both ways round with half its weight.
        classes = np.repeat([1, -1], len(gaps))
        halves = np.tile(counts[winners, losers] / 2, 2)
        machine = LinearSVC(C=self.C, fit_intercept=False, dual=False, tol=1e-6)
        self.weights_ = machine.fit(np.vstack([gaps, -gaps]), classes, halves).coef_[0]

    def _scores(self, items: pd.DataFrame) -> Array:
        return np.asarray(design_of(self.terms_, items) @ self.weights_)
