"""This module reads the role `prompt`: the question that each duel or ranking was about."""

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.entries import Entries
from rankwright.readers.layouts.view import View
from rankwright.readers.reading import Reading


def prompts_of(entries: Entries, kept: Array, reading: Reading) -> Array:
    """Number the prompts of the `kept` rankings from 0. Without prompts, the result is empty."""
    if "prompt" in reading.roles:
        column = View(entries.table, reading, reading.roles).joined("prompt")
        rows = entries.first_rows
        # A row that names no prompt has one of its own, and gets a negative code.
        codes = np.where(column.filled()[rows], column.codes[rows], -1 - rows)
    elif entries.prompts is not None:
        codes = entries.prompts
    else:
        return np.zeros(0, dtype=int)
    numbers, _ = pd.factorize(codes[kept])
    return numbers
