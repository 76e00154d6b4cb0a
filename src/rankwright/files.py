"""These functions write files atomically, and write CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from rankwright.arrays import Array
from rankwright.lazy import pd

Location: TypeAlias = str | os.PathLike[str]

_ROWS_AT_ONCE = 200_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: Location) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` once the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial-{os.getpid()}-{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        error.filename = str(target)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Location, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Location, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Location) -> Any:
    return json.loads(Path(path).read_bytes())


def write_arrays(path: Location, arrays: dict[str, Any]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_arrays(path: Location) -> dict[str, Array]:
    with np.load(path, allow_pickle=False) as stored:
        return dict(stored)


def _escape_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def csv_text(table: pd.DataFrame, *, header: bool = True) -> str:
    """Return the table as CSV. Text that looks like a formula gets a leading apostrophe."""
    safe = table.rename(columns=_escape_formula)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(
                position, safe.iloc[:, position].astype(object).map(_escape_formula).array
            )
    return safe.to_csv(index=False, header=header, lineterminator="\n", float_format="%.10g")


def write_csv(path: Location, table: pd.DataFrame) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
            file.write(csv_text(table.iloc[start : start + _ROWS_AT_ONCE], header=start == 0))


def write_lines(path: Location, columns: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
    """Write a few trusted rows as CSV without loading pandas. Formulas are not escaped."""
    text = io.StringIO()
    cells = (
        [f"{cell:.10g}" if isinstance(cell, float) else cell for cell in line] for line in lines
    )
    csv.writer(text, lineterminator="\n").writerows([columns, *cells])
    write_text(path, text.getvalue())


def read_tables(paths: Sequence[Location], columns: Sequence[str] = ()) -> pd.DataFrame:
    """Read and concatenate result tables. Without paths, return an empty table with `columns`."""
    if not paths:
        return pd.DataFrame(columns=list(columns))
    return pd.concat([pd.read_csv(path) for path in paths], ignore_index=True)
