"""This module implements 1NN, a baseline of Grbovic, Djuric and Vucetic 2012."""

from rankwright.arrays import Array
from rankwright.label_ranking.base import LabelRanker, ranks_table
from rankwright.label_ranking.neighbours.search import Leaves
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of


class NearestNeighbour(LabelRanker):
    """Predicts the nearest training row's ranking, with its absent labels in the middle."""

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.leaves_ = Leaves.of(features)
        self.ranks_ = ranks_of(order_by(borda_points(ranks_table(rankings))))

    def _predict(self, features: Array) -> Array:
        neighbours = self.leaves_.nearest(features, 1)
        ranks: Array = self.ranks_[neighbours.rows.ravel()]
        return ranks
