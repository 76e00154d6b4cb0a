"""This module runs all leave-one-out fits of `PlackettLuce` at once, with an array axis for folds.

A single small fit spends most of its time in call overhead, so the batch is about ten times faster.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.optimiser import Expansion
from rankwright.fitting.shrinkage import empirical_bayes, items_differ
from rankwright.fitting.stages import Stages, worths_of

MOST_NUMBERS = 20_000_000


class FoldFits(NamedTuple):
    """Holds the result of each fold's fit.

    Attributes:
        scores: The scores that the attributes give, with one row per fold and one column per item.
        needs_own_effects: Whether, in each fold, the items differ more than the attributes explain.
    """

    scores: Array
    needs_own_effects: Array


class _Derivatives(NamedTuple):
    """Holds each fold's log-likelihood and its derivatives. The fold is the last axis.

    Attributes:
        values: The log-likelihood.
        slopes: Its derivative with respect to each item's score.
        couplings: For each pair of places in each order, the Fisher information on the difference
            between their scores.
    """

    values: Array
    slopes: Array
    couplings: Array


class BatchedFolds:
    """Fits all leave-one-out folds together. Fold r contains every order except order r.

    Args:
        orders: Item numbers, with one row per order and one column per place.
        design: The design matrix, with one row per item and one column per term.
        both_ends: True for the link "both-ends", and False for "luce".
    """

    def __init__(self, orders: Array, design: Array, *, both_ends: bool) -> None:
        self.n_orders, length = orders.shape
        self.items = orders.T
        self.design = design
        self.both_ends = both_ends
        self.above, self.below = np.triu_indices(length, 1)
        winners = self.items[self.above]
        losers = self.items[self.below]
        gaps = design[winners.ravel()] - design[losers.ravel()]
        # The information matrix is symmetric and only steers the search, so its upper triangle in
        # single precision is enough.
        rows, columns = np.triu_indices(design.shape[1])
        by_term = np.ascontiguousarray(gaps.T, dtype=np.float32)
        self.outer_products = by_term[rows] * by_term[columns]
        self.triangle_index = np.empty((design.shape[1],) * 2, dtype=np.intp)
        self.triangle_index[rows, columns] = self.triangle_index[columns, rows] = np.arange(
            len(rows)
        )
        self.places_by_item = self._summing_by_item(self.items)
        self.pairs_by_item = self._summing_by_item(winners) + self._summing_by_item(losers)

    @staticmethod
    def can_fit(orders: Array, design: Array) -> bool:
        """Return whether there is anything to fit, and the arrays stay within `MOST_NUMBERS`."""
        n_orders, length = orders.shape
        n_pairs = n_orders * length * (length - 1) // 2
        numbers: int = n_pairs * (design.shape[1] ** 2 + 5 * n_orders)
        return design.size > 0 and 0 < numbers < MOST_NUMBERS

    def fit(self, groups: Array) -> FoldFits:
        """Fit the attributes' effects in each fold, as the first stage of `fit_shrunken` does.

        `groups` holds a number for each term. Terms with the same number share a penalty.
        """
        fits = empirical_bayes(self._expand, self.n_orders, groups)
        at_maximum = self._derivatives(np.arange(self.n_orders), fits.coefficients)
        information = self.pairs_by_item @ at_maximum.couplings
        differ = items_differ(at_maximum.slopes.T, information.T, fits.determined)
        return FoldFits(fits.coefficients @ self.design.T, differ)

    def _summing_by_item(self, items: Array) -> sparse.csc_array:
        """Return the sparse matrix that sums, by item, one value per cell of `items.ravel()`."""
        csc_arrays = (np.ones(items.size), items.ravel(), np.arange(items.size + 1))
        return sparse.csc_array(csc_arrays, shape=(len(self.design), items.size))

    def _expand(self, folds: Array, coefficients: Array) -> Expansion:
        derivatives = self._derivatives(folds, coefficients)
        triangles = derivatives.couplings.T.astype(np.float32) @ self.outer_products.T
        information = triangles[:, self.triangle_index]
        return Expansion(derivatives.values, derivatives.slopes.T @ self.design, information)

    def _derivatives(self, folds: Array, coefficients: Array) -> _Derivatives:
        scores = self.design @ coefficients.T
        chosen = np.zeros((*self.items.shape, len(folds)))  # indexed by place, order and fold
        chosen[:-1] = np.arange(self.n_orders)[:, None] != folds
        if self.both_ends:
            chosen /= 2
        down = Stages(worths_of(scores)[self.items], chosen)
        values = down.log_likelihoods()
        slopes = down.gradient()
        couplings = (down.reach() * down.worths)[self.above] * down.worths[self.below]
        if self.both_ends:
            up = Stages(worths_of(-scores)[self.items[::-1]], chosen)
            values += up.log_likelihoods()
            slopes -= up.gradient()[::-1]
            couplings += (up.reach() * up.worths)[::-1][self.below] * up.worths[::-1][self.above]
        by_item = self.places_by_item @ slopes.reshape(-1, len(folds))
        return _Derivatives(values.sum(axis=0), by_item, couplings.reshape(-1, len(folds)))
