"""This module estimates how far the items' scores lie from what their attributes predict.

However many people answer, an attribute is only ever seen on these few items. So its effect is
tested as in a random-effects meta-regression of the items' scores:

    score = attributes · β + the item's residual + sampling error

The residuals' variance τ² is estimated as by Paule and Mandel (1982). The tests are those of Knapp
and Hartung (2003), with degrees of freedom that come from the number of items.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtrc, fdtrc

from rankwright.arrays import Array
from rankwright.fitting.estimation import group_means
from rankwright.fitting.score_tests import TestResult


class _LeastSquares(NamedTuple):
    coefficients: Array
    covariance: Array
    residual_squares: float


class MetaRegression:
    """This regresses the items' scores on their attributes, allowing for sampling error.

    Args:
        scores: The items' consensus scores.
        covariance: The sampling covariance of those scores.
        design: One row for each item and one column for each term.
        groups: Each item's group of linked items. Only differences within a group are known.

    Attributes:
        degrees: The residual degrees of freedom: the number of items, minus the groups and terms.
        residual_variance: The estimate of τ². With no degrees of freedom the attributes cannot be
            shown to explain anything, so it is then the scores' whole variance beyond sampling
            error.
        dispersion: The residuals' variance, divided by what τ² and sampling explain. It is at most
            1.
        p_beyond_sampling: The p-value of the test that τ² is zero, or None if it cannot be made.
    """

    def __init__(self, scores: Array, covariance: Array, design: Array, groups: Array) -> None:
        centring = np.eye(len(scores)) - group_means(groups)
        self.sampling = centring @ covariance @ centring
        self.centring = centring
        # Along these axes the sampling errors are independent.
        variances, axes = np.linalg.eigh(self.sampling)
        known = slice(len(np.unique(groups)), None)
        self._variances = variances[known].clip(1e-300)
        self._scores = scores @ axes[:, known]
        self._design = axes[:, known].T @ design
        self.degrees = len(self._scores) - design.shape[1]

        total_variance = self._solve_variance(self._design[:, :0])
        self.residual_variance = total_variance
        self.dispersion = 1.0
        self.share_explained = 0.0
        self.p_beyond_sampling: float | None = None
        if self.degrees > 0:
            self.residual_variance = self._solve_variance(self._design)
            residual_squares = self._fit(self._design, self.residual_variance).residual_squares
            self.dispersion = residual_squares / self.degrees
            if total_variance:
                self.share_explained = max(0.0, 1 - self.residual_variance / total_variance)
            unexplained = self._fit(self._design, 0.0).residual_squares
            self.p_beyond_sampling = float(chdtrc(self.degrees, unexplained))
        self._fitted = self._fit(self._design, self.residual_variance)

    def _fit(self, design: Array, variance: float) -> _LeastSquares:
        weights = 1 / (self._variances + variance)
        covariance = np.linalg.pinv(design.T * weights @ design, hermitian=True)
        coefficients = covariance @ (design.T * weights @ self._scores)
        residuals = self._scores - design @ coefficients
        return _LeastSquares(coefficients, covariance, float(weights @ residuals**2))

    def _solve_variance(self, design: Array) -> float:
        """Return the τ² at which the weighted residual squares equal their degrees of freedom."""
        degrees = len(self._scores) - design.shape[1]

        def excess(variance: float) -> float:
            return float(self._fit(design, variance).residual_squares - degrees)

        if excess(0.0) <= 0:
            return 0.0
        return float(brentq(excess, 0, 2 * (self._scores @ self._scores) / degrees))

    def total_covariance(self) -> Array:
        """Return the covariance of the scores about what the attributes predict."""
        return np.asarray(
            self.dispersion * (self.sampling + self.residual_variance * self.centring)
        )

    def test(self, terms: Array) -> TestResult:
        """Test by F whether these terms have any effect, with the others held fixed."""
        if self.degrees <= 0:
            return TestResult(np.nan, len(terms), np.nan)
        effects = self._fitted.coefficients[terms]
        covariance = self._fitted.covariance[np.ix_(terms, terms)]
        wald = float(effects @ np.linalg.pinv(covariance, hermitian=True) @ effects)
        f = wald / len(terms) / max(self.dispersion, 1e-12)
        # Residuals that are small by luck must not make an effect surer than sampling allows.
        p = max(fdtrc(len(terms), self.degrees, f), chdtrc(len(terms), wald))
        return TestResult(f, len(terms), float(p))
