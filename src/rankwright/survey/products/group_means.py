"""Each group's mean part-worths, on the scale of everybody's.

People's own part-worths are shrunk toward the mean, so their averages would understate how far
groups differ. Instead, one Newton step from the mean, on one person's gradient, gives an estimate
of that person's part-worths that is noisy but not shrunk. Those estimates are averaged by group.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, stream
from rankwright.fitting.coding import POSITION
from rankwright.fitting.covariance import Covariance, widening
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.hierarchical.sampling import MEAN_PRECISION
from rankwright.rankings.people import Respondents, Units, effective_size
from rankwright.survey.data import Survey
from rankwright.survey.groups.estimates import GroupEstimates, GroupFitter
from rankwright.survey.groups.one_taste import MOST_LEVERAGE
from rankwright.survey.individuals.tastes import Tastes
from rankwright.survey.products.partworths import Partworths
from rankwright.survey.products.posteriors import posteriors_of
from rankwright.survey.subjects import subject_of


def group_means(
    survey: Survey, partworths: Partworths, fit: Callable[[], Tastes | None], seed: int
) -> GroupFitter | None:
    """Return the function that fits a column's groups, or None if everybody has one taste."""
    if not partworths.people_may_differ:
        return None

    def gradients_of(people: Survey) -> Array:
        if people is survey and len(partworths.gradients):
            return partworths.gradients
        tastes = fit()
        assert tastes is not None
        by_mean = posteriors_of(people, tastes, stream(seed, "group means")).gradients.by_mean
        return by_mean[:, ~survey.coding.terms_of(POSITION)]

    return partial(_fit_groups, survey, partworths.coefficients.values, gradients_of)


def _fit_groups(
    survey: Survey, mean: Array, gradients_of: Callable[[Survey], Array], codes: Array
) -> list[GroupEstimates]:
    units = Units.of(survey.rankings)
    split, first_rows = _split_by_group(survey, units, codes)
    weights = Respondents.of(split.rankings).weights
    coefficients = _unshrunk(mean, gradients_of(split), weights)
    partworths = coefficients @ survey.shown_coding.partworths().T
    person, group = units.of_ranking[first_rows], codes[first_rows]
    covariance = _covariance_within_groups(partworths, group, weights, units.copies[person])
    return [
        _group_mean(
            survey.take(np.flatnonzero(codes == code)),
            partworths[group == code],
            weights[group == code],
            person[group == code],
            units.copies,
            covariance,
        )
        for code in range(codes.max() + 1)
    ]


def _split_by_group(survey: Survey, units: Units, codes: Array) -> tuple[Survey, Array]:
    """Make one respondent of each person's tasks in each group. Return their first rows too."""
    keys = units.of_ranking * (codes.max() + 2) + codes
    _, first_rows, respondents = np.unique(keys, return_index=True, return_inverse=True)
    if len(first_rows) == len(survey.people):
        return survey, first_rows
    covariates = survey.respondents
    if not covariates.empty:
        covariates = covariates.iloc[units.of_ranking[first_rows]]
    rankings = replace(survey.rankings, respondents=respondents, respondent_names=())
    return replace(survey, rankings=rankings, respondents=covariates), first_rows


def _unshrunk(mean: Array, gradients: Array, weights: Array) -> Array:
    """Return each respondent's coefficients after one Newton step from the mean."""
    gradients = gradients - np.average(gradients, axis=0, weights=weights)
    information = gradients.T * weights @ gradients + MEAN_PRECISION * np.eye(len(mean))
    return np.asarray(mean + gradients @ np.linalg.inv(information / weights.sum()))


def _covariance_within_groups(values: Array, group: Array, weights: Array, copies: Array) -> Array:
    """Return the covariance of one respondent's estimates about the mean of their group."""
    residuals = values.copy()
    for code in np.unique(group):
        is_member = group == code
        residuals[is_member] -= np.average(values[is_member], axis=0, weights=weights[is_member])
    free_share = max(1 - len(np.unique(group)) / copies.sum(), 1 - MOST_LEVERAGE)
    return np.asarray(residuals.T * weights @ residuals / weights.sum() / free_share)


def _group_mean(
    group: Survey, values: Array, weights: Array, person: Array, all_copies: Array, within: Array
) -> GroupEstimates:
    """Average the estimates of a group's members, whose numbers among the units are `person`."""
    subject = subject_of(group)
    copies = all_copies[person]
    shares = weights / copies / weights.sum()
    mean = (shares * copies) @ values
    unbiased = shares * np.sqrt(copies / (1 - np.minimum(shares, MOST_LEVERAGE)))
    pulls = np.zeros((len(all_copies), len(mean)))
    pulls[person] = unbiased[:, None] * (values - mean)
    people = effective_size(shares, copies)
    model = within / people
    robust = pulls.T @ pulls * widening(max(people - 1, 1)) ** 2
    return GroupEstimates(
        survey=group,
        is_fitted=np.ones(len(mean), dtype=bool),
        estimates=Estimates(subject.terms, mean, Covariance(model, model, robust)),
        sets=subject.linked_sets(),
        is_well_seen=subject.is_well_seen,
        people=np.full(len(mean), people),
        members=np.isin(np.arange(len(all_copies)), person),
        gradients=sparse.csr_array(pulls),
        to_terms=np.eye(len(mean)),
    )
