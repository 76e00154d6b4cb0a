"""The sets of items that cover the most weight, by branch and bound.

An item adds no more to a larger menu than to a smaller one. So the reach of a part, plus the gains
that the best other items would each bring to it alone, bounds every menu that holds the part.
"""

import heapq
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array

# What looking at one part costs before its first row, in rows.
OVERHEAD = 1000


class Found(NamedTuple):
    """Menus as sorted item numbers, best first, and whether no others could be better."""

    menus: list[tuple[int, ...]]
    is_exact: bool


def best_menus(
    tops: Array, weights: Array, allowed: Array, size: int, n_wanted: int, most_work: float
) -> Found:
    """The menus that hold an item of the most rows.

    Args:
        tops: Row × place, the items of which any one covers the row.
        weights: Each row's, summing to 1.
        allowed: The items that may be on a menu.
        size: How many a menu has.
        n_wanted: How many menus to give.
        most_work: The search stops once it has looked at so many rows. It starts greedily.
    """
    distinct, row_of = np.unique(np.sort(tops, axis=1), axis=0, return_inverse=True)
    search = _Search(max(allowed.max(), tops.max()) + 1, size, n_wanted, most_work)
    search.extend((), 0.0, allowed, distinct, np.bincount(row_of.ravel(), weights))
    best_first = sorted(search.kept, key=lambda kept: (-kept.reach, kept.menu))
    return Found([kept.menu for kept in best_first], not search.was_cut_short)


class _Kept(NamedTuple):
    reach: float
    menu: tuple[int, ...]


class _Search:
    def __init__(self, n_items: int, size: int, n_wanted: int, most_work: float) -> None:
        self.n_items = n_items
        self.size = size
        self.n_wanted = n_wanted
        self.work_left = most_work
        self.was_cut_short = False
        self.kept: list[_Kept] = []

    def extend(
        self, part: tuple[int, ...], reach: float, others: Array, tops: Array, weights: Array
    ) -> None:
        """Try every way to fill `part` from `others`. The rows are those it does not cover."""
        self.work_left -= len(tops) + OVERHEAD
        by_item = np.bincount(tops.ravel(), np.repeat(weights, tops.shape[1]), self.n_items)
        others = others[np.argsort(-by_item[others], kind="stable")]
        gains = by_item[others]
        n_lacking = self.size - len(part)
        for position in range(len(others) - n_lacking + 1):
            bound = round(min(reach + gains[position : position + n_lacking].sum(), 1), 10)
            is_full = len(self.kept) == self.n_wanted
            if is_full and bound <= self.kept[0].reach:
                return
            menu = (*part, int(others[position]))
            if n_lacking == 1:
                keep = heapq.heappushpop if is_full else heapq.heappush
                keep(self.kept, _Kept(bound, tuple(sorted(menu))))
            elif self.kept and self.work_left <= 0:
                self.was_cut_short = True
                return
            else:
                open_rows = (tops != menu[-1]).all(axis=1)
                rest = others[position + 1 :]
                self.extend(
                    menu, reach + gains[position], rest, tops[open_rows], weights[open_rows]
                )
