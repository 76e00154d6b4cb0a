"""`--where`: only the rows, or the respondents, that have some value in some column."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.readers.cells import word_of
from rankwright.readers.cleaning.respondents import people_of
from rankwright.readers.entries import Entries
from rankwright.readers.reading import Reading
from rankwright.readers.side_tables import keys_of, match_keys
from rankwright.readers.tables.table import Column, Table, names_of

MOST_LISTED = 30


class ColumnCondition(NamedTuple):
    """A column of the survey or of the table of respondents, and the values that it may have."""

    column: Column
    values: list[str]

    @property
    def holds(self) -> Array:
        return self.column.mapped(set(self.values).__contains__, bool)


class Filter(NamedTuple):
    """Every condition has to hold."""

    on_rows: list[ColumnCondition]
    on_people: list[ColumnCondition]

    @classmethod
    def of(cls, where: Sequence[str], table: Table, beside: Table | None) -> "Filter":
        """Several values of one column are alternatives."""
        wanted: dict[Column, list[str]] = {}
        for text in where:
            column, value = _column_and_value(text, table, beside)
            spellings = [own for own in column.values if word_of(own) == word_of(value)]
            if not spellings:
                known = listing(sorted(filter(None, column.values)), MOST_LISTED)
                raise RankwrightError(
                    f"--where: the column '{column.name}' has no value '{value}'. It has {known}."
                )
            wanted.setdefault(column, []).extend(spellings)
        conditions = [ColumnCondition(*pair) for pair in wanted.items()]
        return cls(
            on_rows=[own for own in conditions if own.column in table.columns],
            on_people=[own for own in conditions if own.column not in table.columns],
        )

    @property
    def plain(self) -> dict[str, list[str]]:
        """By column, one spelling of each value."""
        return {
            own.column.name: list({word_of(value): value for value in own.values[::-1]}.values())[
                ::-1
            ]
            for own in (*self.on_rows, *self.on_people)
        }

    def rows_of(self, table: Table) -> Table:
        """Before anything is guessed, so that the rest is read as a file cut by hand would be."""
        if not self.on_rows:
            return table
        notes = [
            f"Rows with no '{own.column.name}' are outside the base: {blank:,}."
            for own in self.on_rows
            if "" not in own.values and (blank := np.sum(~own.column.filled()))
        ]
        kept = _taken(table, np.all([own.holds for own in self.on_rows], axis=0))
        return replace(kept, notes=[*table.notes, *notes])

    def people_of(self, table: Table, entries: Entries, reading: Reading, beside: Table) -> Table:
        """Once the reading says whose each row is."""
        people = people_of(entries, reading)
        found = match_keys(keys_of(beside), list(people.names), beside.source, "respondents")
        is_wanted = np.all([own.holds for own in self.on_people], axis=0)[found] & (found >= 0)
        if entries.respondent is not None:
            raise table.error("its judges are columns, so --where cannot pick them. Use --columns.")
        if key := reading.roles.get("respondent"):
            names = set(people.names[is_wanted])
            return _taken(table, table.named(key[0]).mapped(names.__contains__, bool))
        rows = entries.rows[is_wanted[people.of_ranking][entries.ranking]]
        return _taken(table, pd.Index(table.numbers).isin(entries.table.numbers[rows]))


def _column_and_value(text: str, table: Table, beside: Table | None) -> tuple[Column, str]:
    """Either may hold an equals sign of its own."""
    cuts = [at for at, character in enumerate(text) if character == "="]
    if not cuts:
        raise RankwrightError(f"--where takes COLUMN=VALUE, such as wave=spring, not '{text}'.")
    tables = [table] if beside is None else [table, beside]
    for own in tables:
        for cut in cuts:
            if own.called(name := text[:cut].strip()):
                return own.named(name), text[cut + 1 :].strip()
    known = names_of(column for own in tables for column in own.columns if not column.question)
    raise RankwrightError(f"--where: no column is called '{text[: cuts[0]]}'. There are {known}.")


def _taken(table: Table, kept: Array) -> Table:
    if not kept.any():
        raise table.error("nobody meets all the conditions of --where.")
    return table.take(np.flatnonzero(kept))
