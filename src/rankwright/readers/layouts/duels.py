"""These parsers read layout `pairs` from a winner and a loser, scores, chances or counts.

Duels in which a column picks one side are parsed in `tasks`.
"""

import re
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.cells import folded, parse_rank, word_of
from rankwright.readers.doubts import BLANK_WORD, Advice, Doubt
from rankwright.readers.entries import Entries, stack
from rankwright.readers.layouts.tasks import is_drawn, shown_in, slots_of, task_entries
from rankwright.readers.layouts.view import View
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import counts_in, numbers_in

_SIDES = ("first", "second")
_POINTS = r"\d{1,3}(?:\.5)?|1/2"
_SCORELINE = re.compile(rf"(?P<first>{_POINTS}) ?[-:] ?(?P<second>{_POINTS})(?: ?\(.*\))?")


def winner_and_loser(view: View) -> Entries:
    """Read duels from a column of winners and a column of losers."""
    sides = [view.joined("winner"), view.joined("loser")]
    return _duels(view, sides, np.where(is_drawn(view), 0.0, 1.0))


def scores(view: View) -> Entries:
    """Read duels from a column of scores for each side."""
    columns = [view.column("first_score"), view.column("second_score")]
    first, second = (numbers_in(view.table, _without_missing(view, column)) for column in columns)
    return _by_lead(view, first - second)


def scorelines(view: View) -> Entries:
    """Read duels from one column of scores such as 2-1."""
    column = _without_missing(view, view.column("score"))
    lead = column.mapped(lead_in)
    if (unknown := np.isnan(lead) & column.filled()).any():
        row = unknown.argmax()
        advice = Advice("If it means no result", {"missing": [column.cell(row)]})
        message = f"'{column.cell(row)[:80]}' in column '{column.name}' is no score such as 2-1."
        raise view.table.error(message, row, [advice])
    return _by_lead(view, lead)


def lead_in(text: str) -> float | None:
    """Return the first side's lead in a score such as "2-1", "0:3" or "½–½", or else None."""
    match = _SCORELINE.fullmatch(folded(text).replace("1⁄2", "1/2"))
    if match is None:
        return None
    first, second = (float(points.replace("1/2", "0.5")) for points in match.groups())
    return first - second


def chances(view: View) -> Entries:
    """Read duels from a number between a sure win for one side and a sure win for the other.

    The likelier side wins, and the midpoint is a draw.
    """
    column = view.column("chance")
    numbers = column.mapped(parse_rank)
    ends = [parse_rank(next(iter(view.reading.results.get(side, ())), "")) for side in _SIDES]
    first, second = np.array(ends, dtype=float)
    if np.isnan(first + second):
        raise _unknown_scale(view, column, numbers)
    lead = np.round(0.5 - (numbers - first) / (second - first), 9)
    is_between = np.abs(lead) < 0.5
    meant = view.meanings(column, {"first": 1, "second": -1, "draw": 0}, settled=is_between)
    is_chance = is_between & np.isnan(meant) & _without_missing(view, column).filled()
    note = f"'{column.name}' is a chance. The likelier side counts as the winner, however narrowly."
    return _duels(view, slots_of(view), np.where(is_chance, lead, meant)).noting(note)


def _unknown_scale(view: View, column: Column, numbers: Array) -> Doubt:
    first, second = (view.columns(side)[0].name for side in _SIDES)
    fractions = numbers[numbers % 1 > 0]
    scales = [(BLANK_WORD, BLANK_WORD)]
    if len(fractions) and np.all(fractions // 1 == 1):
        scales = [("1", "2")]
    elif len(fractions) and np.all(fractions // 1 == 0):
        scales = [("1", "0"), ("0", "1")]
    advice = [
        Advice(
            f"If {one} is a sure win for '{first}', and {other} for '{second}'",
            {"results": [f"first={one}", f"second={other}"]},
        )
        for one, other in scales
    ]
    message = f"the fractions in '{column.name}' have no known meaning. They may be chances."
    return view.table.error(message, advice=advice)


def win_counts(view: View) -> Entries:
    """Parse rows that count each side's wins, as in R's BradleyTerry2, or that flag one outcome."""
    leads = {"first_wins": 1.0, "second_wins": -1.0, "draws": 0.0}
    counts = {role: counts_in(view.table, view.column(role)) for role in leads if role in view}
    sides = slots_of(view)
    n_games = sum(counts.values(), np.zeros(len(view.table)))
    if np.isin(list(counts.values()), (0, 1)).all() and n_games.max() == 1:
        lead = counts["first_wins"] - counts["second_wins"]
        return _duels(view, sides, np.where(n_games == 1, lead, np.nan))
    outcomes = [
        replace(_duels(view, sides, np.full(len(view.table), leads[role])), weights=weights)
        for role, weights in counts.items()
    ]
    return stack(outcomes)


def square(view: View) -> Entries:
    """Parse a table in which each cell counts the wins of its row's item over its column's."""
    table = view.table
    item = view.column("item")
    columns = view.columns("opponents")
    names = list(dict.fromkeys([*(column.name for column in columns), *item.values]))
    limits.refuse_above(limits.ITEMS, len(names), "items", table.source)
    wins = np.column_stack([counts_in(table, column) for column in columns])
    of_row = item.mapped(names.index, np.int32)
    rows, losers = np.nonzero(wins * (of_row[:, None] != np.arange(len(columns))))
    return Entries(
        table,
        ranking=np.repeat(np.arange(len(rows)), 2),
        item=np.column_stack([of_row[rows], losers]).ravel(),
        rank=np.tile([1.0, 2.0], len(rows)),
        items=names,
        first_rows=rows,
        weights=wins[rows, losers],
        unranked="not-shown",
    )


def _without_missing(view: View, column: Column) -> Column:
    if not view.reading.missing:
        return column
    missing = view.missing
    texts = ["" if word_of(text) in missing else text for text in column.values]
    return replace(column, values=np.array(texts, dtype=object), series=None)


def _by_lead(view: View, lead: Array) -> Entries:
    return _duels(view, slots_of(view), -lead if view.reading.best == "lowest" else lead)


def _duels(view: View, sides: list[Column], lead: Array) -> Entries:
    """Return duels from the first side's lead: above 0 is a win, 0 a draw, and NaN no result."""
    ranks = np.column_stack([lead < 0, lead > 0])
    return task_entries(view, shown_in(view, sides), ranks, {"no result": np.isnan(lead)})
