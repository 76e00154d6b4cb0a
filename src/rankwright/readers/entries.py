"""Every layout returns `Entries`: a flat list of which ranking gave which item which rank."""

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
    """Return a product's name in a ranking, which is only its number in the task."""
    return f"option {number}"


@dataclass(frozen=True)
class Entries:
    """This holds one entry for each item that is named in a ranking.

    Attributes:
        table: The table that the entries were read from.
        ranking: Each entry's ranking, numbered from 0.
        item: Each entry's index in `items`.
        rank: Each entry's rank, where the lowest is best. NaN means named but not ranked.
        items: The names of the items.
        first_rows: The first table row of each ranking.
        entry_rows: The table row of each entry, or None if each ranking lies in one row.
        varying: The varying columns, with a row for each entry.
        position: Each entry's position on the screen, from 0, if the file records it.
        opt_out: The item that stands for "none of these".
        would_buy: For each ranking, 1 if its pick would be bought, 0 if not, and NaN if unknown.
        prompts: Each ranking's prompt, if no column of the table holds them.
        respondent: The respondents' keys, if no column of the table holds them.
        weights: Each ranking's weight, if the layout gives one.
        weight_kind: Whether those weights are frequencies or sampling weights.
        unranked: What an absent item means, if the layout determines that.
        kind: What people were asked to do.
        faults: For each reason to drop a ranking, a mask of the rankings that it applies to.
        notes: Sentences for the account.
        private_notes: Sentences for the account that name rows.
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
    would_buy: Array | None = None
    prompts: Array | None = None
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
        """Return the table row of each entry."""
        return self.first_rows[self.ranking] if self.entry_rows is None else self.entry_rows

    def take(self, kept: Array) -> Self:
        """Return the entries that a mask selects. Rankings and items keep their numbers."""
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
        """Return the entries without the items that a mask selects."""
        if not gone.any():
            return self
        rest = self.take(~gone[self.item])
        renumbered = np.cumsum(~gone, dtype=np.int32) - 1
        items = [self.items[index] for index in np.flatnonzero(~gone)]
        return replace(rest, item=renumbered[rest.item], items=items)


class Vocabulary(NamedTuple):
    """This holds the distinct names in some columns, and which of them each cell has.

    `codes` is a row × column array of indexes into `names`, with −1 for an empty cell.
    """

    names: list[str]
    codes: Array


def vocabulary_of(table: Table, columns: Sequence[Column]) -> Vocabulary:
    """Return the distinct names in these columns, and each cell's index among them."""
    texts = np.concatenate([column.values for column in columns])
    names = pd.Index(texts, dtype=object).unique().drop("", "ignore")
    # Different spellings have not been merged yet, so the exact limit is applied later.
    if len(names) > 2 * limits.ITEMS:
        limits.refuse_above(limits.ITEMS, len(names), "items", table.source)
    codes = [
        names.get_indexer(pd.Index(column.values, dtype=object)).astype(np.int32)[column.codes]
        for column in columns
    ]
    return Vocabulary(names.tolist(), np.column_stack(codes) if codes[1:] else codes[0][:, None])


def row_entries(table: Table, shown: Vocabulary, ranks: Array) -> Entries:
    """Return a ranking of the items `shown` in each row. `ranks` broadcasts against their codes."""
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


def stack(tasks: Sequence[Entries]) -> Entries:
    """Merge entries that each have one ranking per row, keeping a row's rankings together."""
    first, *others = tasks
    if not others:
        return first
    items = list(dict.fromkeys(name for task in tasks for name in task.items))
    index = {name: number for number, name in enumerate(items)}
    rows = np.concatenate([task.first_rows for task in tasks])
    by_row = np.argsort(rows, kind="stable")
    ends = np.cumsum([len(task.first_rows) for task in tasks])
    new_numbers = np.split(np.argsort(by_row), ends[:-1])
    reasons = dict.fromkeys(reason for task in tasks for reason in task.faults)
    weights = [task.weights for task in tasks if task.weights is not None]
    would_buy = [task.would_buy for task in tasks if task.would_buy is not None]
    positions = [task.position for task in tasks if task.position is not None]
    return replace(
        first,
        ranking=np.concatenate(
            [numbers[task.ranking] for numbers, task in zip(new_numbers, tasks, strict=True)]
        ),
        item=np.concatenate([_items_by(index, task) for task in tasks]),
        rank=np.concatenate([task.rank for task in tasks]),
        items=items,
        first_rows=rows[by_row],
        varying=[
            end_to_end(columns) for columns in zip(*(task.varying for task in tasks), strict=True)
        ],
        position=np.concatenate(positions) if len(positions) == len(tasks) else None,
        weights=np.concatenate(weights)[by_row] if weights else None,
        would_buy=np.concatenate(would_buy)[by_row] if would_buy else None,
        faults={reason: _faulty(tasks, reason)[by_row] for reason in reasons},
        notes=list(dict.fromkeys(note for task in tasks for note in task.notes)),
    )


def end_to_end(columns: Sequence[Column]) -> Column:
    """Return the columns joined one under another, with the name of the first."""
    cells = joined([Cells(column.codes, column.values) for column in columns])
    return replace(columns[0], codes=cells.codes, values=cells.texts, series=None)


def blanked(column: Column, is_blank: Array) -> Column:
    """Return the column with the cells that a mask selects emptied."""
    values = column.values if "" in column.values else np.append(column.values, "")
    codes = np.where(is_blank, np.argmax(values == ""), column.codes.astype(np.int32))
    # The source series still has the old values, so it is kept only for its categories.
    has_levels = column.series is not None and isinstance(column.series.dtype, pd.CategoricalDtype)
    series = column.series if has_levels else None
    return replace(column, codes=codes, values=values, series=series).take(slice(None))


def _items_by(index: dict[str, int], task: Entries) -> Array:
    items: Array = np.array([index[name] for name in task.items], dtype=np.int32)[task.item]
    return items


def _faulty(tasks: Sequence[Entries], reason: str) -> Array:
    return np.concatenate(
        [task.faults.get(reason, np.zeros(len(task.first_rows), dtype=bool)) for task in tasks]
    )
