"""This module measures each attribute's importance to single buyers."""

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.coding import POSITION, Coding


class RangeShares:
    """Calling this turns buyers' coefficients (rows) into each attribute's importance (columns).

    That is the attribute's range of worths, as a share of all the attributes' ranges.
    """

    def __init__(self, coding: Coding) -> None:
        self._profiles = list(map(coding.profile, coding.without(POSITION).names))

    def __call__(self, buyers: Array) -> Array:
        ranges = np.array([np.ptp(profile @ buyers.T, axis=0) for profile in self._profiles])
        return np.asarray(ranges / np.maximum(ranges.sum(axis=0), 1e-300)).T
