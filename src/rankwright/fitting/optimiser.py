"""Finding the maximum of a log-likelihood with a normal prior, −½ Σ penalty · θ²."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.errors import RankwrightError

MOST_HALVINGS = 30
# A quick step is kept only if it leaves at most this share of the gradient.
QUICK_DECLINE = 0.7


class NoMaximumError(RankwrightError):
    """The search for a maximum did not converge."""


class Evaluation(NamedTuple):
    value: float
    gradient: Array


Objective: TypeAlias = Callable[[Array], Evaluation]


class Curved(Protocol):
    """An objective that also knows its information, which is minus its Hessian."""

    def __call__(self, point: Array, /) -> Evaluation: ...

    def information(self, point: Array, /) -> Array: ...


@dataclass(frozen=True)
class OnDesign:
    """A likelihood of scores as a function of β, where scores = design @ β."""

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
    """The maximum by L-BFGS, which needs only gradients.

    Args:
        objective: The value and gradient at a point.
        start: The first point, of any shape.
        curvature: A rough diagonal of the information. It preconditions the search.
        penalty: The prior's precision, for all coordinates or for each.
        tolerance: How near is near enough, as a fraction of a standard error.

    Raises:
        NoMaximumError: If the search does not converge.
    """
    scale = np.broadcast_to(np.asarray(curvature + penalty) ** -0.5, start.shape)

    def loss(scaled: Array) -> tuple[float, Array]:
        point = scaled.reshape(start.shape) * scale
        value, gradient = objective(point)
        pull = penalty * point
        return float(np.vdot(pull, point)) / 2 - value, ((pull - gradient) * scale).ravel()

    options = {"gtol": tolerance, "ftol": 1e-14, "maxiter": 20_000, "maxfun": 40_000}
    found = scipy.optimize.minimize(
        loss, (start / scale).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    # A line search that stalls on rounding error has arrived all the same.
    acceptable = max(tolerance, 1e-2, 1e-6 * abs(found.fun) ** 0.5)
    if not np.abs(found.jac).max() <= acceptable:
        raise NoMaximumError("The fit did not converge: the rankings are too near unanimous.")
    best: Array = found.x.reshape(start.shape) * scale
    return best


class Approach(NamedTuple):
    point: Array
    has_arrived: bool


def approach(
    gradient: Callable[[Array], Array], start: Array, curvature: Array, tolerance: float
) -> Approach:
    """Steps of Barzilai and Borwein 1988 up a concave function, while they gain ground quickly.

    They need no values and no line search. Where the information is nearly diagonal, as it is for
    well-mixed items, they go all the way. The arguments are as for `maximise`.
    """
    point, slopes, length = start, gradient(start), 1.0
    while (slopes**2 / curvature).max() > tolerance**2:
        step = length * slopes / curvature
        next_slopes = gradient(point + step)
        left = next_slopes @ (next_slopes / curvature) / (slopes @ (slopes / curvature))
        if not left < QUICK_DECLINE**2:
            return Approach(point, has_arrived=False)
        length = step @ (curvature * step) / (step @ (slopes - next_slopes))
        point, slopes = point + step, next_slopes
    return Approach(point, has_arrived=True)


class Expansion(NamedTuple):
    """Several independent objectives to second order, each at its own point."""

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
    """Where a step ended, and twice the gain that it expected, for each fit."""

    points: Array
    expansion: Expansion
    expected_gain: Array


def newton_step(
    expand: Callable[[Array], Expansion],
    points: Array,
    here: Expansion,
    inverse: Array,
    penalty: Array | float,
    slack: float = 1e-6,
) -> NewtonStep:
    """One step of Newton's method for fits side by side, halved wherever it would lose ground.

    Args:
        expand: The expansion at any points.
        points: Fit × coefficient, where the step starts.
        here: The expansion there.
        inverse: Fit × coefficient × coefficient, the inverse of the penalised information there.
        penalty: The prior's precision.
        slack: A loss that rounding error could explain.
    """

    def penalised(values: Array, at: Array) -> Array:
        return np.asarray(values - (penalty * at**2).sum(axis=1) / 2)

    slopes = here.gradients - penalty * points
    steps = (inverse @ slopes[..., None])[..., 0]
    expected_gain = (slopes * steps).sum(axis=1)
    level = penalised(here.values, points)
    for _ in range(MOST_HALVINGS):
        there = expand(points + steps)
        worse = penalised(there.values, points + steps) < level - slack
        if not worse.any():
            break
        steps[worse] /= 2
    return NewtonStep(points + steps, there, expected_gain)
