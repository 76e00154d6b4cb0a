"""This module reads the formats that name their own columns: JSON, Parquet and SPSS."""

import io
import json
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.readers import limits
from rankwright.readers.cells import UNRANKED, parse_rank, text_of
from rankwright.readers.tables.documents import Document
from rankwright.readers.tables.frames import series_cells
from rankwright.readers.tables.grid import Cells, Grid, Header, joined
from rankwright.readers.tables.headers import coded_headers, plain_header

_RECORDS_AT_ONCE = 10_000


def json_grid(document: Document, encoding: str | None) -> Grid:
    """Read a record from each line, or one array of records."""
    source = document.source
    n_lines = document.content.count(b"\n") + 1
    limits.refuse_above(limits.ROWS, n_lines, "rows", source)
    text = document.text(encoding)
    is_array = text.lstrip().startswith("[")
    array = _array_records(text, source) if is_array else []
    records = iter(array) if is_array else _records(text.split("\n"), source)
    pieces: dict[str, list[Cells]] = {}
    n_rows = 0
    while batch := list(islice(records, _RECORDS_AT_ONCE)):
        keys = list(dict.fromkeys([*pieces, *(key for record in batch for key in record)]))
        limits.refuse_table(len(array) or n_lines, len(keys), source)
        for key, values in pd.DataFrame(batch, columns=keys, dtype=object).items():
            empty_so_far = Cells(np.zeros(n_rows, dtype=np.int16), np.array([""], dtype=object))
            pieces.setdefault(str(key), [empty_so_far]).append(series_cells(values))
        n_rows += len(batch)
    form = "a JSON array" if is_array else "JSON lines"
    return _grid(source, form, map(joined, pieces.values()), map(plain_header, pieces))


def _array_records(text: str, source: str) -> list[dict[str, Any]]:
    try:
        records: list[Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise RankwrightError(f"{source} is not a whole JSON array ({error}).") from None
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise RankwrightError(
                f'{source}, row {number}: each entry must be a JSON record, such as {{"a": 1}}.'
            )
    return records


def _records(lines: list[str], source: str) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line.strip() or "{}")
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise RankwrightError(
                f'{source}, row {number}: each line must be one JSON record, such as {{"a": 1}}.'
            )
        yield record


def parquet_grid(document: Document) -> Grid:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(document.content))
    stated = file.metadata
    limits.refuse_table(stated.num_rows, stated.num_columns, document.source)
    size = sum(stated.row_group(group).total_byte_size for group in range(stated.num_row_groups))
    limits.refuse_above(limits.FILE_BYTES, size, "bytes unpacked", document.source)
    # pandas stores an index as further columns, and a side table's key has to come first.
    index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    names = sorted(file.schema_arrow.names, key=lambda name: name not in index)
    values = (file.read([name])[0].to_pandas(integer_object_nulls=True) for name in names)
    return _grid(document.source, "Parquet", map(series_cells, values), map(plain_header, names))


def spss_grid(document: Document) -> Grid:
    """Read an SPSS file. Its variable labels are treated as Qualtrics' second header row is."""
    import pyreadstat

    _, stated = pyreadstat.read_sav(io.BytesIO(document.content), metadataonly=True)
    limits.refuse_table(stated.number_rows or 0, stated.number_columns or 0, document.source)
    frame, _ = pyreadstat.read_sav(io.BytesIO(document.content))
    names = stated.column_names
    labels = {name: stated.variable_value_labels.get(name, {}) for name in names}
    # The variables of one question share their labels, and are judged together.
    codes: dict[str, set[Any]] = {}
    for name in names:
        if labels[name]:
            codes.setdefault(repr(labels[name]), set()).update(frame[name].dropna().unique())
    labelled = (
        _labelled(frame[name], labels[name], codes.get(repr(labels[name]), set())) for name in names
    )
    texts = [stated.column_names_to_labels[name] or name for name in names]
    grid = _grid(document.source, "SPSS", map(series_cells, labelled), coded_headers(names, texts))
    return replace(grid, weight=_weight_variable(document.content, stated.variable_storage_width))


def _weight_variable(content: bytes, widths: dict[str, int]) -> str | None:
    """Return the variable that SPSS's WEIGHT BY has set, which pyreadstat does not report.

    The file's header gives its place in a row, counted from 1 in units of eight bytes.
    """
    order = "<" if content[64] else ">"  # the header has a small number here
    (wanted,) = struct.unpack_from(f"{order}i", content, 76)
    place = 1
    for name, width in widths.items():
        if place == wanted:
            return name
        # A long text is stored in pieces of 256 bytes, of which 252 count.
        place += -(-(width + 4 * ((width - 1) // 252) * (width > 256)) // 8)
    return None


def _labelled(
    values: "pd.Series[Any]", labels: dict[Any, str], codes: set[Any]
) -> "pd.Series[Any]":
    """Replace codes by their value labels, unless the labels only name points on a scale."""
    no_answer = {code: label for code, label in labels.items() if label.casefold() in UNRANKED}
    points = labels.keys() - no_answer.keys()
    is_scale = (
        any(parse_rank(labels[code]) == code for code in points)
        or _are_signposts(points, codes - labels.keys() - {""})
        or (len(points) == 2 and values.dtype.kind == "f" and max(points) - min(points) > 2)
    )
    used = no_answer if is_scale else labels
    return values.map(lambda code: used.get(code) or text_of(code), na_action="ignore")


def _are_signposts(labelled: set[Any], unlabelled: set[Any]) -> bool:
    """Return whether only a few points of a scale have labels, and not all but a stray code."""
    between = [code for code in unlabelled if labelled and min(labelled) < code < max(labelled)]
    return bool(unlabelled) and len(labelled) <= max(len(unlabelled), 2 * len(between))


def _grid(source: str, form: str, columns: Iterable[Cells], headers: Iterable[Header]) -> Grid:
    cells = list(columns)
    numbers = np.arange(1, len(cells[0].codes) + 1 if cells else 1, dtype=np.int32)
    return Grid(source, form, cells, numbers, headers=list(headers))
