"""This module finds the menus that reach the most people, by branch and bound.

An item adds no more reach to a larger menu than to a smaller one. So take a partial menu's reach,
and add the gains that the best other items would each bring to it alone. No menu that contains the
partial one can reach more than that.
"""

import heapq
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array

# The fixed cost of examining one partial menu, as a number of rows that take as long.
OVERHEAD = 1000


class BestMenus(NamedTuple):
    """This holds the result of a search.

    Attributes:
        menus: The best menus first, each as sorted item numbers.
        is_exact: Whether the search ruled out every other menu.
    """

    menus: list[tuple[int, ...]]
    is_exact: bool


def best_menus(
    tops: Array, weights: Array, allowed: Array, size: int, n_wanted: int, most_work: float
) -> BestMenus:
    """Return the menus that cover the most weight. A menu covers a row if it has one of its items.

    Args:
        tops: One row of item numbers for each person: their top few.
        weights: The weight of each row. They sum to 1.
        allowed: The items that may be on a menu.
        size: How many items a menu has.
        n_wanted: How many menus to return.
        most_work: The search stops once it has examined this many rows. It tries the greedy menu
            first, so it always has an answer.
    """
    distinct, row_of = np.unique(np.sort(tops, axis=1), axis=0, return_inverse=True)
    search = _Search(max(allowed.max(), tops.max()) + 1, size, n_wanted, most_work)
    search.extend((), 0.0, allowed, distinct, np.bincount(row_of.ravel(), weights))
    best_first = sorted(search.kept, key=lambda kept: (-kept.reach, kept.menu))
    return BestMenus([kept.menu for kept in best_first], not search.was_cut_short)


class _ScoredMenu(NamedTuple):
    reach: float
    menu: tuple[int, ...]


class _Search:
    def __init__(self, n_items: int, size: int, n_wanted: int, most_work: float) -> None:
        self.n_items = n_items
        self.size = size
        self.n_wanted = n_wanted
        self.work_left = most_work
        self.was_cut_short = False
        self.kept: list[_ScoredMenu] = []

    def extend(
        self,
        partial_menu: tuple[int, ...],
        reach: float,
        candidates: Array,
        tops: Array,
        weights: Array,
    ) -> None:
        """Try every way to fill a partial menu from the candidates.

        `tops` and `weights` hold only the rows that the partial menu does not cover.
        """
        self.work_left -= len(tops) + OVERHEAD
        by_item = np.bincount(tops.ravel(), np.repeat(weights, tops.shape[1]), self.n_items)
        candidates = candidates[np.argsort(-by_item[candidates], kind="stable")]
        gains = by_item[candidates]
        n_lacking = self.size - len(partial_menu)
        for position in range(len(candidates) - n_lacking + 1):
            bound = round(min(reach + gains[position : position + n_lacking].sum(), 1), 10)
            is_full = len(self.kept) == self.n_wanted
            if is_full and bound <= self.kept[0].reach:
                return
            menu = (*partial_menu, int(candidates[position]))
            if n_lacking == 1:
                keep = heapq.heappushpop if is_full else heapq.heappush
                keep(self.kept, _ScoredMenu(bound, tuple(sorted(menu))))
            elif self.kept and self.work_left <= 0:
                self.was_cut_short = True
                return
            else:
                is_uncovered = (tops != menu[-1]).all(axis=1)
                rest = candidates[position + 1 :]
                self.extend(
                    menu, reach + gains[position], rest, tops[is_uncovered], weights[is_uncovered]
                )
