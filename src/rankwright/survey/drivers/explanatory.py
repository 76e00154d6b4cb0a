"""This module turns a survey's covariates and varying columns into the terms of a regression.

A *term* is one column of the design matrix: a quantity, or one level of a category.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.design import Term, design_of, terms_of
from rankwright.fitting.estimation import WEAK_PENALTY, appearances
from rankwright.fitting.optimiser import maximise
from rankwright.fitting.regression import Regression
from rankwright.rankings.people import head_counts
from rankwright.survey import thinning
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.drivers.effects import independent_terms
from rankwright.survey.subjects import Subject, subject_of

# A sample is used if the terms times the pairs of items compared exceed the first of these, or
# the terms times the entries exceed the second.
MOST_WORK = 150_000_000
MOST_DESIGN_CELLS = 16_000_000
# Rather than go below this many respondents, a sample takes fewer rankings from each.
ENOUGH_RESPONDENTS = 300
# Rows with counts are expanded into at most this many people. No respondent's row is dropped.
MOST_PEOPLE_FROM_COUNTS = 5000
PENALTIES = (1.0, 10.0, 100.0, 1000.0)


@dataclass(frozen=True)
class CovariateTerms:
    """This holds the terms of a regression, by what they describe.

    Attributes:
        respondent: The terms of the respondents' covariates. Each has an effect on each item.
        occasion: The terms of the covariates that change between one person's rankings, such as the
            wave. Each has an effect on each item.
        varying: The terms of the varying columns. Each has one effect for all items.
    """

    respondent: list[Term] = field(default_factory=list)
    occasion: list[Term] = field(default_factory=list)
    varying: list[Term] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.by_item) + len(self.varying)

    @property
    def by_item(self) -> list[Term]:
        return self.respondent + self.occasion

    def are_too_many(self, subject: Subject) -> bool:
        n_effects = (len(self.by_item) + 1) * subject.n_targets
        return bool(self.by_item) and n_effects > subject.most_effects

    def only(self, kept: list[Term]) -> CovariateTerms:
        """Return a copy with only these respondent and occasion terms, and all varying ones."""
        return replace(
            self,
            respondent=[term for term in self.respondent if term in kept],
            occasion=[term for term in self.occasion if term in kept],
        )

    def features(self, survey: Survey) -> Array:
        """Return a row for each ranking: a 1, and then the respondent and occasion terms."""
        parts = [np.ones((len(survey.rankings), 1)), survey.respondent_features(self.respondent)]
        if self.occasion:
            parts.append(design_of(self.occasion, survey.occasions))
        return np.column_stack(parts)

    def regression(self, survey: Survey) -> Regression:
        varying = np.empty((survey.rankings.compared.sum(), 0))
        if self.varying:
            varying = design_of(self.varying, survey.varying)
        return subject_of(survey).regression(self.features(survey), varying)


class Affordable(NamedTuple):
    """This holds the terms that can be fitted, the sample to use, and notes on the rest."""

    terms: CovariateTerms
    survey: Survey
    notes: list[str]


def all_terms(survey: Survey) -> CovariateTerms:
    """Return the terms of the respondents' and occasions' covariates and the varying columns."""
    counts = head_counts(survey.rankings)
    by_entry = None if survey.varying.empty else np.repeat(counts, survey.rankings.compared)
    return CovariateTerms(
        terms_of(survey.respondents, with_reference=True, counts=survey.respondent_counts),
        terms_of(survey.occasions, with_reference=True, counts=counts),
        terms_of(subject_of(survey).additive_columns, with_reference=True, counts=by_entry),
    )


def prepare(survey: Survey, rng: np.random.Generator) -> Affordable:
    """Choose the terms and the sample for a regression that stays within the limits on size."""
    notes: list[str] = []
    terms = _within_limit(all_terms(survey), subject_of(survey), notes)
    if not terms:
        return Affordable(terms, survey, notes)
    sample = affordable_part(survey, 1 + len(terms), rng)
    if sample is not survey:
        notes.append(
            f"Covariate effects come from a random {len(sample.rankings):,} of the rankings, "
            f"by {len(sample.people):,} respondents."
        )
    features = terms.features(sample)
    by_item = independent_terms(terms.by_item, features.T @ features)
    terms = terms.only(by_item.terms)
    notes += by_item.notes
    if terms.varying:
        # A varying column has no effect to estimate if the item or the respondent determines it.
        model = terms.only([]).regression(sample)
        varying = independent_terms(terms.varying, model.information(np.zeros(model.size)))
        terms = replace(terms, varying=varying.terms)
        notes += varying.notes
    return Affordable(terms, sample, notes)


def _within_limit(terms: CovariateTerms, subject: Subject, notes: list[str]) -> CovariateTerms:
    """Drop the columns with the most terms until the coefficients are few enough."""
    kept = terms.by_item
    while terms.only(kept).are_too_many(subject):
        columns = [term.column for term in kept]
        widest = max(dict.fromkeys(reversed(columns)), key=columns.count)
        kept = [term for term in kept if term.column != widest]
        notes.append(
            f"'{widest}' is tested, but its effects are not estimated: the limit is "
            f"{subject.most_effects:,} coefficients."
        )
    return terms.only(kept)


def affordable_part(survey: Survey, n_terms: int, rng: np.random.Generator) -> Survey:
    """Return the survey, or a sample of it if a regression on `n_terms` would be too large."""
    compared = survey.rankings.compared.astype(float)
    share = min(MOST_WORK / np.sum(compared**2), MOST_DESIGN_CELLS / compared.sum()) / n_terms
    if share >= 1:
        return survey
    n_rankings = max(FEWEST_TO_VALIDATE, int(share * len(compared)))
    n_people = max(int(share * len(survey.people)), min(ENOUGH_RESPONDENTS, n_rankings))
    return thinning.sample(survey, rng, n_people, n_rankings)


def shrunken_coefficients(terms: CovariateTerms, survey: Survey, rng: np.random.Generator) -> Array:
    """Return ridge coefficients, with the penalty that predicts held-out respondents best."""
    penalty = PENALTIES[0]
    if terms.by_item and survey.n_heads >= FEWEST_TO_VALIDATE:
        n_people = max(len(survey.people), MOST_PEOPLE_FROM_COUNTS)
        people = thinning.draw_people(survey, rng, n_people).survey
        fold, *_ = people.folds(rng)
        penalty = _best_penalty(terms, fold.training, fold.held_out)
    return _ridge(terms.regression(survey), survey, penalty)


def _best_penalty(terms: CovariateTerms, training: Survey, held_out: Survey) -> float:
    model = terms.regression(training)
    held_out_model = terms.regression(held_out)
    return max(
        PENALTIES, key=lambda penalty: held_out_model(_ridge(model, training, penalty)).value
    )


def _ridge(model: Regression, survey: Survey, penalty: float) -> Array:
    rankings = survey.rankings
    curvature = np.full(model.size, float(rankings.weights @ rankings.compared))
    curvature[: model.n_by_target] = np.tile(appearances(rankings), model.features.shape[1])
    penalties = np.full(model.size, WEAK_PENALTY)
    penalties[rankings.n_items : model.n_by_target] = penalty
    return maximise(model, np.zeros(model.size), curvature, penalties, 1e-2)
