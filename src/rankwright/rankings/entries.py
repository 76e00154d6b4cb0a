"""This module sorts entries (ranking, item, rank) into the arrays that `Rankings` stores."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.errors import RankwrightError


class RepeatedItemError(RankwrightError):
    """An item appears twice in one ranking. `entry` lets a file reader report the row."""

    def __init__(self, message: str, entry: int = 0) -> None:
        super().__init__(message)
        self.entry = entry


class SortedEntries(NamedTuple):
    offsets: Array
    listed: Array
    places: Array


def sorted_entries(
    ranking: Array, item: Array, rank: Array, items: Sequence[Hashable], n_rankings: int
) -> SortedEntries:
    """Group the entries by ranking, best first, and turn ranks such as 1, 5, 9 into 1, 2, 3."""
    # Most files already keep a ranking's entries together. Skipping the sort then saves memory.
    grouped = None if np.all(ranking[1:] >= ranking[:-1]) else np.argsort(ranking, kind="stable")
    numbers = np.arange(n_rankings + 1, dtype=np.promote_types(ranking.dtype, np.int32))
    offsets = np.searchsorted(ranking if grouped is None else ranking[grouped], numbers)
    listed = np.empty(len(ranking), dtype=np.int32)
    places = np.empty(len(ranking), dtype=np.int32)
    # Sort a chunk of rankings at a time, so that the working arrays stay in the cache.
    for chunk in slices(n_rankings, len(ranking) // max(1, n_rankings), 100_000):
        span = slice(offsets[chunk.start], offsets[chunk.stop])
        entries = np.arange(span.start, span.stop) if grouped is None else grouped[span]
        _refuse_repeats(entries, ranking, item, items)
        owners = ranking[entries]
        # Unlike lexsort, a sort on one complex key runs faster on entries that are already grouped.
        keys = np.empty(len(entries), dtype=complex)
        keys.real = owners
        keys.imag = rank[entries]
        best_first = keys.argsort(kind="stable")
        listed[span] = item[entries[best_first]]
        places[span] = run_starts(keys[best_first]) - run_starts(owners) + 1
    return SortedEntries(offsets, listed, places)


def sorted_table(ranks: Array) -> SortedEntries:
    """Return the sorted entries of a table with one row per ranking and one column per item.

    NaN means unranked. Sorting the table's rows is faster than calling `sorted_entries`.
    """
    orders = np.argsort(ranks, axis=1, kind="stable")  # unranked items come last
    ascending = np.take_along_axis(ranks, orders, axis=1)
    places = np.tile(np.arange(1, ranks.shape[1] + 1, dtype=np.int32), (len(ranks), 1))
    places[:, 1:][ascending[:, 1:] == ascending[:, :-1]] = 0
    np.maximum.accumulate(places, axis=1, out=places)
    is_ranked = ~np.isnan(ascending)
    offsets = np.concatenate([[0], np.cumsum(is_ranked.sum(axis=1))])
    return SortedEntries(offsets, orders[is_ranked].astype(np.int32), places[is_ranked])


def run_starts(values: Array) -> Array:
    """Return, for each value, the index at which its run of equal values begins."""
    starts = np.arange(len(values))
    starts[1:][values[1:] == values[:-1]] = 0
    return np.maximum.accumulate(starts)


def _refuse_repeats(entries: Array, ranking: Array, item: Array, items: Sequence[Hashable]) -> None:
    keys = ranking[entries].astype(np.int64) * len(items) + item[entries]
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated):
        entry = int(entries[keys == repeated[0]][1])
        message = f"'{items[item[entry]]}' stands twice in ranking {ranking[entry] + 1}."
        raise RepeatedItemError(message, entry)
