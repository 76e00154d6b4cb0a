"""This module reads the lists from which a design is made: items, attributes and prohibitions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.readers.cells import cleaned, folded, is_missing, text_of, word_of
from rankwright.readers.side_tables import table_in
from rankwright.readers.tables.documents import documents_in
from rankwright.readers.tables.files import grids_in
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.tidy import table_of
from rankwright.readers.words import OPT_OUT, Words

ITEM_HEADER = Words("item items itemname name label text")
ATTRIBUTE_HEADER = Words("attribute attributes")
LEVEL_HEADER = Words("level levels")


def is_table(given: object) -> bool:
    return isinstance(given, str | os.PathLike | pd.DataFrame)


def _table_of_words(source: Any, encoding: str | None) -> Table:
    """Return a table in which empty rows only set groups apart, and so do not end a title."""
    if isinstance(source, pd.DataFrame):
        return table_in(source, encoding)
    grid = grids_in(next(documents_in(Path(source))), None, encoding)[0]
    rows = zip(*(column.texts[column.codes] for column in grid.columns), strict=True)
    kept = np.flatnonzero([any(map(cleaned, row)) for row in rows])
    columns = [column._replace(codes=column.codes[kept]) for column in grid.columns]
    table = table_of(replace(grid, columns=columns, numbers=np.arange(len(kept))))
    return replace(table, numbers=grid.numbers[kept][table.numbers])


def texts_in(column: Column) -> list[str]:
    return list(column.values[column.codes])


def read_items(given: Any, encoding: str | None) -> list[Any]:
    """Return the items of a list, of a file with one on each line, or of a table."""
    if isinstance(given, pd.DataFrame):
        given = _item_column(table_in(given, encoding))
    elif is_table(given):
        given = _items_in_file(Path(given), encoding)
    items = _distinct(given, "The items")
    if blank := [item for item in items if is_missing(text_of(item))]:
        raise RankwrightError(f"The item {listing(blank)} would be read as no answer. Rename it.")
    return items


def _item_column(table: Table) -> list[str]:
    return [text for text in texts_in(table.find(ITEM_HEADER) or table.columns[0]) if text]


def _items_in_file(path: Path, encoding: str | None) -> list[str]:
    rows = _rows_in(path, encoding)
    if 2 * sum(len(row) > 1 for row in rows) > len(rows):
        return _item_column(_table_of_words(path, encoding))
    if split := next((row for row in rows if len(row) > 1), None):
        raise RankwrightError(
            f"{path}: {listing(split)} stand in one row. If that is one item, put it in quotation "
            "marks, or give the file the ending .txt."
        )
    lines = [row[0] for row in rows]
    # Any lines above a header are a title. Further down, "Name" or "Label" is an item.
    headers = [n for n, line in enumerate(lines[:4]) if Words("item items").match(line)]
    has_header = bool(headers) or any(map(ITEM_HEADER.match, lines[:1]))
    return lines[max(headers, default=0) + has_header :]


def _rows_in(path: Path, encoding: str | None, *, splits_text: bool = False) -> list[list[str]]:
    """Return the filled cells of each filled row. A line of a .txt file may hold commas."""
    document = next(documents_in(path))
    rows: Iterable[Iterable[str]]
    if document.ending == ".txt" and not splits_text and "\t" not in document.text(encoding):
        rows = ([line] for line in document.text(encoding).splitlines())
    else:
        columns = grids_in(document, None, encoding)[0].columns
        rows = zip(*(column.texts[column.codes] for column in columns), strict=True)
    filled = (list(filter(None, map(cleaned, row))) for row in rows)
    return list(filter(None, filled))


def read_attributes(given: Any, encoding: str | None) -> dict[str, list[Any]]:
    """Return each attribute's levels, from a mapping or from a table.

    The table has the columns `attribute` and `level`, or else a column for each attribute.
    """
    if is_table(given):
        given = _levels_in(_table_of_words(given, encoding))
    if not isinstance(given, Mapping) or not given:
        raise RankwrightError("attributes maps each attribute's name to a list of its levels.")
    names = _distinct(given, "The attributes", least=1)
    if taken := [name for name in names if Words("version task position item").match(str(name))]:
        raise RankwrightError(f"A design has a column {listing(taken)}. Rename that attribute.")
    attributes = {str(name): _distinct(given[name], f"The levels of '{name}'") for name in names}
    for name, levels in attributes.items():
        texts = map(text_of, levels)
        if blank := [text for text in texts if is_missing(text) and folded(text) != "none"]:
            raise RankwrightError(f"The level {listing(blank)} of '{name}' would be read as empty.")
    return attributes


def _levels_in(table: Table) -> dict[str, list[str]]:
    attribute, level = table.find(ATTRIBUTE_HEADER), table.find(LEVEL_HEADER)
    if attribute is None:
        return {column.header: list(filter(None, texts_in(column))) for column in table.columns}
    if level is None:
        raise table.error(
            "it needs the columns 'attribute' and 'level', with a row for each level."
        )
    levels: dict[str, list[str]] = {}
    name = ""
    for row, text in enumerate(texts_in(level)):
        name = attribute.cell(row) or name  # people often write it only beside its first level
        name = next((known for known in levels if folded(known) == folded(name)), name)
        if not (name and text):
            raise table.error("each row needs an attribute and a level.", row)
        levels.setdefault(name, []).append(text)
    return levels


def _distinct(given: Any, what: str, least: int = 2) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise RankwrightError(f"{what} must be a list, not {given!r}.")
    names = list(given)
    words = pd.Index([folded(text_of(name)) for name in names])
    if "" in words:
        raise RankwrightError(f"{what} include an empty one.")
    if words.has_duplicates:
        raise RankwrightError(f"{what} include '{names[words.duplicated().argmax()]}' twice.")
    if len(names) < least:
        raise RankwrightError(f"{what} must be at least {least}, but are {len(names)}.")
    return names


def find_name(name: object, names: Sequence[Any]) -> int:
    """Return the number of a name in a list, or −1. Case and a number's spelling do not count."""
    for plain in (folded, word_of):
        spelled = [plain(text_of(known)) for known in names]
        if plain(text_of(name)) in spelled:
            return spelled.index(plain(text_of(name)))
    return -1


def _number_of(name: object, names: Sequence[Any], where: str, what: str) -> int:
    if (number := find_name(name, names)) < 0:
        raise RankwrightError(f"{where}: '{name}' is not one of {what}: {listing(names)}.")
    return number


def prohibited_pairs(given: Any, items: list[Any], encoding: str | None) -> Array:
    """Return an item × item mask, from groups of items of which no two may be shown together."""
    where = "prohibit"
    if isinstance(given, pd.DataFrame):
        given = [row.dropna().tolist() for _, row in given.iterrows()]
    elif is_table(given):
        where, rows = str(given), _rows_in(Path(given), encoding, splits_text=True)
        # The rows above the first that names an item are a title or a header.
        names_item = [any(find_name(cell, items) >= 0 for cell in row) for row in rows]
        given = rows[np.argmax(names_item) :] if rows else []
    is_prohibited = np.zeros((len(items), len(items)), dtype=bool)
    for group in given:
        members = _distinct(group, f"{where}: a row's items")
        numbers = [_number_of(item, items, where, "the items") for item in members]
        is_prohibited[np.ix_(numbers, numbers)] = True
    np.fill_diagonal(is_prohibited, False)
    return is_prohibited


def prohibited_levels(given: Any, attributes: dict[str, list[Any]], encoding: str | None) -> Array:
    """Return a row for each prohibited combination, with each attribute's level, or −1 for any."""
    if is_table(given):
        table = _table_of_words(given, encoding)
        combinations = {
            f"{table.source}, row {number}": {
                column.header: column.cell(row) for column in table.columns if column.cell(row)
            }
            for row, number in enumerate(table.numbers)
        }
    else:
        combinations = {f"prohibit[{number}]": each for number, each in enumerate(given)}
    names = list(attributes)
    rows = np.full((len(combinations), len(names)), -1)
    for row, (where, combination) in zip(rows, combinations.items(), strict=True):
        if not isinstance(combination, Mapping) or not combination:
            raise RankwrightError(
                f"{where} must map attributes to levels, as {{'brand': 'A'}} does."
            )
        for name, level in combination.items():
            number = _number_of(name, names, where, "the attributes")
            levels = attributes[names[number]]
            row[number] = _number_of(level, levels, where, f"the levels of '{name}'")
    return rows


def refuse_own_opt_out(items: list[Any]) -> None:
    if named := [item for item in items if OPT_OUT.match(text_of(item))]:
        raise RankwrightError(
            f"Leave {listing(named)} out of the items: `none` adds it to each task."
        )
