"""A table has named columns of text, and remembers which file row each row came from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.account import Dropped
from rankwright.readers.cells import folded, parse_rank
from rankwright.readers.doubts import Advice, Doubt
from rankwright.readers.words import Words, tokens

SAMPLE_ROWS = 500


@dataclass(frozen=True, eq=False)
class Column:
    """This is a column whose row r holds `values[codes[r]]`, so each text is parsed only once.

    Attributes:
        name: The column's name in a reading. It is the header, with a number added if that is blank
            or repeated.
        codes: Each row's index into `values`.
        values: The distinct texts.
        header: The header as the file has it.
        question: The question that the column belongs to, if it is part of a grid question.
        label: The header without the question, which is usually an item's name.
        code: The survey tool's short name for the question.
        series: The column's source, if it came from a DataFrame.
    """

    name: str
    codes: Array
    values: Array
    header: str = ""
    question: str = ""
    label: str = ""
    code: str = ""
    series: pd.Series[Any] | None = None

    @cached_property
    def sampled(self) -> Column:
        """Return evenly spaced rows, enough to recognise a layout."""
        step = -(-len(self.codes) // SAMPLE_ROWS)
        used, codes = np.unique(self.codes[::step], return_inverse=True)
        return replace(self, codes=codes, values=self.values[used])

    @cached_property
    def is_numeric(self) -> bool:
        """Return whether at least half of the filled cells are numbers, ranks or codes like NA."""
        is_text = self.sampled.mapped(lambda text: parse_rank(text) is None, bool)
        return bool(2 * is_text.sum() <= self.sampled.filled().sum())

    @property
    def is_empty(self) -> bool:
        return not any(self.values)

    @property
    def holds_row_numbers(self) -> bool:
        """Return whether the column holds 1, 2, 3, ... or 0, 1, 2, ... from top to bottom."""
        if len(self.values) < len(self.codes):
            return False
        numbers = np.array(list(map(parse_rank, self.values[self.codes[:SAMPLE_ROWS]])), float)
        return bool(numbers[0] in (0, 1) and np.all(np.diff(numbers) == 1))

    def sample(self) -> list[str]:
        return list(self.sampled.values[self.sampled.codes])

    def cell(self, row: int | np.integer[Any]) -> str:
        return str(self.values[self.codes[row]])

    def mapped(self, meaning: Callable[[str], Any], dtype: type = float) -> Array:
        """Apply a function once to each distinct text, and return its result for each row."""
        return np.array([meaning(value) for value in self.values], dtype=dtype)[self.codes]

    def filled(self) -> Array:
        if all(self.values):
            return np.ones(len(self.codes), dtype=bool)
        return np.asarray(self.values != "")[self.codes]

    def take(self, rows: Array | slice) -> Column:
        codes = self.codes[rows]
        used = np.zeros(len(self.values), dtype=bool)
        used[codes] = True
        if used.all():
            return replace(self, codes=codes)
        renumbered = np.cumsum(used, dtype=codes.dtype) - 1
        return replace(self, codes=renumbered[codes], values=self.values[used])


@dataclass(frozen=True)
class Table:
    """This holds the rows below a header.

    Attributes:
        source: The table's name in messages.
        form: The format in words, such as "JSON lines".
        columns: The columns, from left to right.
        numbers: Each row's number in the file.
        header_rows: The row number of the header, and of its repeats further down. A header of
            several rows has the number of its last.
        notes: Sentences about what was skipped.
        dropped: Responses that were left out before any ranking was read.
        decimal: "point" or "comma", if the user said which is the decimal mark.
    """

    source: str
    form: str
    columns: list[Column]
    numbers: Array
    header_rows: Sequence[int] = (0,)
    notes: list[str] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    decimal: str | None = None

    def __len__(self) -> int:
        return len(self.numbers)

    def serials(self, rows: Array) -> Array:
        """Number the rows from the header down. Empty rows count, since each is a respondent."""
        numbers = self.numbers[rows]
        serials: Array = numbers - self.header_rows[0]
        return serials - np.searchsorted(self.header_rows[1:], numbers)

    def error(self, message: str, row: Any = None, advice: Iterable[Advice] = ()) -> Doubt:
        """Return an exception that names the file and the row, and suggests options to add."""
        where = "" if row is None else f", row {self.numbers[row]}"
        return Doubt(f"{self.source}{where}: {message}", list(advice))

    def take(self, rows: Array) -> Table:
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, numbers=self.numbers[rows])

    def find(self, words: Words, other_than: Iterable[Column | None] = ()) -> Column | None:
        """Return the column whose header is one of the words, preferring the earliest word."""
        taken = set(other_than)
        free = [column for column in self.columns if column not in taken]
        by_word = {"".join(tokens(column.header)): column for column in reversed(free)}
        return next((by_word[word] for word in words.plain if word in by_word), None)

    def called(self, name: str) -> list[Column]:
        """Return the columns that a user could mean by a name."""
        if name in self._by_name:
            return [self._by_name[name]]
        wanted = folded(name)
        by_name = [column for column in self.columns if folded(column.name) == wanted]
        return by_name or [column for column in self.columns if folded(column.label) == wanted]

    def named(self, name: str) -> Column:
        matches = self.called(name)
        if not matches:
            raise self.error(f"no column is called '{name}'. There are {names_of(self.columns)}.")
        if len(matches) > 1:
            raise self.error(f"more than one column is called '{name}': {names_of(matches)}.")
        return matches[0]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def names_of(columns: Iterable[Column]) -> str:
    """Return the columns' names, quoted for a message."""
    return listing((column.name for column in columns), 20)
