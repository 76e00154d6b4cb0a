"""This module ranks labels with one logistic regression per pair of labels."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from rankwright.arrays import Array
from rankwright.label_ranking.pairwise import PairwiseRanker


class PairwiseComparison(PairwiseRanker):
    """Ranks by pairwise comparison (RPC) with logistic regression.

    Args:
        C: The inverse strength of the ridge penalty, as in scikit-learn.
        ties: Whether to predict ties too.
    """

    def __init__(self, C: float = 1.0, ties: bool = False) -> None:
        self.C = C
        self.ties = ties

    def _fit_pair(self, inputs: Array, signs: Array, weights: Array) -> Any:
        ordered = signs != 0
        model = LogisticRegression(C=self.C, solver="newton-cholesky")
        return model.fit(inputs[ordered], signs[ordered], weights[ordered])

    def _expected_signs(self, model: Any, inputs: Array) -> Array:
        return np.asarray(np.tanh(model.decision_function(inputs) / 2))
