"""This module recognises a document's format by its first bytes, and reads it into grids."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rankwright.errors import RankwrightError
from rankwright.readers.tables import records
from rankwright.readers.tables.delimited import delimited_grid
from rankwright.readers.tables.documents import ZIP_START, Document
from rankwright.readers.tables.grid import Grid
from rankwright.readers.tables.workbook import workbook_grids

_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*"')


def grids_in(document: Document, sheet: str | None, encoding: str | None) -> list[Grid]:
    """Return a grid for each sheet of a workbook, or one grid for any other file."""
    grids = _grids(document, sheet, encoding)
    if not document.member:
        return grids
    note = f"Read '{document.member}' from the zip."
    return [
        replace(grid, part=f"{document.member}/{grid.part}".rstrip("/"), notes=[note, *grid.notes])
        for grid in grids
    ]


def _grids(document: Document, sheet: str | None, encoding: str | None) -> list[Grid]:
    content = document.content
    if content.startswith(ZIP_START):
        with _as_one_message(document, "xlsx workbook"):
            return workbook_grids(document, sheet)
    if sheet:
        raise RankwrightError(f"{document.source} has no sheets. Leave out --sheet.")
    if content.startswith(b"PAR1"):
        with _as_one_message(document, "Parquet file"):
            return [records.parquet_grid(document)]
    if content.startswith((b"$FL2", b"$FL3")):
        with _as_one_message(document, "SPSS file"):
            return [records.spss_grid(document)]
    if document.ending in (".json", ".jsonl", ".ndjson") or _JSON_START.match(content):
        return [records.json_grid(document, encoding)]
    return [delimited_grid(document, encoding)]


@contextmanager
def _as_one_message(document: Document, format_name: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one clear error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (RankwrightError, MemoryError):
        raise
    except Exception as error:
        message = f"{document.source} is not a whole {format_name} ({error})."
        raise RankwrightError(message) from None
