"""Distances in feature space."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices


class Neighbours(NamedTuple):
    """Query × neighbour row numbers and distances, nearest first."""

    rows: Array
    distances: Array

    def take(self, positions: Array) -> Neighbours:
        """For each query, the neighbours at its own row of `positions`."""
        rows = np.take_along_axis(self.rows, positions, axis=1)
        return Neighbours(rows, np.take_along_axis(self.distances, positions, axis=1))

    def first(self, k: int) -> Neighbours:
        return Neighbours(self.rows[:, :k], self.distances[:, :k])


def closeness(points: Array, centres: Array) -> Array:
    """Point × centre −½‖point − centre‖², but for a constant in each point's row."""
    values: Array = points @ centres.T - (centres**2).sum(axis=1) / 2
    return values


def nearest(points: Array, centres: Array) -> Array:
    """The row number of each point's nearest centre."""
    runs = slices(len(points), len(centres))
    return np.concatenate([closeness(points[rows], centres).argmax(axis=1) for rows in runs])
