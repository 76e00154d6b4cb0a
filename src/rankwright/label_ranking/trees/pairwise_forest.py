"""This module ranks labels with one random forest per pair of labels."""

import math

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.pairwise import PairwiseRanker
from rankwright.label_ranking.trees.random_forest import Bins, RandomForest
from rankwright.rankings.data import Rankings


class PairwiseForest(PairwiseRanker):
    """Ranks by pairwise comparison (RPC) with random forests.

    Trees grow until their leaves are pure, and each node tries √(number of features) features.

    Args:
        n_estimators: The number of trees for each pair.
        random_state: Seeds the trees.
        ties: Whether to predict ties too.
    """

    def __init__(
        self, n_estimators: int = 100, random_state: int | None = None, ties: bool = False
    ) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.ties = ties

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.bins_ = Bins(features)
        self.rng_ = np.random.default_rng(self.random_state)
        super()._fit(features, rankings)

    def _inputs(self, features: Array) -> Array:
        return self.bins_.columns(features)

    def _fit_pair(self, inputs: Array, signs: Array, weights: Array) -> RandomForest:
        n_tried = math.isqrt(len(inputs))
        row_weights = weights * (signs != 0)
        return RandomForest(inputs, signs, row_weights, self.n_estimators, n_tried, 2, self.rng_)

    def _expected_signs(self, model: RandomForest, inputs: Array) -> Array:
        return model.predict(inputs)
