"""This module fits the hierarchical model, in which each person has their own taste.

It also limits the *work*, which is the fit's estimated cost: a large survey is fitted on a sample.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.fitting.design import Term, design_of, terms_of
from rankwright.fitting.hierarchical.evidence import log_marginal_of
from rankwright.fitting.hierarchical.fit import (
    OwnScores,
    approximate,
    fit_own_scores,
    fit_population,
    whole_posterior,
)
from rankwright.fitting.hierarchical.panels import FEWEST_POINTS, coefficients_seen
from rankwright.fitting.hierarchical.population import People, Population
from rankwright.fitting.hierarchical.sampling import root_of
from rankwright.fitting.mixture import Mixture
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents, Units
from rankwright.survey.data import Survey
from rankwright.survey.subjects import subject_of
from rankwright.survey.thinning import draw_people, fewer_each

MOST_ITEMS = 300
MOST_TERMS = 100
# Work is counted in evaluations of one item in one ranking.
POPULATION_WORK = 25_000_000
MOST_WORK = 400_000_000
MOST_SCORES = 10_000_000
MATRIX_WORK = 20
ENOUGH_PEOPLE = 100


class Work(NamedTuple):
    """This holds the cost of one pass of the fit, for each person.

    Attributes:
        on_rankings: The cost of evaluating the person's rankings.
        on_matrices: The cost of the algebra on their posterior covariance.
    """

    on_rankings: Array
    on_matrices: Array


@dataclass(frozen=True)
class Tastes:
    """This holds a fitted population of tastes, and the covariate terms that shift its mean."""

    terms: list[Term]
    population: Population

    @classmethod
    def fit(cls, survey: Survey, rng: np.random.Generator) -> Tastes:
        terms = terms_of(survey.respondents, with_reference=False, counts=survey.respondent_counts)
        terms = terms[:MOST_TERMS]
        return cls(terms, fit_population(survey.tasks, _people(survey, terms), rng))

    def people(self, survey: Survey) -> People:
        return _people(survey, self.terms)

    def own_scores(self, survey: Survey) -> OwnScores:
        return fit_own_scores(survey.tasks, self.people(survey), self.population)

    def log_likelihood(self, survey: Survey) -> float:
        """Return the log marginal likelihood of a survey's answers."""
        people, population = self.people(survey), self.population
        total = 0.0
        for panel, evidence in approximate(survey.tasks, people, population):
            prior = population.prior(panel, people, population.covariance())
            total += people.weights[panel.people] @ log_marginal_of(panel, prior, evidence)
        return float(total)

    def posterior_draws(
        self, survey: Survey, count: int, rng: np.random.Generator
    ) -> Iterator[tuple[int, Array]]:
        """Yield each person's number, and draws of their coefficients as columns.

        The draws come in opposite pairs, which makes their averages more precise.
        """
        people = self.people(survey)
        for approximation in approximate(survey.tasks, people, self.population):
            panel = approximation.panel
            means, covariances = whole_posterior(approximation, people, self.population)
            for person, mean, root in zip(panel.people, means, root_of(covariances), strict=True):
                noise = rng.normal(size=(count // 2, len(mean))) @ root
                yield person, panel.one_sign.coefficients(mean + np.vstack([noise, -noise])).T


def obstacle(survey: Survey) -> str | None:
    """Return why the model cannot be fitted, as the end of a sentence, or None if it can."""
    if len(survey.people) == 1:
        return "one respondent gave every ranking"
    if says_one_pair_each(survey):
        return "all that is known of each person is one pair"
    if says_too_little(survey):
        return "there are too few people, or too few tasks by each"
    if len(subject_of(survey).item_names) > MOST_ITEMS:
        return f"the limit is {MOST_ITEMS} items"
    if survey.coding_without_position.size > MOST_TERMS:
        return f"the limit is {MOST_TERMS} terms of varying columns"
    return None


def says_too_little(survey: Survey) -> bool:
    """Return whether there are too few people, or answers by each, to tell their tastes apart."""
    subject = subject_of(survey)
    if says_one_pair_each(survey) or len(survey.people) < subject.fewest_people:
        return True
    if not subject.fewest_picks:
        return False
    picks = np.bincount(Respondents.of(survey.rankings).of_ranking, picks_in(survey.rankings))
    return bool(np.median(picks) < subject.fewest_picks)


def says_one_pair_each(survey: Survey) -> bool:
    """Return whether each person made just one paired comparison."""
    return bool(survey.rankings.compared.sum() == 2 * len(survey.people))


def picks_in(rankings: Rankings) -> Array:
    """Return how many picks each ranking amounts to: one for a choice, two for a MaxDiff task."""
    n_places = np.bincount(rankings.owners, 1 / rankings.tie_sizes, len(rankings)).round()
    return np.asarray(np.maximum(n_places - (rankings.lengths == rankings.compared), 1))


def within_reach(survey: Survey, rng: np.random.Generator) -> Survey | None:
    """Return everybody, with as many of their rankings as the limit on work allows.

    Return None if there are too many people to score each of them.
    """
    n_scores = len(survey.people) * survey.tasks.size
    most_work = MOST_WORK * subject_of(survey).work_factor
    if n_scores > MOST_SCORES or work_by_person(survey).on_matrices.sum() > most_work:
        return None
    return thinned(survey, MOST_WORK, rng)


def fit_tastes(survey: Survey, seed: int) -> Tastes | None:
    """Fit the hierarchical model, or return None if there is an `obstacle`."""
    if obstacle(survey):
        return None
    rng = stream(seed, "tastes")
    return Tastes.fit(affordable(survey, POPULATION_WORK, rng), rng)


def camp_chances(survey: Survey, rng: np.random.Generator) -> Array | None:
    """Return each person's chance of being in the first of two segments, or camps.

    Return None unless two segments fit better than one by the BIC.
    """
    rankings = survey.rankings
    if (rankings.compared == rankings.n_items).all() and not survey.coding.size:
        return None  # the rankings settle so much that the population's shape hardly matters
    one_taste = survey.tasks.consensus()
    mixture = Mixture(survey.tasks)
    two_camps = mixture.posterior(mixture.fit(one_taste, 2, rng))
    gain = (
        Respondents.of(rankings).weights @ two_camps.log_likelihoods - survey.tasks(one_taste).value
    )
    bic_penalty = survey.tasks.size * np.log(len(survey.people)) / 2
    return two_camps.chances[:, 0] if gain > bic_penalty else None


def work_by_person(survey: Survey) -> Work:
    """Estimate each person's cost in one pass of the fit, in evaluations of one ranked item."""
    rankings = survey.rankings
    n_seen = coefficients_seen(survey.tasks)
    n_entries = np.bincount(Respondents.of(rankings).of_ranking, rankings.compared)
    return Work(n_entries * np.maximum(FEWEST_POINTS, 2 * n_seen), MATRIX_WORK * n_seen**2)


def affordable(survey: Survey, most_work: float, rng: np.random.Generator) -> Survey:
    """Return a sample that fits the limit on work.

    It takes fewer people first. Once they are down to `ENOUGH_PEOPLE`, it takes fewer of each one's
    rankings.
    """
    work = np.add(*work_by_person(survey))
    if work.sum() <= most_work:
        return survey
    return thinned(draw_people(survey, rng, most_people(survey, most_work)).survey, most_work, rng)


def most_people(survey: Survey, most_work: float) -> int:
    """Return how many people the limit on work allows, but at least `ENOUGH_PEOPLE`."""
    return max(int(most_work / np.mean(np.add(*work_by_person(survey)))), ENOUGH_PEOPLE)


def thinned(survey: Survey, most_work: float, rng: np.random.Generator) -> Survey:
    """Return everybody, with as many of their rankings as the limit on work allows."""
    share = most_work / work_by_person(survey).on_rankings.sum()
    return survey if share >= 1 else fewer_each(survey, rng, int(len(survey.rankings) * share))


def _people(survey: Survey, terms: list[Term]) -> People:
    rankings = survey.rankings
    weights = Respondents.of(rankings).weights
    if rankings.weight_kind == "frequency":
        weights = Units.of(rankings).copies
    features = np.ones((len(weights), 1))
    if terms:
        covariates = design_of(terms, survey.respondents.iloc[survey.people])
        features = np.column_stack([features, covariates])
    return People(features, weights)
