"""This module initialises MM-PL's prototypes and clusters, which the slides do not specify."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, at_most
from rankwright.label_ranking.distances import nearest
from rankwright.label_ranking.rough_means import rough_means
from rankwright.rankings.borda import points_above_absent, sum_by_group
from rankwright.rankings.data import Rankings

STARTING_ROWS = 2000
TASTE_TRIES = 3
MERGING_ROUNDS = 15
# Borda points span a range of about 1, and the log-worths of a clear preference about 4.
SCORE_PER_POINT = 4


class Start(NamedTuple):
    """Holds the starting `positions`, `clusters` and `scores` of a `Prototypes` model."""

    positions: Array
    clusters: Array
    scores: Array


def from_features(
    features: Array,
    rankings: Rankings,
    n_prototypes: int,
    n_clusters: int | None,
    rng: np.random.Generator,
) -> Start:
    """Place prototypes by k-means on the features, and cluster them by their rows' rankings."""
    positions = rough_means(features, n_prototypes, rng)
    prototype = nearest(features, positions)
    clusters = np.arange(len(positions))
    if n_clusters is not None and n_clusters < len(positions):
        tastes = mean_tastes(rankings, prototype, len(positions))
        clusters = nearest(tastes, rough_means(tastes, n_clusters, rng, TASTE_TRIES))
    return Start(positions, clusters, _scores(rankings, clusters[prototype], clusters.max() + 1))


def from_rankings(
    features: Array,
    rankings: Rankings,
    n_prototypes: int,
    n_clusters: int | None,
    rng: np.random.Generator,
) -> Start:
    """Form clusters by k-means on the rankings, and place prototypes among each cluster's rows.

    Every cluster gets one prototype. The remaining prototypes are shared out by cluster size.
    """
    tastes = mean_tastes(rankings, np.arange(len(rankings)), len(rankings))
    most_clusters = min(n_clusters or n_prototypes, n_prototypes)
    cluster = nearest(tastes, rough_means(tastes, most_clusters, rng, TASTE_TRIES))
    sizes = np.bincount(cluster)
    counts = 1 + (n_prototypes - len(sizes)) * sizes // sizes.sum()
    positions = [
        rough_means(features[cluster == number], count, rng) for number, count in enumerate(counts)
    ]
    clusters = np.repeat(
        np.arange(len(sizes)), [len(cluster_positions) for cluster_positions in positions]
    )
    return Start(np.concatenate(positions), clusters, _scores(rankings, cluster, len(sizes)))


STARTS = {"features": from_features, "rankings": from_rankings}


def merge_prototypes(
    positions: Array, features: Array, rankings: Rankings, n_clusters: int, rng: np.random.Generator
) -> Start:
    """Group trained prototypes into clusters, by k-means on the mean rankings of their rows.

    A prototype counts once for each of its rows, so an outlier does not get a cluster to itself.
    """
    prototype = nearest(features, positions)
    tastes = mean_tastes(rankings, prototype, len(positions))
    by_row = tastes[prototype[at_most(len(prototype), STARTING_ROWS, rng)]]
    clusters = nearest(tastes, rough_means(by_row, n_clusters, rng, TASTE_TRIES, MERGING_ROUNDS))
    return Start(positions, clusters, _scores(rankings, clusters[prototype], clusters.max() + 1))


def _scores(rankings: Rankings, cluster: Array, n_clusters: int) -> Array:
    scores = SCORE_PER_POINT * mean_tastes(rankings, cluster, n_clusters).T
    return np.ascontiguousarray(scores, np.float32)


def mean_tastes(rankings: Rankings, groups: Array, n_groups: int) -> Array:
    """Return mean Borda points, with one row per group and one column per label.

    Points are relative to those of an absent label. Each group's mean is shrunk towards the overall
    mean, which counts as one more ranking.
    """
    points = points_above_absent(rankings) * rankings.weights[rankings.owners]
    totals = sum_by_group(rankings, points, groups, n_groups)
    sizes = np.bincount(groups, rankings.weights, n_groups)[:, None]
    overall = totals.sum(axis=0) / sizes.sum()
    means: Array = (totals + overall) / (sizes + 1)
    return means
