"""Putting the groups' estimates on one scale, so that they can stand side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates, centring
from rankwright.survey.groups.estimates import GroupEstimates

LEAST_FACTOR = 0.5


def centred_alike(groups: Sequence[GroupEstimates], is_level: Array) -> list[GroupEstimates]:
    """Centre each group's scores, or each attribute's levels, on those that all the groups saw.

    An item that always or never won in some group is left out of the centre too, if two remain.

    Args:
        is_level: A mask of the terms that have no natural zero.
    """
    is_common = is_level & np.all([group.is_fitted for group in groups], axis=0)
    is_bounded = is_common.copy()
    for group in groups:
        is_bounded[group.is_fitted] &= group.centre
    is_counted = is_bounded if is_bounded.sum() > 1 else is_common

    def centred(group: GroupEstimates) -> GroupEstimates:
        centre = is_counted[group.is_fitted]
        if np.array_equal(centre, group.centre) or centre.sum() < 2:
            return group
        slopes = centring(group.sets, centre)
        # A set with none of those items keeps its own centre.
        centre = np.where(np.isin(group.sets, group.sets[centre]), centre, group.centre)
        ends = group.bounds.of_scores(centre)
        return group.rescaled(slopes @ group.estimates.values, slopes, centre, ends)

    return list(map(centred, groups))


def on_scale_of(
    means: Estimates, groups: Sequence[GroupEstimates], shares: Array, is_compared: Array
) -> list[GroupEstimates]:
    """Put groups that together hold all the rankings on the scale of everybody's mean part-worths.

    Each group is fitted with one taste for all its members. Where people differ, such a fit gives
    smaller part-worths than the mean of theirs, so every group would seem to care less about
    everything than the survey as a whole. So the groups' departures from their average are
    multiplied by one common factor, and added to the means. No test of a difference changes.

    Args:
        shares: Each group's share of the rankings' weight.
        is_compared: A mask of all the terms but "none of these".
    """
    is_fitted = np.array([group.is_fitted for group in groups])
    values, errors = np.zeros((2, *is_fitted.shape))
    values[is_fitted] = np.concatenate([group.estimates.values for group in groups])
    errors[is_fitted] = np.concatenate([group.estimates.errors for group in groups])
    weights = shares[:, None] * is_fitted / np.maximum(shares @ is_fitted, 1e-300)
    average = (weights * values).sum(axis=0)
    variances = ((weights * errors) ** 2).sum(axis=0)
    is_used = is_compared & is_fitted.all(axis=0)
    factor = _factor(means.values[is_used], average[is_used], variances[is_used])
    if not is_fitted.all():  # then each group measures "none of these" from another zero
        average[~is_compared] = np.nan
    # The means are less sure than the average, and all groups share that doubt.
    shared_variances = np.maximum(means.errors**2 - factor**2 * variances, 0)

    def rescaled(group: GroupEstimates) -> GroupEstimates:
        covariance = group.estimates.covariance.times(factor**2)
        shared = np.diag(shared_variances[group.is_fitted])
        departures = group.estimates.values - average[group.is_fitted]
        estimates = Estimates(
            terms=group.estimates.terms,
            values=means.values[group.is_fitted] + factor * departures,
            covariance=replace(
                covariance, floor=covariance.floor + shared, robust=covariance.robust + shared
            ),
        )
        return replace(group, estimates=estimates, to_terms=factor * group.to_terms)

    return list(map(rescaled, groups))


def _factor(means: Array, average: Array, variances: Array) -> float:
    """Return the slope of the means on the average, shrunk toward 1 if the average is near zero."""
    weighted = average / np.maximum(variances, 1e-300)
    prior = max(len(means), 1)
    return max(float((weighted @ means + prior) / (weighted @ average + prior)), LEAST_FACTOR)
