"""This module implements Thurstone regression (Kamishima and Akaho 2007, Sect. 3.3).

Thurstone's model merges the rankings into one central order, by the scale

    μ′ⱼ = mean over items x of Φ⁻¹(Pr[xⱼ ≻ x])                                      (Eq. 4)

Least squares then estimates an item's rank in that order as r̂(x) = w · d(x), where d(x) holds the
indicators of its attributes' levels.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.errors import RankwrightError
from rankwright.lazy import pd
from rankwright.ordering.levels import Coded, LevelCoder, LevelMethod
from rankwright.ordering.parts import CELLS_AT_ONCE, Parts, count_wins, counts_among, in_each_part
from rankwright.rankings.consensus import probit_margin, thurstone_sums
from rankwright.rankings.data import Rankings, order_by
from rankwright.rankings.pairs import label_contrasts, pair_counts

# Estimated ranks that agree to this many decimals count as equal.
DECIMALS = 7
# Values on Thurstone's scale are rounded to a multiple of this before they are compared.
SCALE_STEP = 1e-9


class _Scales(NamedTuple):
    """Holds Thurstone's scale. The item is the last axis.

    Attributes:
        sums: Each item's μ′ of Eq. 4, before the division by the number of items.
        seen: Whether each item was ranked.
    """

    sums: Array
    seen: Array


class ThurstoneRegression(LevelMethod):
    """TR merges the rankings into one central order, and regresses its ranks on the attributes.

    Args:
        ties: How to rank items with the same value on Thurstone's scale. With "mean" they share
            their mean rank. With "codes" they are sorted by their attribute codes, last attribute
            first. That rule was chosen to match the paper's tables, and is less accurate.
        n_bins: Numeric attributes are cut into this many bins of equal width.

    Attributes:
        scale_: The value μ′ of Eq. 4 for each item that was compared.
        central_ranks_: The ranks of the compared items in the central order.
        weights_: What each attribute level adds to an item's estimated rank. Smaller is better.
    """

    def __init__(self, ties: Literal["mean", "codes"] = "mean", n_bins: int = 5) -> None:
        if ties not in ("mean", "codes"):
            raise RankwrightError(f"ties is 'mean' or 'codes', not {ties!r}.")
        self.ties = ties
        self.n_bins = n_bins

    def estimated_ranks(self, items: pd.DataFrame) -> pd.Series[float]:
        """Return each item's r̂(x). A level not seen in training counts as the average level."""
        self._check(items)
        coded = Coded(self.coder_.codes(items), self.coder_.sizes)
        unknown = np.repeat(coded.codes < 0, coded.sizes, axis=1)[:, self._kept(coded.sizes)]
        design = np.where(unknown, self.mean_design_, self._design(coded))
        return pd.Series(design @ self.weights_.to_numpy(), items.index)

    def _arrange_left_out(self, parts: Parts) -> Array:
        """Order each set without refitting, by updating the scale of the left-out order's items."""
        n_parts, n_orders, length = parts.orders.shape
        design = self._design(Coded(parts.codes, parts.sizes))
        counts = count_wins(parts.orders, parts.n_items)
        appearances = _sum_by_item(parts.orders, np.ones(parts.orders.shape), parts.n_items)
        sums = thurstone_sums(counts)
        regression = _NormalEquations.of(design * (appearances > 0)[..., None])
        positions = np.empty_like(parts.sets)
        cells = n_parts * max(parts.n_items, length**2, design.shape[2] ** 2 // 8)
        for folds in slices(n_orders, cells, CELLS_AT_ONCE):
            left_out = parts.orders[:, folds]
            ranks = self._central_ranks(_scales_without(left_out, counts, sums, appearances))
            # An item that appears only in the left-out order drops out of the regression.
            is_dropped = in_each_part(appearances, left_out) == 1
            dropped = in_each_part(design, left_out) * is_dropped[..., None]
            weights = regression.weights_without(dropped, ranks @ design)
            estimated = in_each_part(design, parts.sets[:, folds]) @ weights[..., None]
            positions[:, folds] = _lowest_first(estimated[..., 0])
        return positions

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.coder_ = LevelCoder(table, self.n_bins)
        coded = self._coded(table, rankings)
        counts = pair_counts(rankings)
        seen = (counts + counts.T).sum(axis=1) > 0
        sums = self._scale_sums(counts)
        self.scale_ = pd.Series(sums[seen] / seen.sum(), self.names_[seen])

        by_codes = np.lexsort(coded.codes.T)
        ranks = np.empty(len(sums))
        ranks[by_codes] = self._central_ranks(_Scales(sums[by_codes], seen[by_codes]))
        self.central_ranks_ = pd.Series(ranks[seen], self.names_[seen])

        design = self._design(coded)[seen]
        weights, *_ = np.linalg.lstsq(design, ranks[seen], rcond=1e-8)
        self.weights_ = pd.Series(weights, self._term_names())
        self.mean_design_ = design.mean(axis=0)

    def _scale_sums(self, counts: Array) -> Array:
        return thurstone_sums(counts)

    def _central_ranks(self, scales: _Scales) -> Array:
        """Rank the seen items, which must be sorted by their codes. Unseen items get 0."""
        steps = np.rint(scales.sums / -SCALE_STEP).astype(np.int64)
        steps[~scales.seen] = steps.max() + 1
        ranks = _stable_ranks(steps)
        if self.ties == "mean":
            # Breaking ties both ways round gives each tied item the same sum of two ranks.
            ranks = (ranks + _stable_ranks(steps[..., ::-1])[..., ::-1]) / 2
        return np.asarray(ranks * scales.seen)

    def _term_names(self) -> Array:
        names = []
        for attribute, levels in self.coder_.levels.items():
            names += [f"{attribute}={level}" for level in levels]
        kept: Array = np.array(names)[self._kept(self.coder_.sizes)]
        return kept

    def _kept(self, sizes: Array) -> Array:
        """Return a mask of the indicators in the design. The others are reference levels.

        Every attribute except the first loses the indicator of its first level.
        """
        kept = np.ones(sizes.sum(), dtype=bool)
        kept[np.cumsum(sizes)[:-1]] = False
        return kept

    def _design(self, coded: Coded) -> Array:
        """Return d(x), with one row per item and one column per term. Leading axes are kept."""
        levels = np.concatenate([np.arange(size) for size in coded.sizes])
        indicators: Array = np.repeat(coded.codes, coded.sizes, axis=-1) == levels
        return indicators[..., self._kept(coded.sizes)].astype(float)

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        return _lowest_first(self.estimated_ranks(items).to_numpy()[sets])


def _lowest_first(estimated_ranks: Array) -> Array:
    return order_by(-estimated_ranks.round(DECIMALS))


def _stable_ranks(values: Array) -> Array:
    """Rank integers along the last axis. Of two equal values, the earlier comes first.

    Each value's position is packed into its lowest bits, because a plain sort is several times as
    fast as a stable `argsort`.
    """
    count = values.shape[-1]
    bits = count.bit_length()
    positions = np.sort((values << bits) + np.arange(count), axis=-1) & (2**bits - 1)
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, positions, np.arange(1.0, count + 1), axis=-1)
    return ranks


def _sum_by_item(orders: Array, values: Array, n_items: int) -> Array:
    """Sum `values`, shaped like `orders`, into one row per part and one column per item."""
    cells = np.arange(len(orders))[:, None, None] * n_items + orders
    return np.bincount(cells.ravel(), values.ravel(), len(orders) * n_items).reshape(-1, n_items)


def _scales_without(orders: Array, counts: Array, sums: Array, appearances: Array) -> _Scales:
    """Return the scale of each leave-one-out fold, indexed by part, fold and item.

    Args:
        orders: The items of the order that each fold leaves out, indexed by part, fold and place.
        counts: The wins in all the orders, indexed by part, winner and loser.
        sums: The `thurstone_sums` of those wins, with one row per part and one column per item.
        appearances: How many orders contain each item, in the same shape as `sums`.
    """
    n_parts, n_folds, length = orders.shape
    above, below = np.triu_indices(length, 1)
    between = counts_among(counts, orders)
    wins = between[above, below]
    losses = between[below, above]
    changes = probit_margin(wins - 1, losses) - probit_margin(wins, losses)
    entries = (np.arange(n_parts)[:, None, None], np.arange(n_folds)[:, None], orders)
    fold_sums = np.repeat(sums[:, None], n_folds, axis=1)
    fold_sums[entries] += np.tensordot(changes, label_contrasts(length), axes=(0, 0))
    seen = np.repeat(appearances[:, None] > 0, n_folds, axis=1)
    seen[entries] = in_each_part(appearances, orders) > 1
    return _Scales(fold_sums, seen)


class _NormalEquations(NamedTuple):
    """Holds each part's Gram matrix XᵀX and its pseudo-inverse, where X is the design matrix."""

    grams: Array
    inverses: Array

    @classmethod
    def of(cls, design: Array) -> _NormalEquations:
        grams = design.mT @ design
        return cls(grams, _pseudo_inverse(grams))

    def weights_without(self, dropped: Array, moments: Array) -> Array:
        """Return each fold's minimum-norm least-squares weights, with some rows of X removed.

        The Woodbury identity updates the part's inverse. It fails if removing the rows lowers the
        rank of X, so those folds compute their own pseudo-inverse.

        Args:
            dropped: The rows of X that each fold removes, indexed by part, fold, row and term.
            moments: Each fold's Xᵀy, where y holds the ranks, indexed by part, fold and term.
        """
        weights: Array = moments @ self.inverses
        if not dropped.any():
            return weights
        n_parts, _, n_rows, n_terms = dropped.shape
        dropped_by_inverse = (dropped.reshape(n_parts, -1, n_terms) @ self.inverses).reshape(
            dropped.shape
        )
        remainders = np.eye(n_rows) - dropped_by_inverse @ dropped.mT
        # The determinant is a lower bound on the share of XᵀX that is left in any direction.
        is_singular = np.linalg.det(remainders) < 1e-6
        remainders[is_singular] = np.eye(n_rows)
        corrections = np.linalg.solve(remainders, dropped @ weights[..., None])
        weights += (corrections.mT @ dropped_by_inverse)[..., 0, :]
        lost = dropped[is_singular]
        grams = self.grams[np.nonzero(is_singular)[0]] - lost.mT @ lost
        weights[is_singular] = (_pseudo_inverse(grams) @ moments[is_singular][..., None])[..., 0]
        return weights


def _pseudo_inverse(grams: Array) -> Array:
    return np.asarray(np.linalg.pinv(grams, rtol=1e-10, hermitian=True))
