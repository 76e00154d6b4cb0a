"""Rounding a table to the precision that its standard errors warrant.

A figure keeps the decimals of the first two digits of its error: 0.4831 ± 0.0527 becomes 0.483.
Further digits say nothing about the population, and only help a reader to recover one person.
"""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95

DIGITS_OF_ERROR = 2
DIGITS_WITHOUT_ERROR = 4
DIGITS_OF_P = 3
# The columns whose standard error is the column `se`, with the same prefix if they have one.
_WITH_SE = {"score", "estimate", "mean", "value", "difference", "partworth", "sd", "se", "se_model"}


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Round every column of decimal numbers. One with no known error keeps four digits."""
    result = table.copy()
    for name in map(str, table.select_dtypes(float)):
        values = table[name].to_numpy()
        if name == "value" and "partworth" in table:  # a value that was shown is no estimate
            continue
        if name in ("p", "p_holm", "p_adjusted") or name.endswith("_p"):
            result[name] = _rounded_down(values)
            continue
        decimals = np.maximum(_decimals(values, DIGITS_WITHOUT_ERROR), 0)
        if (errors := _errors_of(table, name)) is not None:
            decimals = np.where(errors > 0, _decimals(errors, DIGITS_OF_ERROR), decimals)
        result[name] = _scaled(np.round, values, decimals)
    return result


def to_digits(values: Array, digits: int = DIGITS_WITHOUT_ERROR) -> Array:
    """Round each number to so many significant digits."""
    return _scaled(np.round, values, _decimals(values, digits))


def _errors_of(table: pd.DataFrame, name: str) -> Array | None:
    """Find a column's standard errors, from a column `se` or from the ends of its interval."""
    figure = name.removesuffix("_low").removesuffix("_high")
    if f"{figure}_low" in table and f"{figure}_high" in table:
        low, high = (table[f"{figure}_{end}"].to_numpy(float) for end in ("low", "high"))
        margins = (high - low) / 2
        if figure in table:  # one far end, as a ratio may have, must not wipe out the figure
            nearer = np.asarray(np.minimum(table[figure] - low, high - table[figure]), float)
            margins = np.where(nearer > 0, np.minimum(margins, 2 * nearer), margins)
        return np.asarray(margins / Z_95)
    prefix = "adjusted_" if name.startswith("adjusted_") else ""
    if name.removeprefix(prefix) in _WITH_SE and f"{prefix}se" in table:
        return table[f"{prefix}se"].to_numpy(float)
    return None


def _rounded_down(p_values: Array) -> Array:
    """Rounded up, a p-value of 0.04999 would no longer be below 0.05."""
    return _scaled(np.floor, p_values * (1 + 1e-12), _decimals(p_values, DIGITS_OF_P))


def _decimals(values: Array, digits: int) -> Array:
    """Return how many decimals show so many significant digits of each number."""
    sizes = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1.0)
    return np.asarray(np.minimum(digits - 1 - np.floor(np.log10(sizes)), 300))


def _scaled(to_whole: Any, values: Array, decimals: Array) -> Array:
    # Powers of ten are exact, and their inverses are not.
    up, down = 10.0 ** np.maximum(decimals, 0), 10.0 ** np.maximum(-decimals, 0)
    return np.asarray(to_whole(values * up / down) * down / up + 0.0)  # no negative zero
