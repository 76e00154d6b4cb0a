"""How far the population's mean and covariance could be off, from sampling people.

Each person's gradient is known from their evidence, and the gradients' outer products estimate the
information (Berndt, Hall, Hall and Hausman 1974). Larger means and a wider spread explain much the
same answers, so the means are judged together with the main directions of the covariance.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import (
    Normal,
    log_ratios,
    posterior_of,
    times,
    update_of,
)
from rankwright.fitting.hierarchical.population import Approximation

# Of normal priors that only bound what few answers bear on.
MEAN_PRECISION = 0.01
SHAPE_PRECISION = 1.0
# The unit of skew, and so the width of its prior.
USUAL_SKEWNESS = 2.0
N_DRAWS = 256


class Gradients(NamedTuple):
    """Person × parameter: of each person's log-likelihood, by the population's parameters."""

    by_mean: Array
    by_spread: Array
    by_skew: Array


class Replicates(NamedTuple):
    """Populations that other samples could have given: own = mean + root · standardised draw.

    The first is the estimate itself.
    """

    means: Array
    roots: Array


def gradients_of(
    approximation: Approximation, population: Normal, rng: np.random.Generator
) -> Gradients:
    """For people whose evidence bears on every coefficient.

    Each is a mean over the person's posterior. It is exact for the normal approximation, and
    importance sampling adds what that approximation misses. Skew is Edgeworth's first term.
    """
    panel, evidence = approximation
    prior = Normal(np.broadcast_to(population.mean, evidence.slope.shape), population.covariance)
    update = update_of(prior, evidence)
    shift, narrowing, _ = update
    posterior = posterior_of(prior, update)
    half = rng.normal(size=(*shift.shape, N_DRAWS // 2))
    noise = np.linalg.cholesky(posterior.covariance) @ np.concatenate([half, -half], axis=2)
    draws = posterior.mean[..., None] + noise
    excess = softmax(log_ratios(panel, evidence, draws), axis=1) - 1 / N_DRAWS

    precision = np.linalg.inv(population.covariance)
    pulls = precision @ (draws - population.mean[:, None])
    squares = shift[:, :, None] * shift[:, None, :] - narrowing
    squares += pulls * excess[:, None, :] @ pulls.mT
    by_spread = np.tensordot(squares / 2, _main_directions(population), ((1, 2), (1, 2)))

    # Hermite's z³ − 3z of each coefficient itself, so that its skew drags its correlates along.
    spreads = np.sqrt(population.covariance.diagonal())
    centres = (posterior.mean - population.mean) / spreads
    variances = posterior.covariance.diagonal(axis1=1, axis2=2) / spreads**2
    standard = (draws - population.mean[:, None]) / spreads[:, None]
    cubes = centres * (centres**2 + 3 * variances - 3)
    cubes += times(standard * (standard**2 - 3), excess)
    return Gradients(shift + times(pulls, excess), by_spread, cubes / 6 * USUAL_SKEWNESS)


def estimated_mean(population: Normal, gradients: Gradients, weights: Array) -> Normal:
    """The mean, and its covariance.

    A fit that predicts well is shrunk, and takes tastes to be symmetric. One step of Newton's
    method undoes both. A step is rough, so half its square counts as variance too.
    """
    size = len(population.mean)
    stacked = np.column_stack(gradients)
    inverse, sandwich = _inverse_and_sandwich(stacked, weights, size)
    step = (inverse @ (weights @ stacked))[:size]
    return Normal(population.mean + step, sandwich[:size, :size] + np.outer(step, step) / 2)


def replicates_of(
    moments: Normal,
    gradients: Gradients,
    weights: Array,
    population: Normal,
    count: int,
    rng: np.random.Generator,
) -> Replicates:
    """Around the `moments` of everybody's coefficients, from their gradients at `population`."""
    size = len(moments.mean)
    stacked = np.column_stack([gradients.by_mean, gradients.by_spread])
    _, sandwich = _inverse_and_sandwich(stacked, weights, size)
    steps = exact_draws(sandwich, count, rng)
    changes = np.tensordot(steps[:, size:], _main_directions(population), 1)
    changes += _other_changes(gradients.by_mean, weights, len(steps), rng)
    means = np.vstack([moments.mean, moments.mean + steps[:, :size]])
    covariances = np.concatenate([moments.covariance[None], moments.covariance + changes])
    return Replicates(means, root_of(covariances))


def exact_draws(covariance: Array, count: int, rng: np.random.Generator) -> Array:
    """At least `count` draws × coefficient, whose mean outer product is exactly the covariance."""
    standard = np.linalg.qr(rng.normal(size=(max(count, len(covariance)), len(covariance)))).Q
    return np.asarray(np.sqrt(len(standard)) * standard @ root_of(covariance))


def root_of(covariances: Array) -> Array:
    """The symmetric square roots, with any negative variance taken as zero."""
    variances, axes = np.linalg.eigh(covariances)
    return np.asarray(axes * np.sqrt(variances.clip(0))[..., None, :] @ axes.mT)


def _main_directions(population: Normal) -> Array:
    """Each variance, the whole covariance, and how strongly people hold the mean taste."""
    mean, covariance = population
    axes = np.eye(len(mean))
    directions = np.concatenate(
        [axes[:, :, None] * axes[:, None, :], [covariance, np.outer(mean, mean)]]
    )
    lengths = np.linalg.norm(directions, axis=(1, 2), keepdims=True)
    return np.asarray(directions / lengths.clip(1e-12))


def _inverse_and_sandwich(gradients: Array, weights: Array, n_means: int) -> tuple[Array, Array]:
    is_mean = np.arange(gradients.shape[1]) < n_means
    prior = np.diag(np.where(is_mean, MEAN_PRECISION, SHAPE_PRECISION))
    inverse = np.linalg.inv(gradients.T * weights @ gradients + prior)
    return inverse, inverse @ (gradients.T * weights**2 @ gradients + prior) @ inverse


def _other_changes(by_mean: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Of the covariances between coefficients, as for a sample covariance of noisy estimates."""
    size = by_mean.shape[1]
    root = root_of(_inverse_and_sandwich(by_mean, weights, size)[1])
    noise = rng.normal(size=(count, size, size))
    changes = root @ (noise + noise.mT) @ root * np.sqrt(weights.sum() / 2)
    return np.asarray(changes * (1 - np.eye(size)))
