"""What a layout hands back: a flat list of which ranking gave which item which rank."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.data import WeightKind
from rankwright.readers import limits
from rankwright.readers.account import Kind
from rankwright.readers.tables.grid import Cells, joined
from rankwright.readers.tables.table import Column, Table

NO_PICK = "nothing was picked"
DECLINED = 'the answer is "none of these"'


def option_name(number: object) -> str:
    """A product is known to a ranking only by its number in the task."""
    return f"option {number}"


@dataclass(frozen=True)
class Entries:
    """One entry for each item named in a ranking.

    Attributes:
        ranking: Each entry's ranking, numbered from 0.
        item: Each entry's index in `items`.
        rank: Each entry's rank, lowest best. NaN means named but not ranked.
        first_rows: Each ranking's row of the table.
        entry_rows: Each entry's row, where a ranking spans several.
        varying: The varying columns, with a row for each entry.
        position: Each entry's place on the screen, from 0, if the file records it.
        opt_out: The item that stands for "none of these".
        respondent: The respondents' keys, where no column of the table holds them.
        weights: Each ranking's weight, if the layout gives one; `weight_kind` is their meaning.
        unranked: What an absent item means, if the layout says.
        faults: For each reason, a mask of the rankings that cannot be used.
        notes: Sentences for the account; its `private_notes` name rows.
    """

    table: Table
    ranking: Array
    item: Array
    rank: Array
    items: list[str]
    first_rows: Array
    entry_rows: Array | None = None
    varying: Sequence[Column] = ()
    position: Array | None = None
    opt_out: str | None = None
    respondent: Column | None = None
    weights: Array | None = None
    weight_kind: WeightKind | None = None
    unranked: str | None = None
    kind: Kind = "ranking"
    faults: dict[str, Array] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=[*self.notes, *notes])

    @property
    def rows(self) -> Array:
        """Each entry's row of the table."""
        return self.first_rows[self.ranking] if self.entry_rows is None else self.entry_rows

    def take(self, kept: Array) -> Self:
        """Only the entries of a mask, in the same rankings and of the same items."""
        if kept.all():
            return self
        return replace(
            self,
            ranking=self.ranking[kept],
            item=self.item[kept],
            rank=self.rank[kept],
            entry_rows=None if self.entry_rows is None else self.entry_rows[kept],
            varying=[column.take(kept) for column in self.varying],
            position=None if self.position is None else self.position[kept],
        )

    def without_items(self, gone: Array) -> Self:
        """Without the items of a mask, and without their entries."""
        if not gone.any():
            return self
        rest = self.take(~gone[self.item])
        renumbered = np.cumsum(~gone, dtype=np.int32) - 1
        items = [self.items[at] for at in np.flatnonzero(~gone)]
        return replace(rest, item=renumbered[rest.item], items=items)


class Vocabulary(NamedTuple):
    """The names in some columns, and row × column their indexes, −1 where a cell is empty."""

    names: list[str]
    codes: Array


def vocabulary_of(table: Table, columns: Sequence[Column]) -> Vocabulary:
    texts = np.concatenate([column.values for column in columns])
    names = pd.Index(texts, dtype=object).unique().drop("", "ignore")
    # Spellings are yet to be merged, so the limit itself is applied later.
    if len(names) > 2 * limits.ITEMS:
        limits.refuse_above(limits.ITEMS, len(names), "items", table.source)
    codes = [
        names.get_indexer(pd.Index(column.values, dtype=object)).astype(np.int32)[column.codes]
        for column in columns
    ]
    return Vocabulary(names.tolist(), np.column_stack(codes) if codes[1:] else codes[0][:, None])


def row_entries(table: Table, shown: Vocabulary, ranks: Array) -> Entries:
    """One ranking a row, of the items `shown`. `ranks` broadcasts against their codes."""
    present = shown.codes >= 0
    rows = np.arange(len(table), dtype=np.int32)
    return Entries(
        table,
        ranking=np.broadcast_to(rows[:, None], present.shape)[present],
        item=shown.codes[present],
        rank=np.broadcast_to(ranks, present.shape)[present].astype(np.float32),
        items=shown.names,
        first_rows=rows,
    )


def stack(parts: Sequence[Entries]) -> Entries:
    """Several rankings a row, from parts that each hold one. A row's rankings stay together."""
    first, *others = parts
    if not others:
        return first
    items = list(dict.fromkeys(name for part in parts for name in part.items))
    index = {name: at for at, name in enumerate(items)}
    rows = np.concatenate([part.first_rows for part in parts])
    by_row = np.argsort(rows, kind="stable")
    ends = np.cumsum([len(part.first_rows) for part in parts])
    new_numbers = np.split(np.argsort(by_row), ends[:-1])
    reasons = dict.fromkeys(reason for part in parts for reason in part.faults)
    weights = [part.weights for part in parts if part.weights is not None]
    positions = [part.position for part in parts if part.position is not None]
    return replace(
        first,
        ranking=np.concatenate(
            [numbers[part.ranking] for numbers, part in zip(new_numbers, parts, strict=True)]
        ),
        item=np.concatenate([_items_by(index, part) for part in parts]),
        rank=np.concatenate([part.rank for part in parts]),
        items=items,
        first_rows=rows[by_row],
        varying=[end_to_end(own) for own in zip(*(part.varying for part in parts), strict=True)],
        position=np.concatenate(positions) if len(positions) == len(parts) else None,
        weights=np.concatenate(weights)[by_row] if weights else None,
        faults={reason: _faulty(parts, reason)[by_row] for reason in reasons},
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def end_to_end(columns: Sequence[Column]) -> Column:
    """One column under another, with the name of the first."""
    cells = joined([Cells(column.codes, column.values) for column in columns])
    return replace(columns[0], codes=cells.codes, values=cells.texts, series=None)


def _items_by(index: dict[str, int], part: Entries) -> Array:
    items: Array = np.array([index[name] for name in part.items], dtype=np.int32)[part.item]
    return items


def _faulty(parts: Sequence[Entries], reason: str) -> Array:
    return np.concatenate(
        [part.faults.get(reason, np.zeros(len(part.first_rows), dtype=bool)) for part in parts]
    )
