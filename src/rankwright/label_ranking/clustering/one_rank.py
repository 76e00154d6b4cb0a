"""This module implements 1-Rank, a baseline of Grbovic, Djuric and Vucetic 2012."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.base import RankingClusterer
from rankwright.rankings.borda import borda_ranks
from rankwright.rankings.data import Rankings


class OneRank(RankingClusterer):
    """Predicts the same ranking for everybody: the Borda count of the training rankings."""

    uses_features = False

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.centres_ = borda_ranks(rankings)[None]

    def _assign(self, features: Array) -> Array:
        return np.zeros(len(features), dtype=np.intp)
