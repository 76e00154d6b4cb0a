"""This module reads an anchored MaxDiff, where people also say which items they would take."""

import numpy as np
import pandas as pd

from rankwright.arrays import Array, turns_of
from rankwright.rankings.data import Rankings
from rankwright.readers.entries import Entries
from rankwright.readers.layouts.forms import roles_by_task
from rankwright.readers.layouts.view import View
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.words import tokens

_MEANINGS = {"accepted": 1, "rejected": -1, "some": 0}


def anchors_of(entries: Entries, rankings: Rankings, kept: Array, reading: Reading) -> pd.DataFrame:
    """Return a row for each answer on whether a person would take an item at all.

    The columns are `ranking` (the number of one of the person's rankings), `item` (the item's
    number) and `takes`. `kept` marks which of the entries' rankings are in `rankings`.
    """
    if "anchor" not in reading.roles:
        return pd.DataFrame()
    view = View(entries.table, reading, reading.roles)
    columns = view.columns("anchor")
    signs = np.column_stack([view.meanings(column, _MEANINGS) for column in columns])
    named = [_item_named(column, entries.items) for column in columns]
    is_by_task = "some" in reading.results
    if entries.entry_rows is not None and len(columns) == 1:
        answers = _by_entry(entries, signs[entries.entry_rows, 0], is_by_task)
    elif None not in named:
        ranking, anchor_column = np.indices((len(entries.first_rows), len(columns))).reshape(2, -1)
        item = np.array(named)[anchor_column]
        answers = pd.DataFrame({"ranking": ranking, "item": item})
        answers["sign"] = signs[entries.first_rows[ranking], anchor_column]
    elif len(columns) == len(roles_by_task(reading)):
        turn = turns_of(entries.first_rows, queue=np.arange(len(entries.first_rows)))
        is_by_task = True
        answers = _by_entry(entries, signs[entries.rows, turn[entries.ranking]], is_by_task)
    else:
        raise entries.table.error(
            "--anchor names a column for each task, or for each item one that ends in its name."
        )
    answers = answers[kept[answers["ranking"]] & (answers["sign"].abs() == 1)]
    numbers = pd.Index(list(rankings.items)).get_indexer(pd.Index(entries.items))
    ranking = (np.cumsum(kept) - 1)[answers["ranking"]]
    anchors = pd.DataFrame(
        {"ranking": ranking, "item": numbers[answers["item"]], "takes": answers["sign"] > 0}
    )
    # A person is asked about an item once, however many of their rows repeat the answer.
    is_repeat = anchors.assign(ranking=rankings.respondents[ranking]).duplicated() & (
        not is_by_task
    )
    anchors = anchors[(anchors["item"] >= 0) & ~is_repeat].reset_index(drop=True)
    if anchors.empty:
        raise entries.table.error("the columns of --anchor hold no answer.")
    return anchors


def _item_named(column: Column, items: list[str]) -> int | None:
    """Return the index of the item whose name ends the header, preferring the longest name."""
    words = tokens(column.label or column.header)
    ending = [
        index for index, item in enumerate(items) if words[-len(tokens(item)) :] == tokens(item)
    ]
    return max(ending, key=lambda index: len(items[index]), default=None)


def _by_entry(entries: Entries, signs: Array, is_by_task: bool) -> pd.DataFrame:
    """Return each entry's answer as a sign.

    If a task's answer is "some", its best item is taken, its worst is not, and the rest are
    unknown.
    """
    answers = pd.DataFrame({"ranking": entries.ranking, "item": entries.item, "sign": signs})
    if is_by_task:
        of_task = answers.groupby("ranking")["sign"].transform("first")
        ranks = pd.Series(entries.rank).groupby(entries.ranking)
        is_best, is_worst = (ranks.rank("max", ascending=way) == 1 for way in (True, False))
        answers["sign"] = of_task.where(of_task != 0, 1.0 * is_best - is_worst)
    return answers
