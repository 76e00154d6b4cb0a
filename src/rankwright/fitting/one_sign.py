"""This module keeps one coefficient, normally the price's, below zero for every person.

The hierarchical model gives each person a normal *latent* value u. The coefficient is then

    −size · softplus(knee + stretch · x) / softplus(knee),    where x = −u − 1

and softplus(y) = log(1 + eʸ). The stretch makes the coefficient proportional to u near
u = −1. Softplus is exponential far left of zero and straight far right of it. So a low knee
makes the coefficient log-normal, and a high one makes it normal but for a floor at zero.

The coefficient less u is called the *excess*. "None of these" saves money, so somebody who minds
the price more than u says also likes that option more.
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
        direction: How much of the excess is added to each coefficient. It is 1 for that one.
    """

    terms: list[int] = field(default_factory=list)
    size: float = 1.0
    shape: str = "log-normal"
    direction: list[float] = field(default_factory=list)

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
        excess = self._excess(latent[:, self.terms[0]])
        for term in np.flatnonzero(self.direction):
            coefficients[:, term] += self.direction[term] * excess
        return coefficients

    def starting_point(self, coefficients: Array) -> Array:
        """Return latent values that give these coefficients, but `size` for the negative one."""
        latent = coefficients.copy()
        for term in self.terms:
            latent -= np.array(self.direction) * (1 - self.size)
            latent[term] = -1
        return latent

    def by_latent(self, gradients: Array, latent: Array) -> Array:
        """Turn gradients by the coefficients into gradients by the latent values, in place."""
        for term in self.terms:
            steepness = self.size / float(expit(self.knee))
            slopes = steepness * expit(self._argument(latent[:, term])) - 1
            gradients[:, term] += slopes * self.by_excess(gradients)
        return gradients

    def by_excess(self, gradients: Array) -> Array:
        """Return the gradients by the excess, given those by the coefficients."""
        moved = np.flatnonzero(self.direction)
        return np.asarray(sum(self.direction[term] * gradients[:, term] for term in moved))

    def expansion(self, means: Array, variances: Array) -> Array:
        """Return E[excess · Heₖ(z)] for k = 0 to 3, along a new last axis.

        The latent value is normal with this mean and variance, z is its standard score, and Heₖ are
        the Hermite polynomials. So the first entry is the mean excess.
        """
        return np.asarray(self._at_points(means, variances) @ _HERMITE)

    def moments(self, means: Array, covariances: Array) -> tuple[Array, Array]:
        """Return the coefficients' means and covariances, given each person's latent ones."""
        for term in self.terms:
            variances = covariances[:, term, term]
            values = self._at_points(means[:, term], variances)
            mean, with_z = (values @ _HERMITE[:, :2]).T
            variance = (values - mean[:, None]) ** 2 @ _HERMITE[:, 0]
            # By Stein's lemma, the excess covaries as the latent value does, times its mean slope.
            with_excess = (with_z / np.sqrt(variances))[:, None] * covariances[:, term]
            crossed = with_excess[:, :, None] * self.direction
            of_excess = variance[:, None, None] * np.outer(self.direction, self.direction)
            means = means + np.outer(mean, self.direction)
            covariances = covariances + crossed + crossed.mT + of_excess
        return means, covariances

    def _at_points(self, means: Array, variances: Array) -> Array:
        return self._excess(means[..., None] + np.sqrt(variances)[..., None] * _POINTS)

    def _excess(self, latent: Array) -> Array:
        argument = self._argument(latent)
        softplus = np.maximum(argument, 0) + np.log1p(np.exp(-np.abs(argument)))
        return np.asarray(-self.size / float(np.logaddexp(0, self.knee)) * softplus - latent)

    def _argument(self, latent: Array) -> Array:
        return np.asarray(self.knee - self.stretch * (latent + 1))
