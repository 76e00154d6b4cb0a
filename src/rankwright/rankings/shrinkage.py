"""Scores = attribute effects + an effect of each item's own, shrunk as far as the data ask.

Each attribute's effects, and the items' own, have a normal prior whose variance maximises the
Laplace approximation of the evidence (MacKay 1992). No ranking outside the fit is consulted.
"""

from typing import Any, Protocol

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.estimation import linear, newton_step

# Each attribute's variance is drawn towards the common one as if by this many more effects.
POOLING = 2.0
PENALTY_RANGE = (1e-2, 1e4)


class Curved(Protocol):
    def __call__(self, scores: Array, /) -> tuple[float, Array]: ...

    def information(self, scores: Array, design: Any = None) -> Array: ...


def fit_shrunken(likelihood: Curved, design: Array, groups: Array) -> tuple[Array, Array]:
    """Coefficients of the design's columns, which `groups` assigns to attributes, and own effects."""
    n_items, n_terms = design.shape
    if n_terms:
        coefficients, covariance = _empirical_bayes(likelihood, design, groups)
        if not _items_differ(likelihood, design, coefficients, covariance):
            return coefficients, np.zeros(n_items)
    extended = np.column_stack([design, np.eye(n_items)])
    own_group = np.full(n_items, groups.max(initial=-1) + 1)
    coefficients, _ = _empirical_bayes(likelihood, extended, np.concatenate([groups, own_group]))
    return coefficients[:n_terms], coefficients[n_terms:]


def _empirical_bayes(likelihood: Curved, design: Array, groups: Array) -> tuple[Array, Array]:
    """Alternate a Newton step with an update of the penalties, until neither moves."""
    objective = linear(likelihood, design)
    point, penalties = np.zeros(design.shape[1]), np.ones(groups.max() + 1)
    here = objective(point)
    for _ in range(100):
        penalty = penalties[groups]
        inverse = np.linalg.inv(likelihood.information(design @ point, design) + np.diag(penalty))
        point, here, expected = newton_step(objective, point, here, inverse, penalty)
        determined = np.bincount(groups, 1 - penalty * inverse.diagonal())
        squares = np.bincount(groups, point**2)
        common = squares.sum() / max(determined.sum(), 1e-9)
        updated = np.clip((determined + POOLING) / (squares + POOLING * common + 1e-12), *PENALTY_RANGE)
        if expected < 1e-2 and np.abs(np.log(updated / penalties)).max() < 0.1:
            break
        penalties = updated
    return point, inverse


def _items_differ(likelihood: Curved, design: Array, coefficients: Array, covariance: Array) -> bool:
    """The score test for a variance component, at two standard deviations."""
    scores = design @ coefficients
    information = likelihood.information(scores)
    coupling = information @ design
    unexplained = information - coupling @ covariance @ coupling.T
    slopes = likelihood(scores)[1]
    return bool(slopes @ slopes > unexplained.trace() + 2 * np.sqrt(2) * np.linalg.norm(unexplained))
