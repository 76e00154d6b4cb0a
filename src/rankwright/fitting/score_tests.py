"""This module tests whether some coefficients are zero, even where the model does not hold.

It uses a generalised score test (Boos 1992). Each respondent contributes a gradient uᵢ for the
tested coefficients, after what the other coefficients explain is taken out. The statistic |Σ uᵢ|²
is scaled by the model's information, so no noisy sandwich matrix has to be inverted. It is compared
with its distribution when each uᵢ's sign is flipped at random (Hemerik, Goeman and Finos 2020).
If the rankings have prompts, the test must hold with those in place of the respondents too.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, gammaincc

from rankwright.arrays import Array, slices
from rankwright.fitting.regression import Regression
from rankwright.rankings.clustering import joint_variances
from rankwright.rankings.people import Units

# Keeps the information invertible where a coefficient is undetermined, and changes nothing else.
RIDGE = 1e-4
MOST_STEPS = 8
LEAST_GAIN = 0.5


class TestResult(NamedTuple):
    statistic: float
    degrees: int
    p: float


def wald_test(estimates: Array, covariance: Array) -> TestResult:
    """Test whether some estimates are all zero. The covariance may be singular."""
    variances, axes = np.linalg.eigh(covariance)
    is_nonzero = variances > 1e-10 * max(variances.max(), 1e-300)
    statistic = float(np.sum((estimates @ axes[:, is_nonzero]) ** 2 / variances[is_nonzero]))
    degrees = int(is_nonzero.sum())
    return TestResult(statistic, degrees, float(chdtrc(degrees, statistic)) if degrees else 1.0)


class ScoreTests:
    """This makes the tests on one regression, all from a single expansion of its likelihood.

    Args:
        model: The regression with every column, so that each is tested with the others held fixed.
        base: The coefficients to expand at: a fit without the respondents' terms.
    """

    def __init__(self, model: Regression, base: Array) -> None:
        self.model = model
        self.base = base
        self.inverse = np.linalg.inv(model.information(base) + RIDGE * np.eye(model.size))
        self.free_step = self.inverse @ model(base).gradient

    def of_terms(self, terms: Array) -> TestResult:
        """Test whether the features with these numbers change any score or part-worth."""
        n_targets = self.model.n_targets
        coefficients = (terms[:, None] * n_targets + np.arange(n_targets)).ravel()
        others = np.setdiff1d(np.arange(self.model.features.shape[1]), terms)
        divisions = self.model.clustering.divisions
        return self._test(
            coefficients, [self.model.leverages(others, units) for units in divisions]
        )

    def of_varying(self, terms: Array) -> TestResult:
        """Test whether the varying terms with these numbers have any effect."""
        no_leverage = [np.zeros(len(units.copies)) for units in self.model.clustering.divisions]
        return self._test(self.model.n_by_target + terms, no_leverage)

    def _test(self, tested: Array, leverages: Sequence[Array]) -> TestResult:
        variances, axes = np.linalg.eigh(self.inverse[np.ix_(tested, tested)])
        determined = variances < 0.1 / RIDGE
        if not determined.any():
            return TestResult(0.0, 0, 1.0)
        whitening = axes[:, determined] / np.sqrt(variances[determined])
        directions = self.inverse[:, tested] @ whitening
        # The step to the best fit in which the tested coefficients are zero.
        estimates = self.base[tested] + self.free_step[tested]
        step = self.free_step - directions @ (estimates @ whitening)
        by_ranking = self._gradients_after(*self._refined(step, tested, directions))

        flips = []
        for units, leverage in zip(self.model.clustering.divisions, leverages, strict=True):
            contributions = self._contributions(by_ranking, units, directions)
            total = units.copies @ contributions  # the same in every division
            # Residuals are smaller than the errors that they stand for.
            contributions /= np.sqrt(1 - np.minimum(leverage, 0.9))[:, None]
            flips.append(Flips(contributions, units.copies))
        statistic = float(total @ total)
        return TestResult(statistic, int(determined.sum()), clustered_p(statistic, flips))

    def _refined(self, step: Array, tested: Array, directions: Array) -> tuple[Array, Array]:
        """Return a point near the best fit without the tested terms, and the remaining step.

        Where another column matters much, one step from the base falls short, and what it leaves
        unexplained would be put down to any column that is correlated with that one.
        """
        point = self.base
        value = self.model(point).value
        for _ in range(MOST_STEPS):
            reached = self.model(point + step)
            has_zeros = not np.any(np.abs(point[tested]) > 1e-9)
            if has_zeros and not reached.value > value + LEAST_GAIN:
                break
            point, value = point + step, reached.value
            step = self.inverse @ reached.gradient - directions @ (reached.gradient @ directions)
        return point, step

    def _gradients_after(self, point: Array, step: Array) -> Any:
        """Return each ranking's gradient by its entries' utilities after a step, to first order."""
        scores = self.model.utilities(point)
        move = self.model.utilities(step)
        small = 1e-6 / max(1.0, np.abs(move).max())
        before = self.model.entry_gradients(scores)
        return before + (self.model.entry_gradients(scores + small * move) - before) / small

    def _contributions(self, by_ranking: Any, units: Units, directions: Array) -> Array:
        """Return each unit's gradient along each direction."""
        by_unit = units.summing(self.model.rankings.weights) @ by_ranking
        chunks = slices(by_unit.shape[0], self.model.size)
        blocks = (self.model.times_design(by_unit[chunk]).toarray() for chunk in chunks)
        return np.concatenate([block @ directions for block in blocks])


class Flips(NamedTuple):
    """This holds one division's units, as `sign_flip_p` takes them."""

    rows: Array
    copies: Array


def clustered_p(statistic: float, by_division: Sequence[Flips]) -> float:
    """Return the sign-flip p-value, given the units of each division of a `Clustering`.

    Respondents and prompts cannot be flipped at once. So each are flipped in turn, enlarged to the
    variance that both cause together, and the larger p-value counts.
    """
    variances = [copies @ (rows**2).sum(axis=1) for rows, copies in by_division]
    joint = max(float(joint_variances(variances)), 1e-300)
    return max(
        sign_flip_p(statistic * variance / joint, *flips)
        for flips, variance in zip(by_division[:2], variances, strict=False)
    )


def sign_flip_p(statistic: float, rows: Array, copies: Array) -> float:
    """Return the chance that |Σ ±row|² reaches the statistic if every sign is a coin toss.

    A shifted gamma distribution with the same first three moments stands in for the flips, so the
    answer needs no seed and can be small.

    Args:
        statistic: The value observed.
        rows: One row for each unit and one column for each direction.
        copies: How often each row occurs.
    """
    squares = (rows**2).sum(axis=1)
    scatter = rows.T * copies @ rows
    mean = copies @ squares
    variance = 2 * (np.sum(scatter**2) - copies @ squares**2)
    if variance <= 1e-12 * mean**2 or mean < 1e-12:
        return 1.0
    through_others = ((rows @ scatter) * rows).sum(axis=1)
    triangles = np.sum((scatter @ scatter) * scatter)
    triangles += copies @ (2 * squares**3 - 3 * squares * through_others)
    skewness = max(8 * triangles / variance**1.5, 0.05)
    shape = 4 / skewness**2
    standardised = (statistic - mean) / np.sqrt(variance)
    return float(gammaincc(shape, max(shape + standardised * np.sqrt(shape), 0)))
