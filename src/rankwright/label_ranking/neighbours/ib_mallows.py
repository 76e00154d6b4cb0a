"""This module implements IB-Mal (Cheng, Hühn and Hüllermeier 2009)."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.distances import Neighbours
from rankwright.label_ranking.neighbours.instance_based import InstanceBased, dudani_weights
from rankwright.rankings.mallows import mallows_centres


class InstanceBasedMallows(InstanceBased):
    """Predicts the Mallows centre of the neighbours, weighted by nearness and completeness."""

    def _prepare(self) -> None:
        self.completeness_ = 1 - np.isnan(self.ranks_).mean(axis=1)

    def _aggregate(self, neighbours: Neighbours) -> Array:
        weights = dudani_weights(neighbours.distances) * self.completeness_[neighbours.rows]
        return mallows_centres(self.ranks_, neighbours.rows, weights)
