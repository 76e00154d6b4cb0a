"""This module runs k-means for a limited number of rounds.

One fit of MM-PL runs k-means dozens of times, mostly on little data. Loading scikit-learn and
setting up each run would take longer than the runs themselves.
"""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.distances import nearest

ROUNDS = 6


def rough_means(
    points: Array, count: int, rng: np.random.Generator, tries: int = 1, rounds: int = ROUNDS
) -> Array:
    """Return up to `count` means, from the best of `tries` runs of k-means. No cluster is empty."""
    runs = [_lloyd(points, _seeds(points, count, rng), rounds) for _ in range(tries)]
    return runs[0] if tries == 1 else min(runs, key=lambda means: residual(points, means))


def residual(points: Array, means: Array) -> float:
    """Return the mean squared difference, per coordinate, between a point and its nearest mean."""
    return float(((points - means[nearest(points, means)]) ** 2).mean())


def _seeds(points: Array, count: int, rng: np.random.Generator) -> Array:
    """Choose starting means by k-means++.

    Each point is drawn with a chance proportional to its squared distance from the nearest point
    drawn so far.
    """
    by_coordinate = np.ascontiguousarray(points.T)
    drawn = [int(rng.integers(len(points)))]
    squares = np.full(len(points), np.inf)
    for share in rng.random(count - 1):
        gaps = by_coordinate - by_coordinate[:, drawn[-1], None]
        np.minimum(squares, np.einsum("dn,dn->n", gaps, gaps), out=squares)
        running = squares.cumsum()
        if running[-1] == 0:
            break
        drawn.append(int(running.searchsorted(share * running[-1])))
    return points[drawn]


def _lloyd(points: Array, means: Array, rounds: int) -> Array:
    """Improve the means by Lloyd's algorithm, and drop any whose cluster is empty."""
    for _ in range(rounds):
        before = means
        members = (nearest(points, means) == np.arange(len(means))[:, None]).astype(points.dtype)
        sizes = members.sum(axis=1)
        means = (members @ points)[sizes > 0] / sizes[sizes > 0, None]
        if np.array_equal(means, before):
            break
    nonempty: Array = means[np.unique(nearest(points, means))]
    return nonempty
