"""Who answered at random?

Everybody is taken to be one of three kinds: like the others, with a taste unlike theirs, or picking
at random. The kinds' shares are fitted, and a person is flagged if the last is likelier than not.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtrc, logsumexp, softmax

from rankwright.arrays import Array, stream
from rankwright.fitting.hierarchical.evidence import Normal, log_marginal_of, update_of
from rankwright.fitting.hierarchical.fit import approximate
from rankwright.fitting.hierarchical.population import Approximation, People, Population
from rankwright.rankings.people import Respondents, heads_of
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.gate import passes
from rankwright.survey.individuals.tastes import POPULATION_WORK, Tastes, affordable, within_reach

# In fewer tasks, answers at random look like an unusual taste.
FEWEST_TASKS = 4
# Unless tastes make the others' answers e² times as likely, chance cannot be told from taste.
LEAST_CONTRAST = 2.0
REFITS = 2
EM_ROUNDS = 200


def find_careless(survey: Survey, fit: Callable[[], Tastes | None], seed: int) -> Array:
    """A mask of the respondents."""
    n_tasks = np.bincount(Respondents.of(survey.rankings).of_ranking)
    nobody = np.zeros(len(n_tasks), dtype=bool)
    is_judged = n_tasks >= FEWEST_TASKS
    if is_judged.sum() < FEWEST_TO_VALIDATE or (tastes := fit()) is None:
        return nobody
    rng = stream(seed, "careless")
    used = within_reach(survey, rng)
    if used is None:
        return nobody
    heads = heads_of(survey.rankings) * is_judged
    odds = _everybodys_odds(used, tastes)
    chances, with_random = _fit_kinds(odds, heads)
    _, without = _fit_kinds(odds[:, :2], heads)
    # A share cannot be negative, which halves the p-value.
    if not passes(chdtrc(1, 2 * max(with_random - without, 0)) / 2):
        return nobody
    # The careless have widened the population until they almost fit it. So it is fitted anew.
    for _ in range(REFITS):
        is_attentive = rng.random(len(chances)) > chances[:, 2] * is_judged
        if is_attentive.sum() < FEWEST_TO_VALIDATE:
            return nobody
        refitted = Tastes.fit(affordable(used.only(is_attentive), POPULATION_WORK, rng), rng)
        odds = _everybodys_odds(used, refitted)
        chances, _ = _fit_kinds(odds, heads)
    attentive = heads * (1 - chances[:, 2])
    if attentive @ odds.max(axis=1) <= LEAST_CONTRAST * attentive.sum():
        return nobody
    return np.asarray((chances[:, 2] > 0.5) & (odds[:, :2].max(axis=1) < 0) & is_judged)


def _everybodys_odds(survey: Survey, tastes: Tastes) -> Array:
    """Person × kind log-likelihoods, less those of answers at random, which is the last kind."""
    people = tastes.people(survey)
    odds = np.zeros((len(people.weights), 3))
    for approximation in approximate(survey.tasks, people, tastes.population):
        odds[approximation.panel.people, :2] = _log_odds(approximation, people, tastes.population)
    return odds


def _log_odds(approximation: Approximation, people: People, population: Population) -> Array:
    """Person × 2: how much likelier than at random their answers are, by each kind of taste."""
    panel, evidence = approximation
    covariance = population.covariance()
    usual = population.prior(panel, people, covariance)
    # An unusual taste is as strong as the others', and points anywhere.
    squares = usual.covariance.diagonal(axis1=1, axis2=2) + usual.mean**2
    unusual = Normal(0 * usual.mean, squares[:, :, None] * np.eye(squares.shape[1]))
    by_usual = log_marginal_of(panel, usual, evidence)
    lead = update_of(unusual, evidence).log_marginal - update_of(usual, evidence).log_marginal
    at_random = panel.log_likelihoods(np.zeros((*usual.mean.shape, 1)))
    return np.asarray(np.column_stack([by_usual, by_usual + lead]) - at_random)


def _fit_kinds(log_odds: Array, heads: Array) -> tuple[Array, float]:
    """Person × kind chances, and the log-likelihood, by EM."""
    shares = np.full(log_odds.shape[1], 1 / log_odds.shape[1])
    for _ in range(EM_ROUNDS):
        joint = log_odds + np.log(shares.clip(1e-12))
        chances = softmax(joint, axis=1)
        shares = heads @ chances / heads.sum()
    return chances, float(heads @ logsumexp(joint, axis=1))
