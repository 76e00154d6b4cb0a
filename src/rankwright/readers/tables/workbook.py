"""This module reads the sheets of an xlsx workbook into grids."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.readers import limits
from rankwright.readers.cells import text_of
from rankwright.readers.tables.documents import Document, unpacked_size
from rankwright.readers.tables.grid import Grid, coded
from rankwright.readers.tables.table import Column, Table, names_of

UNCALCULATED = "(a formula without a value)"


def workbook_grids(document: Document, wanted: str | None) -> list[Grid]:
    """Return the `wanted` sheet, or else all the visible sheets."""
    with zipfile.ZipFile(io.BytesIO(document.content)) as archive:
        size = unpacked_size(archive)
    limits.refuse_above(limits.UNPACKED_WORKBOOK_BYTES, size, "bytes unpacked", document.source)
    with_formulas = pd.ExcelFile(
        io.BytesIO(document.content), "openpyxl", engine_kwargs={"data_only": False}
    )
    book: Any = with_formulas.book
    if wanted:
        sheets = [sheet for sheet in book.worksheets if sheet.title.casefold() == wanted.casefold()]
        if not sheets:
            raise RankwrightError(
                f"{document.source} has no sheet '{wanted}', only {listing(book.sheetnames)}."
            )
        return [_grid(document, with_formulas, sheet, []) for sheet in sheets]
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    hidden = [sheet.title for sheet in book.worksheets if visible and sheet not in visible]
    notes = [f"Passed over the hidden sheet '{title}'; --sheet reads it." for title in hidden]
    return [_grid(document, with_formulas, sheet, notes) for sheet in visible or book.worksheets]


def refuse_uncalculated(table: Table, columns: Iterable[Column]) -> None:
    """Refuse columns with formulas that no spreadsheet program has yet worked out."""
    if not table.form.startswith("workbook"):
        return
    if unread := [column for column in columns if UNCALCULATED in column.values]:
        raise table.error(
            f"the formulas in {names_of(unread)} were never calculated. "
            "Open the workbook in a spreadsheet program, and save it again.",
            unread[0].mapped(UNCALCULATED.__eq__, bool).argmax(),
        )


def _grid(document: Document, with_formulas: pd.ExcelFile, sheet: Any, notes: list[str]) -> Grid:
    source = f"{document.source}, sheet '{sheet.title}'"
    # A sheet's stated size includes cells that are only formatted, so a looser limit applies.
    stated_cells = (sheet.max_row or 1) * (sheet.max_column or 1)
    limits.refuse_above(limits.CELLS, stated_cells, "cells", source)
    texts = _texts(with_formulas, sheet.title)
    limits.refuse_above(limits.COLUMNS, texts.shape[1], "columns", source)
    limits.refuse_above(limits.CELLS_IN_SHEET, texts.size, "cells", source)
    if any(text.startswith("=") for text in texts.to_numpy().flat):
        stored = _texts(io.BytesIO(document.content), sheet.title).reindex_like(texts).fillna("")
        is_formula = stored != texts
        # One formula's value may be empty. If all are, nothing has calculated them.
        is_calculated = (is_formula & (stored != "")).any(axis=None)
        texts = stored if is_calculated else stored.mask(is_formula, UNCALCULATED)
    numbers = np.arange(1, len(texts) + 1)
    form = f"workbook, sheet '{sheet.title}'"
    return Grid(source, form, coded([texts.astype(object)]), numbers, sheet.title, notes)


def _texts(book: pd.ExcelFile | io.BytesIO, title: str) -> pd.DataFrame:
    cells = pd.read_excel(book, title, header=None, dtype=object, na_filter=False)
    return cells.fillna("#N/A").map(text_of)
