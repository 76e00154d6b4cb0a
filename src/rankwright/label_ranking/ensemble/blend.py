"""This module weights the ensemble's members by stacking, with non-negative least squares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from rankwright.arrays import Array

# The prior that shrinks the weights towards equality counts as this many rows per member.
BLEND_PRIOR = 0.3


class EnsembleRows(NamedTuple):
    """Describes the training rows to the ensemble's members.

    Attributes:
        weights: The weight of each training row.
        checked: The numbers of the *checked rows*. Every member predicts these as if it had not
            seen them, and the penalties and the blend are chosen on those predictions.
    """

    weights: Array
    checked: Array


class Targets(NamedTuple):
    """Holds the values to predict. A target is a pair of labels, or a single label.

    Attributes:
        values: One row per training row and one column per target, with 0 for an unknown value.
        known: Whether each of the values is known.
    """

    values: Array
    known: Array


def blend_weights(
    members: list[Array], targets: Targets, rows: EnsembleRows, emphasis: Array | float = 1.0
) -> Array:
    """Return the weights w ≥ 0 that minimise ‖y − Σ wₘ × member m‖² + prior × ‖w − 1/members‖².

    y holds the known targets of the checked rows, each weighted by its row's weight times its
    `emphasis`. Each member is an array of predictions, with one row per checked row and one column
    per target.
    """
    n_members = len(members)
    scale = targets.known[rows.checked] * np.sqrt(emphasis * rows.weights[rows.checked, None])
    stacked = np.array([*members, targets.values[rows.checked]], dtype=float)
    stacked *= scale
    stacked = stacked.reshape(n_members + 1, -1)
    products = stacked @ stacked.T
    among_members = products[:-1, :-1]
    with_targets = products[:-1, -1]
    sum_of_squares = products[-1, -1]
    prior = BLEND_PRIOR * n_members * sum_of_squares / len(rows.checked) + 1e-9
    # The Cholesky factor gives an equivalent problem with only one row per member.
    root = np.linalg.cholesky(among_members + prior * np.eye(n_members))
    weights, _ = nnls(root.T, np.linalg.solve(root, with_targets + prior / n_members))
    return np.asarray(weights)
