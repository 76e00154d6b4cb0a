"""This module holds the base class of IB-Mal, IB-PL and IB-CPS, the k-nearest-neighbour rankers."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, at_most
from rankwright.label_ranking.base import LabelRanker, ranks_table
from rankwright.label_ranking.distances import Neighbours
from rankwright.label_ranking.neighbours.search import Leaves
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import kendall_loss

NEIGHBOUR_COUNTS = (5, 10, 20, 40, 80)
VALIDATION_ROWS = 500


class LeftOut(NamedTuple):
    """Holds the ranks of some training rows, and their neighbours among the other rows."""

    ranks: Array
    neighbours: Neighbours


class InstanceBased(LabelRanker):
    """Predicts a ranking by aggregating the rankings of the nearest training rows.

    Args:
        n_neighbors: The number of neighbours. None chooses among `NEIGHBOUR_COUNTS` by
            leave-one-out validation.
        random_state: Seeds the sample of rows to validate on, if there are many.
    """

    def __init__(self, n_neighbors: int | None = None, random_state: int | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.features_ = features
        self.leaves_ = Leaves.of(features)
        self.ranks_ = ranks_table(rankings)
        self._prepare()
        self._searched: LeftOut | None = None
        self.n_neighbors_ = min(self.n_neighbors or self._validated_count(), len(features))

    def _left_out(self, k: int) -> LeftOut:
        """Return the validation rows with k neighbours each. One cached search serves every k."""
        if self._searched is None:
            self._searched = self._search_left_out(self.n_neighbors or max(NEIGHBOUR_COUNTS))
        return LeftOut(self._searched.ranks, self._searched.neighbours.first(k))

    def _search_left_out(self, k: int) -> LeftOut:
        rng = np.random.default_rng(self.random_state)
        rows = at_most(len(self.features_), VALIDATION_ROWS, rng)
        k = min(k, len(self.features_) - 1)
        neighbours = self.leaves_.nearest(self.features_[rows], k + 1)
        itself_last = np.argsort(neighbours.rows == rows[:, None], axis=1, kind="stable")
        return LeftOut(self.ranks_[rows], neighbours.take(itself_last[:, :k]))

    def _validated_count(self) -> int:
        if len(self.features_) <= min(NEIGHBOUR_COUNTS):
            return len(self.features_)

        def loss(k: int) -> float:
            left_out = self._left_out(k)
            return kendall_loss(left_out.ranks, self._aggregate(left_out.neighbours))

        return min(NEIGHBOUR_COUNTS, key=loss)

    def _predict(self, features: Array) -> Array:
        return self._aggregate(self.leaves_.nearest(features, self.n_neighbors_))

    def _prepare(self) -> None:
        """Compute from `ranks_` whatever `_aggregate` needs."""
        raise NotImplementedError

    def _aggregate(self, neighbours: Neighbours) -> Array:
        """Return complete ranks, with one row per query and one column per label."""
        raise NotImplementedError


def dudani_weights(distances: Array) -> Array:
    """Return (d_k − d) / (d_k − d₁): 1 for the nearest neighbour, 0 for the k-th (Dudani 1976)."""
    farthest = distances[:, -1:] + 1e-9
    weights: Array = (farthest - distances) / (farthest - distances[:, :1])
    return weights
