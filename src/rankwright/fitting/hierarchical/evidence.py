"""This module approximates each person's log-likelihood by a quadratic in their coefficients u.

    log-likelihood ≈ slope · u − ½ uᵀ curvature u

The quadratic is called the person's *evidence*. Averaged over the person's posterior, it has the
same gradient and Hessian as the true log-likelihood. That makes the posterior the best normal
approximation in the variational sense (Opper and Archambeau 2009). A Laplace approximation at the
mode would miss how skewed the posterior is for a person who answers consistently.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.panels import Panel, points_needed

# Updates are damped by these factors, because full steps can oscillate.
CURVATURE_STEP = 0.5
MEAN_STEP = 0.85
LEAST_CURVATURE = 1e-3
# One update moves a posterior mean at most this far, in units of √(1 + its variance).
LONGEST_MOVE = 1.5


class Normal(NamedTuple):
    """Holds a normal distribution, or one per person along the first axis.

    For a panel, `mean` has one row per person and one column per slot, and `covariance` has one
    slot-by-slot matrix per person.
    """

    mean: Array
    covariance: Array


class Evidence(NamedTuple):
    """Holds each person's quadratic: a slope for each slot, and a slot-by-slot curvature matrix."""

    slope: Array
    curvature: Array

    @classmethod
    def none(cls, panel: Panel) -> "Evidence":
        n_people, width = panel.seen.shape
        return cls(np.zeros((n_people, width)), np.zeros((n_people, width, width)))


class Update(NamedTuple):
    """Describes how the evidence changes a prior with covariance Σ into the posterior.

    Attributes:
        shift: The mean moves by Σ · shift. This is also the gradient of the log marginal
            likelihood with respect to the prior mean.
        narrowing: The covariance falls by Σ · narrowing · Σ.
    """

    shift: Array
    narrowing: Array


def update_of(prior: Normal, evidence: Evidence) -> Update:
    """Return how each person's quadratic log-likelihood turns their prior into a posterior."""
    inverse = np.linalg.inv(_system(prior, evidence))
    return Update(times(inverse, _slope_at_mean(prior, evidence)), inverse @ evidence.curvature)


def shift_of(prior: Normal, evidence: Evidence) -> Array:
    """Return only the update's `shift`, which is quicker."""
    slope = _slope_at_mean(prior, evidence)
    return np.asarray(np.linalg.solve(_system(prior, evidence), slope[..., None])[..., 0])


def quadratic_log_marginal(prior: Normal, evidence: Evidence, shift: Array) -> Array:
    """Return each person's log E[exp(quadratic)] under the prior, given their update's `shift`."""
    slope = _slope_at_mean(prior, evidence)
    at_mean = (evidence.slope + slope) / 2 * prior.mean
    gain = slope * times(prior.covariance, shift) / 2
    log_determinant = np.linalg.slogdet(_system(prior, evidence)).logabsdet
    return np.asarray((at_mean + gain).sum(axis=1) - log_determinant / 2)


def _system(prior: Normal, evidence: Evidence) -> Array:
    return np.asarray(np.eye(evidence.slope.shape[1]) + evidence.curvature @ prior.covariance)


def _slope_at_mean(prior: Normal, evidence: Evidence) -> Array:
    return np.asarray(evidence.slope - times(evidence.curvature, prior.mean))


def posterior_of(prior: Normal, update: Update) -> Normal:
    mean = prior.mean + times(prior.covariance, update.shift)
    return Normal(mean, prior.covariance - prior.covariance @ update.narrowing @ prior.covariance)


def refine_evidence(panel: Panel, prior: Normal, evidence: Evidence) -> Evidence:
    """Return the evidence after one damped step towards matching the true mean derivatives.

    The means are taken over the posterior that the current `evidence` gives.
    """
    update = update_of(prior, evidence)
    shift = update.shift
    mean, covariance = posterior_of(prior, update)
    gradient, mean_curvature = _mean_derivatives(panel, Normal(mean, covariance))
    step = CURVATURE_STEP if evidence.curvature.any() else 1
    curvature = evidence.curvature + step * (mean_curvature - evidence.curvature)

    # A slope of curvature · mean + shift would leave the mean where it is.
    gradient_step = MEAN_STEP * (gradient - shift)
    system = np.eye(mean.shape[1]) + curvature @ prior.covariance
    move = times(prior.covariance, np.linalg.solve(system, gradient_step[..., None])[..., 0])
    longest_move = LONGEST_MOVE * np.sqrt(1 + covariance.diagonal(axis1=1, axis2=2))
    excess = np.maximum((np.abs(move) / longest_move).max(axis=1, keepdims=True), 1)
    return Evidence(times(curvature, mean) + shift + gradient_step / excess, curvature)


def log_marginal_of(panel: Panel, prior: Normal, evidence: Evidence) -> Array:
    """Return each person's log marginal likelihood, corrected by importance sampling."""
    update = update_of(prior, evidence)
    mean, covariance = posterior_of(prior, update)
    draws = mean[:, :, None] + np.linalg.cholesky(covariance) @ _standard_points(mean.shape[1])
    correction = logsumexp(log_ratios(panel, evidence, draws), axis=1) - np.log(draws.shape[2])
    return np.asarray(quadratic_log_marginal(prior, evidence, update.shift) + correction)


def log_ratios(panel: Panel, evidence: Evidence, draws: Array) -> Array:
    """Return the true log-likelihood minus the quadratic, indexed by person and draw."""
    quadratic = ((evidence.slope[..., None] - evidence.curvature @ draws / 2) * draws).sum(axis=1)
    return np.asarray(panel.log_likelihoods(draws) - quadratic)


def _mean_derivatives(panel: Panel, posterior: Normal) -> tuple[Array, Array]:
    """Return the log-likelihood's gradient and curvature, averaged over the posterior."""
    root = np.linalg.cholesky(posterior.covariance)
    points = _standard_points(root.shape[1])
    gradients = panel.gradients(posterior.mean[:, :, None] + root @ points)
    # By Stein's lemma, the regression of the gradient on the point is the mean Hessian.
    along_root = points @ gradients.mT / points.shape[1]
    curvature = _as_curvature(-np.linalg.solve(root.mT, along_root), panel)
    return gradients.mean(axis=2), curvature


def times(matrices: Array, vectors: Array) -> Array:
    """Multiply each person's matrix by their vector."""
    products: Array = (matrices @ vectors[..., None])[..., 0]
    return products


def _as_curvature(estimate: Array, panel: Panel) -> Array:
    """Turn a noisy estimate into a valid curvature matrix.

    The result is symmetric and positive semidefinite, and ignores a constant that is added to all
    of a person's scores.
    """
    is_score = panel.is_score
    both_scores = is_score[:, :, None] & is_score[:, None, :]
    centring = panel.real[:, None, :] * np.eye(is_score.shape[1])
    centring -= both_scores / is_score.sum(axis=1).clip(1)[:, None, None]
    eigenvalues, axes = np.linalg.eigh(centring @ (estimate + estimate.mT) @ centring / 2)
    axes = centring @ axes
    curvature: Array = axes * np.maximum(eigenvalues, LEAST_CURVATURE)[:, None, :] @ axes.mT
    return curvature


@cache
def _standard_points(width: int) -> Array:
    """Return fixed quadrature points, with one row per slot and one column per point.

    They come in opposite pairs, and their covariance is exactly the identity.
    """
    half = np.random.default_rng(width).normal(size=(points_needed(width) // 2, width))
    orthonormal = np.linalg.qr(half).Q.T * np.sqrt(len(half))
    return np.concatenate([orthonormal, -orthonormal], axis=1)
