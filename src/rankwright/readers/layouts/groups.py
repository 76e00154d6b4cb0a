"""These functions find which rows belong together when a ranking spans several rows."""

from collections.abc import Sequence
from unicodedata import is_normalized, normalize

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.cells import word_of
from rankwright.readers.entries import Entries, option_name, vocabulary_of
from rankwright.readers.layouts.attributes import coded_attributes
from rankwright.readers.layouts.view import View
from rankwright.readers.tables.table import Column
from rankwright.readers.words import tokens


def grouped_entries(view: View, key_role: str, ranks: Array) -> Entries:
    """Return an entry for each row, and a ranking for each combination of respondent and keys."""
    table = view.table
    keys = list(dict.fromkeys(view.columns("respondent", key_role)))
    position = _positions_in(view.column("position")) if "position" in view else None
    item = view.joined("item") if "item" in view else _options(position, groups_of(keys))
    for column in (*keys, item):
        filled = column.filled()
        if not filled.all():
            raise table.error(f"column '{column.name}' is empty.", filled.argmin())
    ranking = groups_of(keys)
    named = vocabulary_of(table, [item])
    return Entries(
        table,
        ranking=ranking,
        item=named.codes.ravel(),
        rank=ranks,
        items=named.names,
        first_rows=first_rows_of(ranking),
        entry_rows=np.arange(len(table), dtype=np.int32),
        varying=[
            *view.columns("varying", "attributes"),
            *(own for _, (own,) in coded_attributes(view)),
        ],
        position=position,
    )


def _positions_in(column: Column) -> Array:
    """Return each row's position from 0, sorted by number, then by letter, with blanks last."""

    def sequence(text: str) -> tuple[bool, bool, tuple[int, ...], tuple[str, ...]]:
        words = tokens(word_of(text))
        numbers = tuple(int(word) for word in words if word.isdecimal())
        return not text, not numbers, numbers, words

    in_order = sorted(set(map(sequence, column.values)))
    limits.refuse_above(limits.OPTIONS, len(in_order), "positions", f"Column '{column.name}'")
    return column.mapped(lambda text: in_order.index(sequence(text)), np.int8)


def _options(position: Array | None, tasks: Array) -> Column:
    numbers = positions_within(tasks) - 1 if position is None else position
    names = [option_name(position + 1) for position in range(numbers.max() + 1)]
    return Column("option", numbers, np.array(names, dtype=object))


def only_available(view: View, entries: Entries, is_picked: Array) -> Entries:
    """Drop the rows of options that were not offered. `is_picked` has a value for each row."""
    if "available" not in view:
        return entries
    column = view.column("available")
    available = view.is_available(column)
    if (wrong := is_picked & ~available).any():
        message = f"this item has an answer, though '{column.name}' says it was not available."
        raise view.table.error(message, wrong.argmax())
    note = f"Left out {np.count_nonzero(~available):,} options that '{column.name}' rules out."
    return entries.take(available[entries.rows]).noting(note)


def groups_of(keys: Sequence[Column], exact: bool = False) -> Array:
    """Number the rows by their keys, in order of first appearance.

    Letter case is ignored unless `exact` is true.
    """
    codes = [key.codes if exact else _case_blind(key) for key in keys]
    # A group's rows mostly follow each other, so only the first row of each run is looked up.
    starts_run = np.zeros(len(codes[0]), dtype=bool)
    starts_run[:1] = True
    for key_codes in codes:
        starts_run[1:] |= key_codes[1:] != key_codes[:-1]
    starts = np.flatnonzero(starts_run)
    groups = np.zeros(len(starts), dtype=np.int64)
    for key, key_codes in zip(keys, codes, strict=True):
        groups = _renumbered(groups * len(key.values) + key_codes[starts])
    return np.repeat(groups.astype(np.int32), np.diff(starts, append=len(starts_run)))


def first_rows_of(groups: Array) -> Array:
    """Return the first row of each group. The groups must be numbered as `groups_of` does."""
    highest = np.maximum.accumulate(groups)
    return np.flatnonzero(np.append(True, highest[1:] != highest[:-1]))


def positions_within(groups: Array) -> Array:
    """Return each row's position within its group, from 1."""
    return np.asarray(pd.Series(groups).groupby(groups).cumcount() + 1)


def _renumbered(numbers: Array) -> Array:
    """Renumber the values from 0, in order of first appearance."""
    if np.all(np.diff(numbers) > 0):
        return np.arange(len(numbers))
    codes, _ = pd.factorize(numbers)
    return codes


def _case_blind(column: Column) -> Array:
    """Return codes in which R01 and r01 are one key, but Qualtrics' mixed-case keys stay apart."""
    joined = "".join(column.values)
    if joined in (joined.lower(), joined.upper()) and is_normalized("NFKC", joined):
        return column.codes
    keys = (normalize("NFKC", key) for key in column.values)
    plain = [key.lower() if key.isupper() or key.istitle() else key for key in keys]
    merged, _ = pd.factorize(np.array(plain, dtype=object))
    codes: Array = merged.astype(np.int32)[column.codes]
    return codes
