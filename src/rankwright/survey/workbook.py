"""This module writes tables as a workbook. Text is never taken for a formula or a number."""

import math
from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from rankwright.files import Location, replacing

# This limits all the sheets together, since a cell takes far longer to write than in a CSV file.
MOST_CELLS = 600_000
WIDTHS = (10, 50)


def write_workbook(path: Location, tables: Mapping[str, pd.DataFrame]) -> None:
    """Write a sheet for each table that has rows. One that is too large gets a note instead."""
    with replacing(path) as scratch:
        fill_workbook(scratch, tables)


def fill_workbook(target: Path | BytesIO, tables: Mapping[str, pd.DataFrame]) -> None:
    """Write the workbook straight into a file or a stream."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(target, {"constant_memory" if isinstance(target, Path) else "in_memory": True})
    # With a fixed date, a rerun gives the same bytes.
    book.set_properties({"created": datetime(2000, 1, 1)})
    bold = book.add_format({"bold": True, "bottom": 1})
    cells_left = MOST_CELLS
    for name, table in tables.items():
        if table.size > cells_left:
            note = "This table is too large for the workbook. It is in the CSV files."
            book.add_worksheet(name).write_string(0, 0, note)
        elif len(table):
            _fill(book.add_worksheet(name), table, bold)
            cells_left -= table.size
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _fill(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    for position, (name, column) in enumerate(table.items()):
        texts = [name] if pd.api.types.is_numeric_dtype(column) else [name, *column[:200]]
        least, most = WIDTHS
        width = max(len(str(text)) for text in texts) + 2
        sheet.set_column(position, position, min(max(width, least), most))
        sheet.write_string(0, position, str(name), bold)
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(table.itertuples(index=False, name=None), 1):
        for position, value in enumerate(values):
            if isinstance(value, str):
                sheet.write_string(row, position, value)
            elif not pd.isna(value) and math.isfinite(value):
                sheet.write_number(row, position, float(f"{value:.10g}"))
