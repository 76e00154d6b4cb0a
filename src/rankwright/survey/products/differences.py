"""Do part-worths differ between groups, or with a covariate?

Each person's gradient gives an estimate of their part-worths that is noisy but not shrunk towards
the others'. Those estimates are averaged by group, and regressed on the covariates.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.coding import Coding
from rankwright.fitting.covariance import widening
from rankwright.fitting.design import categories_of, design_of, terms_of
from rankwright.fitting.hierarchical.sampling import MEAN_PRECISION, root_of
from rankwright.fitting.score_tests import TestResult, sign_flip_p
from rankwright.rankings.people import Respondents, effective_size, heads_of
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.drivers.effects import (
    Estimates,
    effects_frame,
    independent_terms,
    no_effects,
    no_tests,
    terms_by_column,
    tests_frame,
)
from rankwright.survey.inputs.small_groups import Crowd

COLUMNS = ["column", "group", "respondents", "attribute", "level", "mean", "se"]


class Scored(NamedTuple):
    """The `mean` coefficients, and the person × coefficient `gradients` of any survey there."""

    coding: Coding
    mean: Array
    gradients: Callable[[Survey], Array]


@dataclass(frozen=True)
class Differences:
    """`groups` is group_partworths.csv. In `effects`, an `item` is a part-worth."""

    groups: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    group_tests: pd.DataFrame = field(default_factory=no_tests)
    untested: list[str] = field(default_factory=list)
    effects: pd.DataFrame = field(default_factory=no_effects)
    tests: pd.DataFrame = field(default_factory=no_tests)
    notes: list[str] = field(default_factory=list)


class _Units(NamedTuple):
    """People, or each person's tasks in one group.

    Attributes:
        standard: Unit × coefficient gradients, with mean zero and about unit covariance.
        values: Unit × part-worth estimates.
        weights: For one of a unit's `copies`.
    """

    standard: Array
    values: Array
    weights: Array
    copies: Array
    person: Array

    @classmethod
    def of(cls, survey: Survey, scored: Scored, person: Array | None = None) -> "_Units":
        totals = Respondents.of(survey.rankings).weights
        copies = heads_of(survey.rankings)
        gradients = scored.gradients(survey)
        gradients = gradients - np.average(gradients, axis=0, weights=totals)
        information = gradients.T * totals @ gradients + MEAN_PRECISION * np.eye(len(scored.mean))
        root = root_of(np.linalg.inv(information / totals.sum()))
        values = (scored.mean + gradients @ root @ root) @ scored.coding.partworths().T
        person = np.arange(len(totals)) if person is None else person
        return cls(gradients @ root, values, totals / copies, copies, person)

    def take(self, kept: Array) -> "_Units":
        return _Units(*(own[kept] for own in self))


def find_differences(survey: Survey, used: Survey, scored: Scored) -> Differences:
    """`used` is the survey, or the part of it that has been fitted."""
    if len(used.people) < FEWEST_TO_VALIDATE:
        return Differences(untested=list(map(str, survey.groupings)))
    found = Differences() if used.respondents.empty else _by_covariates(used, scored)
    tables = []
    results: dict[Any, TestResult] = {}
    notes = list(found.notes)
    for column, values in survey.groupings.items():
        table, result = _by_group(survey, values, scored)
        tables.append(table.assign(column=str(column)))
        results |= {column: result} if result else {}
        if hidden := values.nunique() - table["group"].nunique():
            notes.append(
                f"Groups by '{column}' that are not shown, having fewer than {survey.min_group} "
                f"people: {hidden}."
            )
    if not tables:
        return found
    return replace(
        found,
        groups=pd.concat(tables, ignore_index=True)[COLUMNS],
        group_tests=tests_frame(results),
        untested=[str(column) for column in survey.groupings if column not in results],
        notes=notes,
    )


def _by_covariates(survey: Survey, scored: Scored) -> Differences:
    units = _Units.of(survey, scored)
    covariates = survey.respondents.iloc[survey.people]
    terms = terms_of(covariates, with_reference=True, counts=units.copies)
    features = np.column_stack([np.ones(len(covariates)), design_of(terms, covariates)])
    terms, notes = independent_terms(terms, features.T @ features)
    features = np.column_stack([features[:, 0], design_of(terms, covariates)])
    results = {
        column: _test(units, features, own + 1) for column, own in terms_by_column(terms).items()
    }
    coefficients, errors = (own[1:].ravel() for own in _regressed(units, features))
    names = scored.coding.term_names()
    effects = effects_frame(
        [term for term in terms for _ in names],
        names * len(terms),
        Estimates(coefficients, errors, np.full(len(errors), np.nan)),
        categories_of(covariates),
    )
    return Differences(effects=effects, tests=tests_frame(results), notes=notes)


def _by_group(
    survey: Survey, values: "pd.Series[Any]", scored: Scored
) -> tuple[pd.DataFrame, TestResult | None]:
    rankings = survey.rankings
    codes = values.cat.codes.to_numpy().astype(int)
    person = Respondents.of(rankings).of_ranking
    sizes = Crowd(person, heads_of(rankings), survey.min_group).sizes(codes)
    shown = np.flatnonzero(sizes >= survey.min_group)
    _, first_rows, unit = np.unique(
        person * (len(sizes) + 1) + codes, return_index=True, return_inverse=True
    )
    apart = survey
    if len(first_rows) > len(survey.people):
        covariates = survey.respondents
        apart = replace(
            survey,
            rankings=replace(rankings, respondents=unit, respondent_names=()),
            respondents=covariates if covariates.empty else covariates.iloc[person[first_rows]],
        )
    units = _Units.of(apart, scored, person[first_rows]).take(np.isin(codes[first_rows], shown))
    members = 1.0 * (codes[first_rows][np.isin(codes[first_rows], shown), None] == shown)
    if not len(shown):
        return pd.DataFrame(columns=COLUMNS), None
    means, errors = _regressed(units, members)
    tables = [
        scored.coding.labels().assign(
            group=values.cat.categories[code], respondents=sizes[code], mean=mean, se=error
        )
        for code, mean, error in zip(shown.tolist(), means, errors, strict=True)
    ]
    members[:, 0] = 1
    result = _test(units, members, np.arange(1, len(shown))) if len(shown) > 1 else None
    return pd.concat(tables), result


def _projection(units: _Units, features: Array) -> Array:
    """Term × unit: what turns the units' values into weighted least squares' coefficients."""
    weighted = features.T * units.weights * units.copies
    return np.asarray(np.linalg.pinv(weighted @ features, hermitian=True) @ weighted)


def _regressed(units: _Units, features: Array) -> tuple[Array, Array]:
    """Term × part-worth coefficients, and their errors, widened where few people bear on them."""
    projection = _projection(units, features)
    coefficients = projection @ units.values
    leverages = np.minimum((projection.T * features).sum(axis=1) / units.copies, 0.9)
    squares = (units.values - features @ coefficients) ** 2 / (1 - leverages[:, None])
    pulls = projection**2 / units.copies
    people = np.array([effective_size(own / units.copies, units.copies) for own in pulls])
    return coefficients, np.sqrt(pulls @ squares) * widening(np.maximum(people - 1, 1))[:, None]


def _test(units: _Units, features: Array, tested: Array) -> TestResult:
    """A score test of some features with the others held fixed, as in `fitting.score_tests`."""
    others = np.delete(features, tested, axis=1)
    projection = _projection(units, others)
    residuals = units.standard - others @ (projection @ units.standard)
    directions = features[:, tested] - others @ (projection @ features[:, tested])
    spread = directions.T * units.weights**2 * units.copies @ directions
    directions = directions @ root_of(np.linalg.pinv(spread, hermitian=True))
    by_unit = (units.weights[:, None] * directions)[:, :, None] * residuals[:, None, :]
    rows = pd.DataFrame(by_unit.reshape(len(by_unit), -1)).groupby(units.person).sum().to_numpy()
    copies = pd.Series(units.copies).groupby(units.person).first().to_numpy()
    statistic = float(np.sum((copies @ rows) ** 2))
    left = max(1 - others.shape[1] / units.copies.sum(), 0.1)
    return TestResult(statistic, rows.shape[1], sign_flip_p(statistic, rows / left**0.5, copies))
