"""This module turns a table of attributes or covariates into a linear model's design matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.lazy import pd


def is_quantity(column: pd.Series[Any]) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def levels_of(column: pd.Series[Any]) -> pd.Index:
    """Return a categorical column's declared levels, or else its values in alphabetical order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.dtype.categories
    levels: pd.Index = pd.Index(sorted(column.dropna().unique().tolist(), key=str))
    return levels


def categories_of(table: pd.DataFrame) -> dict[Any, list[Any]]:
    """Return the levels of each categorical column. The first level is the reference."""
    return {
        name: levels_of(column).tolist()
        for name, column in table.items()
        if not is_quantity(column)
    }


def require_complete(table: pd.DataFrame, names: Sequence[Any]) -> None:
    """Raise an error if one of the named columns is absent or has a missing value."""
    if absent := [name for name in names if name not in table.columns]:
        raise RankwrightError(f"The table has no column {listing(absent)}.")
    for name in names:
        column = table[name]
        if is_quantity(column):
            missing = ~np.isfinite(column.to_numpy(float))
        else:
            missing = column.array.isna()
        if missing.any():
            raise RankwrightError(f"'{name}' has no value for {listing(table.index[missing])}.")


@dataclass(frozen=True)
class Term:
    """Describes one column of a design matrix, which holds (value − centre) / scale.

    Attributes:
        column: The name of the table's column that the value comes from.
        level: None for a quantity. For a category, the value is 1 at this level and otherwise 0.
        centre: The mean that is subtracted.
        scale: The standard deviation of a quantity, or 1 for a level.
    """

    column: Any
    level: Any
    centre: float
    scale: float

    @property
    def name(self) -> str:
        return str(self.column) if self.level is None else f"{self.column}={self.level}"


def terms_of(
    table: pd.DataFrame, *, with_reference: bool, counts: Array | None = None
) -> list[Term]:
    """Return a standardised term for each quantity, and a centred indicator for each level.

    Args:
        table: The attributes or covariates, one per column.
        with_reference: Whether to leave out the first level of each category, as its reference.
        counts: Each row's weight in the means and standard deviations. The default is 1.
    """
    terms = []
    for name, column in table.items():
        known = column.notna().to_numpy()
        weights = np.ones(known.sum()) if counts is None else counts[known]
        total = weights.sum() or 1
        if is_quantity(column):
            values = column.to_numpy(float, na_value=np.nan)[known]
            mean = float(np.sum(weights * values) / total)
            spread = float(np.sqrt(np.sum(weights * (values - mean) ** 2) / total))
            terms.append(Term(name, None, mean, spread if column.nunique() > 1 else 1.0))
        else:
            levels = levels_of(column)
            totals = np.bincount(levels.get_indexer(pd.Index(column[known])), weights, len(levels))
            shares = list(zip(levels.tolist(), (totals / total).tolist(), strict=True))
            terms += [Term(name, level, share, 1.0) for level, share in shares[with_reference:]]
    return terms


def design_of(terms: Sequence[Term], table: pd.DataFrame) -> Array:
    """Return the design matrix, with one row per row of the table and one column per term.

    A missing value is replaced by the mean. Callers should refuse or report such values first.
    """
    design = np.zeros((len(table), len(terms)))
    columns = {name: table[name].to_numpy() for name in {term.column for term in terms}}
    missing = {name: pd.isna(values) for name, values in columns.items()}
    for position, term in enumerate(terms):
        known = ~missing[term.column]
        values = columns[term.column][known]
        raw = values.astype(float) if term.level is None else values == term.level
        design[known, position] = (raw - term.centre) / term.scale
    return design


def independent_columns(gram: Array) -> Array:
    """Return a mask of the columns that are linearly independent of those before them.

    `gram` is the Gram matrix XᵀX of the columns.
    """
    size = np.sqrt(np.maximum(gram.diagonal(), 0))
    kept = size > 1e-6 * size.max(initial=0)
    scale = np.where(kept, size, 1)
    unit = gram / np.outer(scale, scale)
    # Run a Cholesky decomposition, and skip each column that has no residual left.
    factor = np.zeros_like(unit)
    for column in np.flatnonzero(kept):
        residual = unit[column:, column] - factor[column:, :column] @ factor[column, :column]
        kept[column] = residual[0] > 1e-8
        if kept[column]:
            factor[column:, column] = residual / np.sqrt(residual[0])
    mask: Array = kept
    return mask
