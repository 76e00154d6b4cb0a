"""This module turns `Rankings` from Python into entries, so they get an account as files do."""

import numpy as np

from rankwright.rankings.data import Rankings
from rankwright.readers.cells import text_of
from rankwright.readers.entries import Entries
from rankwright.readers.tables.table import Column, Table


def entries_of(rankings: Rankings) -> Entries:
    """Return the entries, with names as strings. Unnamed respondents are numbered from 1."""
    numbers = np.arange(len(rankings))
    table = Table("The Rankings", "Python, whose rankings count from 0", [], numbers)
    items = [text_of(item) for item in rankings.items]
    if len(set(items)) < len(items):
        twice = next(item for item in items if items.count(item) > 1)
        raise table.error(f"two items are both called '{twice}'.")
    counted = range(1, rankings.respondents.max(initial=0) + 2)
    names = [str(name) for name in rankings.respondent_names or counted]
    return Entries(
        table,
        ranking=rankings.owners,
        item=rankings.listed,
        rank=rankings.places.astype(float),
        items=items,
        first_rows=numbers,
        respondent=Column("", rankings.respondents, np.array(names, dtype=object)),
        prompts=rankings.prompts if len(rankings.prompts) else None,
        weights=rankings.weights,
        weight_kind=rankings.weight_kind,
        unranked=rankings.unranked,
    )
