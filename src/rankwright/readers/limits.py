"""These are the limits on input. Larger input is refused before it costs time or memory."""

from rankwright.errors import RankwrightError

FILE_BYTES = 1_000_000_000
UNPACKED_WORKBOOK_BYTES = 250_000_000
READING_BYTES = 5_000_000
FILES_IN_ZIP = 100
ROWS = 30_000_000
COLUMNS = 10_000
CELLS = 200_000_000
CELLS_IN_SHEET = 20_000_000
RANKINGS = 2_000_000
OPTIONS = 100  # positions on the screen in one task
ITEMS = 3_000


def refuse_table(n_rows: int, n_columns: int, source: object) -> None:
    """Raise an error if a table has too many rows, columns or cells."""
    refuse_above(ROWS, n_rows, "rows", source)
    refuse_above(COLUMNS, n_columns, "columns", source)
    refuse_above(CELLS, n_rows * n_columns, "cells", source)


def refuse_above(limit: int, count: float, what: str, source: object) -> None:
    if count > limit:
        raise RankwrightError(f"{source}: {count:,.0f} {what} is past the limit of {limit:,}.")
