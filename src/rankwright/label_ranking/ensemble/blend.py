"""How much each of the ensemble's members counts: stacking, by non-negative least squares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from rankwright.arrays import Array

# Rows' worth of belief in equal weights, for each member.
BLEND_PRIOR = 0.3


class EnsembleRows(NamedTuple):
    """The training rows' weights, and the numbers of those on which members are `checked`."""

    weights: Array
    checked: Array


class Targets(NamedTuple):
    """Row × target values, 0 where they are not `known`. A target is a pair, or else a label."""

    values: Array
    known: Array


def blend_weights(
    members: list[Array], targets: Targets, rows: EnsembleRows, emphasis: Array | float = 1.0
) -> Array:
    """Weights w ≥ 0 that minimise ‖y − Σ wₘ × member m‖² + prior × ‖w − 1/members‖².

    y holds the known values of the checked rows, each counting by its row's weight times its
    `emphasis`. A member is a checked row × target prediction.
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
    # The Cholesky factor poses the same problem with a row for each member.
    root = np.linalg.cholesky(among_members + prior * np.eye(n_members))
    weights, _ = nnls(root.T, np.linalg.solve(root, with_targets + prior / n_members))
    return np.asarray(weights)
