"""Which items or part-worths differ between two groups.

Only the gaps between scores mean anything, so an item's change is measured against the median
change of the items that both groups saw. A level of an attribute is measured in the same way,
against the attribute's other levels. A quantity's part-worth is compared as it is.

The standard error comes from each person's pull on the two groups' estimates. Whatever a person
brings to both groups then cancels, so a panel is compared with itself. The same goes for prompts.

A *term* is one thing with an estimate: an item, a level of an attribute, or a quantity.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from rankwright.arrays import Array
from rankwright.fitting.covariance import DEGREES_FROM_THE_MODEL, widening
from rankwright.rankings.clustering import joint_variances
from rankwright.survey.consensus.bounds import Ends
from rankwright.survey.groups.estimates import GroupEstimates, Pulls
from rankwright.survey.subjects import Subject

# What the other terms say of how far people differ is worth at most so many degrees of freedom.
DEGREES_FROM_OTHER_TERMS = 16


class _Changes(NamedTuple):
    """The differences of some terms between two groups. Each field has one entry for each term.

    Attributes:
        terms: The terms' numbers in the whole survey.
        first_variances: The first group's part of each difference's variance, if the model holds.
        second_variances: The second group's part.
        measured_variances: Each difference's variance, as the pulls show it. It has a column for
            each division of the survey's `Clustering`.
    """

    terms: Array
    differences: Array
    first_variances: Array
    second_variances: Array
    measured_variances: Array


def differences_among(groups: Mapping[str, GroupEstimates], subject: Subject) -> list[pd.DataFrame]:
    """Return a table of tests for each pair of groups that have terms in common."""
    tables = []
    for name, other in combinations(groups, 2):
        table = _table(groups[name], groups[other], subject, against_the_rest=True)
        if len(table):
            tables.append(table.assign(group=name, other=other))
    return tables


def figure_differences(
    first: GroupEstimates, second: GroupEstimates, subject: Subject
) -> pd.DataFrame:
    """Test the plain difference of each figure that both groups measure against the same terms."""
    return _table(first, second, subject, against_the_rest=False)


def _table(
    first: GroupEstimates, second: GroupEstimates, subject: Subject, against_the_rest: bool
) -> pd.DataFrame:
    # One person's answers cannot show how far people differ, nor one prompt's how far prompts do.
    sizes = [pulls.members.sum() for group in (first, second) for pulls in group.pulls]
    by_set = list(_changes_by_set(first, second, subject, against_the_rest))
    if min(sizes) <= 1 or not by_set:
        return subject.terms[:0].assign(difference=0.0, se=0.0, p=0.0, unbounded=np.nan)
    changes = _Changes._make(map(np.concatenate, zip(*by_set, strict=True)))
    return subject.terms.iloc[changes.terms].assign(**_tests(changes, first, second))


def _changes_by_set(
    first: GroupEstimates, second: GroupEstimates, subject: Subject, against_the_rest: bool
) -> Iterator[_Changes]:
    """Yield the changes within each set of terms that both groups can compare with each other."""
    terms = np.flatnonzero(first.is_fitted & second.is_fitted & (subject.attributes >= 0))
    in_first, in_second = _rows_of(first, terms), _rows_of(second, terms)
    changes = first.estimates.values[in_first] - second.estimates.values[in_second]
    first_model = first.estimates.covariance.model[np.ix_(in_first, in_first)]
    second_model = second.estimates.covariance.model[np.ix_(in_second, in_second)]
    measured = _measured_covariances(first, second, terms)

    is_judged = first.is_well_seen[in_first] & second.is_well_seen[in_second] & ~np.isnan(changes)
    is_quantity = subject.spans[terms] > 0
    sets = first.sets[in_first] * len(second.is_fitted) + second.sets[in_second]
    for number in np.unique(sets[is_judged]):
        members = np.flatnonzero(is_judged & (sets == number))
        blocks = [
            matrix[np.ix_(members, members)] for matrix in (first_model, second_model, *measured)
        ]
        if against_the_rest and not is_quantity[members].all():
            if len(members) < 2:
                continue
            weights = (blocks[0] + blocks[1]).diagonal() ** -0.5
            variances = [_variances_against_the_rest(block, weights) for block in blocks]
            differences = changes[members] - np.median(changes[members])
        elif is_quantity[members].all() or _have_one_centre(first, second, terms[members[0]]):
            variances = [block.diagonal() for block in blocks]
            differences = changes[members]
        else:
            continue
        by_division = np.column_stack(variances[2:])
        yield _Changes(terms[members], differences, variances[0], variances[1], by_division)


def _measured_covariances(
    first: GroupEstimates, second: GroupEstimates, terms: Array
) -> list[Array]:
    """Return the covariance of some terms' changes, as each division's pulls show it."""
    in_first, in_second = _rows_of(first, terms), _rows_of(second, terms)
    measured = [
        of_first[np.ix_(in_first, in_first)] + of_second[np.ix_(in_second, in_second)]
        for of_first, of_second in zip(
            first.measured_covariances, second.measured_covariances, strict=True
        )
    ]
    if any(map(_share_units, first.pulls, second.pulls)):
        for matrix, covariance in zip(measured, first.covariances_with(second), strict=True):
            across = covariance[np.ix_(in_first, in_second)]
            matrix -= across + across.T
    return measured


def _have_one_centre(first: GroupEstimates, second: GroupEstimates, term: int) -> bool:
    """Return whether both groups measure a term against the same two or more terms."""

    def centre_in(group: GroupEstimates) -> Array:
        is_in_set = group.sets == group.sets[_rows_of(group, np.array(term))]
        return np.asarray(np.flatnonzero(group.is_fitted)[group.centre & is_in_set])

    return len(centre_in(first)) > 1 and np.array_equal(centre_in(first), centre_in(second))


def _tests(changes: _Changes, first: GroupEstimates, second: GroupEstimates) -> dict[str, Array]:
    """Test each difference by Student's t, with Satterthwaite's degrees of freedom."""
    in_first, in_second = _rows_of(first, changes.terms), _rows_of(second, changes.terms)
    by_division = [
        _variances_among(
            changes,
            measured,
            of_first._replace(people=of_first.people[in_first]),
            of_second._replace(people=of_second.people[in_second]),
        )
        for measured, of_first, of_second in zip(
            changes.measured_variances.T, first.pulls, second.pulls, strict=True
        )
    ]
    variances = joint_variances([part for part, _ in by_division])
    degrees = variances**2 / sum(part**2 / degrees for part, degrees in by_division[:2])
    errors = np.sqrt(variances)
    ends = Ends(
        first.ends.has_floor[in_first] & second.ends.has_ceiling[in_second],
        first.ends.has_ceiling[in_first] & second.ends.has_floor[in_second],
    )
    # A difference that the rankings leave open on the side of zero could be zero.
    is_bounded = np.where(changes.differences > 0, ends.has_floor, ends.has_ceiling)
    return {
        "difference": changes.differences,
        "se": errors * widening(degrees),
        "p": np.where(is_bounded, 2 * stdtr(degrees, -np.abs(changes.differences) / errors), 1.0),
        "unbounded": ends.open_sides,
    }


def _variances_among(
    changes: _Changes, measured: Array, first: Pulls, second: Pulls
) -> tuple[Array, Array]:
    """Return each difference's variance among some units, and Welch's degrees of freedom."""
    by_model = changes.first_variances + changes.second_variances
    parts = ((first, changes.first_variances), (second, changes.second_variances))
    degrees = by_model**2 / sum(
        variances**2 / np.maximum(pulls.people - 1, 0.5) for pulls, variances in parts
    )
    degrees = np.minimum(degrees, np.maximum(first.members, second.members).sum() - 1)
    design_effects, degrees = _moderated(measured / by_model, degrees)
    # Only the same people can agree better than the model allows, and only many can show it.
    least_effects = np.ones(len(degrees))
    if _share_units(first, second):
        least_effects = degrees * design_effects + DEGREES_FROM_THE_MODEL
        least_effects /= degrees + DEGREES_FROM_THE_MODEL
    return by_model * np.maximum(design_effects, least_effects), degrees


def _rows_of(group: GroupEstimates, terms: Array) -> Array:
    """Return where some of the whole survey's terms stand among a group's estimates."""
    return np.asarray(np.cumsum(group.is_fitted)[terms] - 1)


def _share_units(first: Pulls, second: Pulls) -> bool:
    return bool(np.minimum(first.members, second.members).any())


def _variances_against_the_rest(covariance: Array, weights: Array) -> Array:
    """Return the variance of each estimate minus the weighted mean of the others.

    That mean stands in for the median, whose variance has no simple form.
    """
    alone = covariance.diagonal()
    rest = weights.sum() - weights
    with_rest = covariance @ weights - alone * weights
    of_rest = weights @ covariance @ weights - 2 * weights * with_rest - weights**2 * alone
    variances = alone - 2 * with_rest / rest + of_rest / rest**2
    return np.asarray(variances / 4 if len(weights) == 2 else variances)  # the median is halfway


def _moderated(design_effects: Array, degrees: Array) -> tuple[Array, Array]:
    """Shrink each term's design effect toward their mean, and add the degrees that this gains.

    A few judges show one item's variance only roughly, so the items pool theirs (Smyth 2004).
    """
    borrowed = np.clip(degrees * (len(design_effects) - 2), 0, DEGREES_FROM_OTHER_TERMS)
    pooled = np.average(design_effects, weights=degrees)
    return (degrees * design_effects + borrowed * pooled) / (degrees + borrowed), degrees + borrowed


def both_ways(differences: pd.DataFrame) -> pd.DataFrame:
    """Add each pair of groups as the other group sees it."""
    mirrored = differences.rename(columns={"group": "other", "other": "group"})
    mirrored["difference"] = 0 - differences["difference"]
    opposites = {"above": "below", "below": "above", "both": "both"}
    mirrored["unbounded"] = differences["unbounded"].map(opposites).astype(object)
    return pd.concat([differences, mirrored], ignore_index=True)
