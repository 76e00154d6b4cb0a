"""These functions match names, treating the number 1 and the text "1" as the same name."""

from __future__ import annotations

import numpy as np

from rankwright.arrays import Array
from rankwright.lazy import pd


def positions_of(names: pd.Index, among: pd.Index) -> Array:
    """Return each name's position in `among`, or −1 if it is not there.

    `among` must not repeat a name. An exact match is preferred to a match as text.
    """
    positions: Array = among.get_indexer(names)
    unmatched = positions < 0
    all_numbers = pd.api.types.is_numeric_dtype(names) and pd.api.types.is_numeric_dtype(among)
    if all_numbers or not unmatched.any():
        return positions
    by_text = {text: position for position, text in enumerate(as_text(among))}
    matched = positions.astype(np.intp)
    matched[unmatched] = [by_text.get(text, -1) for text in as_text(names[unmatched])]
    return matched


def as_text(names: pd.Index) -> pd.Index:
    """Return the names as they would be written in a file."""
    return pd.Index([name_as_text(name) for name in names], dtype=object)


def name_as_text(name: object) -> str:
    """Return a name as text, writing 2.0 as "2".

    This is needed because pandas turns whole numbers into floats if their column has a gap.
    """
    if isinstance(name, float | np.floating) and name.is_integer():
        return str(int(name))
    return str(name)
