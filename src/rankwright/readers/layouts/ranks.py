"""These parsers read cells of ranks or ratings: `long`, `item-columns` and `judge-columns`."""

from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers import limits
from rankwright.readers.cells import folded, parse_rank, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries, Vocabulary, row_entries
from rankwright.readers.layouts.groups import grouped_entries, only_available
from rankwright.readers.layouts.view import View
from rankwright.readers.tables.table import Column, Table

# The rank of a word that means last. It is exact in 32 bits.
_LAST = 2.0**29


def long(view: View) -> Entries:
    """Read a row for each item of each ranking."""
    view = _without_blank_rows(_of_the_question(view))
    ranks = ranks_in(view, view.column("rank"))
    is_ranked = ~np.isnan(ranks)
    entries = only_available(view, grouped_entries(view, "ranking", ranks), is_ranked)
    if "available" not in view or not (view.reading.unranked or np.isfinite(entries.rank).all()):
        return entries
    # Only the items that were offered and not ranked go below the rest, not every absent item.
    rest = np.inf if view.reading.unranked == "below" else np.nan
    return replace(entries, rank=np.nan_to_num(entries.rank, nan=rest), unranked="not-shown")


def item_columns(view: View) -> Entries:
    """Read a ranking from each row, with a column of ranks for each item."""
    columns = view.columns("items")
    limits.refuse_above(limits.ITEMS, len(columns), "items", view.table.source)
    if "shown" in view:
        view.one_each("shown", len(columns))
        ranks = np.column_stack([ranks_in(view, column) for column in columns])
        return row_entries(view.table, view.items_in(view.columns("shown")), ranks)
    labels = [column.label or column.name for column in columns]
    names = list(view.one_each("names", len(columns)) if "names" in view else labels)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise view.table.error(f"two columns are both the item '{twice}'.")
    every_row = np.arange(len(view.table), dtype=np.int32)
    rows = []
    ranks_by_item = []
    for column in columns:
        numbers = ranks_in(view, column)
        is_ranked = ~np.isnan(numbers)
        rows.append(every_row[is_ranked])
        ranks_by_item.append(numbers[is_ranked])
    return Entries(
        view.table,
        ranking=np.concatenate(rows),
        item=np.repeat(np.arange(len(columns), dtype=np.int32), list(map(len, rows))),
        rank=np.concatenate(ranks_by_item),
        items=names,
        first_rows=every_row,
    )


def judges_ranks(view: View) -> Entries:
    """Read a ranking from each judge's column of ranks, where the rows are items."""
    table = view.table
    item = view.column("item")
    limits.refuse_above(limits.ITEMS, len(table), "items", table.source)
    if not item.filled().all() or len(item.values) < len(table):
        raise table.error(f"column '{item.name}' does not give each row's item a name of its own.")
    ranks = np.array([ranks_in(view, judge) for judge in view.columns("judges")])
    return _by_judge(view, list(item.values), np.broadcast_to(item.codes, ranks.shape), ranks)


def judges_orders(view: View) -> Entries:
    """Read a ranking from each judge's column of items, where the rows are places."""
    names, codes = view.items_in(view.columns("judges"))
    return _by_judge(view, names, codes.T, ranks_in(view, view.column("place")))


def _by_judge(view: View, names: list[str], codes: Array, ranks: Array) -> Entries:
    """Return entries from judge × row arrays, in a transposed table that has a row per judge."""
    judges = view.columns("judges")
    numbers = np.array([view.table.columns.index(judge) + 1 for judge in judges])
    turned = Table(view.table.source, view.table.form, [], numbers, notes=view.table.notes)
    keys = np.array([judge.name for judge in judges], dtype=object)
    entries = row_entries(turned, Vocabulary(names, codes), ranks)
    entries = replace(entries, respondent=Column("", np.arange(len(judges)), keys))
    return entries.noting("Each judge has a column, so a ranking's row is that column's number.")


def ranks_in(view: View, column: Column) -> Array:
    """Return each cell's number, signed so that the lowest is best, and NaN for no answer."""
    missing = view.missing
    missing_numbers = [number for number in map(parse_rank, missing) if number is not None]
    parsed = (np.nan if folded(text) in missing else parse_rank(text) for text in column.values)
    numbers = np.array([-np.inf if number is None else number for number in parsed])
    numbers[np.isin(numbers, missing_numbers)] = np.nan
    last = set(map(word_of, view.reading.results.get("last", ())))
    is_last = np.array([bool(last) and word_of(text) in last for text in column.values])
    numbers[is_last] = -_LAST if view.reading.best == "highest" else _LAST
    least = {None: 1e-9, "zero": 0.0}.get(view.reading.best, -1e300)
    if (wrong := numbers < least).any():
        row = wrong[column.codes].argmax()
        words = list(column.values[wrong][:8])
        advice = [Advice("If it means no answer", {"missing": words})]
        if "rank" in view:
            as_last = {"results": [f"last={word}" for word in words]}
            advice.append(Advice("If such items come last, as those that did not finish", as_last))
        message = f"'{column.cell(row)[:80]}' in column '{column.name}' is not a rank."
        raise view.table.error(message, row, advice)
    # Use float32, which halves the memory, if that changes no number.
    small = np.clip(numbers, -1e9, 1e9).astype(np.float32)
    ranks: Array = small if np.array_equal(small, numbers, equal_nan=True) else numbers
    return np.asarray((-ranks if view.reading.best == "highest" else ranks)[column.codes])


def _of_the_question(view: View) -> View:
    if "question" not in view:
        return view
    column = view.column("question")
    wanted = folded(view.reading.question or "")
    rows = column.mapped(lambda text: folded(text) == wanted, bool)
    if not rows.any():
        raise view.table.error(
            f"no row has the question '{view.reading.question}'. "
            f"Column '{column.name}' holds {listing(column.values)}."
        )
    return replace(view, table=view.table.take(rows))


def _without_blank_rows(view: View) -> View:
    table = view.table
    is_blank = ~np.any(
        [column.filled() for column in view.columns("item", "attributes", "rank")], axis=0
    )
    if not is_blank.any() or is_blank.all():
        return view
    note = f"Skipped {is_blank.sum():,} rows with no item and no rank."
    return replace(view, table=replace(table.take(~is_blank), notes=[*table.notes, note]))
