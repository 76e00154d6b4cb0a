"""Where MM-PL's training starts, which the slides leave open."""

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
# Borda points span about 1, the log-worths of a clear preference about 4.
SCORE_PER_POINT = 4


class Start(NamedTuple):
    """Prototype × feature positions, each prototype's cluster, and label × cluster log-worths."""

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
    """Prototypes by k-means, dealt to clusters by how the rows around them rank."""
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
    """Clusters by k-means on the rankings, each with prototypes among its own rows.

    A cluster gets one prototype, and its share of the others.
    """
    tastes = mean_tastes(rankings, np.arange(len(rankings)), len(rankings))
    most_clusters = min(n_clusters or n_prototypes, n_prototypes)
    cluster = nearest(tastes, rough_means(tastes, most_clusters, rng, TASTE_TRIES))
    sizes = np.bincount(cluster)
    counts = 1 + (n_prototypes - len(sizes)) * sizes // sizes.sum()
    positions = [
        rough_means(features[cluster == number], count, rng) for number, count in enumerate(counts)
    ]
    clusters = np.repeat(np.arange(len(sizes)), [len(own) for own in positions])
    return Start(np.concatenate(positions), clusters, _scores(rankings, cluster, len(sizes)))


STARTS = {"features": from_features, "rankings": from_rankings}


def merged(
    positions: Array, features: Array, rankings: Rankings, n_clusters: int, rng: np.random.Generator
) -> Start:
    """Deal trained prototypes to clusters, by k-means on how the rows around them rank.

    A prototype counts once for each of its rows, so an outlying one gets no cluster to itself.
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
    """Group × label mean Borda points above those of an absent label.

    Each group also gets one ranking's worth of everybody's mean.
    """
    points = points_above_absent(rankings) * rankings.weights[rankings.owners]
    totals = sum_by_group(rankings, points, groups, n_groups)
    sizes = np.bincount(groups, rankings.weights, n_groups)[:, None]
    overall = totals.sum(axis=0) / sizes.sum()
    means: Array = (totals + overall) / (sizes + 1)
    return means
