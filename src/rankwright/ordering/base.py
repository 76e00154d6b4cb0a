"""This module holds the base classes of the methods that order items by their attributes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Self

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.design import require_complete
from rankwright.lazy import pd
from rankwright.rankings.data import Rankings, order_by
from rankwright.rankings.names import positions_of
from rankwright.rankings.people import on_effective_scale


class OrderingMethod:
    """Learns from rankings and the items' attributes how to order any items, including new ones.

    `items` is always a DataFrame indexed by item name, with one column per attribute. The number 1
    and the text "1" name the same item.

    Attributes:
        names_: The names of the items in the training rankings.
        columns_: The names of the attributes used in training.
    """

    names_: pd.Index
    columns_: list[Hashable]

    def fit(self, rankings: Rankings, items: pd.DataFrame) -> Self:
        """Learn from the rankings. `items` needs a row for each of their items."""
        table = self._aligned(rankings, items)
        self._fit(on_effective_scale(rankings), table)
        return self

    def order(self, items: pd.DataFrame) -> list[Hashable]:
        """Return the items' names, best first. Tied items keep their given order."""
        if not len(items):
            return []
        (rows,) = self.order_sets(items, np.arange(len(items))[None])
        return list(items.index[rows])

    def order_sets(self, items: pd.DataFrame, sets: Array) -> Array:
        """Sort each row of `sets`, which holds row numbers of `items`, best first."""
        self._check(items)
        return np.take_along_axis(sets, self._arrange(items, sets), axis=1)

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Sort row r of `sets` with a model fitted to every ranking except ranking r.

        `sets` holds indexes into `rankings.items`. This version refits once per row and defines the
        result. Subclasses compute the same result faster.
        """
        table = self._aligned(rankings, items)
        sorted_sets = np.empty_like(sets)
        for row in range(len(sets)):
            self._fit(without_row(rankings, row), table)
            sorted_sets[row] = self.order_sets(table, sets[None, row])
        return sorted_sets

    def leave_one_out_in_parts(self, orders: Array, items: pd.DataFrame, sets: Array) -> Array:
        """Run `leave_one_out` on several independent problems of the same shape, called parts.

        Args:
            orders: The training orders as row numbers of `items`, indexed by part, order and place.
            items: The attributes of the items of all parts.
            sets: The items to sort when each order is left out, indexed by part, order and member.
        """
        sorted_sets = np.empty_like(sets)
        for part, (part_orders, part_sets) in enumerate(zip(orders, sets, strict=True)):
            used = np.union1d(part_orders, part_sets)
            table = items.take(used).reset_index(drop=True)
            rankings = Rankings.from_order_array(used.searchsorted(part_orders), range(len(used)))
            sorted_sets[part] = used[
                self.leave_one_out(rankings, table, used.searchsorted(part_sets))
            ]
        return sorted_sets

    def _aligned(self, rankings: Rankings, items: pd.DataFrame) -> pd.DataFrame:
        """Check the input, record its names, and return `items` with the ranked items first."""
        if not (rankings.informative.any() or rankings.drawn.any()):
            raise RankwrightError("No ranking puts one item above another.")
        if items.index.has_duplicates:
            repeated = items.index[items.index.duplicated()].unique()
            raise RankwrightError(f"The table of items repeats {listing(repeated)}.")
        names: pd.Index = pd.Index(rankings.items)
        is_aligned = names.equals(items.index)
        ranked = np.arange(len(names)) if is_aligned else positions_of(names, items.index)
        if (ranked < 0).any():
            absent = listing(names[ranked < 0])
            raise RankwrightError(f"The table of items, indexed by name, lacks {absent}.")
        require_complete(items, list(items.columns))
        self.names_ = names
        self.columns_ = list(items.columns)
        if is_aligned:
            return items
        others = np.delete(np.arange(len(items)), ranked)
        return items.take(np.concatenate([ranked, others]))

    def _item_numbers(self, items: pd.DataFrame) -> Array:
        """Return each item's position in `names_`, or −1 for a new item."""
        return positions_of(items.index, self.names_)

    def _require_fit(self) -> None:
        if not hasattr(self, "columns_"):
            raise RankwrightError("Call fit before asking for an order.")

    def _check(self, items: pd.DataFrame) -> None:
        self._require_fit()
        require_complete(items, self.columns_)

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        """Fit the model. Row i of `table` is item i of the rankings. Later rows are unranked."""
        raise NotImplementedError

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        """Return, for each row of `sets`, the positions within that row from best to worst.

        `sets` holds row numbers of `items`.
        """
        raise NotImplementedError


class ScoringMethod(OrderingMethod):
    """Orders items by a score that does not depend on which other items are present."""

    def predict(self, items: pd.DataFrame) -> pd.Series[float]:
        """Return each item's score. Better items have higher scores."""
        self._check(items)
        return pd.Series(self._scores(items), items.index)

    def _scores(self, items: pd.DataFrame) -> Array:
        raise NotImplementedError

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        return order_by(self._scores(items)[sets])


def without_row(rankings: Rankings, row: int) -> Rankings:
    """Return all rankings but one, with their weights rescaled as `fit` would rescale them."""
    return on_effective_scale(rankings.take(np.arange(len(rankings)) != row))


def plain_orders(rankings: Rankings) -> Array | None:
    """Return the rankings as item numbers, with one row per order and one column per place.

    Return None if the rankings differ in length, have ties or weights, or are top-k rankings.
    """
    if rankings.unranked == "below" or np.ptp(rankings.lengths) or (rankings.weights != 1).any():
        return None
    length = int(rankings.lengths.max())
    untied = (rankings.places.reshape(-1, length) == np.arange(1, length + 1)).all()
    return rankings.listed.reshape(-1, length).astype(np.intp) if untied else None
