"""These optimisers maximise a log-likelihood plus a normal log-prior, −½ Σ penalty · θ²."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.errors import RankwrightError

MOST_HALVINGS = 30
# A Barzilai-Borwein step is kept only if it shrinks the gradient's norm below this share.
LARGEST_GRADIENT_RATIO = 0.7


class NoMaximumError(RankwrightError):
    """The search for a maximum did not converge."""


class Evaluation(NamedTuple):
    value: float
    gradient: Array


Objective: TypeAlias = Callable[[Array], Evaluation]


class Curved(Protocol):
    """Describes an objective that also gives its information matrix, which is minus its Hessian."""

    def __call__(self, point: Array, /) -> Evaluation: ...

    def information(self, point: Array, /) -> Array: ...


@dataclass(frozen=True)
class OnDesign:
    """Turns a likelihood of scores into a likelihood of β, where scores = design @ β."""

    likelihood: Curved
    design: Array

    def __call__(self, coefficients: Array) -> Evaluation:
        by_score = self.likelihood(self.design @ coefficients)
        return Evaluation(by_score.value, by_score.gradient @ self.design)

    def information(self, coefficients: Array) -> Array:
        by_score = self.likelihood.information(self.design @ coefficients)
        projected: Array = self.design.T @ by_score @ self.design
        return projected


def maximise(
    objective: Objective,
    start: Array,
    curvature: Array | float,
    penalty: Array | float = 0.0,
    tolerance: float = 1e-6,
) -> Array:
    """Return the point that maximises the penalised objective, found by L-BFGS.

    Args:
        objective: A function that returns the value and the gradient at a point.
        start: The starting point, of any shape.
        curvature: A rough diagonal of the information matrix, used as a preconditioner.
        penalty: The prior's precision, either one for all coordinates or one for each.
        tolerance: The accuracy required, as a fraction of a standard error.

    Raises:
        NoMaximumError: If the search does not converge.
    """
    scale = np.broadcast_to(np.asarray(curvature + penalty) ** -0.5, start.shape)

    def loss(scaled: Array) -> tuple[float, Array]:
        point = scaled.reshape(start.shape) * scale
        value, gradient = objective(point)
        prior_slope = penalty * point
        return float(np.vdot(prior_slope, point)) / 2 - value, (
            (prior_slope - gradient) * scale
        ).ravel()

    options = {"gtol": tolerance, "ftol": 1e-14, "maxiter": 20_000, "maxfun": 40_000}
    result = scipy.optimize.minimize(
        loss, (start / scale).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    # A line search may stall on rounding error near the maximum. That counts as converged.
    acceptable = max(tolerance, 1e-2, 1e-6 * abs(result.fun) ** 0.5)
    if not np.abs(result.jac).max() <= acceptable:
        raise NoMaximumError("The fit did not converge: the rankings are too near unanimous.")
    best: Array = result.x.reshape(start.shape) * scale
    return best


class AscentResult(NamedTuple):
    point: Array
    converged: bool


def barzilai_borwein(
    gradient: Callable[[Array], Array], start: Array, curvature: Array, tolerance: float
) -> AscentResult:
    """Climb a concave function by the steps of Barzilai and Borwein 1988, while they work well.

    The steps need neither function values nor a line search. They converge if the information
    matrix is nearly diagonal, as it is when most items meet most others. Otherwise the search stops
    early, and `maximise` can continue from its point. The arguments are as for `maximise`.
    """
    point, slopes, length = start, gradient(start), 1.0
    while (slopes**2 / curvature).max() > tolerance**2:
        step = length * slopes / curvature
        next_slopes = gradient(point + step)
        squared_ratio = next_slopes @ (next_slopes / curvature) / (slopes @ (slopes / curvature))
        if not squared_ratio < LARGEST_GRADIENT_RATIO**2:
            return AscentResult(point, converged=False)
        length = step @ (curvature * step) / (step @ (slopes - next_slopes))
        point, slopes = point + step, next_slopes
    return AscentResult(point, converged=True)


class Expansion(NamedTuple):
    """Holds the second-order Taylor expansions of several independent objectives.

    Each array has one entry along its first axis per objective.
    """

    values: Array
    gradients: Array
    information: Array

    @classmethod
    def of_one(cls, objective: Curved, points: Array) -> Expansion:
        (point,) = points
        value, gradient = objective(point)
        return cls(np.array([value]), gradient[None], objective.information(point)[None])

    def take(self, fits: Array) -> Expansion:
        return Expansion(self.values[fits], self.gradients[fits], self.information[fits])


class NewtonStep(NamedTuple):
    """Holds the result of one Newton step for each of several fits.

    Attributes:
        points: The coefficients after the step.
        expansion: The objectives' expansions at those points.
        expected_gain: The squared Newton decrement, which is twice the gain a full step predicts.
    """

    points: Array
    expansion: Expansion
    expected_gain: Array


def newton_step(
    expand: Callable[[Array], Expansion],
    points: Array,
    current: Expansion,
    inverse: Array,
    penalty: Array | float,
    slack: float = 1e-6,
) -> NewtonStep:
    """Take one Newton step in each of several fits, halving any step that lowers its objective.

    Args:
        expand: A function that returns the expansions at any points.
        points: The starting coefficients, with one row per fit.
        current: The expansions at `points`.
        inverse: The inverse of each fit's penalised information matrix at `points`.
        penalty: The prior's precision.
        slack: A decrease of up to this much is accepted as rounding error.
    """

    def penalised(values: Array, coefficients: Array) -> Array:
        return np.asarray(values - (penalty * coefficients**2).sum(axis=1) / 2)

    slopes = current.gradients - penalty * points
    steps = (inverse @ slopes[..., None])[..., 0]
    expected_gain = (slopes * steps).sum(axis=1)
    current_value = penalised(current.values, points)
    for _ in range(MOST_HALVINGS):
        proposed = expand(points + steps)
        worse = penalised(proposed.values, points + steps) < current_value - slack
        if not worse.any():
            break
        steps[worse] /= 2
    return NewtonStep(points + steps, proposed, expected_gain)
