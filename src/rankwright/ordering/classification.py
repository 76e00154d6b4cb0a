"""Ordering by a naive Bayes classifier of pairs (Kamishima and Akaho 2007, Sects. 3.1 and 3.2)."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from rankwright.arrays import Array, slices
from rankwright.errors import RankwrightError
from rankwright.ordering.base import OrderingMethod, plain_orders
from rankwright.ordering.levels import LevelCoder
from rankwright.rankings.consensus import greedy_order, kemeny_order
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import pair_counts

MOST_ITEMS_EXHAUSTIVELY = 16


class CohenClassification(OrderingMethod):
    """CC: the order that maximises the sum of Pr[a ≻ b] over its pairs (Eq. 2).

    Args:
        search: "greedy" is Cohen's algorithm; "exhaustive" finds the maximum, for up to 16 items.
        n_bins: Numeric attributes are cut into this many bins of equal width.
    """

    def __init__(self, search: Literal["greedy", "exhaustive"] = "greedy", n_bins: int = 5) -> None:
        if search not in ("greedy", "exhaustive"):
            raise RankwrightError(f"search is 'greedy' or 'exhaustive', not {search!r}.")
        self.search = search
        self.n_bins = n_bins

    def pair_probabilities(self, items: pd.DataFrame) -> pd.DataFrame:
        """The chance that the row's item precedes the column's."""
        self._check(items)
        odds = self._log_odds(items, np.arange(len(items))[None])[0]
        return pd.DataFrame(expit(odds), items.index, items.index)

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Exact, by taking each order's own pairs out of the counts."""
        orders = plain_orders(rankings)
        if orders is None:
            return super().leave_one_out(rankings, items, sets)
        table = self._aligned(rankings, items)
        self._fit(rankings, table)
        positions = self._search(self._log_odds(table, sets, orders[: len(sets)]))
        return np.take_along_axis(sets, positions, axis=1)

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.coder_ = LevelCoder(table, self.n_bins)
        counts = pair_counts(rankings)
        codes = self.coder_.codes(table)[: rankings.n_items]
        # Each table ends in a row and a column of zeros, where code −1, the unknown, lands.
        self.counts_ = [np.pad(counts, (0, 1))]
        for column, size in zip(codes.T, self.coder_.sizes, strict=True):
            indicators = np.eye(size + 1)[column]
            self.counts_.append(indicators.T @ counts @ indicators)

    def _log_odds(self, items: pd.DataFrame, sets: Array, left_out: Array | None = None) -> Array:
        """Set × a × b log-odds of a ≻ b: the prior by identity, then a factor per attribute."""
        columns = [self.names_.get_indexer(items.index), *self.coder_.codes(items).T]
        smoothing = [0.5, *self.coder_.sizes**-2.0]
        evidence = np.zeros((*sets.shape, sets.shape[1]))
        for codes, counts, prior in zip(columns, self.counts_, smoothing, strict=True):
            asked = codes[sets]
            wins = counts[asked[:, :, None], asked[:, None, :]]
            if left_out is not None:
                alike = (asked[:, :, None] == codes[left_out][:, None, :]).astype(float)
                wins -= (np.cumsum(alike, axis=2) - alike) @ alike.transpose(0, 2, 1)
            evidence += np.log(wins + prior)
        return evidence - evidence.transpose(0, 2, 1)

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        runs = slices(len(sets), sets.shape[1] ** 2)
        return np.concatenate([self._search(self._log_odds(items, sets[rows])) for rows in runs])

    def _search(self, log_odds: Array) -> Array:
        preferences = self._preferences(log_odds)
        if self.search == "greedy":
            return greedy_order(preferences)
        if log_odds.shape[1] > MOST_ITEMS_EXHAUSTIVELY:
            raise RankwrightError(
                f"The exhaustive search orders at most {MOST_ITEMS_EXHAUSTIVELY} items at once."
            )
        return kemeny_order(preferences - preferences.transpose(0, 2, 1), MOST_ITEMS_EXHAUSTIVELY)

    @staticmethod
    def _preferences(log_odds: Array) -> Array:
        return np.asarray(expit(log_odds))


class BabingtonSmithClassification(CohenClassification):
    """BSC: as `CohenClassification`, but maximising the product of the probabilities (Eq. 3)."""

    @staticmethod
    def _preferences(log_odds: Array) -> Array:
        return np.asarray(log_expit(log_odds))
