"""This module fits the population, and then each person's own coefficients."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import (
    Evidence,
    Normal,
    refine_evidence,
    shift_of,
    times,
    update_of,
)
from rankwright.fitting.hierarchical.panels import panels_of
from rankwright.fitting.hierarchical.population import (
    LARGEST_SIZE,
    Approximation,
    People,
    Population,
    refit_population,
    with_best_penalties,
)
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.people import Respondents

# If people differ, a pooled fit underestimates their mean coefficients by about this factor.
POOLED_SHRINKAGE = 1.5
MOST_ROUNDS = 12
# The fit stops when a round changes the covariance by less than this share of its norm.
TOLERANCE = 0.02
# The penalties stay fixed for this many rounds, so that factors can grow before any is shrunk.
FREE_ROUNDS = 2
STEPS_IN_ROUND = 2
STEPS_FOR_PERSON = 6
# A coefficient of one sign grows exponentially with its latent value, so the quadratic evidence
# holds only nearby. Its spread therefore starts smaller, and it moves less in one round.
SIGNED_START = 0.4
LONGEST_SIGNED_STEP = 0.3
# With one ranking per person, their idiosyncratic taste cannot be told from response error, and the
# fit would call it all error. So its variance is at least an eighth of the Gumbel error's π² / 6.
LEAST_IDIOSYNCRATIC_VARIANCE = np.pi**2 / 48


class OwnScores(NamedTuple):
    """Holds each person's posterior means and standard errors.

    Both have one row per person and one column per coefficient. The items' scores are centred
    within each person. The errors are those of the latent values, if a coefficient has one sign.
    """

    scores: Array
    errors: Array


def fit_population(tasks: Tasks, people: People, rng: np.random.Generator) -> Population:
    """Fit the population, by alternately refining everybody's evidence and refitting to it."""
    mean = tasks.one_sign.starting_point(POOLED_SHRINKAGE * tasks.consensus())
    population = Population.start(mean, tasks.n_scores, people.features.shape[1], rng)
    signed = tasks.one_sign.terms
    population = population.within(LARGEST_SIZE).narrowed(signed, SIGNED_START)
    if np.median(np.bincount(Respondents.of(tasks.rankings).of_ranking)) == 1:
        population = replace(population, least_variance=LEAST_IDIOSYNCRATIC_VARIANCE)
    approximations = [Approximation(panel, Evidence.none(panel)) for panel in panels_of(tasks)]
    for round_number in range(1, MOST_ROUNDS + 1):
        before = population.covariance()
        approximations = [
            _after_steps(approximation, population, before, people, STEPS_IN_ROUND)
            for approximation in approximations
        ]
        refitted = refit_population(population, approximations, people)
        population = refitted.no_further_than(population, signed, LONGEST_SIGNED_STEP)
        if round_number < FREE_ROUNDS:
            continue
        population = with_best_penalties(population)
        change = np.linalg.norm(population.covariance() - before)
        if round_number > 2 * FREE_ROUNDS and change < TOLERANCE * np.linalg.norm(before).clip(1):
            break
    return population


def approximate(tasks: Tasks, people: People, population: Population) -> Iterator[Approximation]:
    """Yield everybody's evidence under a fitted population, one panel at a time."""
    covariance = population.covariance(with_doubt=True)
    for panel in panels_of(tasks):
        at_prior = Approximation(panel, Evidence.none(panel))
        yield _after_steps(at_prior, population, covariance, people, STEPS_FOR_PERSON)


def own_scores(approximation: Approximation, people: People, population: Population) -> OwnScores:
    """Return the own scores of a panel's people, including those of items they did not see."""
    panel = approximation.panel
    covariance = population.covariance(with_doubt=True)
    update = update_of(population.prior(panel, people, covariance), approximation.evidence)
    centred = population.centred(covariance)
    # This is indexed by person, slot and coefficient.
    cross_covariance = np.pad(centred.T, ((0, 1), (0, 0)))[panel.seen]
    expected = people.features[panel.people] @ population.centred(population.effects).T
    scores = expected + times(cross_covariance.mT, update.shift)
    explained = (update.narrowing @ cross_covariance * cross_covariance).sum(axis=1)
    variances = population.centred(centred.T).diagonal() - explained
    for term in panel.one_sign.terms:
        mean_excess = panel.one_sign.expansion(scores[:, term], variances[:, term])[:, 0]
        scores += np.outer(mean_excess, panel.one_sign.direction)
    return OwnScores(scores, np.sqrt(variances))


def fit_own_scores(tasks: Tasks, people: People, population: Population) -> OwnScores:
    """Return the `own_scores` of everybody."""
    shape = (len(people.weights), tasks.size)
    results = OwnScores(np.empty(shape), np.empty(shape))
    for approximation in approximate(tasks, people, population):
        rows = approximation.panel.people
        results.scores[rows], results.errors[rows] = own_scores(approximation, people, population)
    return results


def whole_posterior(approximation: Approximation, people: People, population: Population) -> Normal:
    """Return the joint posterior of all latent values for each person in a panel, not centred."""
    panel = approximation.panel
    covariance = population.covariance(with_doubt=True)
    update = update_of(population.prior(panel, people, covariance), approximation.evidence)
    cross_covariance = np.pad(covariance, ((0, 1), (0, 0)))[panel.seen]
    expected = people.features[panel.people] @ population.effects.T
    explained = cross_covariance.mT @ update.narrowing @ cross_covariance
    return Normal(expected + times(cross_covariance.mT, update.shift), covariance - explained)


def draw_scores(
    approximation: Approximation, people: People, population: Population, rng: np.random.Generator
) -> Array:
    """Draw once from each posterior, with one row per person and one column per coefficient.

    The population is taken as known. Each draw starts as a draw from the prior, and is then updated
    with randomly perturbed evidence (Papandreou and Yuille 2010).
    """
    panel, (slope, curvature) = approximation
    covariance = population.covariance()
    prior = population.prior(panel, people, covariance)
    prior_draws = rng.normal(size=(len(slope), len(covariance))) @ np.linalg.cholesky(covariance).T
    prior_draws += people.features[panel.people] @ population.effects.T
    at_seen = np.take_along_axis(np.pad(prior_draws, ((0, 0), (0, 1))), panel.seen, axis=1)
    root = np.linalg.cholesky(curvature + 1e-8 * np.eye(slope.shape[1]))
    noisy = Evidence(slope + times(root, rng.normal(size=slope.shape)), curvature)
    shift = shift_of(prior._replace(mean=at_seen), noisy)
    by_item = np.zeros((len(slope), len(covariance) + 1))
    np.put_along_axis(by_item, panel.seen, shift, axis=1)
    return np.asarray(prior_draws + by_item[:, :-1] @ covariance)


def _after_steps(
    approximation: Approximation,
    population: Population,
    covariance: Array,
    people: People,
    n_steps: int,
) -> Approximation:
    panel, evidence = approximation
    prior = population.prior(panel, people, covariance)
    for _ in range(n_steps):
        evidence = refine_evidence(panel, prior, evidence)
    return Approximation(panel, evidence)
