"""These functions compute distances in feature space."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices


class Neighbours(NamedTuple):
    """Holds the row numbers and distances of neighbours: one row per query, nearest first."""

    rows: Array
    distances: Array

    def take(self, positions: Array) -> Neighbours:
        """Return, for each query, the neighbours at the positions in its row of `positions`."""
        rows = np.take_along_axis(self.rows, positions, axis=1)
        return Neighbours(rows, np.take_along_axis(self.distances, positions, axis=1))

    def first(self, k: int) -> Neighbours:
        return Neighbours(self.rows[:, :k], self.distances[:, :k])


def closeness(points: Array, centres: Array) -> Array:
    """Return −½‖point − centre‖², with one row per point and one column per centre.

    Each row is off by a constant, which does not change which centre is nearest.
    """
    values: Array = points @ centres.T - (centres**2).sum(axis=1) / 2
    return values


def nearest(points: Array, centres: Array) -> Array:
    """Return the row number of each point's nearest centre."""
    chunks = slices(len(points), len(centres))
    return np.concatenate([closeness(points[rows], centres).argmax(axis=1) for rows in chunks])
