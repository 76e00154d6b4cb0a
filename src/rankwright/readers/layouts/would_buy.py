"""This module reads the second half of a dual response: "Would you buy the one you picked?"."""

from dataclasses import replace

import pandas as pd

from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries
from rankwright.readers.layouts.view import View


def with_would_buy(view: View, entries: Entries) -> Entries:
    """Add each task's answer: 1 for yes, 0 for no, and NaN for none.

    If a task spans rows, the answer may stand on all of them or only on one.
    """
    if "would_buy" not in view:
        return entries
    column = view.column("would_buy")
    said = pd.Series(view.meanings(column, {"accepted": 1, "rejected": 0})[entries.rows])
    ranks = pd.Series(entries.rank).groupby(entries.ranking)
    is_pick = (ranks.rank("max") == 1).to_numpy()
    anywhere = said.groupby(entries.ranking).max()
    of_pick = said.where(is_pick).groupby(entries.ranking).max()
    if len(said_no := anywhere.index[of_pick < anywhere]):
        message = f"'{column.name}' says no for the pick, but yes in another row of this task."
        raise view.table.error(message, entries.first_rows[said_no[0]])
    has_pick = pd.Series(is_pick).groupby(entries.ranking).any()
    answers = anywhere.where(has_pick)
    blank = answers.index[has_pick & answers.isna()]
    if len(blank) and answers.min() == 1 and not view.knows_blanks("rejected"):
        advice = [
            Advice("If it means no", {"results": ["rejected="]}),
            Advice("If it means no answer", {"missing": [""]}),
        ]
        message = f"'{column.name}' never says no, so it is unclear what an empty cell means."
        raise view.table.error(message, entries.first_rows[blank[0]], advice)
    return replace(entries, would_buy=answers.reindex(range(len(entries.first_rows))).to_numpy())
