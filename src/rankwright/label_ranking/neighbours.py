"""Distances and nearest neighbours in feature space."""

import numpy as np

from rankwright.arrays import Array, slices


def closeness(points: Array, centres: Array) -> Array:
    """−½‖point − centre‖² for every pair, but for a constant in each point's row."""
    values: Array = points @ centres.T - (centres**2).sum(axis=1) / 2
    return values


def nearest(points: Array, centres: Array) -> Array:
    runs = slices(len(points), len(centres))
    return np.concatenate([closeness(points[rows], centres).argmax(axis=1) for rows in runs])


def nearest_neighbours(known: Array, queries: Array, k: int) -> tuple[Array, Array]:
    """Row numbers and distances of each query's k nearest known points, nearest first.

    Selecting from all distances is the slow part, so points are dealt into bundles: the k
    nearest must lie in the k bundles whose own nearest point is nearest.
    """
    bundle = max(1, int(np.sqrt(len(known) / k)))
    n_bundles = -(-len(known) // bundle)
    lifted = np.zeros((known.shape[1] + 1, bundle * n_bundles), dtype=np.float32)
    lifted[:-1, : len(known)] = -2 * known.T
    lifted[-1] = 1e30
    lifted[-1, : len(known)] = (known**2).sum(axis=1)
    probes = np.column_stack([queries, np.ones(len(queries))]).astype(np.float32)
    found = np.empty((len(queries), k), dtype=np.intp)
    for rows in slices(len(queries), lifted.shape[1], 600_000):
        squares = probes[rows] @ lifted
        count = len(squares)
        least = squares.reshape(count, bundle, n_bundles).min(axis=1)
        bundles = np.argpartition(least, k - 1, axis=1)[:, None, :k]
        members = (bundles + n_bundles * np.arange(bundle)[:, None]).reshape(count, -1)
        candidates = squares.take(members + squares.shape[1] * np.arange(count)[:, None])
        best = np.argpartition(candidates, k - 1, axis=1)[:, :k]
        found[rows] = np.take_along_axis(members, best, axis=1)
    found.sort(axis=1)
    distances = np.empty(found.shape)
    for rows in slices(len(queries), k * known.shape[1], 100_000):
        gaps = known[found[rows]] - queries[rows, None]
        distances[rows] = np.sqrt(np.einsum("qkd,qkd->qk", gaps, gaps))
    by_distance = np.argsort(distances, axis=1, kind="stable")
    return np.take_along_axis(found, by_distance, 1), np.take_along_axis(distances, by_distance, 1)
