"""This module stacks many small leave-one-out problems, so that array operations solve them all.

Each problem is called a *part*, and is the first axis of every array here.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices

# Working arrays of about this many numbers stay in the processor's cache.
CELLS_AT_ONCE = 300_000


class Parts(NamedTuple):
    """Holds problems of the same shape. Each numbers its items from 0, sorted by their codes.

    Attributes:
        orders: The items of the training orders, indexed by part, order and place.
        sets: The items to sort when each order is left out, indexed by part, order and member.
        codes: The level numbers, indexed by part, item and attribute. Parts with fewer items than
            the others are padded.
        sizes: The number of levels of each attribute.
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
        """Build the parts from `orders` and `sets` that hold row numbers of `codes`."""
        n_parts = len(orders)
        by_codes = np.lexsort(codes.T)
        used = np.hstack([orders.reshape(n_parts, -1), sets.reshape(n_parts, -1)])
        keys = np.arange(n_parts)[:, None] * len(codes) + np.argsort(by_codes)[used]
        distinct, numbers = np.unique(keys, return_inverse=True)
        part, position = np.divmod(distinct, len(codes))
        firsts = np.searchsorted(part, np.arange(n_parts))
        numbers = numbers.reshape(keys.shape) - firsts[:, None]
        part_codes = np.zeros((n_parts, numbers.max() + 1, codes.shape[1]), dtype=codes.dtype)
        part_codes[part, np.arange(len(part)) - firsts[part]] = codes[by_codes[position]]
        in_orders, in_sets = np.hsplit(numbers, [orders[0].size])
        return cls(in_orders.reshape(orders.shape), in_sets.reshape(sets.shape), part_codes, sizes)

    def in_batches(self) -> Iterator[Parts]:
        """Yield a few parts at a time."""
        n_parts, n_orders, length = self.orders.shape
        cells = max(self.n_items**2 // 4, n_orders * max(length**2, self.n_items))
        for batch in slices(n_parts, cells, CELLS_AT_ONCE):
            yield Parts(self.orders[batch], self.sets[batch], self.codes[batch], self.sizes)


def in_each_part(table: Array, items: Array) -> Array:
    """Return `table[part, items[part]]` for each part, stacked along the first axis."""
    starts = np.arange(len(table)).reshape(-1, *[1] * (items.ndim - 1)) * table.shape[1]
    return np.asarray(table.reshape(-1, *table.shape[2:]).take(starts + items, axis=0))


def count_wins(orders: Array, n_levels: int) -> Array:
    """Return `counts[part, a, b]`: how often level a precedes level b in the part's orders.

    `orders` holds levels, indexed by part, order and place.
    """
    n_parts, n_orders, length = orders.shape
    above, below = np.triu_indices(length, 1)
    rows = (np.arange(n_parts)[:, None, None] * n_levels + orders) * n_levels
    chunks = slices(n_orders, n_parts * len(above))
    cells = (rows[:, chunk][..., above] + orders[:, chunk][..., below] for chunk in chunks)
    counts = np.bincount(next(cells).ravel(), minlength=n_parts * n_levels**2)
    for chunk_cells in cells:
        np.add.at(counts, chunk_cells.ravel(), 1)
    return counts.reshape(n_parts, n_levels, n_levels)


def counts_among(counts: Array, sets: Array) -> Array:
    """Look up the counts of every pair of members (a, b) of each set.

    `sets` holds levels, indexed by part, set and member. The result is indexed by a, b, part and
    set.
    """
    n_parts, n_levels, _ = counts.shape
    by_member = np.ascontiguousarray(np.moveaxis(sets, -1, 0))
    rows = (np.arange(n_parts)[:, None] * n_levels + by_member) * n_levels
    return np.asarray(counts.take(rows[:, None] + by_member))
