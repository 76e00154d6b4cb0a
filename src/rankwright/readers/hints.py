"""This module writes notes on attributes that were read, though perhaps not as they were meant."""

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.cells import parse_rank
from rankwright.readers.entries import Entries
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import holds_amounts
from rankwright.readers.words import PRICE

# In fewer rows than this, two flags may avoid each other by chance.
_FEWEST_ROWS = 100


def notes_on_attributes(reading: Reading, entries: Entries) -> list[str]:
    """Say why a price gives no willingness to pay, and which columns seem to be one attribute."""
    notes = [
        f"There is no willingness to pay, because '{column.name}' is read as categories. To get "
        "it, write all its values as amounts in one unit."
        for column in entries.varying
        if PRICE.occur_in(column.name) and not reading.price
        if column.name in reading.categorical or not holds_amounts(column)
    ]
    return notes + [
        f"{listing(names)} seem to be the levels of one attribute, but each is given an importance "
        "of its own. To join them, name their columns with --role 'levels NAME=COLUMN,COLUMN'."
        for names in _coded_together(entries)
    ]


def _coded_together(entries: Entries) -> list[list[str]]:
    """Return the groups of columns of 1, 0 and −1 in which no option has a 1 twice."""
    groups: list[tuple[list[str], Array]] = []
    for column in filter(_is_code, entries.varying if len(entries.item) >= _FEWEST_ROWS else ()):
        is_one = column.mapped(parse_rank) == 1
        group = next((group for group in groups if not (group[1] & is_one).any()), None)
        if group is None:
            groups.append(([column.name], is_one))
        else:
            group[0].append(column.name)
            np.logical_or(group[1], is_one, out=group[1])
    return [names for names, _ in groups if len(names) > 1]


def _is_code(column: Column) -> bool:
    numbers = {parse_rank(text) for text in column.values[:5] if text}
    return {0, 1} <= numbers <= {-1, 0, 1}
