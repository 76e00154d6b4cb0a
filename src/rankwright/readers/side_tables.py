"""Tables of item attributes and respondent covariates. The first column is the key."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.files import Location
from rankwright.readers import limits
from rankwright.readers.cells import folded
from rankwright.readers.grids import read_grids
from rankwright.readers.table import Column, Table, table_of
from rankwright.readers.values import holds_dates, typed


def read_side_table(
    path: Location, categorical: Sequence[str] = (), encoding: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The table, indexed by key, and notes on what was left out. Of a workbook, the first table."""
    grids = read_grids(Path(path), None, encoding)
    tables = (grid for grid in grids if len(grid.columns) > 1 and len(grid.numbers) > 1)
    table = table_of(next(tables, grids[0]))
    limits.refuse_above(limits.RANKINGS, len(table), "rows", table.source)
    key, *columns = table.columns
    if len(columns) > 1 and _is_row_numbers(key) and _may_be_key(columns[0]):
        key, *columns = columns
    if not (filled := key.filled()).all():
        raise table.error(
            f"the first column, '{key.name}', is the key, but it is empty.", filled.argmin()
        )
    keys = pd.Index(key.values[key.codes], dtype=object)
    if keys.has_duplicates:
        row = int(keys.duplicated().argmax())
        raise table.error(f"the key '{keys[row]}' stands in an earlier row too.", row)
    frame, notes = frame_of(table, columns, categorical)
    return frame.set_axis(keys), notes


def _is_row_numbers(column: Column) -> bool:
    """As R and pandas write them, before the key or as the key."""
    start = [column.cell(row) for row in range(min(2, len(column.codes)))]
    return not column.name and start in (["0", "1"], ["1", "2"])


def _may_be_key(column: Column) -> bool:
    """Not if it holds decimals or mostly repeats; a few repeats are a key's faults."""
    decimals = any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in column.sample())
    return not decimals and len(column.values) > 0.9 * len(column.codes)


def frame_of(
    table: Table, columns: list[Column], categorical: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Typed columns, without those that no model here can use."""
    wanted, notes = {folded(name) for name in categorical}, []
    frame = pd.DataFrame(index=pd.RangeIndex(len(table)))
    for column in columns:
        name = column.name if column.question else column.label
        if not name:
            raise table.error("a cell stands under no header.", column.filled().argmax())
        if name in frame:
            raise table.error(f"two columns are called '{name}'.")
        as_category = bool({folded(name), folded(column.name)} & wanted)
        if holds_dates(column) and not as_category:
            notes.append(
                f"Left out '{name}': it holds dates. To use it, give it as a number, such as days."
            )
        else:
            frame[name] = typed(table, column, as_category)
    return frame, notes


def match_keys(table: pd.DataFrame, names: Sequence[str], source: object, what: str) -> Array:
    """The table's row for each name, or −1. Letter case counts only where it has to."""
    rows = table.index.get_indexer(pd.Index(names, dtype=object))
    if (rows < 0).any():
        free = np.setdiff1d(np.arange(len(table)), rows)
        loose = {folded(key): row for key, row in zip(table.index[free], free, strict=True)}
        for at in np.flatnonzero(rows < 0).tolist():
            rows[at] = loose.get(folded(names[at]), -1)
    if (rows < 0).all():
        raise RankwrightError(
            f"{source}: no key in the first column ({listing(table.index, 3)}) is one of the "
            f"survey's {what} ({listing(names, 3)}). "
            "Are --items and --respondents the right way round?"
        )
    return rows
