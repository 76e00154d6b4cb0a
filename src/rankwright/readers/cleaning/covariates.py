"""This module reads the covariates that are in the survey file itself."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.entries import Entries
from rankwright.readers.reading import Reading
from rankwright.readers.side_tables import SideTable, frame_of


def covariates_of(entries: Entries, kept: Array, reading: Reading) -> SideTable:
    """Return the `covariates` columns, with a row for each `kept` ranking."""
    if "covariates" not in reading.roles:
        return SideTable(pd.DataFrame(), [])
    table = entries.table
    columns = [table.named(name) for name in reading.roles["covariates"]]
    frame, notes = frame_of(table, columns, reading.categorical)
    if entries.entry_rows is None:
        return SideTable(frame.take(entries.first_rows[kept]).reset_index(drop=True), notes)
    by_ranking = {
        name: column.take(_rows_with_value(entries, column)[kept]).reset_index(drop=True)
        for name, column in frame.items()
    }
    return SideTable(pd.DataFrame(by_ranking), notes)


def _rows_with_value(entries: Entries, column: "pd.Series[Any]") -> Array:
    """Return the first row of each ranking that has a value, since it is often given only once."""
    codes, _ = column.factorize()
    entry_rows = np.asarray(entries.entry_rows)
    filled = codes[entry_rows] >= 0
    rows = entry_rows[filled]
    ranking = entries.ranking[filled]
    chosen = entries.first_rows.copy()
    chosen[ranking[::-1]] = rows[::-1]
    changed = codes[rows] != codes[chosen[ranking]]
    if changed.any():
        raise entries.table.error(
            f"the covariate '{column.name}' changes within one ranking. "
            "If it describes the item as it was shown, name it with --varying instead.",
            rows[changed.argmax()],
        )
    return chosen
