"""Many small leave-one-out problems side by side, so that one array operation serves them all."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices

# Working arrays of about this many numbers stay in the processor's cache.
CELLS_AT_ONCE = 300_000


class Parts(NamedTuple):
    """Problems of one shape. Each numbers its own items from 0, in the sequence of their codes.

    Attributes:
        orders: Part × order × place: the items of the training orders, best first.
        sets: Part × order × member: the items to sort when that order is left out.
        codes: Part × item × attribute. A part with fewer items than others is padded.
        sizes: How many levels each attribute has.
    """

    orders: Array
    sets: Array
    codes: Array
    sizes: Array

    @property
    def n_items(self) -> int:
        return int(self.codes.shape[1])

    @classmethod
    def of(cls, orders: Array, sets: Array, codes: Array, sizes: Array) -> Parts:
        """Renumber `orders` and `sets` that hold row numbers of one item × attribute table."""
        n_parts = len(orders)
        by_codes = np.lexsort(codes.T)
        used = np.hstack([orders.reshape(n_parts, -1), sets.reshape(n_parts, -1)])
        keys = np.arange(n_parts)[:, None] * len(codes) + np.argsort(by_codes)[used]
        distinct, numbers = np.unique(keys, return_inverse=True)
        part, position = np.divmod(distinct, len(codes))
        firsts = np.searchsorted(part, np.arange(n_parts))
        numbers = numbers.reshape(keys.shape) - firsts[:, None]
        own_codes = np.zeros((n_parts, numbers.max() + 1, codes.shape[1]), dtype=codes.dtype)
        own_codes[part, np.arange(len(part)) - firsts[part]] = codes[by_codes[position]]
        in_orders, in_sets = np.hsplit(numbers, [orders[0].size])
        return cls(in_orders.reshape(orders.shape), in_sets.reshape(sets.shape), own_codes, sizes)

    def in_batches(self) -> Iterator[Parts]:
        """Yield a few parts at a time."""
        n_parts, n_orders, length = self.orders.shape
        cells = max(self.n_items**2 // 4, n_orders * max(length**2, self.n_items))
        for some in slices(n_parts, cells, CELLS_AT_ONCE):
            yield Parts(self.orders[some], self.sets[some], self.codes[some], self.sizes)


def in_each_part(table: Array, items: Array) -> Array:
    """Look up part × ... item numbers in a part × item × ... table."""
    starts = np.arange(len(table)).reshape(-1, *[1] * (items.ndim - 1)) * table.shape[1]
    return np.asarray(table.reshape(-1, *table.shape[2:]).take(starts + items, axis=0))


def count_wins(orders: Array, n_levels: int) -> Array:
    """Return part × a × b: how often level a precedes level b in part × order × place levels."""
    n_parts, n_orders, length = orders.shape
    above, below = np.triu_indices(length, 1)
    rows = (np.arange(n_parts)[:, None, None] * n_levels + orders) * n_levels
    some_orders = slices(n_orders, n_parts * len(above))
    cells = (rows[:, some][..., above] + orders[:, some][..., below] for some in some_orders)
    counts = np.bincount(next(cells).ravel(), minlength=n_parts * n_levels**2)
    for more in cells:
        np.add.at(counts, more.ravel(), 1)
    return counts.reshape(n_parts, n_levels, n_levels)


def among(counts: Array, sets: Array) -> Array:
    """Look up each pair of part × set × member levels, giving a × b × part × set counts."""
    n_parts, n_levels, _ = counts.shape
    by_member = np.ascontiguousarray(np.moveaxis(sets, -1, 0))
    rows = (np.arange(n_parts)[:, None] * n_levels + by_member) * n_levels
    return np.asarray(counts.take(rows[:, None] + by_member))
