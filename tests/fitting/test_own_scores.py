"""These tests check the hierarchical model against plain sampling and dense algebra."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from rankwright import Rankings
from rankwright.fitting.hierarchical import population as populations
from rankwright.fitting.hierarchical.fit import (
    approximate,
    draw_scores,
    fit_own_scores,
    fit_population,
)
from rankwright.fitting.hierarchical.population import People, Population
from rankwright.fitting.tasks import Tasks

MEAN = np.array([0.8, 0.2, 0, -0.4, -0.6])
LOADINGS = np.array([[1, -1, 0.5, 0, -0.5], [0, 0.5, 0.5, -1, 0]]).T
ANSWERS = {
    "ann": [[0, 1, 2], [0, [1, 2], 3], [0, 3]],
    "bo": [[3, 2, 1, 0]],
    "cy": [[4, [0, 1]], [1, 4]],
}


@pytest.fixture
def population():
    columns = np.column_stack([MEAN, LOADINGS])
    return Population(
        columns, 1, 5, np.array([0.7]), np.ones(3), np.full(columns.shape, 1e9), np.array([1e9])
    )


@pytest.fixture
def tasks():
    orders = [order for answers in ANSWERS.values() for order in answers]
    names = [name for name, answers in ANSWERS.items() for _ in answers]
    return Tasks(Rankings.from_orders(orders, items=range(5), respondents=names))


def alike(count):
    return People(np.ones((count, 1)), np.ones(count))


def chance_of(order, scores):
    """Return the order's probability for each row of scores, summed over ways to break its ties."""
    groups = [itertools.permutations(np.atleast_1d(place)) for place in order]
    total = 0
    for parts in itertools.product(*groups):
        in_order = scores[:, np.concatenate(parts)]
        stages = [in_order[:, k] - logsumexp(in_order[:, k:], 1) for k in range(len(in_order.T))]
        total += np.exp(sum(stages))
    return total


def test_own_scores_are_the_posterior_that_importance_sampling_finds(population, tasks):
    found = fit_own_scores(tasks, alike(3), population)
    draws = np.random.default_rng(0).multivariate_normal(MEAN, population.covariance(), 100_000)
    centred = draws - draws.mean(axis=1, keepdims=True)
    for person, orders in enumerate(ANSWERS.values()):
        weights = np.prod([chance_of(order, draws) for order in orders], axis=0)
        mean = np.average(centred, axis=0, weights=weights)
        variance = np.average((centred - mean) ** 2, axis=0, weights=weights)
        assert found.scores[person] == pytest.approx(mean, abs=0.04)
        assert found.errors[person] == pytest.approx(np.sqrt(variance), rel=0.07)


def test_own_coefficients_of_columns_are_that_posterior_too(population, tasks):
    """Each item is given as a row of an identity matrix, and has no score."""
    described = Tasks(tasks.rankings, np.eye(5)[tasks.rankings.listed], by_item=False)
    general = replace(
        population, n_scores=0, noise=np.full(5, 0.7), noise_information=np.full(5, 1e9)
    )
    found = fit_own_scores(described, alike(3), general).scores
    by_item = fit_own_scores(tasks, alike(3), population).scores
    assert found - found.mean(axis=1, keepdims=True) == pytest.approx(by_item, abs=0.05)


def test_draws_have_the_posteriors_mean_and_spread(population, tasks):
    found = fit_own_scores(tasks, alike(3), population)
    rng = np.random.default_rng(0)
    for approximation in approximate(tasks, alike(3), population):
        draws = np.array(
            [draw_scores(approximation, alike(3), population, rng) for _ in range(1500)]
        )
        draws -= draws.mean(axis=2, keepdims=True)
        assert draws.mean(axis=0) == pytest.approx(
            found.scores[approximation.panel.people], abs=0.1
        )
        assert draws.std(axis=0) == pytest.approx(
            found.errors[approximation.panel.people], rel=0.08
        )


def test_the_populations_gradient_is_that_of_its_likelihood(population, tasks):
    approximation = list(approximate(tasks, alike(3), population))
    sums = populations._log_marginal_terms(population, approximation, alike(3))
    direction = np.random.default_rng(0).normal(size=population.columns.shape)

    def value(step):
        columns = population.columns + step * direction
        moved = replace(population, columns=columns, noise=population.noise + step)
        return populations._log_marginal_terms(moved, approximation, alike(3)).value

    slope = (value(1e-5) - value(-1e-5)) / 2e-5
    assert (sums.by_column * direction).sum() + sums.by_noise[0] == pytest.approx(slope, rel=1e-5)


def test_a_planted_population_is_recovered_and_an_idle_covariate_shrinks_away(population):
    rng = np.random.default_rng(0)
    features = np.column_stack([np.ones(600), rng.normal(size=(600, 2))])
    effect = np.array([1, 0, 0, 0, -1])
    scores = rng.multivariate_normal(MEAN, population.covariance(), 600)
    scores += np.outer(features[:, 1], effect)
    person = np.repeat(np.arange(600), 4)
    orders = np.argsort(-scores[person] - rng.gumbel(size=(len(person), 5)))
    rankings = Rankings.from_orders(orders.tolist(), items=range(5), respondents=person)
    fitted = fit_population(Tasks(rankings), People(features, np.ones(600)), rng)

    centring = np.eye(5) - 1 / 5
    among_these_people = np.linalg.lstsq(features, scores)[0].T
    assert centring @ fitted.effects == pytest.approx(centring @ among_these_people, abs=0.15)
    assert fitted.penalties[2] > 30 * fitted.penalties[1]
    error = centring @ (fitted.covariance() - population.covariance()) @ centring
    assert np.linalg.norm(error) < 0.2 * np.linalg.norm(population.covariance())


@pytest.mark.parametrize(("sharpness", "each"), [(1, 1), (3, 1), (30, 1), (3, 4), (30, 20)])
def test_people_who_hardly_contradict_themselves_get_bounded_scores(sharpness, each):
    rng = np.random.default_rng(0)
    tastes = np.array([rng.permutation(8) - 3.5 for _ in range(3)])[np.arange(300 // each) % 3]
    person = np.repeat(np.arange(len(tastes)), each)
    orders = np.argsort(-sharpness * tastes[person] - rng.gumbel(size=(len(person), 8)))
    rankings = Rankings.from_orders(orders.tolist(), items=range(8), respondents=person)
    people = alike(len(tastes))
    tasks = Tasks(rankings)
    scores = fit_own_scores(tasks, people, fit_population(tasks, people, rng)).scores
    assert np.corrcoef(scores.ravel(), tastes.ravel())[0, 1] > 0.9
    assert scores.std() < min(1.5 * sharpness * tastes.std(), 10)
