"""CC and BSC order items by a naive Bayes classifier of pairs (Kamishima and Akaho 2007, Sect. 3).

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
from rankwright.ordering.parts import CELLS_AT_ONCE, Parts, count_wins, counts_among, in_each_part
from rankwright.rankings.consensus import greedy_order
from rankwright.rankings.data import Rankings
from rankwright.rankings.kemeny import kemeny_order
from rankwright.rankings.pairs import pair_counts

MOST_ITEMS_EXHAUSTIVELY = 16


class _Factor(NamedTuple):
    """Holds the counts for one factor of the product: the items themselves, or an attribute.

    Attributes:
        counts: The numbers of training pairs, indexed by part, winning level and losing level. An
            ordinary fit has one part, and a last row and column of zeros for unknown levels.
        smoothing: The pseudo-count that is added to every count.
    """

    counts: Array
    smoothing: float


class LogCounts(NamedTuple):
    """Holds the logarithms of the equation's two factors, each indexed by set, item a and item b.

    Attributes:
        of_items: The logarithm of |a ≻ b| + ½.
        of_attributes: The logarithm of the product over the attributes.
    """

    of_items: Array
    of_attributes: Array


class PairClassification(LevelMethod):
    """Finds the order that maximises the sum of `_preferences` over its pairs.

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
        """Return a table of the probability that the row's item precedes the column's item."""
        self._check(items)
        every_item = np.arange(len(items))[None]
        (log_odds,) = self._log_odds(self._fitted_counts(self._codes(items), every_item))
        return pd.DataFrame(np.exp(log_chance(log_odds)), items.index, items.index)

    def _arrange_left_out(self, parts: Parts) -> Array:
        """Order each set after subtracting the left-out order's pairs from the counts."""
        by_attribute = np.moveaxis(parts.codes, -1, 0)
        orders = [parts.orders, *(in_each_part(codes, parts.orders) for codes in by_attribute)]
        sets = [parts.sets, *(in_each_part(codes, parts.sets) for codes in by_attribute)]
        counts = map(count_wins, orders, [parts.n_items, *parts.sizes])
        factors = list(map(_Factor, counts, self._smoothings(parts.sizes)))
        n_parts, n_orders, set_size = parts.sets.shape
        positions = np.empty_like(parts.sets)
        for folds in slices(n_orders, n_parts * set_size**2, CELLS_AT_ONCE):
            fold_sets = [levels[:, folds] for levels in sets]
            left_out = [levels[:, folds] for levels in orders]
            best_first = self._search(_log_counts(factors, fold_sets, left_out))
            positions[:, folds] = best_first.reshape(n_parts, -1, set_size)
        return positions

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.coder_ = LevelCoder(table, self.n_bins)
        counts = _weighted_counts(rankings, self._coded(table, rankings))
        self.factors_ = list(map(_Factor, counts, self._smoothings(self.coder_.sizes)))

    def _codes(self, items: pd.DataFrame) -> Array:
        """Return one row per item, holding the item's number and then its attributes' codes."""
        return np.column_stack([self._item_numbers(items), self.coder_.codes(items)])

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        n_sets, set_size = sets.shape
        codes = self._codes(items)
        chunks = [sets[rows] for rows in slices(n_sets, set_size**2)]
        return np.concatenate([self._search(self._fitted_counts(codes, chunk)) for chunk in chunks])

    def _fitted_counts(self, codes: Array, sets: Array) -> LogCounts:
        """Return the fitted counts of each set's pairs. `sets` holds row numbers of `codes`."""
        n_levels = [factor.counts.shape[1] for factor in self.factors_]
        # The modulo maps code −1, an unknown level, to the last row and column of the counts.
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
        """Return the pseudo-count of each factor: first the items', then each attribute's."""
        return [0.5, *sizes**-2.0]

    def _log_odds(self, log_counts: LogCounts) -> Array:
        """Return the log-odds of a ≻ b against b ≻ a, in which the equation's constant cancels."""
        log_product = log_counts.of_items + log_counts.of_attributes
        log_odds: Array = log_product - log_product.transpose(0, 2, 1)
        return log_odds

    def _preferences(self, log_counts: LogCounts) -> Array:
        """Return what each pair adds to the sum that the search maximises."""
        raise NotImplementedError


def log_chance(log_odds: Array) -> Array:
    """Return log(1 / (1 + exp(−log_odds))). `np.logaddexp` would take several times as long."""
    return np.asarray(np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds))))


def _weighted_counts(rankings: Rankings, coded: Coded) -> list[Array]:
    """Return each factor's counts for one fit: first the items', then each attribute's."""
    counts = pair_counts(rankings)
    by_item = np.zeros((len(counts) + 1,) * 2)
    by_item[:-1, :-1] = counts
    # Put the levels of all attributes side by side, so that one matrix product counts them all.
    ends = np.cumsum(coded.sizes + 1)
    starts = ends - (coded.sizes + 1)
    has_level = np.zeros((len(counts), (coded.sizes + 1).sum()))
    np.put_along_axis(has_level, starts + coded.codes % (coded.sizes + 1), 1, axis=1)
    by_level = has_level.T @ counts @ has_level
    tables = [by_item, *(by_level[span, span].copy() for span in map(slice, starts, ends))]
    return [table[None] for table in tables]


def _log_counts(
    factors: list[_Factor], sets: list[Array], left_out: list[Array] | None = None
) -> LogCounts:
    """Return the logarithms of the smoothed counts of each pair in each set.

    Args:
        factors: The counts from the training orders.
        sets: For each factor, the levels of the items to order, indexed by part, set and member.
        left_out: For each factor, the levels of one training order per set. That order's pairs are
            subtracted from the counts.
    """

    def of_factor(number: int) -> Array:
        counts, smoothing = factors[number]
        wins = counts_among(counts, sets[number])
        if left_out is not None:
            wins -= _wins_within(left_out[number], sets[number])
        return np.asarray(np.log(wins + smoothing))

    def by_set(values: Array) -> Array:
        return values.reshape(*values.shape[:2], -1).transpose(2, 0, 1)

    of_attributes = of_factor(1)
    for number in range(2, len(factors)):
        of_attributes += of_factor(number)
    return LogCounts(by_set(of_factor(0)), by_set(of_attributes))


def _wins_within(orders: Array, sets: Array) -> Array:
    """Count how often member a's level precedes member b's in the order left out for their set.

    The result is indexed by a, b, part and set.
    """
    by_member = np.ascontiguousarray(np.moveaxis(sets, -1, 0))
    dtype = np.min_scalar_type(orders.shape[-1] ** 2)
    wins = np.zeros((len(by_member), *by_member.shape), dtype=dtype)
    times_above = np.zeros(by_member.shape, dtype=dtype)
    for levels in np.ascontiguousarray(np.moveaxis(orders, -1, 0)):
        has_level = (by_member == levels).astype(dtype)
        wins += times_above[:, None] * has_level
        times_above += has_level
    return wins
