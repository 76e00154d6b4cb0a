"""These parsers read items that are listed best first: `place-columns`, `list` and ballots."""

import re
from array import array

import numpy as np

from rankwright.readers import limits
from rankwright.readers.cells import cleaned, is_missing, word_of
from rankwright.readers.entries import Entries, Vocabulary, row_entries
from rankwright.readers.layouts.view import View

OVERVOTE = "(overvote)"
UNDERVOTE = "(undervote)"
# A list as JSON and pandas write it: ["Tea", "Coffee"] or [3, 1].
_CODE_NAME = r"""(?:"[^"]*"|'[^']*'|\d+)"""
_CODE_LIST = re.compile(rf"\[(?:{_CODE_NAME}(?:, ?{_CODE_NAME})*)?\]")


def place_columns(view: View) -> Entries:
    """Read a ranking from each row, with a column for each place."""
    columns = view.columns("places")
    places = np.arange(len(columns))
    return row_entries(view.table, view.items_in(columns), places)


def listed(view: View) -> Entries:
    """Parse cells that list an order. Each distinct cell is split only once."""
    column = view.column("order")
    separator = separator_of(view)
    missing = view.missing
    index: dict[str, int] = {}
    items = array("i")
    ranks = array("f")
    offsets = array("q", [0])
    for cell in column.values:
        is_blank = is_missing(cell) or (len(missing) > 1 and word_of(cell) in missing)
        for place, tied in enumerate([] if is_blank else split_order(cell, separator)):
            for name in tied:
                items.append(index.setdefault(name, len(index)))
                ranks.append(place)
        offsets.append(len(items))
        limits.refuse_above(2 * limits.ITEMS, len(index), "items", view.table.source)
    lengths = np.diff(offsets)[column.codes]
    shifts = np.asarray(offsets)[column.codes] - (np.cumsum(lengths) - lengths)
    sources = np.repeat(shifts, lengths) + np.arange(lengths.sum())
    rows = np.arange(len(view.table))
    return Entries(
        view.table,
        ranking=np.repeat(rows, lengths),
        item=np.asarray(items)[sources],
        rank=np.asarray(ranks)[sources],
        items=list(index),
        first_rows=rows,
    )


def separator_of(view: View) -> str:
    if not view.reading.separator:
        raise view.table.error("a cell that lists items needs a 'separator' in the reading.")
    return view.reading.separator


def split_order(cell: str, separator: str) -> list[list[str]]:
    """Split a cell into groups of tied names. " = " joins a tie, and so does "=" in "a>b=c"."""
    if _CODE_LIST.fullmatch(cell):
        return [[cleaned(name.strip("'\""))] for name in re.findall(_CODE_NAME, cell[1:-1])]
    tie = "=" if separator == ">" else " = "
    groups = [[cleaned(name) for name in place.split(tie)] for place in cell.split(separator)]
    return [names for tied in groups if (names := [name for name in tied if name])]


def ballot_marks(view: View) -> Entries:
    """Parse ballots that have a column for each candidate at each place.

    A place with no mark becomes `UNDERVOTE`, and one with two marks becomes `OVERVOTE`.
    """
    columns = view.columns("marks")
    names = view.one_each("names", len(columns))
    numbers = view.one_each("numbers", len(columns))
    if not all(map(str.isdecimal, numbers)):
        raise view.table.error("the role 'numbers' gives each column's place, as a whole number.")
    candidates = list(dict.fromkeys(names))
    places, place_of_column = np.unique(list(map(float, numbers)), return_inverse=True)
    overvote = len(candidates)
    undervote = overvote + 1
    codes = np.full((len(view.table), len(places)), undervote, dtype=np.int32)
    has_contest = np.zeros(len(view.table), dtype=bool)
    for column, name, place in zip(columns, names, place_of_column, strict=True):
        marked = view.meanings(column, {"marked": 1, "unmarked": 0}) == 1
        is_first_mark = codes[marked, place] == undervote
        codes[marked, place] = np.where(is_first_mark, candidates.index(name), overvote)
        has_contest |= column.filled()
    codes[~has_contest] = -1
    return row_entries(view.table, Vocabulary([*candidates, OVERVOTE, UNDERVOTE], codes), places)
