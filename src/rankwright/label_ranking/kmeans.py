"""K-means that never returns an empty cluster."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.neighbours import nearest


def k_means(points: Array, n_clusters: int, rng: np.random.Generator, n_init: int = 1) -> Array:
    """The centres that k-means fills: fewer than asked for if there are few distinct points."""
    if n_clusters < 1:
        raise RankwrightError(f"The number of clusters is at least 1, not {n_clusters}.")
    search = KMeans(
        min(n_clusters, len(points)), n_init=n_init, max_iter=30, random_state=rng.integers(2**31)
    )
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        centres: Array = search.fit(points).cluster_centers_
    used: Array = centres[np.unique(nearest(points, centres))]
    return used
