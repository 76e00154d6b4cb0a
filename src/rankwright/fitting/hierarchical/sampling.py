"""This module estimates the sampling error of the population's mean and covariance.

Each person's gradient follows from their evidence, and the outer products of the gradients estimate
the information matrix (Berndt, Hall, Hall and Hausman 1974). Larger means and a wider spread
explain much the same answers, so the means are estimated jointly with the main directions of the
covariance.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import softmax

from rankwright.arrays import Array, slices
from rankwright.fitting.hierarchical.evidence import (
    Normal,
    Update,
    log_ratios,
    posterior_of,
    times,
    update_of,
)
from rankwright.fitting.hierarchical.panels import Panel
from rankwright.fitting.hierarchical.population import Approximation
from rankwright.fitting.one_sign import OneSign

# The precisions of weak normal priors. They only matter for parameters with very little data.
MEAN_PRECISION = 0.01
SHAPE_PRECISION = 1.0
LEAST_VARIANCE_STEP = 0.25
# Skewness is measured in this unit, which is therefore the standard deviation of its prior.
USUAL_SKEWNESS = 2.0
# The variance of the log of people's consistency is measured in this unit, likewise.
USUAL_INCONSISTENCY = 0.25
SCALE_STEP = 0.2
# A tilt's prior lets it change the log density by about this much.
USUAL_TILT = 1.0
N_DRAWS = 256
# An average over the population takes this many draws for each person, up to a limit.
DRAWS_FOR_AVERAGE = 200
MOST_DRAWS_FOR_AVERAGE = 100_000
DRAWS_AT_ONCE = 5000
# Where the likelihood's curvature is this many times what the gradients imply, it is used instead.
LARGEST_SHORTFALL = 4.0


class Gradients(NamedTuple):
    """Holds the gradient of each person's log marginal likelihood, with one row per person.

    Attributes:
        by_mean: The derivatives with respect to each coefficient's population mean.
        by_spread: The derivatives along each of the `_main_directions` of the covariance.
        by_skew: The derivatives with respect to each coefficient's skewness.
        by_consistency: One column, with the derivative with respect to the variance of a log-normal
            factor that multiplies all of a person's coefficients.
    """

    by_mean: Array
    by_spread: Array
    by_skew: Array
    by_consistency: Array


class PosteriorSample(NamedTuple):
    """Holds weighted draws from the posteriors of a panel's people.

    Attributes:
        update: How the evidence changes the population into each person's `normal`.
        normal: The normal approximation of each posterior.
        draws: Draws from that approximation, indexed by person, coefficient and draw.
        weights: The importance weights that correct for it. Each person's sum to 1.
    """

    update: Update
    normal: Normal
    draws: Array
    weights: Array


class Replicates(NamedTuple):
    """Holds populations that other samples could have given. The first is the estimate itself.

    In replicate r, a person's coefficients are `means[r]` + `roots[r]` · a standardised draw.
    """

    means: Array
    roots: Array


def sample_posteriors(
    approximation: Approximation, population: Normal, rng: np.random.Generator
) -> PosteriorSample:
    """Sample the posteriors of a panel whose people have a slot for every coefficient."""
    panel, evidence = approximation
    prior = Normal(np.broadcast_to(population.mean, evidence.slope.shape), population.covariance)
    update = update_of(prior, evidence)
    posterior = posterior_of(prior, update)
    half = rng.normal(size=(*update.shift.shape, N_DRAWS // 2))
    noise = np.linalg.cholesky(posterior.covariance) @ np.concatenate([half, -half], axis=2)
    draws = posterior.mean[..., None] + noise
    weights = softmax(log_ratios(panel, evidence, draws), axis=1)
    return PosteriorSample(update, posterior, draws, weights)


def gradients_of(panel: Panel, sample: PosteriorSample, population: Normal) -> Gradients:
    """Return the gradients of the people in a sample that was drawn under this population.

    Each gradient is a mean over the person's posterior. It is computed exactly for the normal
    approximation, and importance sampling adds what that approximation misses. Skewness enters
    through the first term of an Edgeworth expansion.
    """
    (shift, narrowing), posterior, draws, weights = sample
    excess_weights = weights - 1 / N_DRAWS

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

    as_drawn = panel.log_likelihoods(draws)
    ratios = sum(
        np.exp(panel.log_likelihoods(draws, np.exp(step)) - as_drawn)
        for step in (-SCALE_STEP, SCALE_STEP)
    )
    by_variance = ((ratios / 2 - 1) * weights).sum(axis=1, keepdims=True) / SCALE_STEP**2
    return Gradients(
        by_mean=shift + times(draw_gradients, excess_weights),
        by_spread=by_spread,
        by_skew=cubes / 6 * USUAL_SKEWNESS,
        by_consistency=by_variance * USUAL_INCONSISTENCY,
    )


@dataclass(frozen=True)
class PopulationErrors:
    """Holds what the sampling error of a fitted population is worked out from.

    Attributes:
        population: The population at which the gradients were computed.
        weights: Each person's weight.
        curvature: Minus the Hessian of the log marginal likelihood by the population's mean.
    """

    population: Normal
    gradients: Gradients
    weights: Array
    curvature: Array

    def estimated_mean(self, one_sign: OneSign) -> Normal:
        """Return a bias-corrected estimate of the mean coefficients, and its covariance.

        The fit shrinks the mean towards zero, and assumes that latent values are symmetric. One
        Newton step on the likelihood, with the spread, the skewness and people's consistency free,
        corrects for both. That is rough, so half its square is added to the covariance.
        """
        stacked = np.column_stack(self.gradients)
        mean, slopes = self._mean_coefficients(one_sign, stacked.shape[1])
        corrected, covariance = self._after_newton_step(mean, slopes, stacked)
        factors = np.ones(len(mean))
        for term in one_sign.terms:
            # A step toward zero is taken on the log scale, so that it cannot change the sign.
            if (ratio := corrected[term] / mean[term]) < 1:
                corrected[term] = mean[term] * np.exp(ratio - 1)
                factors[term] = max(np.exp(ratio - 1), 0.5)
        return Normal(corrected, covariance * np.outer(factors, factors))

    def estimated_average(
        self, measure: Callable[[Array], Array], posterior_means: Array, rng: np.random.Generator
    ) -> Normal:
        """Return the population's average of some measures of a person, and its covariance.

        Such an average depends on the population's shape, which need not be normal. So the Newton
        step may also tilt the population toward high or low values of each measure.

        Args:
            measure: A function from rows of latent values to rows of measures.
            posterior_means: Each person's posterior mean of the measures.
        """
        count = min(DRAWS_FOR_AVERAGE * len(self.weights), MOST_DRAWS_FOR_AVERAGE)
        # These are the mean products of a constant, the normal's gradients and the measures.
        sizes = [chunk.stop - chunk.start for chunk in slices(count, 1, DRAWS_AT_ONCE)]
        sums = [_summed_products(self.population, measure, size, rng) for size in sizes]
        moments = np.sum(sums, axis=0) / count
        n_regressors = len(moments) - posterior_means.shape[1]
        gram, crossed = np.hsplit(moments[:n_regressors], [n_regressors])
        fit = np.linalg.lstsq(gram, crossed)[0]
        average, explained = fit[0], fit[1:]
        # A tilt is the part of a measure that the normal's own parameters do not explain.
        tilt_covariance = moments[n_regressors:, n_regressors:] - crossed.T @ fit
        units = np.sqrt(tilt_covariance.diagonal().clip(1e-12)) / USUAL_TILT
        by_shape = crossed[1:].T - np.outer(average, gram[0, 1:])
        slopes = np.column_stack([by_shape, tilt_covariance / units])
        fitted = np.column_stack([self.gradients.by_mean, self.gradients.by_spread])
        by_tilt = (posterior_means - average - fitted @ explained) / units
        return self._after_newton_step(average, slopes, np.column_stack([fitted, by_tilt]))

    def replicates(self, moments: Normal, count: int, rng: np.random.Generator) -> Replicates:
        """Draw at least `count` replicates around the latent values' mean and covariance."""
        size = len(moments.mean)
        stacked = np.column_stack([self.gradients.by_mean, self.gradients.by_spread])
        _, sandwich = self._inverse_and_sandwich(stacked)
        steps = exact_draws(sandwich, count, rng)
        changes = np.tensordot(steps[:, size:], _main_directions(self.population), 1)
        changes += self._other_changes(len(steps), rng)
        means = np.vstack([moments.mean, moments.mean + steps[:, :size]])
        covariances = np.concatenate([moments.covariance[None], moments.covariance + changes])
        return Replicates(means, root_of(covariances))

    def _after_newton_step(self, values: Array, slopes: Array, gradients: Array) -> Normal:
        """Move some values by their `slopes` along the parameters that have these gradients."""
        inverse, sandwich = self._inverse_and_sandwich(gradients)
        step = slopes @ inverse @ (self.weights @ gradients)
        return Normal(values + step, slopes @ sandwich @ slopes.T + np.outer(step, step) / 2)

    def _mean_coefficients(self, one_sign: OneSign, n_parameters: int) -> tuple[Array, Array]:
        """Return the mean coefficients, and their derivatives by the population's parameters."""
        mean, covariance = self.population
        size = len(mean)
        means, slopes = mean.copy(), np.eye(size, n_parameters)
        for term in one_sign.terms:
            variance = covariance[term, term]
            excess, by_z, by_square, by_cube = one_sign.expansion(mean[term], variance)
            added_variances = _main_directions(self.population)[:, term, term]
            of_excess = np.zeros(n_parameters)
            of_excess[term] = by_z / np.sqrt(variance)
            of_excess[size : size + len(added_variances)] = (
                by_square / (2 * variance) * added_variances
            )
            of_excess[size + len(added_variances) + term] = by_cube / 6 * USUAL_SKEWNESS
            means += excess * np.array(one_sign.direction)
            slopes += np.outer(one_sign.direction, of_excess)
        slopes[:, -1] = means / 2 * USUAL_INCONSISTENCY
        return means, slopes

    def _inverse_and_sandwich(self, gradients: Array) -> tuple[Array, Array]:
        size = len(self.curvature)
        is_mean = np.arange(gradients.shape[1]) < size
        prior = np.diag(np.where(is_mean, MEAN_PRECISION, SHAPE_PRECISION))
        prior[:size, :size] += self._shortfall
        inverse = np.linalg.inv(gradients.T * self.weights @ gradients + prior)
        return inverse, inverse @ (gradients.T * self.weights**2 @ gradients + prior) @ inverse

    @cached_property
    def _shortfall(self) -> Array:
        """Return the information on the mean that the gradients' outer products miss.

        If nobody ever chose some level, everybody's gradient for it is nearly zero, as if nothing
        were known of it. The curvature shows that it cannot be much better liked.
        """
        by_mean = self.gradients.by_mean
        ridge = MEAN_PRECISION * np.eye(len(self.curvature))
        outer = by_mean.T * self.weights @ by_mean + ridge
        ratios, axes = scipy.linalg.eigh(self.curvature + ridge, outer)
        directions = outer @ axes
        missed = np.where(ratios > LARGEST_SHORTFALL, ratios - 1, 0)
        return np.asarray(directions * missed @ directions.T)

    def _other_changes(self, count: int, rng: np.random.Generator) -> Array:
        """Draw errors for the off-diagonal covariances, as in a sample of noisy values."""
        size = len(self.curvature)
        root = root_of(self._inverse_and_sandwich(self.gradients.by_mean)[1])
        noise = rng.normal(size=(count, size, size))
        changes = root @ (noise + noise.mT) @ root * np.sqrt(self.weights.sum() / 2)
        return np.asarray(changes * (1 - np.eye(size)))


def exact_draws(covariance: Array, count: int, rng: np.random.Generator) -> Array:
    """Return at least `count` draws, as rows, whose mean outer product is exactly `covariance`."""
    standard = np.linalg.qr(rng.normal(size=(max(count, len(covariance)), len(covariance)))).Q
    return np.asarray(np.sqrt(len(standard)) * standard @ root_of(covariance))


def root_of(covariances: Array) -> Array:
    """Return the symmetric square root of each matrix, treating negative eigenvalues as zero."""
    variances, axes = np.linalg.eigh(covariances)
    return np.asarray(axes * np.sqrt(variances.clip(0))[..., None, :] @ axes.mT)


def _summed_products(
    population: Normal, measure: Callable[[Array], Array], count: int, rng: np.random.Generator
) -> Array:
    """Return XᵀX, where a row of X holds 1, a draw's gradients and its measures."""
    draws, by_shape = _draws_with_gradients(population, count, rng)
    rows = np.column_stack([np.ones(len(draws)), by_shape, measure(draws)])
    return np.asarray(rows.T @ rows)


def _draws_with_gradients(
    population: Normal, count: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return draws as rows, and the gradients of their log density by the mean and the spread."""
    mean, covariance = population
    half = rng.normal(size=(count // 2, len(mean))) @ root_of(covariance)
    departures = np.vstack([half, -half])
    precision = np.linalg.inv(covariance)
    by_mean = departures @ precision
    directions = _main_directions(population)
    variances, general = directions[: len(mean)], directions[len(mean) :]
    squares = [by_mean**2 * variances.sum(axis=(1, 2))]
    squares += [(by_mean @ direction * by_mean).sum(axis=1) for direction in general]
    by_spread = (np.column_stack(squares) - np.tensordot(directions, precision)) / 2
    return mean + departures, np.column_stack([by_mean, by_spread])


def _main_directions(population: Normal) -> Array:
    """Return the main directions in which the covariance may change, as matrices.

    They are each coefficient's variance, the scale of the whole covariance, and the variation in
    how strongly people hold the mean taste. Each is as long as the variance that the population
    already has along it, with a floor, so that one weak prior suits them all.
    """
    mean, covariance = population
    axes = np.eye(len(mean))
    directions = np.concatenate(
        [axes[:, :, None] * axes[:, None, :], [covariance, np.outer(mean, mean)]]
    )
    lengths = np.linalg.norm(directions, axis=(1, 2), keepdims=True)
    directions = directions / lengths.clip(1e-12)
    variances = (directions * covariance).sum(axis=(1, 2), keepdims=True)
    return np.asarray(directions * variances.clip(LEAST_VARIANCE_STEP))
