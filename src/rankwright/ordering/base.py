"""What every supervised ordering method shares."""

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
    """Learns from rankings of items with attributes to order any items, seen or not.

    `items` is always a DataFrame indexed by item name, with a column for each attribute. The
    number 1 and the text "1" name the same item.

    Attributes:
        names_: The items of the rankings that were fitted.
        columns_: The attributes that were fitted.
    """

    names_: pd.Index
    columns_: list[Hashable]

    def fit(self, rankings: Rankings, items: pd.DataFrame) -> Self:
        """Learn from the rankings. `items` needs a row for each of their items."""
        table = self._aligned(rankings, items)
        self._fit(on_effective_scale(rankings), table)
        return self

    def order(self, items: pd.DataFrame) -> list[Hashable]:
        """The items' names, best first. Those that the method cannot tell apart stay in order."""
        if not len(items):
            return []
        (rows,) = self.order_sets(items, np.arange(len(items))[None])
        return list(items.index[rows])

    def order_sets(self, items: pd.DataFrame, sets: Array) -> Array:
        """Sort each row of `sets`, which holds row numbers of `items`, best first."""
        self._check(items)
        return np.take_along_axis(sets, self._arrange(items, sets), axis=1)

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Sort set r (indexes of `rankings.items`) with a fit to every ranking but r.

        This plain refit is the definition; subclasses compute the same faster.
        """
        table = self._aligned(rankings, items)
        sorted_sets = np.empty_like(sets)
        for row in range(len(sets)):
            self._fit(without_row(rankings, row), table)
            sorted_sets[row] = self.order_sets(table, sets[None, row])
        return sorted_sets

    def leave_one_out_in_parts(self, orders: Array, items: pd.DataFrame, sets: Array) -> Array:
        """Run `leave_one_out` on several problems of one shape, each by itself.

        Args:
            orders: Part × order × place, as row numbers of `items`.
            items: The attributes of all the parts' items.
            sets: Part × order × member: the items to sort when that order is left out.
        """
        sorted_sets = np.empty_like(sets)
        for part, (of_part, asked) in enumerate(zip(orders, sets, strict=True)):
            used = np.union1d(of_part, asked)
            table = items.take(used).reset_index(drop=True)
            rankings = Rankings.from_order_array(used.searchsorted(of_part), range(len(used)))
            sorted_sets[part] = used[self.leave_one_out(rankings, table, used.searchsorted(asked))]
        return sorted_sets

    def _aligned(self, rankings: Rankings, items: pd.DataFrame) -> pd.DataFrame:
        """Start a fit: check the input, and give the ranked items' rows, then any others."""
        if not (rankings.informative.any() or rankings.drawn.any()):
            raise RankwrightError("No ranking puts one item above another.")
        if items.index.has_duplicates:
            repeated = items.index[items.index.duplicated()].unique()
            raise RankwrightError(f"The table of items repeats {listing(repeated)}.")
        names: pd.Index = pd.Index(rankings.items)
        ranked = positions_of(names, items.index)
        if (ranked < 0).any():
            absent = listing(names[ranked < 0])
            raise RankwrightError(f"The table of items, indexed by name, lacks {absent}.")
        require_complete(items, list(items.columns))
        self.names_ = names
        self.columns_ = list(items.columns)
        others = np.delete(np.arange(len(items)), ranked)
        return items.take(np.concatenate([ranked, others]))

    def _item_numbers(self, items: pd.DataFrame) -> Array:
        """Each row's position in `names_`, or −1 for an item that is new."""
        return positions_of(items.index, self.names_)

    def _require_fit(self) -> None:
        if not hasattr(self, "columns_"):
            raise RankwrightError("Call fit before asking for an order.")

    def _check(self, items: pd.DataFrame) -> None:
        self._require_fit()
        require_complete(items, self.columns_)

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        """Learn. Row i of `table` is item i of the rankings; any further rows were never ranked."""
        raise NotImplementedError

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        """For each row of `sets`, which holds row numbers of `items`, its positions best first."""
        raise NotImplementedError


class ScoringMethod(OrderingMethod):
    """A method that gives each item a score, whatever it stands beside."""

    def predict(self, items: pd.DataFrame) -> pd.Series[float]:
        """Larger for better items."""
        self._check(items)
        return pd.Series(self._scores(items), items.index)

    def _scores(self, items: pd.DataFrame) -> Array:
        raise NotImplementedError

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        return order_by(self._scores(items)[sets])


def without_row(rankings: Rankings, row: int) -> Rankings:
    """One fold of leave-one-out, weighted as `fit` would weight it."""
    return on_effective_scale(rankings.take(np.arange(len(rankings)) != row))


def plain_orders(rankings: Rankings) -> Array | None:
    """The orders as one array if they are equally long, untied, unweighted subsets, else None."""
    if rankings.unranked == "below" or np.ptp(rankings.lengths) or (rankings.weights != 1).any():
        return None
    length = int(rankings.lengths.max())
    untied = (rankings.places.reshape(-1, length) == np.arange(1, length + 1)).all()
    return rankings.listed.reshape(-1, length).astype(np.intp) if untied else None
