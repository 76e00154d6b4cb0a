"""This module tests whether rows of numbers look like rankings.

Every function takes a row × column array in which NaN stands for no rank.
"""

from functools import cached_property

import numpy as np

from rankwright.arrays import Array

_MOST_SIFTED = 30
_MOST_GROUPED = 200


class RankPatterns:
    """This class measures how closely the answered rows of some columns resemble rankings."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers
        self.width = numbers.shape[1]
        self.ordered = np.sort(numbers, axis=1)
        self.blank = np.isnan(self.ordered)
        self.answered: Array = ~self.blank[:, 0]
        self.highest = self.ordered[~self.blank].max(initial=0)
        self._position = np.arange(1, self.width + 1)

    def share(self, rows: Array) -> float:
        """Return the share of the answered rows that a mask selects."""
        return float(rows[self.answered].mean()) if self.answered.any() else 0.0

    @cached_property
    def plain(self) -> Array:
        """Return a mask of the rows that hold 1, 2, 3, ... in any order, with no tie or gap."""
        return np.asarray(np.all(self.blank | (self.ordered == self._position), axis=1))

    @cached_property
    def valid(self) -> Array:
        """Return a mask of the rows that are ranks. Ties may be 1 2 2 3, 1 2 2 4 or 1 2.5 2.5 4."""
        dense = np.cumsum(self._starts_tie, axis=1)
        mean = (self._first_of_tie + self._last_of_tie) / 2
        # Whatever a voter leaves untouched may keep the last rank: 1 2 5 5 5.
        n_ranked = (~self.blank).sum(axis=1, keepdims=True)
        is_rest = (self.ordered == n_ranked) & (self._first_of_tie > 1)
        valid = np.zeros(len(self.ordered), dtype=bool)
        for expected in (dense, self._first_of_tie, mean):
            valid |= np.all(self.blank | is_rest | (self.ordered == expected), axis=1)
        return valid

    @property
    def is_plain(self) -> bool:
        return self.share(self.plain) >= 0.9

    @property
    def is_conclusive(self) -> bool:
        """Return whether the rows are plain ranks, in too many cells for that to be chance."""
        enough = 8 if self.width > 2 else 16
        return self.share(self.plain) >= 0.98 and int(np.sum(self.numbers > 1)) >= enough

    @property
    def is_ranked(self) -> bool:
        """Return whether the rows are rankings, allowing for ties and a few mistakes."""
        plain = self.share(self.plain)
        valid = self.share(self.valid)
        if self.width == 2:
            return valid >= 0.9 and plain > 0 and (self.highest > 1 or plain >= 0.5)
        if self.highest <= 2 and self.share((self.numbers == 1).sum(axis=1) == 1) < 0.5:
            return False  # ticks, or yes and no
        if self.fills_a_scale:
            return False
        untouched = self.ordered == self.width
        is_top = np.all(self.blank | untouched | (self.ordered == self._position), axis=1)
        if (
            self.width > 3
            and self.share(is_top) >= 0.75
            and self.share(self.ordered[:, 0] == 1) > 0.5
        ):
            return True  # whatever a voter leaves untouched keeps the last rank: 1 2 5 5 5
        often_plain = plain >= 0.3 and self.width >= 4 and self.highest <= self.width
        return valid >= 0.95 or plain >= 0.5 or often_plain or (valid >= 0.8 and plain >= 0.2)

    @property
    def fills_a_scale(self) -> bool:
        """Return whether many items share a few numbers freely, as ratings on a scale do."""
        first_is_tied = self.share((self.numbers == 1).sum(axis=1) > 1) > 0.5
        return first_is_tied and 2 * self.highest <= self.width and not self.has_one_pattern

    @property
    def is_part_of_ranking(self) -> bool:
        """Return whether the rows could be part of longer rankings: no ties, and often a 1."""
        whole = np.all(self.blank | (self.ordered % 1 == 0))
        untied = self.share(np.all(self._starts_tie, axis=1)) >= 0.9
        starts_at_one = self.share(self.ordered[:, 0] == 1) >= 0.3 or len(self.ordered) < 3
        return bool(whole and untied and starts_at_one and self.highest <= 3 * self.width)

    @property
    def has_one_pattern(self) -> bool:
        """Return whether nearly all rows hold the same numbers, as when tiers have fixed sizes."""
        rows = np.nan_to_num(self.ordered[self.answered])
        return bool(np.mean(np.all(rows == np.median(rows, axis=0), axis=1)) >= 0.9)

    @property
    def variety(self) -> float:
        """Return the ratio of distinct numbers to all numbers within rows. It is 1 without ties."""
        return float((self._starts_tie & ~self.blank).sum() / max(1, (~self.blank).sum()))

    def misfits(self) -> Array:
        """Score each column: its share of tied cells, plus twice its share that follow a gap."""
        ties = self._last_of_tie > self._first_of_tie
        leaps = self.ordered > self._last_of_tie
        by_column = np.empty(self.numbers.shape)
        np.put_along_axis(by_column, np.argsort(self.numbers, axis=1), ties + 2 * leaps, axis=1)
        shares: Array = by_column.sum(axis=0) / np.maximum(1, (~np.isnan(self.numbers)).sum(axis=0))
        return shares

    def need(self, column: int) -> float:
        """Return the share of a column's valid rows that would be invalid without that column."""
        rows = self.valid & ~np.isnan(self.numbers[:, column])
        without = RankPatterns(np.delete(self.numbers[rows], column, axis=1))
        return float(np.mean(~without.valid)) if rows.any() else 0.0

    @cached_property
    def _starts_tie(self) -> Array:
        return np.asarray(np.diff(self.ordered, axis=1, prepend=-np.inf) != 0)

    @cached_property
    def _first_of_tie(self) -> Array:
        return np.maximum.accumulate(self._starts_tie * self._position, axis=1)

    @cached_property
    def _last_of_tie(self) -> Array:
        ends_tie = np.diff(self.ordered, axis=1, append=np.inf) != 0
        backwards = np.where(ends_tie, self._position, self.width)[:, ::-1]
        return np.minimum.accumulate(backwards, axis=1)[:, ::-1]


def sift(numbers: Array, suspects: Array) -> Array:
    """Return a mask of the columns that remain after removing those that spoil the rankings.

    Removing an item's column leaves gaps in the ranks. Removing another column does not, and its
    numbers tie with the ranks or exceed them. The worst column goes first, and among equals one of
    the `suspects`.
    """
    kept = np.ones(numbers.shape[1], dtype=bool)
    for _ in range(min(_MOST_SIFTED, len(kept) - 2)):
        patterns = RankPatterns(numbers[:, kept])
        misfits = patterns.misfits()
        worst = np.argsort(-(misfits + 0.3 * suspects[kept]), kind="stable")[:5]
        non_items = (
            column for column in worst if misfits[column] >= 0.5 and patterns.need(column) <= 0.05
        )
        non_item = next(non_items, None)
        if non_item is None:
            break
        kept[np.flatnonzero(kept)[non_item]] = False
    return _with_rare_items(numbers, kept)


def _with_rare_items(numbers: Array, kept: Array) -> Array:
    """Restore rarely ranked items that were removed because they tied with an unrelated column."""
    for column in np.flatnonzero(~kept):
        ranked = ~np.isnan(numbers[:, column])
        widened = kept | (np.arange(len(kept)) == column)
        if not ranked.all() and RankPatterns(numbers[ranked][:, widened]).plain.all():
            kept = widened
    return kept


def plain_blocks(numbers: Array) -> list[Array]:
    """Return masks of the groups of columns that are rankings by themselves.

    This separates questions that are side by side. The items of one question do not tie with each
    other, but do tie with those of another question.
    """
    groups: list[list[int]] = []
    for column in range(min(numbers.shape[1], _MOST_GROUPED)):
        ties = np.mean(numbers == numbers[:, [column]], axis=0) > 0.02
        untied_group = next((group for group in groups if not ties[group].any()), None)
        if untied_group is None:
            groups.append([column])
        else:
            untied_group.append(column)
    masks = (np.isin(np.arange(numbers.shape[1]), group) for group in groups if len(group) > 1)
    return [mask for mask in masks if RankPatterns(numbers[:, mask]).is_conclusive]
