"""Layouts `choices` and `maxdiff` with a row for each item shown."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.cells import word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import DECLINED, NO_PICK, Entries
from rankwright.readers.layouts.groups import grouped_entries, only_available, positions_within
from rankwright.readers.layouts.tasks import MARKS
from rankwright.readers.layouts.view import View
from rankwright.readers.tables.values import counts_in

# In the role `option`, for tasks whose rows no column numbers.
ROW_IN_TASK = "(row in task)"
_DRAW = 0.5


def marked(view: View) -> Entries:
    """The rows that were picked are marked, in one column or in one for each end."""
    if "marks" in view:
        signs = view.meanings(view.column("marks"), MARKS | {"draw": _DRAW})
    else:
        best = view.meanings(view.column("best_marks"), {"best": 1, "neither": 0})
        worst = view.meanings(view.column("worst_marks"), {"worst": 1, "neither": 0})
        signs = np.nan_to_num(best) - np.nan_to_num(worst)
    return _ranked(view, _entries(view), np.nan_to_num(signs))


def named(view: View) -> Entries:
    """A column names the pick, on any or all of the task's rows."""
    entries = _entries(view)
    signs = np.zeros(len(view.table), dtype=np.float32)
    for role, sign in (("chosen", 1), ("best", 1), ("worst", -1)):
        if role in view:
            signs += sign * _is_named(view, role, entries.ranking)
    ranked = _ranked(view, entries, signs)
    if "chosen" not in view:
        return ranked
    declined = np.bincount(entries.ranking, view.declines(view.column("chosen"))) > 0
    return replace(ranked, faults={DECLINED: declined & ranked.faults[NO_PICK], **ranked.faults})


def counted(view: View) -> Entries:
    """Each row counts those who chose its item, and so is a choice with a frequency."""
    counts = counts_in(view.table, view.column("counts"))
    shown = only_available(view, _entries(view), counts > 0)
    picks = np.flatnonzero(counts[shown.rows] > 0)
    task = shown.ranking[picks]
    sizes = np.bincount(shown.ranking)
    limits.refuse_above(limits.ROWS, sizes[task].sum(), "options shown", view.table.source)
    ranking = np.repeat(np.arange(len(picks)), sizes[task])
    task_starts = np.cumsum(sizes) - sizes
    by_task = np.argsort(shown.ranking, kind="stable")
    entry = by_task[task_starts[task][ranking] + positions_within(ranking) - 1]
    return replace(
        shown,
        ranking=ranking,
        item=shown.item[entry],
        rank=np.where(entry == picks[ranking], 1.0, 2.0),
        first_rows=shown.rows[picks],
        entry_rows=shown.rows[entry],
        varying=[column.take(entry) for column in shown.varying],
        position=None if shown.position is None else shown.position[entry],
        weights=counts[shown.rows[picks]],
    )


def _entries(view: View) -> Entries:
    entries = grouped_entries(view, "task", np.zeros(len(view.table), dtype=np.float32))
    return replace(entries, unranked="not-shown")


def _ranked(view: View, entries: Entries, signs: Array) -> Entries:
    faults = {NO_PICK: np.bincount(entries.ranking, signs != 0) == 0}
    return only_available(view, replace(entries, rank=-signs, faults=faults), signs != 0)


def _is_named(view: View, role: str, tasks: Array) -> Array:
    """Whether each row is its task's pick, which names the row's `option` or else its item."""
    column = view.column(role)
    missing = view.missing
    words = column.mapped(lambda text: None if word_of(text) in missing else word_of(text), object)
    of_task = pd.Series(words).groupby(tasks).transform("first").to_numpy()
    if list(view.roles.get("option", ())) == [ROW_IN_TASK]:
        own = positions_within(tasks).astype(str).astype(object)
    else:
        own = view.joined("option" if "option" in view else "item").mapped(word_of, object)
    is_pick: Array = own == of_task
    is_found = np.bincount(tasks, is_pick)[tasks] > 0
    is_understood = (is_found | view.declines(column)) & (words == of_task)
    if (wrong := pd.notna(words) & ~is_understood).any():
        row = wrong.argmax()
        message = (
            f"'{column.cell(row)[:80]}' in column '{column.name}' is not the task's one pick "
            "among its rows. If it means no answer, name it with --missing."
        )
        declined = Advice('If it means "none of these"', {"opt_out": column.cell(row)})
        raise view.table.error(message, row, [declined] if role == "chosen" else [])
    return is_pick
