"""This module finds columns that list the items shown, such as `left` and `right`."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rankwright.readers import limits
from rankwright.readers.cells import folded, is_missing
from rankwright.readers.guess.headers import families
from rankwright.readers.guess.proposal import roles
from rankwright.readers.layouts.attributes import constant_column
from rankwright.readers.layouts.tasks import listed_slots
from rankwright.readers.layouts.view import joined_column
from rankwright.readers.reading import Roles
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import holds_dates
from rankwright.readers.words import BEST, SCORE, THING, WORST, slot_of

_MOST_TEXT_COLUMNS = 100
_MOST_LEVELS = 30


@dataclass(frozen=True)
class ShownItems:
    """This holds the items that each row's task showed. The guesser calls this an offer.

    Attributes:
        slots: A column for each position in the task, with the item shown there.
        roles: The roles that a reading gives to these columns.
        numbered: Whether the headers put the columns in order, as `item1` to `item4` do.
        separator: The text between the items, if one cell lists them all.
    """

    slots: list[Column]
    roles: Roles
    numbered: bool = False
    separator: str | None = None

    @classmethod
    def of(cls, columns: list[Column]) -> Self:
        numbered = any(len(family) == len(columns) for family in families(columns).values())
        if len(columns) == 2:
            return cls(columns, roles(first=columns[0], second=columns[1]), numbered)
        return cls(columns, roles(shown=columns), numbered)

    @classmethod
    def listed(cls, column: Column) -> Self:
        separator = max("|;,", key=lambda mark: (mark in "".join(column.sampled.values), mark))
        return cls(listed_slots(column, separator), roles(shown=column), separator=separator)

    @classmethod
    def fixed(cls, names: list[str], n_rows: int) -> Self:
        return cls([constant_column(name, n_rows) for name in names], {"names": names})

    @classmethod
    def joined(cls, first: list[Column], second: list[Column]) -> Self:
        slots = [joined_column(first), joined_column(second)]
        return cls(slots, roles(first=first, second=second), numbered=True)

    @property
    def is_numeric(self) -> bool:
        return all(slot.is_numeric for slot in self.slots)

    @property
    def names_things(self) -> bool:
        """Return whether the headers are bare, like `left`, or name a thing, like `team_a`."""
        slot = slot_of(self.slots[0].header)
        return slot is None or not slot.stem or THING.occur_in(" ".join(slot.stem))

    @property
    def likeness(self) -> tuple[bool, ...]:
        """Return a sort key that is higher the likelier these are items, and not attributes."""
        return not self.is_numeric, self.names_things, share_names(self.slots)


def numbered_offers(columns: list[Column]) -> list[ShownItems]:
    """Return the sets of numbered columns, such as `item1` to `item4`, that list items shown."""
    by_stem = {
        stem: family
        for stem, family in families(columns).items()
        if all(map(_may_hold_items, family))
        if not all((BEST | WORST).occur_in(column.header) for column in family)
    }
    offers = [ShownItems.of(family) for family in by_stem.values() if rows_differ(family)]
    offers = [offer for offer in offers if not offer.is_numeric or _are_codes(offer)]
    return offers + in_two_parts(
        [family for stem, family in by_stem.items() if not SCORE.occur_in(stem)]
    )


def _are_codes(offer: ShownItems) -> bool:
    """Return whether the numbers are items' codes. Ranks of four items would not exceed 4."""
    codes = set().union(*map(names_in, offer.slots)) - {"0", "-99", "99"}
    return len(codes) > len(offer.slots) and offer.names_things


def in_two_parts(candidates: list[list[Column]]) -> list[ShownItems]:
    """Return an offer whose sides are each named by two columns, such as a model and version.

    The sign of this is that a name often meets itself, and the second column tells the two apart.
    """
    if len(candidates) != 2 or any(len(family) != 2 for family in candidates):
        return []
    names, levels = sorted(candidates, key=lambda family: family[0].is_numeric)
    if names[0].is_numeric or rows_differ(names) or len(levels[0].values) > _MOST_LEVELS:
        return []
    offer = ShownItems.joined([names[0], levels[0]], [names[1], levels[1]])
    return [offer] if share_names(names) and rows_differ(offer.slots) else []


def alike_groups(columns: list[Column]) -> list[list[Column]]:
    """Return groups of text columns that draw on the same names, whatever their headers."""
    texts = [column for column in columns if not column.is_numeric and _may_hold_items(column)]
    groups: list[list[Column]] = []
    names: list[set[str]] = []
    for column in texts[:_MOST_TEXT_COLUMNS]:
        column_names = names_in(column)
        match = next(
            (index for index, known in enumerate(names) if _overlap(column_names, known)), None
        )
        if match is None:
            groups.append([column])
            names.append(column_names)
        else:
            groups[match].append(column)
            names[match] |= column_names
    return [group for group in groups if len(group) > 1 and not holds_dates(group[0])]


def names_in(column: Column) -> set[str]:
    """Return the column's distinct answers, in the folded form in which names are compared."""
    return {folded(value) for value in column.values[: 2 * limits.ITEMS] if not is_missing(value)}


def share_names(columns: list[Column]) -> bool:
    """Return whether the first column's names also occur in the other columns."""
    first, *others = map(names_in, columns)
    return _overlap(first, set().union(*others))


def rows_differ(columns: list[Column]) -> bool:
    """Return whether nearly every filled row names each item at most once."""
    index: dict[str, int] = {}

    def code(text: str) -> float:
        return np.nan if is_missing(text) else index.setdefault(text, len(index))

    ordered = np.sort(np.column_stack([column.sampled.mapped(code) for column in columns]), axis=1)
    has_several = np.sum(~np.isnan(ordered), axis=1) > 1
    repeats = np.any(ordered[:, 1:] == ordered[:, :-1], axis=1)
    return bool(has_several.any() and repeats[has_several].mean() <= 0.15)


def holds_lists(column: Column) -> bool:
    """Return whether most filled cells list several things, separated by "|" or ";"."""
    cells = [cell for cell in column.sample() if cell]
    return 2 * sum("|" in cell or ";" in cell for cell in cells) > len(cells)


def _overlap(some: set[str], others: set[str]) -> bool:
    return 3 * len(some & others) >= max(1, min(len(some), len(others)))


def _may_hold_items(column: Column) -> bool:
    return len(column.values) <= 2 * limits.ITEMS and not holds_lists(column)
