"""This module recognises a Qualtrics export, and drops its previews, tests and spam."""

from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers.account import Dropped
from rankwright.readers.cells import folded
from rankwright.readers.doubts import Advice
from rankwright.readers.tables.table import Table
from rankwright.readers.words import Words, tokens

# A numeric Status is a sum of flags: 17 is an offline (16) preview (1).
_STATUS_FLAGS = {"preview": 1, "test": 2, "spam": 8}
_STATUS = Words("status responsetype")
_CHANNEL = Words("distributionchannel")
_KEY = Words("responseid")


def is_export(table: Table) -> bool:
    """Return whether the header rows, or else the usual columns, show a Qualtrics export."""
    has_codes = table.form != "SPSS" and any(column.code for column in table.columns)
    if has_codes or table.find(_CHANNEL):
        return True
    key = table.find(_KEY)
    return key is not None and key.cell(0).upper().startswith("R_")


def without_trials(table: Table) -> Table:
    """Leave out, and count, the responses that are previews, tests or spam."""
    if not is_export(table):
        return table
    real = np.ones(len(table), dtype=bool)
    dropped = []
    for word in _STATUS_FLAGS:
        marked = _marked(table, word) & real
        if marked.any():
            reason = f"marked by Qualtrics as {word}; --keep-previews keeps such rows"
            dropped.append(Dropped(reason, int(marked.sum()), table.numbers[marked].tolist()))
            real &= ~marked
    if not real.any():
        advice = Advice("To read them", {"keep_previews": True})
        raise table.error("every response is a preview, a test or spam.", advice=[advice])
    return replace(table.take(real), dropped=dropped) if dropped else table


def _marked(table: Table, word: str) -> Array:
    def says_so(text: str) -> bool:
        number = folded(text)
        if number.isdecimal() and len(number) < 4:
            return bool(int(number) & _STATUS_FLAGS[word])
        return word in tokens(text)

    marked = np.zeros(len(table), dtype=bool)
    for column in (table.find(_STATUS), table.find(_CHANNEL)):
        if column:
            marked |= column.mapped(says_so, bool)
    return marked
