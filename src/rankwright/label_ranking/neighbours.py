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
    """Row numbers and distances of each query's k nearest known points, nearest first."""
    found = np.sort(_search(known, queries, k), axis=1)
    distances = np.empty(found.shape)
    for rows in slices(len(queries), k * known.shape[1], 50_000):
        gaps = known.take(found[rows], axis=0)
        gaps -= queries[rows, None]
        distances[rows] = np.sqrt(np.einsum("qkd,qkd->qk", gaps, gaps))
    by_distance = np.argsort(distances, axis=1, kind="stable")
    return np.take_along_axis(found, by_distance, 1), np.take_along_axis(distances, by_distance, 1)


def _search(known: Array, queries: Array, k: int) -> Array:
    """Selecting from all distances is the slow part, so points are dealt into bundles.

    The k nearest must lie in the k bundles whose own nearest point is nearest.
    """
    depth = max(1, int(np.sqrt(len(known) / k)))
    n_bundles = 16 * -(-len(known) // (16 * depth))
    # A probe times a lifted point is their squared distance; padding is far from everything.
    lifted = np.zeros((depth * n_bundles, known.shape[1] + 2), dtype=np.float32)
    lifted[: len(known)] = np.column_stack([-2 * known, np.ones(len(known)), (known**2).sum(1)])
    lifted[len(known) :, -1] = 1e30
    layers = np.ascontiguousarray(lifted.reshape(depth, n_bundles, -1).transpose(0, 2, 1))
    probes = np.column_stack([queries, (queries**2).sum(1), np.ones(len(queries))])
    found = np.empty((len(queries), k), dtype=np.intp)
    for rows in slices(len(queries), len(lifted), 600_000):
        squares = probes[rows].astype(np.float32) @ layers  # layer × query × bundle
        bundles = _smallest(squares.min(axis=0), k)
        cells = bundles + n_bundles * np.arange(len(bundles))[:, None]
        candidates = squares.reshape(depth, -1).take(cells, axis=1).transpose(1, 0, 2)
        layer, at = np.divmod(_smallest(candidates.reshape(len(bundles), -1), k), k)
        found[rows] = np.take_along_axis(bundles, at, axis=1) + n_bundles * layer
    return found


def _smallest(squares: Array, k: int) -> Array:
    """The columns of each row's k smallest, twice as fast as argpartition.

    Positive floats sort as their bits do, so a column number can ride in a key's lower half.
    """
    keys = squares.view(np.int32).astype(np.int64)
    keys <<= 32
    keys |= np.arange(keys.shape[1])
    keys.partition(k - 1, axis=1)
    return keys[:, :k] & 0xFFFFFFFF
