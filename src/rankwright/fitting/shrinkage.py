"""Scores = attribute effects + an effect of each item's own, shrunk as far as the data ask.

Each attribute's effects, and the items' own, have a normal prior whose variance maximises the
Laplace approximation of the evidence (MacKay 1992). No ranking outside the fit is consulted.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.optimiser import Curved, Expansion, OnDesign, newton_step

# Each attribute's variance is drawn towards the common one as if by this many more effects.
POOLING = 2.0
PENALTY_RANGE = (1e-2, 1e4)
MOST_ROUNDS = 100


class Shrunken(NamedTuple):
    coefficients: Array
    own_effects: Array


class EvidenceFits(NamedTuple):
    """Fit × term coefficients, and for each fit how many of them the data determine."""

    coefficients: Array
    determined: Array


def fit_shrunken(likelihood: Curved, design: Array, groups: Array) -> Shrunken:
    """Fit the attributes, and add own effects only if the items differ beyond them.

    Args:
        likelihood: Of the items' scores.
        design: Item × term.
        groups: Each term's attribute, numbered from 0.
    """
    n_items, n_terms = design.shape
    if n_terms:
        (coefficients,), (determined,) = _fit_one(OnDesign(likelihood, design), groups)
        scores = design @ coefficients
        information = likelihood.information(scores).diagonal()
        if not items_differ(likelihood(scores).gradient, information, determined):
            return Shrunken(coefficients, np.zeros(n_items))
    extended = OnDesign(likelihood, np.column_stack([design, np.eye(n_items)]))
    own_group = np.full(n_items, groups.max(initial=-1) + 1)
    (coefficients,) = _fit_one(extended, np.concatenate([groups, own_group])).coefficients
    return Shrunken(coefficients[:n_terms], coefficients[n_terms:])


def _fit_one(objective: Curved, groups: Array) -> EvidenceFits:
    return empirical_bayes(lambda _, points: Expansion.of_one(objective, points), 1, groups)


def empirical_bayes(
    expand: Callable[[Array, Array], Expansion], n_fits: int, groups: Array
) -> EvidenceFits:
    """Independent fits side by side. Newton steps and new penalties alternate until both settle.

    Args:
        expand: From the numbers of some fits and their coefficients, their expansions.
        n_fits: How many fits there are.
        groups: Terms of one group share a penalty.
    """
    found = EvidenceFits(np.zeros((n_fits, len(groups))), np.zeros(n_fits))
    fits = np.arange(n_fits)
    points = np.zeros((n_fits, len(groups)))
    penalty = np.ones_like(points)
    here = expand(fits, points)
    for _ in range(MOST_ROUNDS):
        inverse = np.linalg.inv(here.information + penalty[:, None] * np.eye(len(groups)))
        step = newton_step(partial(expand, fits), points, here, inverse, penalty)
        determined = 1 - penalty * inverse.diagonal(axis1=1, axis2=2)
        found.coefficients[fits] = step.points
        found.determined[fits] = determined.sum(axis=1)
        updated = best_penalties(step.points, determined, groups)
        penalty_change = np.abs(np.log(updated / penalty)).max(axis=1)
        moving = (step.expected_gain > 1e-2) | (penalty_change > 0.1)
        if not moving.any():
            break
        fits = fits[moving]
        points = step.points[moving]
        penalty = updated[moving]
        here = step.expansion.take(moving)
    return found


def best_penalties(points: Array, determined: Array, groups: Array) -> Array:
    """MacKay's update: a group's precision is its determined terms over their sum of squares."""
    in_group = np.eye(groups.max() + 1)[groups]
    common_variance = (points**2).sum(axis=1) / np.maximum(determined.sum(axis=1), 1e-9)
    squares = points**2 @ in_group + POOLING * common_variance[:, None] + 1e-12
    precisions = (determined @ in_group + POOLING) / squares
    return np.asarray(np.clip(precisions, *PENALTY_RANGE)[:, groups])


def items_differ(slopes: Array, information: Array, determined: Array) -> Array:
    """Whether items' gradients (last axis) vary two standard deviations more than chance allows.

    This is the score test for the variance of own effects, on the diagonal of the information.
    """
    n_ranked = np.count_nonzero(information > 1e-100, axis=-1)
    free = np.maximum(1 - determined / np.maximum(n_ranked, 1), 0)
    expected = free * information.sum(axis=-1)
    deviation = np.sqrt(2 * free * (information**2).sum(axis=-1))
    differ: Array = (slopes**2).sum(axis=-1) > expected + 2 * deviation
    return differ
