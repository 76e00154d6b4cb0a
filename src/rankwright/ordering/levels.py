"""This module codes attributes as categories, as the methods of Kamishima and Akaho 2007 need."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.design import is_quantity, levels_of
from rankwright.lazy import pd
from rankwright.ordering.base import OrderingMethod, plain_orders
from rankwright.ordering.parts import Parts
from rankwright.rankings.data import Rankings
from rankwright.rankings.names import positions_of


class Coded(NamedTuple):
    """Holds the items' attributes as level numbers.

    Attributes:
        codes: The level numbers, with one row per item and one column per attribute.
        sizes: The number of levels of each attribute.
    """

    codes: Array
    sizes: Array


class LevelMethod(OrderingMethod):
    """Orders items by categorical attributes. For `plain_orders`, leave-one-out needs no refits."""

    coder_: LevelCoder
    n_bins: int

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Return exactly what refitting would give, but by updating counts where possible."""
        orders = plain_orders(rankings)
        if orders is None or len(sets) < len(orders):
            return super().leave_one_out(rankings, items, sets)
        table = self._aligned(rankings, items)
        (sorted_sets,) = self.leave_one_out_in_parts(orders[None], table, sets[None])
        return np.asarray(sorted_sets)

    def leave_one_out_in_parts(self, orders: Array, items: pd.DataFrame, sets: Array) -> Array:
        """Solve all parts at once.

        The attributes should be categories, because a quantity would be binned over all parts
        together.
        """
        coder = LevelCoder(items, self.n_bins)
        parts = Parts.of(orders, sets, coder.codes(items), coder.sizes)
        positions = [self._arrange_left_out(batch) for batch in parts.in_batches()]
        return np.take_along_axis(sets, np.concatenate(positions), axis=2)

    def _arrange_left_out(self, parts: Parts) -> Array:
        """Return the positions in each of the parts' sets, best first, with its order left out."""
        raise NotImplementedError

    def _coded(self, table: pd.DataFrame, rankings: Rankings) -> Coded:
        """Return the codes of the ranked items, from a table that `_aligned` returned."""
        return Coded(self.coder_.codes(table)[: rankings.n_items], self.coder_.sizes)


class LevelCoder:
    """Numbers each attribute's levels from 0. A category not seen in training gets −1.

    A quantity is cut into `n_bins` bins of equal width. If it has at most `n_bins` distinct values,
    each value is a level, and a new value gets the nearest level.

    Attributes:
        levels: Each attribute's levels, in the order of their codes.
        cuts: For each quantity, the values at which one level ends and the next begins.
        sizes: The number of levels of each attribute.
    """

    def __init__(self, items: pd.DataFrame, n_bins: int) -> None:
        if items.columns.empty:
            raise RankwrightError("This method needs at least one attribute column.")
        self.cuts: dict[Any, Array] = {}
        self.levels: dict[Any, pd.Index] = {}
        for name, column in items.items():
            if is_quantity(column):
                self.cuts[name] = _cuts(column.to_numpy(float), n_bins)
                self.levels[name] = pd.RangeIndex(len(self.cuts[name]) + 1)
            else:
                self.levels[name] = levels_of(column)
        self.sizes = np.array([len(levels) for levels in self.levels.values()])

    def codes(self, items: pd.DataFrame) -> Array:
        """Return the level numbers, with one row per item and one column per attribute."""
        return np.column_stack([self._code(name, items[name]) for name in self.levels])

    def _code(self, name: Any, column: pd.Series[Any]) -> Array:
        if name in self.cuts:
            return np.searchsorted(self.cuts[name], column.to_numpy(float), side="right")
        if isinstance(column.dtype, pd.CategoricalDtype):
            return positions_of(column.cat.categories, self.levels[name])[column.cat.codes]
        return positions_of(pd.Index(column.to_numpy()), self.levels[name])


def _cuts(values: Array, n_bins: int) -> Array:
    distinct = np.unique(values)
    if len(distinct) <= n_bins:
        midpoints: Array = (distinct[1:] + distinct[:-1]) / 2
        return midpoints
    return np.linspace(distinct.min(), distinct.max(), n_bins + 1)[1:-1]
