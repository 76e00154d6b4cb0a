"""This module picks the attributes and covariates that a model can use, and notes the rest."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.design import is_quantity, levels_of

MOST_LEVELS = 30
MOST_COLUMNS = 200


def usable(
    table: pd.DataFrame, noun: str, notes: list[str], counts: Array | None = None
) -> pd.DataFrame:
    """Return the table without the columns that no model can use.

    Args:
        noun: What a message calls one column, such as "covariate".
        notes: A note is appended for each column that is left out.
        counts: How many answers each row stands for. By default it is one.
    """
    if table.shape[1] > MOST_COLUMNS:
        raise RankwrightError(f"{table.shape[1]} {noun}s is past the limit of {MOST_COLUMNS}.")
    kept = {}
    for name, column in table.items():
        n_values = column.nunique()
        all_differ = n_values == len(table) > 2 and (counts is None or counts.max() <= 1)
        if n_values < 2:
            notes.append(f"Left out {noun} '{name}': it does not vary.")
        elif not is_quantity(column) and (n_values > MOST_LEVELS or all_differ):
            reason = f"its {n_values:,} different texts are too many for categories"
            notes.append(f"Left out {noun} '{name}': {reason}.")
        else:
            kept[name] = _commonest_first(column, np.ones(len(table)) if counts is None else counts)
    return pd.DataFrame(kept)


def _commonest_first(column: "pd.Series[Any]", counts: Array) -> "pd.Series[Any]":
    """Put the commonest category first, since effects are measured against the first."""
    if is_quantity(column):
        return column
    if isinstance(column.dtype, pd.CategoricalDtype):  # the user has chosen the order
        return column.cat.remove_unused_categories()
    levels = levels_of(column).tolist()
    totals = pd.Series(counts).groupby(column.to_numpy()).sum()
    reference = max(levels, key=lambda level: totals[level])
    others = [level for level in levels if level != reference]
    return column.astype(pd.CategoricalDtype([reference, *others]))


def without_incomplete(items: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop each attribute that some item has no value for.

    There are few items, so even one imputed value would move the attribute's effect.
    """
    incomplete = [name for name in items if items[name].isna().any()]
    for name in incomplete:
        absent = listing(items.index[items[name].isna()])
        notes.append(f"Left out attribute '{name}': it has no value for {absent}.")
    return items.drop(columns=incomplete)


def on_missing_values(covariates: pd.DataFrame, rows: str) -> list[str]:
    """Return a note on each covariate with missing values. `rows` is the word for its rows."""
    return [
        f"Covariate '{name}' is missing for {absent:,} {rows}, which count as average."
        for name, column in covariates.items()
        if (absent := int(column.isna().sum()))
    ]
