"""TR under the readings that the verdicts do not use."""

import numpy as np

from rankwright.arrays import Array
from rankwright.ordering.base import OrderingMethod
from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.rankings.consensus import thurstone_sums


class EveryIndicatorTR(ThurstoneRegression):
    """No level is dropped."""

    def _kept(self, sizes: Array) -> Array:
        return np.ones(sizes.sum(), dtype=bool)


class ComparedOnlyTR(ThurstoneRegression):
    """An object's scale is its mean margin over the objects that it was compared with."""

    # By plain refits, since leaving an order out changes the divisors too.
    leave_one_out = OrderingMethod.leave_one_out
    leave_one_out_in_parts = OrderingMethod.leave_one_out_in_parts

    def _scale_sums(self, counts: Array) -> Array:
        n_compared = np.count_nonzero(counts + counts.T, axis=1)
        return np.asarray(thurstone_sums(counts) / np.maximum(n_compared, 1))
