"""This module implements Kmeans-Mallows, a baseline of Grbovic, Djuric and Vucetic 2012."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.base import ranks_table
from rankwright.label_ranking.clustering.kmeans import KmeansClusterer
from rankwright.rankings.data import Rankings
from rankwright.rankings.mallows import mallows_centres


class KmeansMallows(KmeansClusterer):
    """Runs k-means on the features alone, then estimates a Mallows centre for each cluster."""

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.means_ = self._k_means(features)
        cluster = self._assign(features)
        ranks = ranks_table(rankings)
        centres = []
        for number in range(len(self.means_)):
            members = np.flatnonzero(cluster == number)[None]
            centres.append(mallows_centres(ranks, members, np.ones(members.shape)))
        self.centres_ = np.concatenate(centres)
