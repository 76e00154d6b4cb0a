"""Each group fitted by itself, with one taste for all its members.

A *unit* is a respondent or a prompt, and its `copies` are the people who gave those same answers.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates, centring
from rankwright.fitting.estimation import ScoreFit
from rankwright.rankings.clustering import Clustering
from rankwright.rankings.people import Units, head_counts, on_effective_scale
from rankwright.survey.consensus.scores import fit_held_equal
from rankwright.survey.data import Survey
from rankwright.survey.groups.estimates import GroupEstimates, Pulls
from rankwright.survey.groups.scale import centred_alike, on_scale_of
from rankwright.survey.subjects import subject_of

MOST_LEVERAGE = 0.8


def fit_groups(survey: Survey, codes: Array, means: Estimates | None) -> list[GroupEstimates]:
    """Fit each group to its own rankings, with the varying columns held equal.

    Args:
        codes: The number of each ranking's group, or −1 if it is in none.
        means: Everybody's mean part-worths, if the groups are to be put on their scale.
    """
    n_groups = codes.max() + 1
    if means is not None:  # the means are also of those in no group
        codes = np.where(codes < 0, n_groups, codes)
    clustering = Clustering.of(survey.rankings)
    groups = []
    for code in range(codes.max() + 1):
        rows = np.flatnonzero(codes == code)
        groups.append(_fit(survey.take(rows), clustering.take(rows)))
    subject = subject_of(survey)
    groups = centred_alike(groups, subject.is_level)
    if means is None:
        return groups
    shares = np.bincount(codes, survey.rankings.weights) / survey.rankings.weights.sum()
    return on_scale_of(means, groups, shares, subject.attributes >= 0)[:n_groups]


def _fit(group: Survey, clustering: Clustering) -> GroupEstimates:
    group = replace(group, rankings=on_effective_scale(group.rankings))
    group, is_fitted = subject_of(group).narrowed()
    subject = subject_of(group)
    fit, estimates = fit_held_equal(group)
    bounds = subject.bounds()
    by_division = [_pulls(group, fit, units) for units in clustering.divisions]
    to_coefficients = by_division[0][1]
    to_terms = to_coefficients @ subject.from_coefficients(group.coding).T
    centre = bounds.centre & subject.is_level
    return GroupEstimates(
        survey=group,
        is_fitted=is_fitted,
        estimates=estimates,
        bounds=bounds,
        centre=centre,
        is_well_seen=subject.is_well_seen,
        ends=bounds.of_scores(),
        pulls=[pulls for pulls, _ in by_division],
        to_terms=to_terms @ centring(bounds.sets, centre).T if fit.penalty else to_terms,
    )


def _pulls(group: Survey, fit: ScoreFit, units: Units) -> tuple[Pulls, Array]:
    """Return the units' pulls, and the matrix that turns their gradients into coefficients."""
    rankings = group.rankings
    cells = (units.of_ranking, np.arange(len(rankings)))
    by_unit = sparse.csr_array((np.ones(len(rankings)), cells), (len(units.copies), len(rankings)))
    weights = units.per_copy(rankings.weights)
    # The fit absorbs a unit's share of its own pull (MacKinnon and White's HC2).
    leverages = np.minimum(by_unit @ weights / rankings.weights.sum(), MOST_LEVERAGE)
    unbiased = weights / np.sqrt(1 - leverages[units.of_ranking])
    gradients, to_coefficients = group.tasks.pulls(fit, by_unit * unbiased)

    sampling_weights = rankings.weights / head_counts(rankings)
    evidence = (by_unit * (weights * sampling_weights)) @ subject_of(group).incidence
    people = (units.copies @ evidence) ** 2 / np.maximum(units.copies @ evidence**2, 1e-300)
    pulls = Pulls(
        members=units.copies * (by_unit.sum(axis=1) > 0),
        people=np.broadcast_to(people, len(fit.scores)),
        gradients=sparse.diags_array(np.sqrt(units.copies)) @ gradients,
    )
    return pulls, to_coefficients
