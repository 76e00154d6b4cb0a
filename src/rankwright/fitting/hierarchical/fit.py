"""Fitting the population, and then each person's own coefficients."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import Evidence, Normal, refined, times, update_of
from rankwright.fitting.hierarchical.panels import panels_of
from rankwright.fitting.hierarchical.population import (
    LARGEST_SIZE,
    Approximation,
    People,
    Population,
    refitted,
    with_best_penalties,
)
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.people import Respondents

# One taste for people who differ is milder than their mean taste, by about this factor.
POOLED_SHRINKAGE = 1.5
MOST_ROUNDS = 12
# A round that changes the covariance by less than this share of it is the last.
SETTLED = 0.02
# Factors get this many rounds to grow before any can shrink away.
FREE_ROUNDS = 2
STEPS_IN_ROUND = 2
STEPS_FOR_PERSON = 6
# One ranking cannot tell a quirk of taste from chance, and a fit then puts it all down to chance.
# So quirks are taken to have at least an eighth of the variance of chance, which is π² / 6.
QUIRK_VARIANCE = np.pi**2 / 48


class OwnScores(NamedTuple):
    """Person × coefficient, centred over the items, and their standard errors."""

    scores: Array
    errors: Array


def fit_population(tasks: Tasks, people: People, rng: np.random.Generator) -> Population:
    """Alternate between everybody's evidence and the population that explains it."""
    mean = POOLED_SHRINKAGE * tasks.consensus()
    population = Population.start(mean, tasks.n_scores, people.features.shape[1], rng)
    population = population.within(LARGEST_SIZE)
    if np.median(np.bincount(Respondents.of(tasks.rankings).of_ranking)) == 1:
        population = replace(population, least_variance=QUIRK_VARIANCE)
    approximations = [Approximation(panel, Evidence.none(panel)) for panel in panels_of(tasks)]
    for number in range(1, MOST_ROUNDS + 1):
        before = population.covariance()
        approximations = [
            _after_steps(one, population, before, people, STEPS_IN_ROUND) for one in approximations
        ]
        population = refitted(population, approximations, people)
        if number < FREE_ROUNDS:
            continue
        population = with_best_penalties(population)
        change = np.linalg.norm(population.covariance() - before)
        if number > 2 * FREE_ROUNDS and change < SETTLED * np.linalg.norm(before).clip(1):
            break
    return population


def approximate(tasks: Tasks, people: People, population: Population) -> Iterator[Approximation]:
    """Everybody's evidence, a panel at a time."""
    covariance = population.covariance(with_doubt=True)
    for panel in panels_of(tasks):
        at_prior = Approximation(panel, Evidence.none(panel))
        yield _after_steps(at_prior, population, covariance, people, STEPS_FOR_PERSON)


def own_scores(approximation: Approximation, people: People, population: Population) -> OwnScores:
    """The posterior of a panel's people, for the items that they did not see too."""
    panel = approximation.panel
    covariance = population.covariance(with_doubt=True)
    update = update_of(population.prior(panel, people, covariance), approximation.evidence)
    centred = population.centred(covariance)
    with_seen = np.pad(centred.T, ((0, 1), (0, 0)))[panel.seen]  # person × slot × coefficient
    expected = people.features[panel.people] @ population.centred(population.effects).T
    scores = expected + times(with_seen.mT, update.shift)
    learnt = (update.narrowing @ with_seen * with_seen).sum(axis=1)
    return OwnScores(scores, np.sqrt(population.centred(centred.T).diagonal() - learnt))


def fit_own_scores(tasks: Tasks, people: People, population: Population) -> OwnScores:
    """`own_scores` of everybody."""
    shape = (len(people.weights), tasks.size)
    found = OwnScores(np.empty(shape), np.empty(shape))
    for approximation in approximate(tasks, people, population):
        rows = approximation.panel.people
        found.scores[rows], found.errors[rows] = own_scores(approximation, people, population)
    return found


def whole_posterior(approximation: Approximation, people: People, population: Population) -> Normal:
    """Of all the coefficients of a panel's people, not centred."""
    panel = approximation.panel
    covariance = population.covariance(with_doubt=True)
    update = update_of(population.prior(panel, people, covariance), approximation.evidence)
    with_seen = np.pad(covariance, ((0, 1), (0, 0)))[panel.seen]
    expected = people.features[panel.people] @ population.effects.T
    learnt = with_seen.mT @ update.narrowing @ with_seen
    return Normal(expected + times(with_seen.mT, update.shift), covariance - learnt)


def draw_scores(
    approximation: Approximation, people: People, population: Population, rng: np.random.Generator
) -> Array:
    """Person × coefficient: one draw from each posterior, if this is the population.

    A draw from the prior is moved as the evidence would move it, had that been as noisy as it
    claims to be (Papandreou and Yuille 2010).
    """
    panel, (slope, curvature) = approximation
    covariance = population.covariance()
    prior = population.prior(panel, people, covariance)
    free = rng.normal(size=(len(slope), len(covariance))) @ np.linalg.cholesky(covariance).T
    free += people.features[panel.people] @ population.effects.T
    at_seen = np.take_along_axis(np.pad(free, ((0, 0), (0, 1))), panel.seen, axis=1)
    root = np.linalg.cholesky(curvature + 1e-8 * np.eye(slope.shape[1]))
    noisy = Evidence(slope + times(root, rng.normal(size=slope.shape)), curvature)
    shift = update_of(prior._replace(mean=at_seen), noisy).shift
    by_item = np.zeros((len(slope), len(covariance) + 1))
    np.put_along_axis(by_item, panel.seen, shift, axis=1)
    return np.asarray(free + by_item[:, :-1] @ covariance)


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
        evidence = refined(panel, prior, evidence)
    return Approximation(panel, evidence)
