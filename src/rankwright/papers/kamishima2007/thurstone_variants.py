"""These variants of TR implement the readings that the verdicts do not use."""

import numpy as np

from rankwright.arrays import Array
from rankwright.ordering.base import OrderingMethod
from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.rankings.consensus import thurstone_sums


class EveryIndicatorTR(ThurstoneRegression):
    """Keeps an indicator for every level, and drops no reference level."""

    def _kept(self, sizes: Array) -> Array:
        return np.ones(sizes.sum(), dtype=bool)


class ComparedOnlyTR(ThurstoneRegression):
    """Averages an object's margin only over the objects that it was compared with."""

    # Refit for each order, since leaving an order out changes the divisors too.
    leave_one_out = OrderingMethod.leave_one_out
    leave_one_out_in_parts = OrderingMethod.leave_one_out_in_parts

    def _scale_sums(self, counts: Array) -> Array:
        n_compared = np.count_nonzero(counts + counts.T, axis=1)
        return np.asarray(thurstone_sums(counts) / np.maximum(n_compared, 1))
