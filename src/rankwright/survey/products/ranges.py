"""This module measures each attribute's importance to single buyers."""

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.coding import POSITION, Coding


class RangeShares:
    """Calling this turns buyers' coefficients (rows) into each attribute's importance (columns).

    That is the attribute's range of worths, as a share of all the attributes' ranges. A range that
    depends on another attribute is averaged over that one's values.
    """

    def __init__(self, coding: Coding) -> None:
        self._profiles = [_profiles_of(coding, name) for name in coding.without(POSITION).names]

    def __call__(self, buyers: Array) -> Array:
        by_term = np.ascontiguousarray(buyers.T)
        ranges = np.array(
            [
                np.mean([np.ptp(profile @ by_term, axis=0) for profile in profiles], axis=0)
                for profiles in self._profiles
            ]
        )
        return np.asarray(ranges / np.maximum(ranges.sum(axis=0), 1e-300)).T


def _profiles_of(coding: Coding, name: str) -> list[Array]:
    partners = [
        other
        for refinement in coding.refinements_of(name, "interaction")
        for other in refinement.names
        if other != name
    ]
    profiles = [
        coding.profile(name, {other: value})
        for other in partners
        for value in coding.attribute(other).shown
    ]
    return profiles or [coding.profile(name)]
