"""This module holds the base class of the k-means baselines."""

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.base import RankingClusterer
from rankwright.label_ranking.distances import nearest
from rankwright.label_ranking.rough_means import rough_means

MOST_ROUNDS = 30


def k_means(points: Array, n_clusters: int, rng: np.random.Generator, n_init: int = 1) -> Array:
    """Return the means of the best of `n_init` runs of k-means, with one row per cluster.

    No cluster is empty, so there may be fewer than `n_clusters` if few points are distinct.
    """
    if n_clusters < 1:
        raise RankwrightError(f"The number of clusters is at least 1, not {n_clusters}.")
    return rough_means(points.astype(np.float32), n_clusters, rng, n_init, MOST_ROUNDS)


class KmeansClusterer(RankingClusterer):
    """Assigns a row to the nearest of `means_`, which has a row of features for each cluster."""

    means_: Array

    def __init__(self, n_clusters: int = 10, random_state: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _k_means(self, points: Array) -> Array:
        return k_means(points, self.n_clusters, np.random.default_rng(self.random_state), n_init=3)

    def _assign(self, features: Array) -> Array:
        return nearest(features, self.means_)
