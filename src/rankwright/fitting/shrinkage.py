"""This module fits scores by ridge regression, with penalties chosen by empirical Bayes.

    score of an item = the effects of its attributes + its own effect

Each attribute's effects have a normal prior, and so do the items' own effects. The prior variances
maximise the Laplace approximation of the marginal likelihood (MacKay 1992), so no held-out rankings
are needed.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.optimiser import Curved, Expansion, OnDesign, newton_step

# Each attribute's prior variance is shrunk towards the common variance, which counts as this many
# effects.
POOLING = 2.0
PENALTY_RANGE = (1e-2, 1e4)
MOST_ROUNDS = 100


class Shrunken(NamedTuple):
    coefficients: Array
    own_effects: Array


class EvidenceFits(NamedTuple):
    """Holds the results of several empirical Bayes fits.

    Attributes:
        coefficients: The estimates, with one row per fit and one column per term.
        determined: Each fit's effective number of parameters (MacKay's γ).
    """

    coefficients: Array
    determined: Array


def fit_shrunken(likelihood: Curved, design: Array, groups: Array) -> Shrunken:
    """Fit the attributes' effects, and add own effects only if the items differ beyond those.

    Args:
        likelihood: The log-likelihood as a function of the items' scores.
        design: The design matrix, with one row per item and one column per term.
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
    """Run several independent fits, alternating Newton steps with updates of the penalties.

    Args:
        expand: A function that takes the numbers of some fits and their coefficients, and returns
            their expansions.
        n_fits: The number of fits.
        groups: Each term's group number. The terms of one group share a penalty.
    """
    results = EvidenceFits(np.zeros((n_fits, len(groups))), np.zeros(n_fits))
    active = np.arange(n_fits)
    points = np.zeros((n_fits, len(groups)))
    penalty = np.ones_like(points)
    expansion = expand(active, points)
    for _ in range(MOST_ROUNDS):
        inverse = np.linalg.inv(expansion.information + penalty[:, None] * np.eye(len(groups)))
        step = newton_step(partial(expand, active), points, expansion, inverse, penalty)
        determined = 1 - penalty * inverse.diagonal(axis1=1, axis2=2)
        results.coefficients[active] = step.points
        results.determined[active] = determined.sum(axis=1)
        updated = best_penalties(step.points, determined, groups)
        penalty_change = np.abs(np.log(updated / penalty)).max(axis=1)
        moving = (step.expected_gain > 1e-2) | (penalty_change > 0.1)
        if not moving.any():
            break
        active = active[moving]
        points = step.points[moving]
        penalty = updated[moving]
        expansion = step.expansion.take(moving)
    return results


def best_penalties(points: Array, determined: Array, groups: Array) -> Array:
    """Return each term's new penalty, by MacKay's update.

    A group's penalty is its effective number of parameters divided by the sum of its squared
    coefficients. `points` and `determined` have one row per fit and one column per term.
    """
    in_group = np.eye(groups.max() + 1)[groups]
    common_variance = (points**2).sum(axis=1) / np.maximum(determined.sum(axis=1), 1e-9)
    squares = points**2 @ in_group + POOLING * common_variance[:, None] + 1e-12
    precisions = (determined @ in_group + POOLING) / squares
    return np.asarray(np.clip(precisions, *PENALTY_RANGE)[:, groups])


def items_differ(slopes: Array, information: Array, determined: Array) -> Array:
    """Return whether the items differ more than the fitted attributes explain.

    This is the score test for the variance of the own effects, using only the diagonal of the
    information matrix. It rejects if the sum of the squared `slopes` exceeds its expectation by two
    standard deviations. The item is the last axis.
    """
    n_ranked = np.count_nonzero(information > 1e-100, axis=-1)
    free = np.maximum(1 - determined / np.maximum(n_ranked, 1), 0)
    expected = free * information.sum(axis=-1)
    deviation = np.sqrt(2 * free * (information**2).sum(axis=-1))
    differ: Array = (slopes**2).sum(axis=-1) > expected + 2 * deviation
    return differ
