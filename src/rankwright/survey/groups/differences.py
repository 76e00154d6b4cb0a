"""Which items or part-worths differ between two groups.

Only the gaps between scores mean anything, so an item's change is measured against the median
change of the items that both groups saw. A level of an attribute is measured in the same way,
against the attribute's other levels. A quantity's part-worth is compared as it is.

The standard error comes from each person's pull on the two groups' estimates. Whatever a person
brings to both groups then cancels, so a panel is compared with itself.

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
from rankwright.rankings.people import Units
from rankwright.survey.groups.estimates import GroupEstimates
from rankwright.survey.subjects import Subject

# What the other terms say of how far people differ is worth at most so many degrees of freedom.
DEGREES_FROM_OTHER_TERMS = 16


class _Changes(NamedTuple):
    """The differences of some terms between two groups. Each field has one entry for each term.

    Attributes:
        terms: The terms' numbers in the whole survey.
        first_variances: The first group's part of each difference's variance, if the model holds.
        second_variances: The second group's part.
        measured_variances: Each difference's variance, as the people's pulls show it.
    """

    terms: Array
    differences: Array
    first_variances: Array
    second_variances: Array
    measured_variances: Array


def differences_among(groups: Mapping[str, GroupEstimates], subject: Subject) -> list[pd.DataFrame]:
    """Return a table of tests for each pair of groups that have terms in common."""
    copies = Units.of(subject.survey.rankings).copies
    # One person's answers cannot show how far people differ.
    names = [name for name, group in groups.items() if copies @ group.members > 1]
    tables = []
    for name, other in combinations(names, 2):
        first, second = groups[name], groups[other]
        if by_set := list(_changes_by_set(first, second, subject)):
            changes = _Changes._make(map(np.concatenate, zip(*by_set, strict=True)))
            tests = _tests(changes, first, second, copies)
            tables.append(
                subject.terms.iloc[changes.terms].assign(group=name, other=other, **tests)
            )
    return tables


def _changes_by_set(
    first: GroupEstimates, second: GroupEstimates, subject: Subject
) -> Iterator[_Changes]:
    """Yield the changes within each set of terms that both groups can compare with each other."""
    terms = np.flatnonzero(first.is_fitted & second.is_fitted & (subject.attributes >= 0))
    in_first, in_second = _rows_of(first, terms), _rows_of(second, terms)
    changes = first.estimates.values[in_first] - second.estimates.values[in_second]
    first_model = first.estimates.covariance.model[np.ix_(in_first, in_first)]
    second_model = second.estimates.covariance.model[np.ix_(in_second, in_second)]
    measured = first.measured_covariance[np.ix_(in_first, in_first)]
    measured = measured + second.measured_covariance[np.ix_(in_second, in_second)]
    if _share_people(first, second):
        across = first.covariance_with(second)[np.ix_(in_first, in_second)]
        measured = measured - across - across.T

    is_judged = first.is_well_seen[in_first] & second.is_well_seen[in_second]
    is_quantity = subject.spans[terms] > 0
    sets = first.sets[in_first] * len(second.is_fitted) + second.sets[in_second]
    for number in np.unique(sets[is_judged]):
        members = np.flatnonzero(is_judged & (sets == number))
        blocks = [
            matrix[np.ix_(members, members)] for matrix in (first_model, second_model, measured)
        ]
        if is_quantity[members].all():
            yield _Changes(terms[members], changes[members], *map(np.diagonal, blocks))
        elif len(members) > 1:
            weights = (blocks[0] + blocks[1]).diagonal() ** -0.5
            variances = (_variances_against_the_rest(block, weights) for block in blocks)
            yield _Changes(
                terms[members], changes[members] - np.median(changes[members]), *variances
            )


def _tests(
    changes: _Changes, first: GroupEstimates, second: GroupEstimates, copies: Array
) -> dict[str, Array]:
    """Test each difference by Student's t, with Welch's degrees of freedom."""
    by_model = changes.first_variances + changes.second_variances
    parts = ((first, changes.first_variances), (second, changes.second_variances))
    degrees = by_model**2 / sum(
        variances**2 / np.maximum(group.people[_rows_of(group, changes.terms)] - 1, 0.5)
        for group, variances in parts
    )
    degrees = np.minimum(degrees, copies @ (first.members | second.members) - 1)
    design_effects, degrees = _moderated(changes.measured_variances / by_model, degrees)
    # Only the same people can agree better than the model allows, and only many can show it.
    least_effects = np.ones(len(degrees))
    if _share_people(first, second):
        least_effects = degrees * design_effects + DEGREES_FROM_THE_MODEL
        least_effects /= degrees + DEGREES_FROM_THE_MODEL
    errors = np.sqrt(by_model * np.maximum(design_effects, least_effects))
    return {
        "difference": changes.differences,
        "se": errors * widening(degrees),
        "p": 2 * stdtr(degrees, -np.abs(changes.differences) / errors),
    }


def _rows_of(group: GroupEstimates, terms: Array) -> Array:
    """Return where some of the whole survey's terms stand among a group's estimates."""
    return np.asarray(np.cumsum(group.is_fitted)[terms] - 1)


def _share_people(first: GroupEstimates, second: GroupEstimates) -> bool:
    return bool((first.members & second.members).any())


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
    return pd.concat([differences, mirrored], ignore_index=True)
