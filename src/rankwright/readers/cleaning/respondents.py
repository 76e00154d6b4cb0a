"""This module works out who gave each ranking."""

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
    """This gives each ranking's respondent: `of_ranking` holds indexes into `names`."""

    of_ranking: Array
    names: Array


def people_of(entries: Entries, reading: Reading) -> RespondentIndex:
    """Return the respondents by their keys. Without keys, number them by row or by ranking."""
    table = entries.table
    rows = entries.first_rows
    named = reading.roles.get("respondent") or reading.roles.get("ranking", ())[:1]
    key = table.named(named[0]) if named else entries.respondent
    if key is None:
        # The rankings in one row are one person's, unless the row holds counts of rankings.
        by_row = entries.entry_rows is None and entries.weights is None
        serials = table.serials(rows) if by_row else np.arange(1, len(rows) + 1)
        numbers, codes = np.unique(serials, return_inverse=True)
        return RespondentIndex(codes, np.array(list(map(str, numbers.tolist())), dtype=object))
    # A row without a key is a separate respondent, and gets a negative code.
    codes, distinct = pd.factorize(np.where(key.filled()[rows], key.codes[rows], -1 - rows))
    names = key.values[np.maximum(distinct, 0)]
    for index in np.flatnonzero(distinct < 0):
        names[index] = f"(row {table.numbers[-1 - distinct[index]]})"
    return RespondentIndex(codes, names)


def count_skipped(table: Table, entries: Entries, reading: Reading) -> int:
    """Count the people in `table` who ranked nothing, even if only other questions name them."""
    people = people_of(entries, reading)
    ranks_some = np.zeros(len(people.of_ranking), dtype=bool)
    ranks_some[entries.ranking[~np.isnan(entries.rank)]] = True
    answered = pd.unique(people.of_ranking[ranks_some])
    keys = reading.roles.get("respondent")
    n_named = np.count_nonzero(table.named(keys[0]).values != "") if keys else 0
    return max(len(people.names), int(n_named)) - len(answered)


def with_respondents(rankings: Rankings, people: RespondentIndex, kept: Array) -> Rankings:
    """Return the `kept` rankings with their respondents named."""
    codes, distinct = pd.factorize(people.of_ranking[kept])
    return replace(rankings, respondents=codes, respondent_names=tuple(people.names[distinct]))
