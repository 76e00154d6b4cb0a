"""This module sums up the measures of many simulated surveys of one kind."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

# A measure of one survey is a number, or a Series with a number for each term, such as each item.
Measures: TypeAlias = Mapping[str, "float | pd.Series[Any]"]
WORST = "worst term: "
COLUMNS = ["measure", "value", "se", "runs", "term"]


def tally(runs: Iterable[Measures]) -> pd.DataFrame:
    """Return each measure's mean over the runs, with that mean's error.

    A coverage that is measured by term gets a second row, for the term that is covered least. A
    mean over the terms would hide it.
    """
    by_run = list(runs)
    rows = []
    for name in dict.fromkeys(name for run in by_run for name in run):
        values = [run[name] for run in by_run if name in run]
        rows.append(_row(name, pd.Series([np.mean(value) for value in values], dtype=float)))
        if isinstance(values[0], pd.Series) and any(np.size(value) for value in values):
            by_term = pd.DataFrame(values).astype(float)
            # A term that few runs report, such as an item that was seldom seen, proves little.
            by_term = by_term.loc[:, by_term.count() >= by_term.count().max() / 2]
            worst = by_term.mean().idxmin()
            rows.append(_row(WORST + name, by_term[worst]) | {"term": str(worst)})
    return pd.DataFrame(rows, columns=COLUMNS)


def _row(name: str, values: "pd.Series[float]") -> dict[str, Any]:
    return {"measure": name, "value": values.mean(), "se": values.sem(), "runs": values.count()}
