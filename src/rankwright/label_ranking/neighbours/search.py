"""This module finds exact nearest neighbours by scanning the leaves of a k-d tree.

A leaf holds many points, so that their distances are computed in one vectorised loop. With few
features most leaves are skipped. With many features the search becomes a full scan.
"""

import math
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.compiled import compiled
from rankwright.label_ranking.distances import Neighbours

LEAF_POINTS = 128
# A leaf's size is a multiple of this, to fill the processor's vector registers.
LANES = 32
FAR = np.float32(1e15)
# The key of an infinite distance to row 0, which sorts after every real key.
LAST_KEY = 0x7F800000 << 32


class Leaves(NamedTuple):
    """Holds the points, grouped into equally large leaves.

    Attributes:
        points: The coordinates, indexed by leaf, feature and place. Unused places hold `FAR`.
        rows: The points' row numbers, with one row per leaf and one column per place.
        low: The lower corners of the bounding boxes, with a row per feature and a column per leaf.
        high: The upper corners of the bounding boxes, in the same shape.
    """

    points: Array
    rows: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, features: Array) -> "Leaves":
        """Build the leaves by halving every group along its widest feature until all are small."""
        depth = max(0, math.ceil(math.log2(len(features) / LEAF_POINTS)))
        size = LANES * math.ceil(len(features) / 2**depth / LANES)
        places: Array = np.arange(size * 2**depth)
        columns = features.T.astype(np.float32, order="C")
        for level in range(depth):
            rows = places.reshape(2**level, -1) % len(features)
            sample = rows[:, :: rows.shape[1] // LANES]
            widest = columns[:, sample].var(axis=2).argmax(axis=0)
            halves = columns[widest[:, None], rows].argpartition(rows.shape[1] // 2, axis=1)
            places = np.take_along_axis(places.reshape(rows.shape), halves, axis=1)
        places = places.reshape(-1, size)
        rows = places % len(features)
        points = columns.take(rows, axis=1)
        low, high = points.min(axis=2), points.max(axis=2)
        points[:, places >= len(features)] = FAR
        return cls(np.ascontiguousarray(points.transpose(1, 0, 2)), rows, low, high)

    def nearest(self, queries: Array, k: int) -> Neighbours:
        """Return each query's k nearest points. Ties go to the earlier row."""
        keys = np.empty((len(queries), k), dtype=np.int64)
        _search(self, np.clip(queries, -FAR / 4, FAR / 4).astype(np.float32, order="C"), keys)
        squares = (keys >> 32).astype(np.int32).view(np.float32)
        return Neighbours(keys & 0xFFFFFFFF, np.sqrt(squares, dtype=float))


@compiled()
def _search(leaves: Leaves, queries: Array, keys: Array) -> None:
    """Fill each query's row of `keys` with its smallest keys, in ascending order.

    A key has the bits of a squared distance in its upper half and a row number in its lower half.
    Positive floats sort as their bits do, so keys sort by distance and then by row.
    """
    points, rows, low, high = leaves
    n_leaves, n_features, size = points.shape
    k = keys.shape[1]
    to_leaves = np.empty(n_leaves, dtype=np.float32)
    to_points = np.empty(size, dtype=np.float32)
    leaf_bits, point_bits = to_leaves.view(np.int32), to_points.view(np.int32)
    near = np.empty(size, dtype=np.int64)
    # Each insertion copies the best keys from one row to the other, which needs no branch.
    best = np.zeros((2, k + 1), dtype=np.int64)
    for query in range(len(queries)):
        to_leaves[:] = 0
        for feature in range(n_features):
            value = queries[query, feature]
            for leaf in range(n_leaves):
                gap = value - min(max(value, low[feature, leaf]), high[feature, leaf])
                to_leaves[leaf] += gap * gap
        nearest_leaf = int(leaf_bits.argmin())
        current = 0
        best[current, 1:] = LAST_KEY
        for step in range(n_leaves):
            leaf = nearest_leaf ^ step  # visits the closest branches of the tree first
            farthest = np.int32(best[current, k] >> 32)
            if leaf_bits[leaf] > farthest:
                continue
            to_points[:] = 0
            for feature in range(n_features):
                value = queries[query, feature]
                for place in range(size):
                    gap = value - points[leaf, feature, place]
                    to_points[place] += gap * gap
            least = farthest + 1
            for place in range(size):
                least = min(least, point_bits[place])
            if least > farthest:
                continue
            n_near = 0
            for place in range(size):
                near[n_near] = place
                n_near += point_bits[place] <= farthest
            for place in near[:n_near]:
                key = np.int64(point_bits[place]) << 32 | rows[leaf, place]
                if key < best[current, k]:
                    for rank in range(k):
                        pushed_down = max(key, best[current, rank])
                        best[1 - current, rank + 1] = min(pushed_down, best[current, rank + 1])
                    current = 1 - current
        keys[query] = best[current, 1:]
