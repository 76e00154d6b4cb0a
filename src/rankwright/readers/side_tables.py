"""This module reads tables of item attributes and respondent covariates, keyed by column 1."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.files import Location
from rankwright.readers import limits
from rankwright.readers.cells import folded
from rankwright.readers.tables.documents import documents_in
from rankwright.readers.tables.files import grids_in
from rankwright.readers.tables.frames import FRAME, frame_grid, has_default_index
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.tidy import table_of
from rankwright.readers.tables.values import holds_dates, numbers_in, typed, unit_in
from rankwright.readers.tables.workbook import refuse_uncalculated
from rankwright.readers.words import ITEM, RESPONDENT


class SideTable(NamedTuple):
    """This holds a side table's typed columns, and notes on the columns that were left out."""

    frame: pd.DataFrame
    notes: list[str]


def read_side_table(
    source: Location | pd.DataFrame,
    categorical: Sequence[str] = (),
    encoding: str | None = None,
    decimal: str | None = None,
) -> SideTable:
    """Read a table of attributes or covariates, and index it by its key as text.

    Args:
        source: A file whose first column is the key, or a DataFrame indexed by the key. In a
            workbook, the first sheet that holds a table is read.
        categorical: The columns whose numbers are categories.
        encoding: The encoding of a text file, if it is not UTF-8.
        decimal: The decimal mark, for a column that leaves it open.
    """
    table = side_table(source, encoding, decimal)
    frame, notes = frame_of(table, table.columns[1:], categorical)
    return SideTable(frame.set_axis(keys_of(table)), notes)


def side_table(
    source: Location | pd.DataFrame, encoding: str | None, decimal: str | None = None
) -> Table:
    if isinstance(source, pd.DataFrame):
        table = _frame_table(source)
    else:
        table = file_table(Path(source), encoding)
    limits.refuse_above(limits.RANKINGS, len(table), "rows", table.source)
    return replace(table, decimal=decimal)


def table_in(source: Location | pd.DataFrame, encoding: str | None) -> Table:
    """Return a table that has no key, such as a design. An unnamed index is not part of it."""
    if isinstance(source, pd.DataFrame):
        return table_of(frame_grid(source.reset_index(drop=source.index.names == [None])))
    return side_table(source, encoding)


def keys_of(table: Table) -> pd.Index:
    """Return the first column's values, or raise an error if one is blank or repeated."""
    key = table.columns[0]
    if not (filled := key.filled()).all():
        message = f"the first column, '{key.name}', is the key, but it is empty."
        raise table.error(message, filled.argmin())
    keys = pd.Index(key.values[key.codes], dtype=object)
    if keys.has_duplicates:
        row = int(keys.duplicated().argmax())
        raise table.error(f"the key '{keys[row]}' stands in an earlier row too.", row)
    return keys


def file_table(path: Path, encoding: str | None, sheet: str | None = None) -> Table:
    """Return the first table in a file, or the one in the named sheet of a workbook."""
    grids = [
        grid for document in documents_in(path) for grid in grids_in(document, sheet, encoding)
    ]
    tables = (grid for grid in grids if len(grid.columns) > 1 and len(grid.numbers) > 1)
    table = table_of(next(tables, grids[0]))
    refuse_uncalculated(table, table.columns)
    first, *others = table.columns
    if len(others) > 1 and _is_row_numbers(first) and _may_be_key(others[0]):
        return replace(table, columns=others)
    return table


def _frame_table(frame: pd.DataFrame) -> Table:
    if frame.index.nlevels > 1:
        raise RankwrightError(f"{FRAME}: a side table is indexed by one key, not by several.")
    if has_default_index(frame) and _starts_with_key(frame):
        return table_of(frame_grid(frame))
    return table_of(frame_grid(frame.rename_axis(index=str(frame.index.name or "index"))))


def _starts_with_key(frame: pd.DataFrame) -> bool:
    """Return whether the key is the first column and not the index, as after `pd.read_csv`."""
    if frame.shape[1] < 2:
        return False
    first = frame.iloc[:, 0]
    has_key_name = (RESPONDENT | ITEM).match(str(first.name))
    return has_key_name or (pd.api.types.is_string_dtype(first) and first.is_unique)


def _is_row_numbers(column: Column) -> bool:
    """Return whether the column holds the unnamed row numbers that R and pandas write."""
    start = [column.cell(row) for row in range(min(2, len(column.codes)))]
    return not column.header and start in (["0", "1"], ["1", "2"])


def _may_be_key(column: Column) -> bool:
    """Return whether the column has no decimals and few repeats. Those are reported later."""
    decimals = any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in column.sample())
    return not decimals and len(column.values) > 0.9 * len(column.codes)


def frame_of(
    table: Table,
    columns: Sequence[Column],
    categorical: Sequence[str],
    quantities: Sequence[str] = (),
) -> SideTable:
    """Return the columns as numbers or categories, leaving out dates, which no model can use.

    The columns named in `quantities` are numbers even if they have a unit in words.
    """
    wanted = {folded(name) for name in categorical}
    notes = []
    frame = pd.DataFrame(index=pd.RangeIndex(len(table)))
    for column in columns:
        name = _name_of(column)
        if not name:
            raise table.error("a cell stands under no header.", column.filled().argmax())
        if name in frame:
            raise table.error(f"two columns are called '{name}'.")
        as_category = bool({folded(name), folded(column.name)} & wanted)
        if column.name in quantities and not as_category:
            frame[name] = numbers_in(table, column)
        elif holds_dates(column) and not as_category:
            notes.append(
                f"Left out '{name}': it holds dates. To use it, give it as a number, such as days."
            )
        else:
            frame[name] = typed(table, column, as_category)
    return SideTable(frame, notes)


def units_of(frame: pd.DataFrame, columns: Iterable[Column]) -> dict[str, str]:
    """Return the unit of each of the columns that `frame` holds as numbers, if it has one."""
    numeric = set(frame.select_dtypes("number").columns)
    units = {_name_of(column): unit_in(column) for column in columns if _name_of(column) in numeric}
    return {name: unit for name, unit in units.items() if unit}


def _name_of(column: Column) -> str:
    return column.header if column.question else column.label


def match_keys(keys: pd.Index, names: Sequence[str], source: object, what: str) -> Array:
    """Return the position of each name among the keys, or −1.

    An exact match comes first. The remaining names are matched without regard to letter case.
    """
    rows = keys.get_indexer(pd.Index(names, dtype=object))
    if (rows < 0).any():
        free = np.setdiff1d(np.arange(len(keys)), rows)
        loose = {folded(key): row for key, row in zip(keys[free], free, strict=True)}
        for index in np.flatnonzero(rows < 0).tolist():
            rows[index] = loose.get(folded(names[index]), -1)
    if _is_off_by_one(keys, names):
        raise RankwrightError(
            f"{source}: its keys count from 0, but the survey's {what} from 1. "
            "Give both the same keys."
        )
    if (rows < 0).all():
        raise RankwrightError(
            f"{source}: no key in the first column ({listing(keys, 3)}) is one of the "
            f"survey's {what} ({listing(names, 3)}). "
            "Are --items and --respondents the right way round?"
        )
    return rows


def _is_off_by_one(keys: pd.Index, names: Sequence[str]) -> bool:
    """Return whether keys count from 0 and names from 1, so each would match its neighbour."""
    if not len(keys) or keys[0] != "0" or "0" in names or str(len(keys)) not in names:
        return False
    return keys.tolist() == [str(number) for number in range(len(keys))]
