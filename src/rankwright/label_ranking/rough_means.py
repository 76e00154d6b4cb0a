"""K-means in a limited number of rounds.

A fit of MM-PL needs dozens of these, most of them small. scikit-learn takes longer to load, and to
set each up, than they take to run.
"""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.distances import nearest

ROUNDS = 6


def rough_means(
    points: Array, count: int, rng: np.random.Generator, tries: int = 1, rounds: int = ROUNDS
) -> Array:
    """Up to `count` means, each the nearest to some point: the tightest of so many `tries`."""
    found = [_improved(points, _seeds(points, count, rng), rounds) for _ in range(tries)]
    return found[0] if tries == 1 else min(found, key=lambda means: residual(points, means))


def residual(points: Array, means: Array) -> float:
    """The mean squared gap, in each coordinate, between a point and its nearest mean."""
    return float(((points - means[nearest(points, means)]) ** 2).mean())


def _seeds(points: Array, count: int, rng: np.random.Generator) -> Array:
    """k-means++: a point is drawn by its squared distance from those drawn before."""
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


def _improved(points: Array, means: Array, rounds: int) -> Array:
    for _ in range(rounds):
        before = means
        members = (nearest(points, means) == np.arange(len(means))[:, None]).astype(points.dtype)
        sizes = members.sum(axis=1)
        means = (members @ points)[sizes > 0] / sizes[sizes > 0, None]
        if np.array_equal(means, before):
            break
    filled: Array = means[np.unique(nearest(points, means))]
    return filled
