"""Which attributes and covariates a model can use. Whatever is left out is named in the notes."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.design import is_quantity, levels_of

MOST_LEVELS = 30
MOST_COLUMNS = 200


def usable(
    table: pd.DataFrame, what: str, notes: list[str], counts: Array | None = None
) -> pd.DataFrame:
    """Without the columns that no model can use. Each row stands for `counts` answers."""
    if table.shape[1] > MOST_COLUMNS:
        raise RankwrightError(f"{table.shape[1]} {what}s is past the limit of {MOST_COLUMNS}.")
    kept = {}
    for name, column in table.items():
        n_values = column.nunique()
        all_differ = n_values == len(table) > 2 and (counts is None or counts.max() <= 1)
        if n_values < 2:
            notes.append(f"Left out {what} '{name}': it does not vary.")
        elif not is_quantity(column) and (n_values > MOST_LEVELS or all_differ):
            reason = f"its {n_values:,} different texts are too many for categories"
            notes.append(f"Left out {what} '{name}': {reason}.")
        else:
            kept[name] = _commonest_first(column, np.ones(len(table)) if counts is None else counts)
    return pd.DataFrame(kept)


def _commonest_first(column: "pd.Series[Any]", counts: Array) -> "pd.Series[Any]":
    """Effects are measured from the first category, which had best not be a rare one."""
    if is_quantity(column):
        return column
    if isinstance(column.dtype, pd.CategoricalDtype):  # the user has chosen the order
        return column.cat.remove_unused_categories()
    levels = levels_of(column).tolist()
    totals = pd.Series(counts).groupby(column.to_numpy()).sum()
    reference = max(levels, key=lambda level: totals[level])
    others = [level for level in levels if level != reference]
    return column.astype(pd.CategoricalDtype([reference, *others]))


def complete(items: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Items are few, so a guessed value would move an effect: such an attribute is left out."""
    gaps = [name for name in items if items[name].isna().any()]
    for name in gaps:
        absent = listing(items.index[items[name].isna()])
        notes.append(f"Left out attribute '{name}': it has no value for {absent}.")
    return items.drop(columns=gaps)


def on_missing_values(covariates: pd.DataFrame, rows: str) -> list[str]:
    return [
        f"Covariate '{name}' is missing for {absent:,} {rows}, which count as average."
        for name, column in covariates.items()
        if (absent := int(column.isna().sum()))
    ]
