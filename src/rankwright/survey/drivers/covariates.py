"""This module estimates and tests the effects of covariates and of varying columns.

A covariate, such as age, has a separate effect on each item. A varying column, such as the price,
has one effect for all items.

A *term* is one column of the design matrix: a quantity, or one level of a category.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rankwright.arrays import Array, stream
from rankwright.errors import listing
from rankwright.fitting.coding import POSITION
from rankwright.fitting.contrasts import Undetermined
from rankwright.fitting.design import categories_of
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.estimation import fit_linear
from rankwright.fitting.light_tests import LightTests
from rankwright.fitting.score_tests import ScoreTests, TestResult
from rankwright.rankings.pairs import components, pair_counts
from rankwright.survey import thinning
from rankwright.survey.data import Survey
from rankwright.survey.drivers.effects import (
    effects_frame,
    no_effects,
    no_tests,
    terms_by_column,
    tests_frame,
)
from rankwright.survey.drivers.explanatory import (
    ENOUGH_RESPONDENTS,
    MOST_DESIGN_CELLS,
    CovariateTerms,
    all_terms,
    prepare,
    shrunken_coefficients,
)
from rankwright.survey.model import CovariateModel
from rankwright.survey.subjects import subject_of


@dataclass(frozen=True)
class CovariateEffects:
    """This holds the effects and their tests. A term's effects are centred over the items."""

    effects: pd.DataFrame = field(default_factory=no_effects)
    tests: pd.DataFrame = field(default_factory=no_tests)
    log_likelihood: float | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ShrunkenEffects:
    """This holds the effects shrunken for prediction. `model` is None if there are none."""

    model: CovariateModel | None


def fit_covariates(survey: Survey, seed: int) -> CovariateEffects:
    """Estimate the effects by maximum likelihood, and test each column with the others fixed."""
    if not _has_columns(survey):
        return CovariateEffects()
    terms, sample, notes = prepare(survey, stream(seed, "covariates"))
    tests = _tests(survey, terms, sample, seed)
    if not terms:
        return CovariateEffects(tests=tests, notes=notes)
    model = terms.regression(sample)
    undetermined = Undetermined.of(model, components(pair_counts(survey.rankings)))
    fit = fit_linear(model, undetermined.projection)
    if fit.penalty:
        notes.append(
            "The rankings leave some covariate effects unbounded, so all have a weak prior to "
            "keep them finite."
        )
    coefficients = Estimates.unnamed(fit.coefficients, model.covariance(fit))
    effects = _effects(terms, sample, undetermined.determined(coefficients))
    if len(unestimated := pd.unique(effects.names[np.isnan(effects.values)])):
        notes.append(
            f"Some covariates have no estimated effect on {listing(unestimated)}, because one of "
            "the groups that they compare never saw it. Their effects are centred on the other "
            "items."
        )
    return CovariateEffects(_table(effects, terms, sample), tests, fit.log_likelihood, notes)


def column_tests(survey: Survey, seed: int) -> pd.DataFrame:
    """Return the tests of `fit_covariates`, without estimating the effects."""
    terms, sample, _ = prepare(survey, stream(seed, "covariates"))
    return _tests(survey, terms, sample, seed)


def fit_predictor(survey: Survey, seed: int) -> ShrunkenEffects:
    """Fit the effects that model.json keeps, to predict a new respondent's order.

    Varying columns, and covariates that change between a person's rankings, are held at their mean.
    """
    if not _has_columns(survey):
        return ShrunkenEffects(None)
    rng = stream(seed, "covariates")
    terms, sample, _ = prepare(survey, rng)
    if not terms:
        return ShrunkenEffects(None)
    n_items = survey.rankings.n_items
    n_kept = (1 + len(terms.respondent)) * n_items
    coefficients = shrunken_coefficients(terms, sample, rng)[:n_kept].reshape(-1, n_items)
    categories = categories_of(survey.respondents)
    return ShrunkenEffects(
        CovariateModel(terms.respondent, categories, coefficients, pooled=survey.pooled)
    )


def _has_columns(survey: Survey) -> bool:
    # The position is held fixed here, but has its effects and its test elsewhere.
    columns = {*survey.respondents, *survey.occasions, *subject_of(survey).additive_columns}
    return bool(columns - {POSITION})


def _effects(terms: CovariateTerms, survey: Survey, coefficients: Estimates) -> Estimates:
    """Return each covariate's effect on each item or part-worth, and then the varying effects."""
    subject = subject_of(survey)
    to_terms = sparse.csr_array(subject.from_coefficients(survey.coding_without_position))
    to_terms = to_terms[:, : subject.n_targets]
    blocks = [to_terms] * len(terms.by_item) + [sparse.eye_array(len(terms.varying))]
    items = [*subject.terms["item"]] * len(terms.by_item) + [None] * len(terms.varying)
    beyond_baseline = coefficients.take(slice(subject.n_targets, None))
    return beyond_baseline.contrast(sparse.block_diag(blocks, "csr"), pd.DataFrame({"item": items}))


def _table(effects: Estimates, terms: CovariateTerms, survey: Survey) -> pd.DataFrame:
    n_items = len(subject_of(survey).terms)
    term_of_each = [term for term in terms.by_item for _ in range(n_items)] + terms.varying
    categories = {}
    for columns in (survey.respondents, survey.occasions, survey.varying):
        categories.update(categories_of(columns))
    table = effects_frame(effects, term_of_each, categories)
    return table[table["column"] != POSITION].reset_index(drop=True)


def _tests(survey: Survey, terms: CovariateTerms, sample: Survey, seed: int) -> pd.DataFrame:
    """Test every column of the survey, even those that `terms` lacks because of the size limit."""
    groups = components(pair_counts(survey.rankings))
    every_term = all_terms(survey)
    results = {}
    if every_term.are_too_many(subject_of(survey)):
        results = _light_tests(survey, replace(every_term, varying=terms.varying), groups, seed)
    untested = {term.column for term in (*terms.by_item, *terms.varying)} - results.keys()
    if untested:
        model = terms.regression(sample)
        without_covariates = _without_covariates(terms, sample, groups)
        base = np.zeros(model.size)
        base[: model.n_targets] = without_covariates[: model.n_targets]
        base[model.n_by_target :] = without_covariates[model.n_targets :]
        tests = ScoreTests(model, base)
        for name, numbers in terms_by_column(terms.by_item).items():
            if name in untested:
                results[name] = tests.of_terms(numbers + 1)  # the first feature is the baseline
        for name, numbers in terms_by_column(terms.varying).items():
            results[name] = tests.of_varying(numbers)
    return tests_frame({name: test for name, test in results.items() if name != POSITION})


def _light_tests(
    survey: Survey, terms: CovariateTerms, groups: Array, seed: int
) -> dict[Any, TestResult]:
    rng = stream(seed, "light tests")
    cells_each = survey.rankings.compared.mean() * len(terms.by_item)
    most_rankings = int(4 * MOST_DESIGN_CELLS / cells_each)
    sample = thinning.sample(
        survey, rng, max(most_rankings // 4, ENOUGH_RESPONDENTS), most_rankings
    )
    simple = terms.only([]).regression(sample)
    if terms.varying:
        coefficients = _without_covariates(terms, sample, groups)
    else:
        coefficients = survey.tasks.consensus()[: simple.n_targets]
    tests = LightTests(simple, coefficients, terms.features(sample), rng)
    return {
        name: tests.of_terms(numbers + 1)
        for name, numbers in terms_by_column(terms.by_item).items()
    }


def _without_covariates(terms: CovariateTerms, survey: Survey, groups: Array) -> Array:
    simple = terms.only([]).regression(survey)
    return fit_linear(simple, simple.flat(groups)).coefficients
