"""This module applies `--where`, which keeps the rows or respondents that have some value."""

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
    """This gives the values allowed in a column of the survey or of the table of respondents."""

    column: Column
    values: list[str]

    @property
    def holds(self) -> Array:
        return self.column.mapped(set(self.values).__contains__, bool)


class Filter(NamedTuple):
    """This holds the conditions on the survey's rows and on its respondents. All must be met."""

    on_rows: list[ColumnCondition]
    on_people: list[ColumnCondition]

    @classmethod
    def of(cls, where: Sequence[str], table: Table, respondent_table: Table | None) -> "Filter":
        """Parse the `--where` options. Several values for one column are alternatives."""
        wanted: dict[Column, list[str]] = {}
        for text in where:
            column, value = _column_and_value(text, table, respondent_table)
            spellings = [cell for cell in column.values if word_of(cell) == word_of(value)]
            if not spellings:
                known = listing(sorted(filter(None, column.values)), MOST_LISTED)
                raise RankwrightError(
                    f"--where: the column '{column.name}' has no value '{value}'. It has {known}."
                )
            wanted.setdefault(column, []).extend(spellings)
        conditions = [ColumnCondition(*pair) for pair in wanted.items()]
        return cls(
            on_rows=[condition for condition in conditions if condition.column in table.columns],
            on_people=[
                condition for condition in conditions if condition.column not in table.columns
            ],
        )

    @property
    def plain(self) -> dict[str, list[str]]:
        """Return the allowed values by column name, with one spelling of each."""
        allowed = {}
        for condition in (*self.on_rows, *self.on_people):
            # Going backwards leaves the first spelling of each value.
            spellings = {word_of(value): value for value in reversed(condition.values)}
            allowed[condition.column.name] = list(spellings.values())[::-1]
        return allowed

    def rows_of(self, table: Table) -> Table:
        """Return the rows that meet the conditions.

        This runs before anything is guessed, so the result is read as a file with only those rows
        would be.
        """
        if not self.on_rows:
            return table
        notes = [
            f"Rows with no '{condition.column.name}' are outside the base, "
            f"so they were left out: {blank:,}."
            for condition in self.on_rows
            if "" not in condition.values and (blank := np.sum(~condition.column.filled()))
        ]
        kept = _taken(table, np.all([condition.holds for condition in self.on_rows], axis=0))
        return replace(kept, notes=[*table.notes, *notes])

    def people_of(
        self, table: Table, entries: Entries, reading: Reading, respondent_table: Table
    ) -> Table:
        """Return the rows of the respondents who meet the conditions.

        This runs after the file has been read once, because the reading says whose each row is.
        """
        people = people_of(entries, reading)
        key_rows = match_keys(
            keys_of(respondent_table), list(people.names), respondent_table.source, "respondents"
        )
        is_wanted = np.all([condition.holds for condition in self.on_people], axis=0)[key_rows] & (
            key_rows >= 0
        )
        if entries.respondent is not None:
            raise table.error("its judges are columns, so --where cannot pick them. Use --columns.")
        if key := reading.roles.get("respondent"):
            names = set(people.names[is_wanted])
            return _taken(table, table.named(key[0]).mapped(names.__contains__, bool))
        rows = entries.rows[is_wanted[people.of_ranking][entries.ranking]]
        return _taken(table, pd.Index(table.numbers).isin(entries.table.numbers[rows]))


def _column_and_value(
    text: str, table: Table, respondent_table: Table | None
) -> tuple[Column, str]:
    """Split COLUMN=VALUE, allowing for an equals sign within the column's name or the value."""
    cuts = [index for index, character in enumerate(text) if character == "="]
    if not cuts:
        raise RankwrightError(f"--where takes COLUMN=VALUE, such as wave=spring, not '{text}'.")
    tables = [table] if respondent_table is None else [table, respondent_table]
    for candidate in tables:
        for cut in cuts:
            if candidate.called(name := text[:cut].strip()):
                return candidate.named(name), text[cut + 1 :].strip()
    known = names_of(
        column for candidate in tables for column in candidate.columns if not column.question
    )
    raise RankwrightError(f"--where: no column is called '{text[: cuts[0]]}'. There are {known}.")


def _taken(table: Table, kept: Array) -> Table:
    if not kept.any():
        raise table.error("nobody meets all the conditions of --where.")
    return table.take(np.flatnonzero(kept))
