"""These parsers read `choices`, `maxdiff` and `products` with a row for each item shown."""

from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.cells import folded, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import DECLINED, NO_PICK, Entries
from rankwright.readers.layouts.groups import (
    first_rows_of,
    grouped_entries,
    only_available,
    positions_within,
)
from rankwright.readers.layouts.view import View
from rankwright.readers.picks import MARK_SIGNS, named_position, position_number
from rankwright.readers.tables.grid import cells_of
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import counts_in

# The role `option` has this value if no column numbers the rows of a task.
ROW_IN_TASK = "(row in task)"
_DRAW = 0.5


def marked(view: View) -> Entries:
    """Parse tasks whose picked rows are marked, in one column or in one each for best and worst."""
    if "marks" in view:
        signs = view.meanings(view.column("marks"), MARK_SIGNS | {"draw": _DRAW})
    else:
        best = view.meanings(view.column("best_marks"), {"best": 1, "neither": 0})
        worst = view.meanings(view.column("worst_marks"), {"worst": 1, "neither": 0})
        signs = np.nan_to_num(best) - np.nan_to_num(worst)
    return _ranked(view, _entries(view), np.nan_to_num(signs))


def named(view: View) -> Entries:
    """Parse tasks in which a column names the pick, on any or all of the task's rows."""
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
    """Parse rows that count how many chose their item. Each becomes a choice with that weight."""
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
    """Return whether each row is the one that its task's pick names."""
    column = view.column(role)
    options = _option_names(view, tasks)
    picks = _spelled_as(options, view, column)
    # A task's pick is on the first of its rows that has one, and the others have to agree.
    answered = picks.filled()
    source_rows = first_rows_of(tasks)
    answered_rows = np.flatnonzero(answered)[::-1]
    source_rows[tasks[answered_rows]] = answered_rows
    task_picks = picks.take(source_rows[tasks])
    is_pick: Array = named_position(task_picks, [options]) == 0
    is_found = np.bincount(tasks, is_pick)[tasks] > 0
    agrees = named_position(picks, [task_picks]) == 0
    is_understood = (is_found | view.declines(column)) & agrees
    if (wrong := answered & ~is_understood).any():
        row = wrong.argmax()
        message = (
            f"'{column.cell(row)[:80]}' in column '{column.name}' is not the task's one pick "
            "among its rows. If it means no answer, name it with --missing."
        )
        declined = Advice('If it means "none of these"', {"opt_out": column.cell(row)})
        raise view.table.error(message, row, [declined] if role == "chosen" else [])
    return is_pick


def _option_names(view: View, tasks: Array) -> Column:
    """Return what a pick calls each row: its option's number if it has one, or else its item."""
    if list(view.roles.get("option", ())) != [ROW_IN_TASK]:
        return view.joined("option" if "option" in view else "item")
    cells = cells_of(positions_within(tasks).astype(str).astype(object))
    return Column(ROW_IN_TASK, cells.codes, cells.texts)


def _spelled_as(options: Column, view: View, picks: Column) -> Column:
    """Return the picks spelled as the options are. "B" or "2.00" becomes "2", and no answer ""."""
    missing = view.missing
    names = set(map(folded, options.values))
    name_by_word = {word_of(name): name for name in options.values}
    number_by_word = {
        word_of(word): str(number)
        for meaning, words in view.reading.results.items()
        if "option" in view and (number := position_number(meaning))
        for word in words
    }

    def spelled(text: str) -> str:
        word = word_of(text)
        if word in missing:
            return ""
        if word in number_by_word:
            word = number_by_word[word]
        elif folded(text) in names:
            return text  # the versions 3.1 and 3.10 are equal as numbers, but are two items
        return str(name_by_word.get(word, word))

    return replace(picks, values=np.array(list(map(spelled, picks.values)), dtype=object))
