"""A grid holds a file's cells as they are, before its header has been found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array


class Cells(NamedTuple):
    """This is a column whose row r holds `texts[codes[r]]`. `series` is its DataFrame source."""

    codes: Array
    texts: Array
    series: "pd.Series[Any] | None" = None


@dataclass(frozen=True)
class Header:
    """This is what the header says about one column. `Column` explains the fields."""

    header: str
    label: str
    question: str = ""
    code: str = ""


@dataclass(frozen=True)
class Grid:
    """This holds the cells of a file, a sheet or a DataFrame.

    Attributes:
        source: The grid's name in messages.
        form: The format in words, such as "JSON lines".
        columns: The cells, column by column.
        numbers: Each row's number, as a spreadsheet shows it.
        part: The name within a workbook or a zip, by which `--sheet` chooses the grid.
        notes: Sentences for the account.
        headers: The headers, if the format stores them separately from the cells.
        weight: The column of weights, if the format stores that.
    """

    source: str
    form: str
    columns: list[Cells]
    numbers: Array
    part: str = ""
    notes: list[str] = field(default_factory=list)
    headers: list[Header] | None = None
    weight: str | None = None


def coded(chunks: Iterable[pd.DataFrame]) -> list[Cells]:
    """Encode the columns chunk by chunk, so a large file never needs a string for every cell."""
    by_chunk = [[cells_of(texts.to_numpy()) for _, texts in chunk.items()] for chunk in chunks]
    return [joined(pieces) for pieces in zip(*by_chunk, strict=True)]


def cells_of(texts: Array) -> Cells:
    codes, distinct = pd.factorize(texts)
    return Cells(codes.astype(np.int16 if len(distinct) < 2**15 else np.int32), distinct)


def joined(pieces: Sequence[Cells]) -> Cells:
    """Return the pieces of a column joined one under another."""
    texts = np.concatenate([piece.texts for piece in pieces])
    if all(map(_counts_up, pieces)) and _are_distinct(texts):
        return Cells(np.arange(len(texts), dtype=np.int32), texts)
    merged = cells_of(texts)
    ends = np.cumsum([len(piece.texts) for piece in pieces])
    lookups = np.split(merged.codes, ends[:-1])
    codes = [lookup[piece.codes] for lookup, piece in zip(lookups, pieces, strict=True)]
    return Cells(np.concatenate(codes), merged.texts)


def _counts_up(piece: Cells) -> bool:
    n_texts = len(piece.texts)
    return len(piece.codes) == n_texts and np.array_equal(piece.codes, np.arange(n_texts))


def _are_distinct(texts: Array) -> bool:
    """Return True if sorting the texts' hashes shows that they all differ.

    For a long column of keys this is faster than a hash table, which would not fit in the cache.
    """
    hashes = np.sort(np.fromiter(map(hash, texts), np.int64, len(texts)))
    return bool(np.all(hashes[1:] != hashes[:-1]))
