"""This module turns a grid into a table, skipping titles, units, empty rows and totals."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress, count, islice

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.readers.cells import are_clean, cleaned, is_missing, parse_rank
from rankwright.readers.tables.amounts import split_amount
from rankwright.readers.tables.grid import Cells, Grid, Header, cells_of
from rankwright.readers.tables.headers import header_rows, headers_in
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.words import SUMMARY

_TOP_ROWS = 60
_RULE = re.compile(r"[-=_*`]{3,}")


def table_of(grid: Grid, has_header: bool = True) -> Table:
    """Find the grid's header, and return the rows of data below it as named columns."""
    columns = list(map(_cleaned, grid.columns))
    if grid.headers is None:
        columns = [column for column in columns if not column.is_empty]
    if all(column.is_empty for column in columns):
        raise RankwrightError(f"{grid.source} is empty.")
    in_body = np.logical_or.reduce([column.filled() for column in columns])
    top_rows = list(islice(compress(count(), in_body), _TOP_ROWS))
    top = [[column.cell(row) for column in columns] for row in top_rows]
    if grid.headers is not None:
        header, headers = range(0), grid.headers
    elif has_header:
        header = header_rows(top, grid.numbers[top_rows])
        headers = headers_in(top[header.start : header.stop])
    else:
        header, headers = _title_rows(top), [Header("", "")] * len(columns)
    in_body[top_rows[: header.stop]] = False
    if not in_body.any():
        raise RankwrightError(f"{grid.source} has no rows below its header.")
    if header.stop > 1:  # header rows among a DataFrame's values have turned its numbers into text
        columns = [replace(column, series=None) for column in columns]
    first_row = int(in_body.argmax())
    # A slice avoids copying the columns.
    rows = slice(first_row, None) if in_body[first_row:].all() else in_body
    body = [
        replace(column, **vars(column_header)).take(rows)
        for column, column_header in zip(columns, headers, strict=True)
    ]
    row_above = grid.numbers[top_rows[header.stop - 1]] if header else grid.numbers[top_rows[0]] - 1
    notes = [f"Skipped the title in row {grid.numbers[top_rows[0]]}."] if header.start else []
    table = Table(
        source=grid.source,
        form=grid.form,
        columns=_with_names([column for column in body if column.header or not column.is_empty]),
        numbers=grid.numbers[rows],
        header_rows=[int(row_above)],
        notes=[*grid.notes, *notes],
    )
    return _without_other_rows(_without_units(table))


def _cleaned(cells: Cells) -> Column:
    if are_clean(cells.texts):
        return Column("", cells.codes, cells.texts, series=cells.series)
    merged = cells_of(np.array(list(map(cleaned, cells.texts)), dtype=object))
    return Column("", merged.codes[cells.codes], merged.texts, series=cells.series)


def _title_rows(top: list[list[str]]) -> range:
    """Return an empty header range that starts below the title, for a file without a header.

    The title is the first rows, for as long as none of their cells occurs again.
    """
    uses = Counter(cell for row in top for cell in row if cell)
    start = next((index for index, row in enumerate(top) if max(map(uses.__getitem__, row)) > 1), 0)
    return range(start, start)


def _with_names(columns: list[Column]) -> list[Column]:
    """Give each column a unique name: "column 3" for a blank header, "PTS (2)" for a repeat."""
    uses = Counter(column.header for column in columns)
    seen: Counter[str] = Counter()
    named = []
    for number, column in enumerate(columns, 1):
        name = column.header or f"column {number}"
        seen[name] += 1
        if uses[name] > (1 if column.header else 0):
            name = f"{name} ({seen[name]})"
        named.append(replace(column, name=name))
    return named


def _without_units(table: Table) -> Table:
    """Skip a first row that only gives the columns' units, such as "$" or "[kg]"."""
    cells = [column.cell(0) for column in table.columns]
    if len(table) < 3 or any(re.search(r"\d", cell) for cell in cells):
        return table
    filled = [column for column in table.columns if not is_missing(column.cell(0))]
    if not filled or not all(map(_starts_with_unit, filled)):
        return table
    note = f"Skipped the units in row {table.numbers[0]}."
    header_numbers = [*table.header_rows, table.numbers[0]]
    rest = table.take(np.arange(1, len(table)))
    return replace(rest, header_rows=header_numbers, notes=[*table.notes, note])


def _starts_with_unit(column: Column) -> bool:
    first, *others = column.values[column.codes[:_TOP_ROWS]]
    numbers = [split_amount(cell) for cell in others if not is_missing(cell)]
    is_unit = parse_rank(first) is None and split_amount(f"1 {first.strip('[]()')}") is not None
    return is_unit and bool(numbers) and None not in numbers


def _without_other_rows(table: Table) -> Table:
    repeats = _repeated_headers(table)
    skipped = repeats | _summaries(table)
    if skipped.all():
        raise table.error("there are no rows below the header.")
    if not skipped.any():
        return table
    note = f"Skipped a repeated header or a summary in row {listing(table.numbers[skipped])}."
    header_numbers = [*table.header_rows, *table.numbers[repeats]]
    return replace(table.take(~skipped), header_rows=header_numbers, notes=[*table.notes, note])


def _repeated_headers(table: Table) -> Array:
    repeats = np.ones(len(table), dtype=bool)
    for column in table.columns:
        repeats &= np.asarray(column.values == column.header)[column.codes]
    # In a file without a header, the first answer was taken for one. Its repeats are answers too.
    headers = {column.header for column in table.columns}
    if repeats.any() and len(headers.intersection(table.columns[0].values)) > 1:
        repeats[:] = False
    return repeats


def _summaries(table: Table) -> Array:
    """Return a mask of the last rows that begin with a line of dashes or a word such as "Total".

    The text must not begin any other row, or it could be an item or a respondent.
    """
    first = table.columns[0]
    summaries = np.zeros(len(table), dtype=bool)
    for row in range(max(1, len(table) - 3), len(table)):
        if SUMMARY.match(first.cell(row)) or _RULE.fullmatch(first.cell(row)):
            summaries[row] = np.count_nonzero(first.codes == first.codes[row]) == 1
    return summaries
