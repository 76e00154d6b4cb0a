"""K-medians finds the few rankings that agree best with many rows of pairwise preferences.

The preferences are *expected signs*: Pr[a ≻ b] − Pr[b ≻ a] for each pair of `pair_signs`.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.distances import nearest
from rankwright.label_ranking.rough_means import rough_means
from rankwright.rankings.data import ranks_of
from rankwright.rankings.kemeny import kemeny_order
from rankwright.rankings.pairs import margin_matrix, pair_signs

MOST_LABELS_EXACTLY = 7
K_MEDIANS_STARTS = 4
K_MEDIANS_ROUNDS = 20


def kemeny_ranks(signs: Array, n_labels: int) -> Array:
    """Return the ranks that agree best with each row of expected signs."""
    margins = margin_matrix(signs, n_labels)
    return ranks_of(kemeny_order(margins, exact_up_to=MOST_LABELS_EXACTLY))


class _Medians(NamedTuple):
    centres: Array
    agreement: float


def k_medians(
    signs: Array, weights: Array, n_labels: int, k: int, rng: np.random.Generator
) -> Array:
    """Return up to k central rankings that maximise each row's agreement with its best centre.

    Args:
        signs: The expected signs, with one column per pair of labels.
        weights: The weight of each row of `signs`.
        n_labels: The number of labels.
        k: The largest number of centres.
        rng: Seeds the k-means runs that give the starting clusters.

    Returns:
        Ranks, with one row per centre and one column per label.
    """
    tries = []
    for _ in range(K_MEDIANS_STARTS):
        cluster = nearest(signs, rough_means(signs, k, rng))
        tries.append(_improve_clusters(signs, weights, n_labels, cluster))
    return max(tries, key=lambda medians: medians.agreement).centres


def _improve_clusters(signs: Array, weights: Array, n_labels: int, cluster: Array) -> _Medians:
    """Alternately find each cluster's Kemeny ranking and move each row to its best cluster."""
    for _ in range(K_MEDIANS_ROUNDS):
        is_member = cluster == np.unique(cluster)[:, None]
        totals = (is_member * weights) @ signs
        centres = np.unique(kemeny_ranks(totals, n_labels), axis=0)
        agreement = signs @ pair_signs(centres).T
        previous = cluster
        cluster = agreement.argmax(axis=1)
        if np.array_equal(previous, cluster):
            break
    return _Medians(centres[np.unique(cluster)], agreement.max(axis=1) @ weights)
