"""This module keeps one coefficient, normally the price's, below zero for every person.

The hierarchical model gives each person a normal *latent* value u. The coefficient is then

    −size · softplus(knee + stretch · x) / softplus(knee),    where x = −u / size − 1

and softplus(y) = log(1 + eʸ). The stretch makes the coefficient follow u one for one near
u = −size. Softplus is exponential far left of zero and straight far right of it. So a low knee
makes the coefficient log-normal, and a high one makes it normal but for a floor at zero.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from rankwright.arrays import Array

KNEES = {"log-normal": -4.0, "moderately skewed": 1.0, "nearly symmetric": 4.0}
_POINTS, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
_HERMITE = np.polynomial.hermite_e.hermevander(_POINTS, 3) * (_WEIGHTS / _WEIGHTS.sum())[:, None]


@dataclass(frozen=True)
class OneSign:
    """This turns latent values into coefficients. By default it changes none of them.

    Attributes:
        terms: The number of the coefficient that is kept negative, or nothing.
        size: About how far below zero that coefficient typically is.
        shape: A key of `KNEES`.
    """

    terms: list[int] = field(default_factory=list)
    size: float = 1.0
    shape: str = "moderately skewed"

    @property
    def knee(self) -> float:
        return KNEES[self.shape]

    @property
    def stretch(self) -> float:
        return float(np.logaddexp(0, self.knee) / expit(self.knee))

    @property
    def curvature(self) -> float:
        """How strongly it skews the coefficient, from 0 for not at all to 1 for log-normal."""
        return self.stretch * float(expit(-self.knee))

    def coefficients(self, latent: Array) -> Array:
        """Return the coefficients, given latent values whose second axis runs over the terms."""
        if not self.terms:
            return latent
        coefficients = latent.copy()
        coefficients[:, self.terms] = self._negative(latent[:, self.terms])
        return coefficients

    def by_latent(self, gradients: Array, latent: Array) -> Array:
        """Turn gradients by the coefficients into gradients by the latent values, in place."""
        gradients[:, self.terms] *= expit(self._argument(latent[:, self.terms])) / expit(self.knee)
        return gradients

    def expansion(self, means: Array, variances: Array) -> Array:
        """Return E[coefficient · Heₖ(z)] for k = 0 to 3, along a new last axis.

        The latent value is normal with this mean and variance, z is its standard score, and Heₖ are
        the Hermite polynomials. So the first entry is the coefficient's mean.
        """
        return np.asarray(self._at_points(means, variances) @ _HERMITE)

    def moments(self, means: Array, covariances: Array) -> tuple[Array, Array]:
        """Return the coefficients' means and covariances, given each person's latent ones."""
        means, covariances = means.copy(), covariances.copy()
        for term in self.terms:
            variances = covariances[:, term, term].copy()
            values = self._at_points(means[:, term], variances)
            means[:, term], with_z = (values @ _HERMITE[:, :2]).T
            # By Stein's lemma, a covariance with any other term is scaled by the mean slope.
            slopes = (with_z / np.sqrt(variances))[:, None]
            covariances[:, term] *= slopes
            covariances[:, :, term] *= slopes
            covariances[:, term, term] = (values - means[:, term, None]) ** 2 @ _HERMITE[:, 0]
        return means, covariances

    def _at_points(self, means: Array, variances: Array) -> Array:
        return self._negative(means[..., None] + np.sqrt(variances)[..., None] * _POINTS)

    def _negative(self, latent: Array) -> Array:
        height = self.size / np.logaddexp(0, self.knee)
        return np.asarray(-height * np.logaddexp(0, self._argument(latent)))

    def _argument(self, latent: Array) -> Array:
        return np.asarray(self.knee - self.stretch * (latent / self.size + 1))
