"""This module reads what varies by ranking and item, such as a price or a screen position."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.rankings.data import Rankings
from rankwright.readers.cells import folded, word_of
from rankwright.readers.entries import Entries, blanked
from rankwright.readers.layouts.attributes import INAPPLICABLE
from rankwright.readers.reading import Reading
from rankwright.readers.side_tables import frame_of
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.values import numbers_in


class Shown(NamedTuple):
    """This holds the varying values and the screen position of each item in each ranking.

    The rows follow the entries of `rankings.spelled_out()`: ranking by ranking, best item first,
    and including the items that a top few leaves out.

    Either field is empty if the file does not have it. An opt-out has no values and no position,
    and a category has no value where it does not apply.
    """

    varying: pd.DataFrame
    positions: Array


def shown_with(entries: Entries, rankings: Rankings, kept: Array, reading: Reading) -> Shown:
    """Return the varying values and the screen position of each item in each ranking.

    `kept` marks which of the entries' rankings are in `rankings`.
    """
    nothing = Shown(pd.DataFrame(), np.zeros(0, dtype=np.int8))
    if not entries.varying and entries.position is None and not reading.price:
        return nothing
    if rankings.unranked == "below" and len(rankings) * rankings.n_items > len(entries.item):
        raise entries.table.error(
            "with --unranked below, --varying needs a row, its rank empty, for each unranked item."
        )
    indexes = _entries_of(rankings.spelled_out(), entries, kept)
    positions = nothing.positions if entries.position is None else entries.position[indexes]
    return Shown(varying_of(entries, indexes, reading), positions.astype(np.int8))


def varying_of(entries: Entries, indexes: Array, reading: Reading) -> pd.DataFrame:
    """Return the varying columns of the entries at `indexes`, as numbers or as categories."""
    by_entry = replace(entries.table, columns=[], numbers=entries.table.numbers[entries.rows])
    inapplicable = [_does_not_apply(column, reading) for column in entries.varying]
    columns = [
        blanked(column, cells) if cells.any() else column
        for column, cells in zip(entries.varying, inapplicable, strict=True)
    ]
    frame, left_out = frame_of(by_entry, columns, reading.categorical, reading.quantities)
    if left_out:
        raise by_entry.error(left_out[0])
    if reading.price:
        frame[price_in(frame, reading)] = _prices(by_entry, entries, frame, reading)
    if not entries.varying:
        return pd.DataFrame()
    aligned = frame.take(indexes)
    is_opt_out = np.array(entries.items, dtype=object)[entries.item[indexes]] == entries.opt_out
    for (name, column), may_lack in zip(aligned.items(), inapplicable, strict=True):
        if (lacks := column.isna() & ~is_opt_out & ~may_lack[indexes]).any():
            raise by_entry.error(f"'{name}' has no value.", column.index[lacks].min())
    return aligned.reset_index(drop=True)


def _does_not_apply(column: Column, reading: Reading) -> Array:
    """Return a mask of the cells of a category that say that it does not apply to the option."""
    is_category = folded(column.name) in map(folded, reading.categorical)
    words = set(map(word_of, reading.results.get("inapplicable", ()))) if is_category else set()
    return column.mapped(
        lambda text: text == INAPPLICABLE or (bool(words) and word_of(text) in words), bool
    )


def price_in(varying: pd.DataFrame, reading: Reading) -> str | None:
    """Return the name of the price column, as the table spells it."""
    wanted = folded(reading.price or "")
    return next((str(name) for name in varying if folded(str(name)) == wanted), None)


def _prices(by_entry: Table, entries: Entries, frame: pd.DataFrame, reading: Reading) -> Array:
    name = price_in(frame, reading)
    if name is None:
        raise by_entry.error(
            f"--price names '{reading.price}', which does not describe the options of a task. "
            f"Those that do are {listing(frame.columns) or 'none'}."
        )
    if folded(name) in map(folded, reading.categorical):
        raise by_entry.error(f"'{name}' cannot be both --price and --categorical.")
    return numbers_in(by_entry, entries.varying[list(frame.columns).index(name)])


def _entries_of(rankings: Rankings, entries: Entries, kept: Array) -> Array:
    """Return the index in the file's `entries` of each item in each of the cleaned `rankings`."""
    n_items = len(entries.items)
    keys = entries.ranking.astype(np.int64) * n_items + entries.item
    by_key = np.argsort(keys, kind="stable")
    # Find each cleaned entry's ranking and item, as `entries` numbers them.
    ranking = np.flatnonzero(kept)[rankings.owners]
    item = pd.Index(entries.items).get_indexer(pd.Index(rankings.items))[rankings.listed]
    wanted = ranking * n_items + item
    indexes: Array = by_key[np.searchsorted(keys[by_key], wanted).clip(max=len(keys) - 1)]
    if (absent := keys[indexes] != wanted).any():
        entry = int(absent.argmax())
        message = (
            f"this ranking has no row for '{entries.items[item[entry]]}', which --varying needs."
        )
        raise entries.table.error(message, entries.first_rows[ranking[entry]])
    return indexes
