"""Who gave each ranking."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings
from rankwright.readers.entries import Entries
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Table


class RespondentIndex(NamedTuple):
    """Each ranking's respondent as an index into `names`."""

    of_ranking: Array
    names: Array


def people_of(entries: Entries, reading: Reading) -> RespondentIndex:
    """By their keys. Without any, people are numbered by their row, or else by their ranking."""
    table = entries.table
    rows = entries.first_rows
    named = reading.roles.get("respondent") or reading.roles.get("ranking", ())[:1]
    key = table.named(named[0]) if named else entries.respondent
    if key is None:
        # The rankings in one row are one person's, unless the row only counts them.
        by_row = entries.entry_rows is None and entries.weights is None
        serials = table.serials(rows) if by_row else np.arange(1, len(rows) + 1)
        numbers, codes = np.unique(serials, return_inverse=True)
        return RespondentIndex(codes, np.array(list(map(str, numbers.tolist())), dtype=object))
    # A row without a key is a respondent of its own, under a negative number.
    codes, distinct = pd.factorize(np.where(key.filled()[rows], key.codes[rows], -1 - rows))
    names = key.values[np.maximum(distinct, 0)]
    for at in np.flatnonzero(distinct < 0):
        names[at] = f"(row {table.numbers[-1 - distinct[at]]})"
    return RespondentIndex(codes, names)


def count_skipped(table: Table, entries: Entries, reading: Reading) -> int:
    """The people in the whole `table` who ranked nothing. It may hold other questions' rows."""
    people = people_of(entries, reading)
    ranks_some = np.zeros(len(people.of_ranking), dtype=bool)
    ranks_some[entries.ranking[~np.isnan(entries.rank)]] = True
    answered = pd.unique(people.of_ranking[ranks_some])
    keys = reading.roles.get("respondent")
    n_named = np.count_nonzero(table.named(keys[0]).values != "") if keys else 0
    return max(len(people.names), int(n_named)) - len(answered)


def with_respondents(rankings: Rankings, people: RespondentIndex, kept: Array) -> Rankings:
    """The `kept` rankings with their respondents named."""
    codes, distinct = pd.factorize(people.of_ranking[kept])
    return replace(rankings, respondents=codes, respondent_names=tuple(people.names[distinct]))
