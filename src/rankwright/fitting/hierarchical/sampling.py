"""This module estimates the sampling error of the population's mean and covariance.

Each person's gradient follows from their evidence, and the outer products of the gradients estimate
the information matrix (Berndt, Hall, Hall and Hausman 1974). Larger means and a wider spread
explain much the same answers, so the means are estimated jointly with the main directions of the
covariance.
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

# The precisions of weak normal priors. They only matter for parameters with very little data.
MEAN_PRECISION = 0.01
SHAPE_PRECISION = 1.0
# Skewness is measured in this unit, which is therefore the standard deviation of its prior.
USUAL_SKEWNESS = 2.0
N_DRAWS = 256


class Gradients(NamedTuple):
    """Holds the gradient of each person's log marginal likelihood, with one row per person.

    Attributes:
        by_mean: The derivatives with respect to each coefficient's population mean.
        by_spread: The derivatives along each of the `_main_directions` of the covariance.
        by_skew: The derivatives with respect to each coefficient's skewness.
    """

    by_mean: Array
    by_spread: Array
    by_skew: Array


class Replicates(NamedTuple):
    """Holds populations that other samples could have given. The first is the estimate itself.

    In replicate r, a person's coefficients are `means[r]` + `roots[r]` · a standardised draw.
    """

    means: Array
    roots: Array


def gradients_of(
    approximation: Approximation, population: Normal, rng: np.random.Generator
) -> Gradients:
    """Return the gradients of a panel whose people have a slot for every coefficient.

    Each gradient is a mean over the person's posterior. It is computed exactly for the normal
    approximation, and importance sampling adds what that approximation misses. Skewness enters
    through the first term of an Edgeworth expansion.
    """
    panel, evidence = approximation
    prior = Normal(np.broadcast_to(population.mean, evidence.slope.shape), population.covariance)
    update = update_of(prior, evidence)
    shift, narrowing, _ = update
    posterior = posterior_of(prior, update)
    half = rng.normal(size=(*shift.shape, N_DRAWS // 2))
    noise = np.linalg.cholesky(posterior.covariance) @ np.concatenate([half, -half], axis=2)
    draws = posterior.mean[..., None] + noise
    excess_weights = softmax(log_ratios(panel, evidence, draws), axis=1) - 1 / N_DRAWS

    precision = np.linalg.inv(population.covariance)
    draw_gradients = precision @ (draws - population.mean[:, None])
    squares = shift[:, :, None] * shift[:, None, :] - narrowing
    squares += draw_gradients * excess_weights[:, None, :] @ draw_gradients.mT
    by_spread = np.tensordot(squares / 2, _main_directions(population), ((1, 2), (1, 2)))

    # The Hermite polynomial z³ − 3z is taken of each standardised coefficient without
    # decorrelating, so skewing one coefficient also skews those that are correlated with it.
    spreads = np.sqrt(population.covariance.diagonal())
    centres = (posterior.mean - population.mean) / spreads
    variances = posterior.covariance.diagonal(axis1=1, axis2=2) / spreads**2
    standard = (draws - population.mean[:, None]) / spreads[:, None]
    cubes = centres * (centres**2 + 3 * variances - 3)
    cubes += times(standard * (standard**2 - 3), excess_weights)
    return Gradients(
        shift + times(draw_gradients, excess_weights), by_spread, cubes / 6 * USUAL_SKEWNESS
    )


def estimated_mean(population: Normal, gradients: Gradients, weights: Array) -> Normal:
    """Return a bias-corrected estimate of the population mean, and that estimate's covariance.

    The fit shrinks the mean towards zero, and assumes that tastes are symmetric. One Newton step on
    the likelihood, with the spread and skewness free, corrects for both. The correction is rough,
    so half its square is added to the covariance.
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
    """Draw at least `count` replicates around `moments`, the coefficients' mean and covariance.

    `gradients` must have been computed at `population`.
    """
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
    """Return at least `count` draws, as rows, whose mean outer product is exactly `covariance`."""
    standard = np.linalg.qr(rng.normal(size=(max(count, len(covariance)), len(covariance)))).Q
    return np.asarray(np.sqrt(len(standard)) * standard @ root_of(covariance))


def root_of(covariances: Array) -> Array:
    """Return the symmetric square root of each matrix, treating negative eigenvalues as zero."""
    variances, axes = np.linalg.eigh(covariances)
    return np.asarray(axes * np.sqrt(variances.clip(0))[..., None, :] @ axes.mT)


def _main_directions(population: Normal) -> Array:
    """Return the main directions in which the covariance may change, as matrices of norm 1.

    They are each coefficient's variance, the scale of the whole covariance, and the variation in
    how strongly people hold the mean taste.
    """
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
    """Draw errors for the off-diagonal covariances, as for a sample covariance of noisy values."""
    size = by_mean.shape[1]
    root = root_of(_inverse_and_sandwich(by_mean, weights, size)[1])
    noise = rng.normal(size=(count, size, size))
    changes = root @ (noise + noise.mT) @ root * np.sqrt(weights.sum() / 2)
    return np.asarray(changes * (1 - np.eye(size)))
