"""What a person's rankings say of their own coefficients u, as a normal curve.

    log-likelihood ≈ slope · u − ½ uᵀ curvature u

The curve has the true gradient and Hessian on average over the person's posterior, which makes
this the best normal approximation in the variational sense (Opper and Archambeau 2009). A curve
fitted at the mode alone would miss how skewed the posterior of a consistent person is.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.panels import Panel, points_needed

# The shares of the way that an update goes. Whole steps can swing back and forth.
CURVATURE_STEP = 0.5
MEAN_STEP = 0.85
LEAST_CURVATURE = 1e-3
# The curve is trusted this far from the mean, in units of √(1 + the posterior's variance).
LONGEST_MOVE = 1.5


class Normal(NamedTuple):
    """Person × slot means, and person × slot × slot covariances."""

    mean: Array
    covariance: Array


class Evidence(NamedTuple):
    slope: Array
    curvature: Array

    @classmethod
    def none(cls, panel: Panel) -> "Evidence":
        n_people, width = panel.seen.shape
        return cls(np.zeros((n_people, width)), np.zeros((n_people, width, width)))


class Update(NamedTuple):
    """What evidence does to a prior with covariance Σ.

    Attributes:
        shift: The mean moves by Σ · shift. It is also the gradient of `log_marginal` by the mean.
        narrowing: The covariance falls by Σ · narrowing · Σ.
        log_marginal: The log of the curve's mean under the prior.
    """

    shift: Array
    narrowing: Array
    log_marginal: Array


def update_of(prior: Normal, evidence: Evidence) -> Update:
    slope, curvature = evidence
    pull = times(curvature, prior.mean)
    system = np.eye(slope.shape[1]) + curvature @ prior.covariance
    inverse = np.linalg.inv(system)
    shift = times(inverse, slope - pull)
    at_mean = (slope - pull / 2) * prior.mean
    gain = (slope - pull) * times(prior.covariance, shift) / 2
    log_marginal = (at_mean + gain).sum(axis=1) - np.linalg.slogdet(system).logabsdet / 2
    return Update(shift, inverse @ curvature, log_marginal)


def posterior_of(prior: Normal, update: Update) -> Normal:
    mean = prior.mean + times(prior.covariance, update.shift)
    return Normal(mean, prior.covariance - prior.covariance @ update.narrowing @ prior.covariance)


def refined(panel: Panel, prior: Normal, evidence: Evidence) -> Evidence:
    """A step towards the curve that suits the posterior which `evidence` gives."""
    update = update_of(prior, evidence)
    shift = update.shift
    mean, covariance = posterior_of(prior, update)
    gradient, found = _mean_derivatives(panel, Normal(mean, covariance))
    step = CURVATURE_STEP if evidence.curvature.any() else 1
    curvature = evidence.curvature + step * (found - evidence.curvature)

    # A slope of curvature · mean + shift would leave the mean where it is.
    push = MEAN_STEP * (gradient - shift)
    system = np.eye(mean.shape[1]) + curvature @ prior.covariance
    move = times(prior.covariance, np.linalg.solve(system, push[..., None])[..., 0])
    trusted = LONGEST_MOVE * np.sqrt(1 + covariance.diagonal(axis1=1, axis2=2))
    excess = np.maximum((np.abs(move) / trusted).max(axis=1, keepdims=True), 1)
    return Evidence(times(curvature, mean) + shift + push / excess, curvature)


def log_marginal_of(panel: Panel, prior: Normal, evidence: Evidence) -> Array:
    """Of each person's true likelihood: the curve's, mended by importance sampling."""
    update = update_of(prior, evidence)
    mean, covariance = posterior_of(prior, update)
    draws = mean[:, :, None] + np.linalg.cholesky(covariance) @ _standard_points(mean.shape[1])
    missed = logsumexp(log_ratios(panel, evidence, draws), axis=1) - np.log(draws.shape[2])
    return np.asarray(update.log_marginal + missed)


def log_ratios(panel: Panel, evidence: Evidence, draws: Array) -> Array:
    """Person × draw: the true log-likelihood less the curve."""
    by_curve = ((evidence.slope[..., None] - evidence.curvature @ draws / 2) * draws).sum(axis=1)
    return np.asarray(panel.log_likelihoods(draws) - by_curve)


def _mean_derivatives(panel: Panel, posterior: Normal) -> tuple[Array, Array]:
    """The log-likelihood's gradient and curvature, on average over the posterior."""
    root = np.linalg.cholesky(posterior.covariance)
    points = _standard_points(root.shape[1])
    gradients = panel.gradients(posterior.mean[:, :, None] + root @ points)
    # By Stein's lemma, the regression of the gradient on the point is the mean Hessian.
    along_root = points @ gradients.mT / points.shape[1]
    curvature = _as_curvature(-np.linalg.solve(root.mT, along_root), panel)
    return gradients.mean(axis=2), curvature


def times(matrices: Array, vectors: Array) -> Array:
    """Each person's matrix times their vector."""
    products: Array = (matrices @ vectors[..., None])[..., 0]
    return products


def _as_curvature(rough: Array, panel: Panel) -> Array:
    """Made symmetric, concave, and blind to a constant added to all of a person's scores."""
    is_score = panel.is_score
    both_scores = is_score[:, :, None] & is_score[:, None, :]
    centring = panel.real[:, None, :] * np.eye(is_score.shape[1])
    centring -= both_scores / is_score.sum(axis=1).clip(1)[:, None, None]
    sizes, axes = np.linalg.eigh(centring @ (rough + rough.mT) @ centring / 2)
    axes = centring @ axes
    curvature: Array = axes * np.maximum(sizes, LEAST_CURVATURE)[:, None, :] @ axes.mT
    return curvature


@cache
def _standard_points(width: int) -> Array:
    """Slot × point, in opposite pairs, with exactly the standard normal's covariance."""
    half = np.random.default_rng(width).normal(size=(points_needed(width) // 2, width))
    orthonormal = np.linalg.qr(half).Q.T * np.sqrt(len(half))
    return np.concatenate([orthonormal, -orthonormal], axis=1)
