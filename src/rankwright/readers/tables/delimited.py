"""This module reads CSV, TSV and similar text into a grid."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.readers import limits
from rankwright.readers.tables.documents import Document
from rankwright.readers.tables.grid import Cells, Grid, coded

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def delimited_grid(document: Document, encoding: str | None) -> Grid:
    source = document.source
    utf8 = document.as_utf8(encoding)
    sample = utf8[:2_000_000].decode(errors="ignore")
    n_lines = max(utf8.count(b"\n"), utf8.count(b"\r")) + 1
    content = io.BytesIO(utf8)
    try:
        separator = _separator(sample)
        width = max(map(len, _first_records(sample, separator)), default=1)
        limits.refuse_table(n_lines, width, source)
        columns = _columns(content, separator, width)
    except pd.errors.ParserError:
        raise _broken(source, content, separator, width) from None
    except (pd.errors.EmptyDataError, csv.Error) as error:
        raise RankwrightError(f"{source} cannot be read as a table: {error}.") from None
    numbers = np.arange(1, len(columns[0].codes) + 1, dtype=np.int32)
    form = f"text separated by {SEPARATORS[separator]}"
    return Grid(source, form, columns, numbers)


def _columns(content: io.BytesIO, separator: str, width: int) -> list[Cells]:
    chunks = pd.read_csv(
        content,
        sep=separator,
        header=None,
        names=range(width),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        chunksize=max(10_000, 200_000 // width),
    )
    return coded(chunks)


def _first_records(sample: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(sample, newline=None)
    records = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(filter(None, records), 200))


def _separator(sample: str) -> str:
    """Return the separator that splits the most rows into the same number of cells.

    csv.Sniffer is not used, because a title above the table misleads it.
    """

    def regularity(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in _first_records(sample, separator) if len(row) > 1)
        usual = max(widths, key=widths.__getitem__, default=0)
        return widths.total() + widths[usual], usual

    return max(SEPARATORS, key=regularity)


def _broken(source: str, content: io.BytesIO, separator: str, width: int) -> RankwrightError:
    """Return an error that names the faulty row, which pandas does not report.

    If no row has too many cells, the fault is an unclosed quotation that runs to the last row.
    """
    lines = io.StringIO(content.getvalue().decode(), newline=None)
    row = 1
    with suppress(csv.Error):
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if len(cells) > width:
                return RankwrightError(
                    f"{source}, row {row}: {len(cells)} cells where others have {width}."
                )
            row += 1
        row -= 1
    return RankwrightError(f"{source}, row {row}: a quotation mark is never closed.")
