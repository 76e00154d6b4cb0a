"""This module tests whether further terms would improve a fit, without fitting them.

It is a score test. The new terms' gradients are cleared of what the fitted parameters explain, and
their sum is compared with what it is when each person's sign is flipped at random. The information
is estimated by the gradients' outer products.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.score_tests import sign_flip_p
from rankwright.survey.checks.residuals import Residuals

# The standard deviations that are tried for the normal prior on the new coefficients.
PRIOR_SCALES = np.geomspace(0.03, 8, 40)
LARGEST_LEVERAGE = 0.9


class TermTest(NamedTuple):
    """This holds the evidence for some new terms.

    Attributes:
        statistic: The squared gradient, as a multiple of what chance gives on average.
        scale: The standard deviation of the prior under which the answers are likeliest.
        gain: How far the terms raise the log marginal likelihood under that prior.
        estimates: The coefficients after one Newton step, under a standard normal prior.
        covariance: Their posterior covariance.
    """

    statistic: float
    p: float
    scale: float
    gain: float
    estimates: Array
    covariance: Array


class TermTests:
    """This tests any number of candidates on the residuals of one fit."""

    def __init__(self, residuals: Residuals) -> None:
        self.residuals = residuals
        self._discount = min(residuals.most_evidence / residuals.weights.sum(), 1)
        self._summings = [units.summing(residuals.weights) for units in residuals.ways]
        fitted = residuals.by_parameter
        self._weighted = fitted.T * residuals.weights
        information = (self._weighted @ fitted).toarray()
        self._inverse = np.linalg.inv(information + np.diag(residuals.precisions))
        n_fitted = np.vdot(self._inverse, information)
        # Residuals are smaller than the errors that they stand for.
        self._inflation = 1 / (1 - min(n_fitted / residuals.weights.sum(), LARGEST_LEVERAGE))

    def of(self, gradients: Array) -> TermTest:
        """Test the terms with these gradients, which have a row for each piece."""
        residuals = self.residuals
        explained = residuals.by_parameter @ (self._inverse @ (self._weighted @ gradients))
        cleared = gradients - explained
        total = residuals.weights @ cleared
        by_chance, p = 1e-300, 0.0
        for summing, units in zip(self._summings, residuals.ways, strict=True):
            by_unit = summing @ cleared * np.sqrt(self._inflation)
            by_chance = max(by_chance, units.copies @ (by_unit**2).sum(axis=1))
            p = max(p, sign_flip_p(float(total @ total) * self._discount, by_unit, units.copies))
        information = cleared.T * residuals.weights @ cleared
        dispersion = max(by_chance / max(np.trace(information), 1e-300), 1)
        covariance = np.linalg.inv(information / dispersion + np.eye(len(total)))
        scale, gain = _best_prior(total / dispersion, information / dispersion)
        return TermTest(
            statistic=float(total @ total / by_chance),
            p=p,
            scale=scale,
            gain=gain,
            estimates=covariance @ total / dispersion,
            covariance=covariance,
        )


def _best_prior(gradient: Array, information: Array) -> tuple[float, float]:
    """Return the best of `PRIOR_SCALES` for a quadratic log-likelihood, and its gain."""
    curvatures, axes = np.linalg.eigh(information)
    variances = PRIOR_SCALES[:, None] ** 2
    ratios = 1 + variances * curvatures.clip(0)
    gains = (variances * (gradient @ axes) ** 2 / ratios - np.log(ratios)).sum(axis=1) / 2
    return float(PRIOR_SCALES[gains.argmax()]), float(gains.max())
