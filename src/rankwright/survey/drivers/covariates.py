"""Who ranks differently? Item × covariate effects, and columns that vary by ranking and item."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.errors import listing
from rankwright.fitting.coding import POSITION
from rankwright.fitting.contrasts import Undetermined
from rankwright.fitting.covariance import Covariance
from rankwright.fitting.design import categories_of
from rankwright.fitting.estimation import fit_linear, fit_scores
from rankwright.fitting.light_tests import LightTests
from rankwright.fitting.score_tests import ScoreTests, TestResult
from rankwright.rankings.pairs import components, pair_counts
from rankwright.survey import thinning
from rankwright.survey.data import Survey
from rankwright.survey.drivers.effects import (
    Estimates,
    effects_frame,
    no_effects,
    no_tests,
    terms_by_column,
    tests_frame,
)
from rankwright.survey.drivers.explanatory import (
    ENOUGH_RESPONDENTS,
    MOST_DESIGN_CELLS,
    Terms,
    all_terms,
    prepare,
    shrunken_coefficients,
)
from rankwright.survey.model import CovariateModel


@dataclass(frozen=True)
class CovariateEffects:
    """Each term's effect on each item, centred over the items, and each varying term's effect."""

    effects: pd.DataFrame = field(default_factory=no_effects)
    tests: pd.DataFrame = field(default_factory=no_tests)
    log_likelihood: float | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Predictor:
    """The same effects, shrunken for prediction; None without any."""

    model: CovariateModel | None


def fit_covariates(survey: Survey, seed: int) -> CovariateEffects:
    """Effects by maximum likelihood, and a test of each column with the others held fixed."""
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
            "The rankings leave some covariate effects unbounded, so all have the weak prior."
        )
    effects = _effects(terms, sample, undetermined.contrasts(fit, model.covariance(fit)))
    if len(lacking := effects["item"][effects["estimate"].isna()].unique()):
        notes.append(
            f"Some covariates have no effect on {listing(lacking)}, which one of the groups that "
            "they compare never saw. The effects on the other items are centred among those."
        )
    known = effects[effects["column"] != POSITION].dropna(subset="estimate").reset_index(drop=True)
    return CovariateEffects(known, tests, fit.log_likelihood, notes)


def column_tests(survey: Survey, seed: int) -> pd.DataFrame:
    """The tests of `fit_covariates` alone."""
    terms, sample, _ = prepare(survey, stream(seed, "covariates"))
    return _tests(survey, terms, sample, seed)


def fit_predictor(survey: Survey, seed: int) -> Predictor:
    """What model.json keeps. Occasions and varying columns are held at their mean."""
    if not _has_columns(survey):
        return Predictor(None)
    rng = stream(seed, "covariates")
    terms, sample, _ = prepare(survey, rng)
    if not terms:
        return Predictor(None)
    n_items = survey.rankings.n_items
    kept = (1 + len(terms.respondent)) * n_items
    coefficients = shrunken_coefficients(terms, sample, rng)[:kept].reshape(-1, n_items)
    categories = categories_of(survey.respondents)
    return Predictor(
        CovariateModel(terms.respondent, categories, coefficients, pooled=survey.pooled)
    )


def _has_columns(survey: Survey) -> bool:
    """The position is held fixed here, but has its effects and its test elsewhere."""
    return bool({*survey.respondents, *survey.occasions, *survey.varying} - {POSITION})


def _effects(terms: Terms, survey: Survey, contrasts: tuple[Array, Covariance]) -> pd.DataFrame:
    names = survey.rankings.items
    coefficients, covariance = contrasts
    beyond_baseline = slice(len(names), None)
    estimates = Estimates(
        coefficients=coefficients[beyond_baseline],
        errors=covariance.errors[beyond_baseline],
        model_errors=covariance.model_errors[beyond_baseline],
    )
    own_terms = [term for term in terms.by_item for _ in names] + terms.varying
    own_items = [*names] * len(terms.by_item) + [None] * len(terms.varying)
    categories = {}
    for table in (survey.respondents, survey.occasions, survey.varying):
        categories.update(categories_of(table))
    return effects_frame(own_terms, own_items, estimates, categories)


def _tests(survey: Survey, terms: Terms, sample: Survey, seed: int) -> pd.DataFrame:
    """Of every column of the survey, though `terms` may lack some for the limit on coefficients."""
    groups = components(pair_counts(survey.rankings))
    everything = all_terms(survey)
    results = {}
    if everything.are_too_many(survey.rankings.n_items):
        results = _light_tests(survey, replace(everything, varying=terms.varying), groups, seed)
    lacking = {term.column for term in (*terms.by_item, *terms.varying)} - results.keys()
    if lacking:
        model = terms.regression(sample)
        n_items = survey.rankings.n_items
        without_covariates = _without_covariates(terms, sample, groups)
        base = np.zeros(model.size)
        base[:n_items] = without_covariates[:n_items]
        base[model.n_by_item :] = without_covariates[n_items:]
        tests = ScoreTests(model, base)
        for name, own in terms_by_column(terms.by_item).items():
            if name in lacking:
                results[name] = tests.of_terms(own + 1)  # the first feature is the baseline
        for name, own in terms_by_column(terms.varying).items():
            results[name] = tests.of_varying(own)
    return tests_frame({name: own for name, own in results.items() if name != POSITION})


def _light_tests(survey: Survey, terms: Terms, groups: Array, seed: int) -> dict[Any, TestResult]:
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
        coefficients = fit_scores(survey.rankings).scores
    tests = LightTests(simple, coefficients, terms.features(sample), rng)
    return {name: tests.of_terms(own + 1) for name, own in terms_by_column(terms.by_item).items()}


def _without_covariates(terms: Terms, survey: Survey, groups: Array) -> Array:
    simple = terms.only([]).regression(survey)
    return fit_linear(simple, simple.flat(groups)).coefficients
