"""Made-up buyers for the simulator, drawn from a mixture that is fitted to the real ones.

Draws from each respondent's posterior cluster around that person's own part-worths, so they may
not be passed on. One normal distribution would blur two opposed camps into one. So the draws are
split into clusters of many people each, and each cluster is replaced by a normal distribution.
"""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.sampling import root_of
from rankwright.rankings.people import effective_size

MOST_CLUSTERS = 16
# A cluster must draw on this many times the people of the smallest group that may be shown.
GROUPS_IN_CLUSTER = 2


def made_up_buyers(draws: Array, person: Array, min_group: int, rng: np.random.Generator) -> Array:
    """Return as many new draws, from a mixture of normal distributions that follows the old ones.

    Args:
        draws: One row for each draw from some respondent's posterior.
        person: The respondent behind each draw.
    """
    cluster = _clusters(draws, person, GROUPS_IN_CLUSTER * min_group, rng)
    buyers = []
    for number in np.unique(cluster):
        members = draws[cluster == number]
        departures = members - members.mean(axis=0)
        spread = root_of(departures.T @ departures / len(members))
        # Opposite pairs keep the cluster's mean exact.
        half = rng.normal(size=((len(members) + 1) // 2, draws.shape[1])) @ spread
        buyers.append(members.mean(axis=0) + np.vstack([half, -half])[: len(members)])
    return rng.permutation(np.concatenate(buyers))


def _clusters(draws: Array, person: Array, least_people: int, rng: np.random.Generator) -> Array:
    """Cluster the draws by k-means, and dissolve each cluster that rests on too few people."""
    count = int(np.clip(len(np.unique(person)) // least_people, 1, MOST_CLUSTERS))
    with warnings.catch_warnings(action="ignore"):  # an empty cluster is dissolved below
        centres, cluster = kmeans2(draws, count, minit="points", rng=rng)
    while len(centres) > 1:
        cluster, _ = vq(draws, centres)
        people = [_effective_people(person[cluster == number]) for number in range(len(centres))]
        if min(people) >= least_people:
            return np.asarray(cluster)
        centres = np.delete(centres, np.argmin(people), axis=0)
    return np.zeros(len(draws), dtype=int)


def _effective_people(person: Array) -> float:
    return effective_size(np.bincount(person).astype(float)) if len(person) else 0.0
