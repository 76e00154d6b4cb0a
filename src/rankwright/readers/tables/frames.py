"""This module turns a DataFrame into a grid."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rankwright.readers import limits
from rankwright.readers.cells import text_of
from rankwright.readers.tables.grid import Cells, Grid, cells_of, joined

FRAME = "The DataFrame"


def has_default_index(frame: pd.DataFrame) -> bool:
    return frame.index.names == [None] and frame.index.equals(pd.RangeIndex(len(frame)))


def frame_grid(frame: pd.DataFrame) -> Grid:
    """Return the frame as a file would hold it.

    An index that is named, or is not 0, 1, 2, ..., becomes the first column. Rows are numbered by
    position, as `iloc` numbers them.
    """
    limits.refuse_table(*frame.shape, FRAME)
    headers = _repeats_restored([_header(name) for name in frame.columns])
    columns = [
        _cells(header, series) for header, (_, series) in zip(headers, frame.items(), strict=True)
    ]
    if not has_default_index(frame):
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        columns = [_cells(_header(level.name), pd.Series(level)) for level in levels] + columns
    return Grid(FRAME, "a DataFrame, whose rows count from 0", columns, np.arange(-1, len(frame)))


def _header(name: object) -> str:
    """Return a column's name as text. Two levels become "question [item]"."""
    if isinstance(name, tuple):
        *question, label = [text for text in map(_header, name) if text] or [""]
        return f"{' '.join(question)} [{label}]" if question else label
    text = text_of(name)
    # pandas' stand-in for an empty header
    return "" if re.fullmatch(r"Unnamed: \d+(_level_\d+)?", text) else text


def _repeats_restored(headers: list[str]) -> list[str]:
    """Undo pandas' renaming of a repeated "1st choice" to "1st choice.1".

    The repeat is what shows that a second question begins.
    """
    known = set(headers)
    stems = [re.sub(r"\.\d+$", "", header) for header in headers]
    return [
        stem if stem in known and " " in stem else header
        for header, stem in zip(headers, stems, strict=True)
    ]


def series_cells(series: "pd.Series[Any]") -> Cells:
    try:
        codes, distinct = series.factorize()
    except TypeError:  # cells that hold lists, which are orders
        codes, distinct = series.map(text_of, na_action="ignore").factorize()
    # A missing value has the code −1, so its text goes last.
    merged = cells_of(np.array([*map(text_of, distinct.tolist()), ""], dtype=object))
    return Cells(merged.codes[codes], merged.texts)


def _cells(header: str, series: "pd.Series[Any]") -> Cells:
    cells = joined([cells_of(np.array([header], dtype=object)), series_cells(series)])
    return cells._replace(series=series)
