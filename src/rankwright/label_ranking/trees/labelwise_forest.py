"""This module ranks labels with one random forest per label."""

import math

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.base import LabelRanker, ranks_table
from rankwright.label_ranking.trees.random_forest import Bins, RandomForest
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of


class LabelwiseForest(LabelRanker):
    """Fits a regression forest to each label's Borda points, on the rows that rank that label.

    As is usual for regression, a node tries a third of the features, and needs five rows to be cut.

    Args:
        n_estimators: The number of trees for each label.
        random_state: Seeds the trees.
    """

    def __init__(self, n_estimators: int = 100, random_state: int | None = None) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _fit(self, features: Array, rankings: Rankings) -> None:
        rng = np.random.default_rng(self.random_state)
        self.bins_ = Bins(features)
        columns = self.bins_.columns(features)
        ranks = ranks_table(rankings)
        points = borda_points(ranks)
        weights = ~np.isnan(ranks) * rankings.weights[:, None]
        n_tried = math.ceil(features.shape[1] / 3)
        self.forests_ = {
            label: RandomForest(
                columns, points[:, label], weights[:, label], self.n_estimators, n_tried, 5, rng
            )
            for label in np.flatnonzero(weights.any(axis=0))
        }

    def _predict(self, features: Array) -> Array:
        columns = self.bins_.columns(features)
        points = np.zeros((len(features), self.n_labels_))
        for label, forest in self.forests_.items():
            points[:, label] = forest.predict(columns)
        return ranks_of(order_by(points))
