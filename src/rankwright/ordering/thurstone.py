"""Thurstone regression (Kamishima and Akaho 2007, Sect. 3.3)."""

from typing import Literal

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices
from rankwright.errors import RankwrightError
from rankwright.ordering.base import OrderingMethod, plain_orders
from rankwright.ordering.levels import LevelCoder
from rankwright.rankings.consensus import probit_margin, thurstone_sums
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.pairs import pair_counts


class ThurstoneRegression(OrderingMethod):
    """TR: merge the rankings into one central order, then regress its ranks on the attributes.

    Args:
        ties: Items level on Thurstone's scale share their "mean" rank, or are told apart by their
            attribute "codes", last attribute first, which is what reproduces the paper's tables.
        n_bins: Numeric attributes are cut into this many bins of equal width.

    After `fit`, `scale_` holds Eq. 4, `central_ranks_` the central order's ranks, and `weights_`
    what each attribute level adds to an item's estimated rank (smaller is better).
    """

    def __init__(self, ties: Literal["mean", "codes"] = "mean", n_bins: int = 5) -> None:
        if ties not in ("mean", "codes"):
            raise RankwrightError(f"ties is 'mean' or 'codes', not {ties!r}.")
        self.ties = ties
        self.n_bins = n_bins

    def estimated_ranks(self, items: pd.DataFrame) -> "pd.Series[float]":
        self._check(items)
        codes = self.coder_.codes(items)
        unknown = np.repeat(codes < 0, self.coder_.sizes, axis=1)[:, self._kept()]
        design = np.where(unknown, self.mean_design_, self._design(codes))
        return pd.Series(design @ self.weights_.to_numpy(), items.index)

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Exact: leaving an order out changes the scale at its own items alone."""
        orders = plain_orders(rankings)
        if orders is None:
            return super().leave_one_out(rankings, items, sets)
        table = self._aligned(rankings, items)
        self.coder_ = LevelCoder(table, self.n_bins)
        codes = self.coder_.codes(table)[: rankings.n_items]
        counts, design = pair_counts(rankings), self._design(codes)
        sums, appearances = thurstone_sums(counts), np.bincount(orders.ravel(), None, len(codes))
        own = np.triu(np.ones((orders.shape[1],) * 2), 1)
        positions = np.empty_like(sets)
        for rows in slices(len(sets), len(codes) + design.shape[1] ** 2):
            out, fold = orders[rows], np.arange(rows.stop - rows.start)[:, None]
            wins = counts[out[:, :, None], out[:, None, :]]
            losses = wins.transpose(0, 2, 1)
            change = probit_margin(wins - own, losses - own.T) - probit_margin(wins, losses)
            scale, seen = np.tile(sums, (len(out), 1)), np.tile(appearances > 0, (len(out), 1))
            scale[fold, out] += change.sum(axis=2)
            seen[fold, out] = appearances[out] > 1
            lost = design[out] * ~seen[fold, out, None]
            inverses = _gram_inverses(design[appearances > 0], lost)
            weights = inverses @ (self._central_ranks(scale, seen, codes) @ design)[..., None]
            positions[rows] = order_by(-(design[sets[rows]] @ weights)[..., 0].round(7))
        return np.take_along_axis(sets, positions, axis=1)

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.coder_ = LevelCoder(table, self.n_bins)
        codes, counts = self.coder_.codes(table)[: rankings.n_items], pair_counts(rankings)
        seen = (counts + counts.T).sum(axis=1) > 0
        sums, design = thurstone_sums(counts), self._design(codes)[seen]
        ranks = self._central_ranks(sums[None], seen[None], codes)[0, seen]
        terms = [f"{name}={at}" for name, levels in self.coder_.levels.items() for at in levels]
        weights = np.linalg.lstsq(design, ranks, rcond=1e-8)[0]
        self.weights_ = pd.Series(weights, np.array(terms)[self._kept()])
        self.scale_ = pd.Series(sums[seen] / seen.sum(), self.names_[seen])
        self.central_ranks_ = pd.Series(ranks, self.names_[seen])
        self.mean_design_ = design.mean(axis=0)

    def _central_ranks(self, scale: Array, seen: Array, codes: Array) -> Array:
        """Fold × item ranks among the items seen; 0 for the others."""
        by_codes = np.lexsort(codes.T)
        level = np.where(seen, scale, -np.inf)[:, by_codes]
        ranks = np.empty(scale.shape)
        ranks[:, by_codes] = ranks_of(order_by(level))
        if self.ties == "mean":
            # Breaking ties both ways round gives each tied item the same sum of two ranks.
            ranks[:, by_codes[::-1]] += ranks_of(order_by(level[:, ::-1]))
            ranks /= 2
        return np.where(seen, ranks, 0)

    def _kept(self) -> Array:
        """Every attribute but the first loses the indicator of its first level."""
        kept = np.ones(self.coder_.sizes.sum(), dtype=bool)
        kept[np.cumsum(self.coder_.sizes)[:-1]] = False
        return kept

    def _design(self, codes: Array) -> Array:
        levels = np.concatenate([np.arange(size) for size in self.coder_.sizes])
        indicators: Array = np.repeat(codes, self.coder_.sizes, axis=1) == levels
        return indicators[:, self._kept()].astype(float)

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        return order_by(-self.estimated_ranks(items).to_numpy()[sets].round(7))


def _gram_inverses(design: Array, lost: Array) -> Array:
    """For each fold, the pseudo-inverse of the design's Gram matrix without its `lost` rows."""
    grams = design.T @ design - lost.transpose(0, 2, 1) @ lost if lost.any() else design.T @ design
    inverses: Array = np.linalg.pinv(grams, rtol=1e-10, hermitian=True)
    return inverses
