"""This module finds the respondents who answered at random.

It fits a mixture of three kinds of people: those with a taste like the others', those with an
unusual taste, and those who pick at random. A person is flagged if the last is likelier than not.

`heads` is how many people each respondent stands for, which is 1 without frequency weights.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtrc, logsumexp, softmax

from rankwright.arrays import Array, stream
from rankwright.fitting.hierarchical.evidence import (
    Normal,
    log_marginal_of,
    quadratic_log_marginal,
    shift_of,
)
from rankwright.fitting.hierarchical.fit import approximate
from rankwright.fitting.hierarchical.population import Approximation, People, Population
from rankwright.rankings.people import Respondents, heads_of
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.gate import passes
from rankwright.survey.individuals.tastes import POPULATION_WORK, Tastes, affordable, within_reach

# In fewer tasks, answers at random look like an unusual taste.
FEWEST_TASKS = 4
# The attentive people's answers must be e² times as likely under their tastes as at random.
# Otherwise random answers cannot be told from real ones.
LEAST_CONTRAST = 2.0
REFITS = 2
EM_ROUNDS = 200


def find_careless(survey: Survey, get_tastes: Callable[[], Tastes | None], seed: int) -> Array:
    """Return a mask of the respondents who answered at random."""
    n_tasks = np.bincount(Respondents.of(survey.rankings).of_ranking)
    nobody = np.zeros(len(n_tasks), dtype=bool)
    is_judged = n_tasks >= FEWEST_TASKS
    if is_judged.sum() < FEWEST_TO_VALIDATE or (tastes := get_tastes()) is None:
        return nobody
    rng = stream(seed, "careless")
    sample = within_reach(survey, rng)
    if sample is None:
        return nobody
    heads = heads_of(survey.rankings) * is_judged
    log_odds = _log_odds_by_kind(sample, tastes)
    chances, with_random = _fit_kinds(log_odds, heads)
    _, without_random = _fit_kinds(log_odds[:, :2], heads)
    # This is a likelihood-ratio test. A share cannot be negative, which halves the p-value.
    if not passes(chdtrc(1, 2 * max(with_random - without_random, 0)) / 2):
        return nobody
    # Careless people widen the fitted population until they almost fit in, so refit without them.
    for _ in range(REFITS):
        is_attentive = rng.random(len(chances)) > chances[:, 2] * is_judged
        if is_attentive.sum() < FEWEST_TO_VALIDATE:
            return nobody
        refitted = Tastes.fit(affordable(sample.only(is_attentive), POPULATION_WORK, rng), rng)
        log_odds = _log_odds_by_kind(sample, refitted)
        chances, _ = _fit_kinds(log_odds, heads)
    attentive = heads * (1 - chances[:, 2])
    if attentive @ log_odds.max(axis=1) <= LEAST_CONTRAST * attentive.sum():
        return nobody
    return np.asarray((chances[:, 2] > 0.5) & (log_odds[:, :2].max(axis=1) < 0) & is_judged)


def _log_odds_by_kind(survey: Survey, tastes: Tastes) -> Array:
    """Return the log-likelihood of each person (a row) under each of the three kinds.

    The last kind, answering at random, is subtracted from all three.
    """
    people = tastes.people(survey)
    log_odds = np.zeros((len(people.weights), 3))
    for approximation in approximate(survey.tasks, people, tastes.population):
        log_odds[approximation.panel.people, :2] = _log_odds(
            approximation, people, tastes.population
        )
    return log_odds


def _log_odds(approximation: Approximation, people: People, population: Population) -> Array:
    """Return each person's log-likelihood ratio against random answers, in two columns.

    The first column assumes a usual taste, and the second an unusual one.
    """
    panel, evidence = approximation
    covariance = population.covariance()
    usual = population.prior(panel, people, covariance)
    # An unusual taste is as strong as a usual one, but has no preferred direction.
    squares = usual.covariance.diagonal(axis1=1, axis2=2) + usual.mean**2
    unusual = Normal(0 * usual.mean, squares[:, :, None] * np.eye(squares.shape[1]))
    by_usual = log_marginal_of(panel, usual, evidence)
    if_usual, if_unusual = (
        quadratic_log_marginal(prior, evidence, shift_of(prior, evidence))
        for prior in (usual, unusual)
    )
    gain_if_unusual = if_unusual - if_usual
    at_random = panel.log_likelihoods(np.zeros((*usual.mean.shape, 1)))
    return np.asarray(np.column_stack([by_usual, by_usual + gain_if_unusual]) - at_random)


def _fit_kinds(log_odds: Array, heads: Array) -> tuple[Array, float]:
    """Fit the kinds' shares by EM. Return each person's chances, and the log-likelihood."""
    shares = np.full(log_odds.shape[1], 1 / log_odds.shape[1])
    for _ in range(EM_ROUNDS):
        joint = log_odds + np.log(shares.clip(1e-12))
        chances = softmax(joint, axis=1)
        shares = heads @ chances / heads.sum()
    return chances, float(heads @ logsumexp(joint, axis=1))
