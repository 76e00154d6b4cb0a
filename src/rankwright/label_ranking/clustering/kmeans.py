"""K-means that never returns an empty cluster, and what the baselines built on it share."""

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.base import RankingClusterer
from rankwright.label_ranking.distances import nearest
from rankwright.label_ranking.rough_means import rough_means

MOST_ROUNDS = 30


def k_means(points: Array, n_clusters: int, rng: np.random.Generator, n_init: int = 1) -> Array:
    """Cluster × coordinate means, the best of `n_init` starts.

    There are fewer than asked for if there are few distinct points.
    """
    if n_clusters < 1:
        raise RankwrightError(f"The number of clusters is at least 1, not {n_clusters}.")
    return rough_means(points.astype(np.float32), n_clusters, rng, n_init, MOST_ROUNDS)


class KmeansClusterer(RankingClusterer):
    """A clusterer that sends a row to the nearest of `means_`, which is cluster × feature."""

    means_: Array

    def __init__(self, n_clusters: int = 10, random_state: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _k_means(self, points: Array) -> Array:
        return k_means(points, self.n_clusters, np.random.default_rng(self.random_state), n_init=3)

    def _assign(self, features: Array) -> Array:
        return nearest(features, self.means_)
