"""This module reads each ranking's weight from the survey or from the table of respondents."""

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings import people
from rankwright.rankings.data import Rankings
from rankwright.readers.cleaning.respondents import RespondentIndex
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries
from rankwright.readers.side_tables import keys_of, match_keys
from rankwright.readers.tables.table import Table
from rankwright.readers.tables.values import numbers_in

NO_WEIGHT = Advice("If the column does not hold weights", {"weight": "none"})


def weights_in(
    name: str, entries: Entries, given_by: RespondentIndex, respondent_table: Table | None
) -> Array:
    """Return each ranking's weight. A ranking that names no item needs none, and gets 0."""
    answered = np.bincount(entries.ranking, minlength=len(entries.first_rows)) > 0
    table = entries.table
    rows = entries.first_rows
    if respondent_table is not None and respondent_table.called(name) and not table.called(name):
        table = respondent_table
        key_rows = match_keys(
            keys_of(respondent_table), list(given_by.names), respondent_table.source, "respondents"
        )
        rows = key_rows[given_by.of_ranking]
        if (absent := answered & (rows < 0)).any():
            key = given_by.names[given_by.of_ranking[absent.argmax()]]
            raise respondent_table.error(f"the respondent '{key}' has no row, and so no '{name}'.")
    by_row = numbers_in(table, table.named(name), advice=[NO_WEIGHT])
    weights: Array = np.where(answered, by_row[rows], 0)
    if (wrong := ~((weights >= 0) & (weights < 1e12))).any():
        message = f"'{name}' must be a number from 0 to 10¹²."
        raise table.error(message, rows[wrong.argmax()], [NO_WEIGHT])
    if entries.entry_rows is not None and table is not respondent_table:
        changed = by_row[entries.entry_rows] != weights[entries.ranking]
        if changed.any():
            row = entries.entry_rows[changed.argmax()]
            raise table.error(f"'{name}' changes within one ranking.", row, [NO_WEIGHT])
    return weights


def effective_size(rankings: Rankings) -> float:
    """Return Kish's (Σw)² / Σw² over the respondents' weights w, or Σw for frequencies."""
    if rankings.weight_kind == "frequency":
        return float(rankings.weights.sum())
    return people.effective_size(people.Respondents.of(rankings).weights)
