"""Groups' part-worths on the scale of everybody's mean part-worths.

Each group is fitted with one taste for all its members. Where people differ, such a fit gives
smaller part-worths than the mean of theirs, so every group would seem to care less about
everything than the survey as a whole. So the groups' departures from their average are stretched
by one common factor, and added to everybody's means. No test of a difference changes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates
from rankwright.survey.groups.estimates import GroupEstimates

LEAST_FACTOR = 0.5


def on_scale_of(
    means: Estimates, groups: Sequence[GroupEstimates], shares: Array, is_compared: Array
) -> list[GroupEstimates]:
    """Rescale groups that together hold all the rankings.

    Args:
        means: Everybody's mean part-worths.
        shares: Each group's share of the rankings' weight.
        is_compared: A mask of the terms from which the factor is estimated.
    """
    average = shares @ np.array([group.estimates.values for group in groups])
    variances = shares**2 @ np.array([group.estimates.errors**2 for group in groups])
    # The slope of the means on the average. It is shrunk toward 1 if the average is near zero.
    weighted = average * is_compared / np.maximum(variances, 1e-300)
    factor = (weighted @ means.values + is_compared.sum()) / (
        weighted @ average + is_compared.sum()
    )
    factor = max(factor, LEAST_FACTOR)
    # The means are less sure than the average, and all groups share that doubt.
    shared = np.diag(np.maximum(means.errors**2 - factor**2 * variances, 0))

    def rescaled(group: GroupEstimates) -> GroupEstimates:
        covariance = group.estimates.covariance.times(factor**2)
        estimates = Estimates(
            terms=means.terms,
            values=means.values + factor * (group.estimates.values - average),
            covariance=replace(
                covariance, floor=covariance.floor + shared, robust=covariance.robust + shared
            ),
        )
        return replace(group, estimates=estimates, to_terms=factor * group.to_terms)

    return list(map(rescaled, groups))
