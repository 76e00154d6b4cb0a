"""Ordering by a naive Bayes classifier of pairs (Kamishima and Akaho 2007, Sects. 3.1 and 3.2).

    Pr[a ≻ b | attributes] ∝ (|a ≻ b| + ½) × ∏ over attributes l of (|a_l ≻ b_l| + |v_l|⁻²)

|a ≻ b| counts the training pairs in which item a precedes item b, and |a_l ≻ b_l| those in which
an item with a's level of attribute l precedes one with b's. That attribute has |v_l| levels.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.errors import RankwrightError
from rankwright.lazy import pd
from rankwright.ordering.levels import Coded, LevelCoder, LevelMethod
from rankwright.ordering.parts import CELLS_AT_ONCE, Parts, among, count_wins, in_each_part
from rankwright.rankings.consensus import greedy_order
from rankwright.rankings.data import Rankings
from rankwright.rankings.kemeny import kemeny_order
from rankwright.rankings.pairs import pair_counts

MOST_ITEMS_EXHAUSTIVELY = 16


class _Factor(NamedTuple):
    """One factor of the product: the items' identity, or an attribute.

    Attributes:
        counts: Part × level × level training pairs. A single fit is one part, and has a last row
            and column of zeros for the unknown level.
        smoothing: What is added to every count.
    """

    counts: Array
    smoothing: float


class LogCounts(NamedTuple):
    """Set × a × b: the logarithms of the equation's first factor, and of its product."""

    of_items: Array
    of_attributes: Array


class PairClassification(LevelMethod):
    """The order that maximises the sum of `_preferences` over its pairs.

    Args:
        search: "greedy" is Cohen's algorithm (Table 2). "exhaustive" finds the maximum, for up to
            16 items.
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
        every_item = np.arange(len(items))[None]
        (log_odds,) = self._log_odds(self._fitted_counts(self._codes(items), every_item))
        return pd.DataFrame(np.exp(log_chance(log_odds)), items.index, items.index)

    def _arrange_left_out(self, parts: Parts) -> Array:
        """By taking each order's own pairs out of the counts."""
        by_attribute = np.moveaxis(parts.codes, -1, 0)
        orders = [parts.orders, *(in_each_part(codes, parts.orders) for codes in by_attribute)]
        sets = [parts.sets, *(in_each_part(codes, parts.sets) for codes in by_attribute)]
        counts = map(count_wins, orders, [parts.n_items, *parts.sizes])
        factors = list(map(_Factor, counts, self._smoothings(parts.sizes)))
        n_parts, n_orders, set_size = parts.sets.shape
        positions = np.empty_like(parts.sets)
        for folds in slices(n_orders, n_parts * set_size**2, CELLS_AT_ONCE):
            asked = [levels[:, folds] for levels in sets]
            left_out = [levels[:, folds] for levels in orders]
            found = self._search(_log_counts(factors, asked, left_out))
            positions[:, folds] = found.reshape(n_parts, -1, set_size)
        return positions

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.coder_ = LevelCoder(table, self.n_bins)
        counts = _weighted_counts(rankings, self._coded(table, rankings))
        self.factors_ = list(map(_Factor, counts, self._smoothings(self.coder_.sizes)))

    def _codes(self, items: pd.DataFrame) -> Array:
        """Item × factor: the item's number, then its attributes' codes."""
        return np.column_stack([self._item_numbers(items), self.coder_.codes(items)])

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        n_sets, set_size = sets.shape
        codes = self._codes(items)
        runs = [sets[rows] for rows in slices(n_sets, set_size**2)]
        return np.concatenate([self._search(self._fitted_counts(codes, run)) for run in runs])

    def _fitted_counts(self, codes: Array, sets: Array) -> LogCounts:
        """Return the fit's counts for set × member rows of the item × factor `codes`."""
        n_levels = [factor.counts.shape[1] for factor in self.factors_]
        # Code −1, the unknown level, becomes the last.
        return _log_counts(self.factors_, [levels[sets][None] for levels in (codes % n_levels).T])

    def _search(self, log_counts: LogCounts) -> Array:
        preferences = self._preferences(log_counts)
        if self.search == "greedy":
            return greedy_order(preferences)
        if preferences.shape[1] > MOST_ITEMS_EXHAUSTIVELY:
            raise RankwrightError(
                f"The exhaustive search orders at most {MOST_ITEMS_EXHAUSTIVELY} items at once."
            )
        margins = preferences - preferences.transpose(0, 2, 1)
        return kemeny_order(margins, MOST_ITEMS_EXHAUSTIVELY)

    def _smoothings(self, sizes: Array) -> list[float]:
        """Return what is added to the counts of the items' identity, then of each attribute."""
        return [0.5, *sizes**-2.0]

    def _log_odds(self, log_counts: LogCounts) -> Array:
        """Of a ≻ b against b ≻ a, which settles the equation's ∝."""
        log_product = log_counts.of_items + log_counts.of_attributes
        log_odds: Array = log_product - log_product.transpose(0, 2, 1)
        return log_odds

    def _preferences(self, log_counts: LogCounts) -> Array:
        """What each pair adds to the sum that the search maximises."""
        raise NotImplementedError


def log_chance(log_odds: Array) -> Array:
    """Return log(1 / (1 + exp(−log_odds))). `np.logaddexp` would take several times as long."""
    return np.asarray(np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds))))


def _weighted_counts(rankings: Rankings, coded: Coded) -> list[Array]:
    """Return each factor's counts for one fit: the items' identity, then each attribute."""
    counts = pair_counts(rankings)
    by_item = np.zeros((len(counts) + 1,) * 2)
    by_item[:-1, :-1] = counts
    # The levels of all attributes side by side, so that the counts are read once.
    ends = np.cumsum(coded.sizes + 1)
    starts = ends - (coded.sizes + 1)
    has_level = np.zeros((len(counts), (coded.sizes + 1).sum()))
    np.put_along_axis(has_level, starts + coded.codes % (coded.sizes + 1), 1, axis=1)
    by_level = has_level.T @ counts @ has_level
    tables = [by_item, *(by_level[own, own].copy() for own in map(slice, starts, ends))]
    return [table[None] for table in tables]


def _log_counts(
    factors: list[_Factor], sets: list[Array], left_out: list[Array] | None = None
) -> LogCounts:
    """Return the smoothed counts of each pair in each set.

    Args:
        factors: From the training orders.
        sets: For each factor, part × set × member levels.
        left_out: For each factor, the levels of a training order for each set, whose pairs are
            not to be counted.
    """

    def of_factor(number: int) -> Array:
        counts, smoothing = factors[number]
        wins = among(counts, sets[number])
        if left_out is not None:
            wins -= _wins_within(left_out[number], sets[number])
        return np.asarray(np.log(wins + smoothing))

    def by_set(values: Array) -> Array:
        return values.reshape(*values.shape[:2], -1).transpose(2, 0, 1)

    of_attributes = of_factor(1)
    for number in range(2, len(factors)):
        of_attributes += of_factor(number)
    return LogCounts(by_set(of_factor(0)), by_set(of_attributes))


def _wins_within(orders: Array, asked: Array) -> Array:
    """Return a × b × part × set: how often a's level precedes b's in the set's own order."""
    by_member = np.ascontiguousarray(np.moveaxis(asked, -1, 0))
    narrow = np.min_scalar_type(orders.shape[-1] ** 2)
    wins = np.zeros((len(by_member), *by_member.shape), dtype=narrow)
    times_above = np.zeros(by_member.shape, dtype=narrow)
    for levels in np.ascontiguousarray(np.moveaxis(orders, -1, 0)):
        stands_here = (by_member == levels).astype(narrow)
        wins += times_above[:, None] * stands_here
        times_above += stands_here
    return wins
