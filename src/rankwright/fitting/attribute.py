"""This module turns one attribute of an option, such as its brand or price, into a model's terms.

A category's terms are orthonormal contrasts, so that a prior treats all its levels alike. A
quantity has one term, for a straight line.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.fitting.design import is_quantity, levels_of

MOST_VALUES = 24
N_QUANTILES = 13


@dataclass(frozen=True)
class Attribute:
    """This describes one attribute, which is either a category or a quantity.

    Attributes:
        levels: A category's levels. A quantity has none.
        centre: A quantity is coded as (value − `centre`) / `scale`.
        values: The values of a quantity that were shown, in rising order. If there are many, it
            holds a few from across their range.
        is_optional: Whether it does not apply to some products. Their terms for it are zeros, so
            they count as having its average value.
    """

    name: str
    levels: list[str] = field(default_factory=list)
    centre: float = 0.0
    scale: float = 1.0
    values: list[float] = field(default_factory=list)
    is_optional: bool = False

    @classmethod
    def of(cls, name: str, column: pd.Series[Any]) -> Attribute:
        known = column.dropna()
        if not is_quantity(column):
            levels = list(map(str, levels_of(known).intersection(known.unique(), sort=False)))
            is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
            return cls(name, levels if is_ordered else sorted(levels, key=_natural_sort_key))
        values = np.unique(known)
        if len(values) > MOST_VALUES:
            values = np.quantile(values, np.linspace(0, 1, N_QUANTILES), method="nearest")
        # Dividing by two standard deviations puts it on the scale of a 0/1 column (Gelman 2008).
        scale = np.ptp(values) if len(values) == 2 else 2 * known.std(ddof=0)
        return cls(name, [], float(known.mean()), float(scale) or 1.0, values.tolist())

    @property
    def is_flag(self) -> bool:
        """Whether it is a yes or no, given as 1 or 0."""
        return self.values == [0, 1]

    @property
    def shown(self) -> list[Any]:
        """A category's levels, or a quantity's values."""
        return self.levels or self.values

    @property
    def width(self) -> int:
        """The number of its terms."""
        return max(len(self.levels) - 1, 1)

    @property
    def rows(self) -> Array:
        """The matrix that turns this attribute's coefficients into its part-worths.

        A category has a row for each level, measured from the mean of the levels. A quantity has
        one row, for the worth of one unit.
        """
        if self.levels:
            return np.asarray(scipy.linalg.helmert(len(self.levels)).T)
        return np.array([[1 / self.scale]])

    def design(self, column: pd.Series[Any]) -> Array:
        """Return the terms of each value in a column. A missing value gets zeros."""
        if not self.levels:
            values = (column.to_numpy(float, na_value=np.nan) - self.centre) / self.scale
            return np.asarray(np.nan_to_num(values)[:, None])
        codes = pd.Categorical(column, self.levels).codes
        return np.asarray(np.pad(self.rows, ((0, 1), (0, 0)))[codes])

    def design_within_range(self, column: pd.Series[Any]) -> Array:
        """Return the terms of each value, with a quantity held to the range that was shown."""
        if self.levels:
            return self.design(column)
        return self.design(column.astype(float).clip(self.values[0], self.values[-1]))

    @property
    def bends(self) -> Array:
        """The shapes by which a quantity's curve may leave its line, with a row for each value.

        They are sine waves that vanish at both ends, so the line's slope stays the curve's average
        slope. Shorter waves are smaller, by just so much that a standard normal prior on the
        coefficients expects a jump equally at each step from one value to the next.
        """
        n_steps = len(self.values) - 1
        angles = np.pi * np.arange(1, n_steps) / n_steps
        waves = np.sin(np.outer(np.arange(n_steps + 1), angles)) / np.sin(angles / 2)
        return np.asarray(waves / n_steps)

    def bend_design(self, column: pd.Series[Any]) -> Array:
        """Return the bends at each value. They are straight between the values that were shown."""
        values = column.to_numpy(float, na_value=np.nan)
        heights = [np.interp(values, self.values, bend) for bend in self.bends.T]
        return np.asarray(np.nan_to_num(np.column_stack(heights)))


def _natural_sort_key(text: str) -> list[tuple[float, str]]:
    """Return a key that sorts "8 GB" before "16 GB"."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", text.casefold())
    return [(float(part), "") if index % 2 else (0, part) for index, part in enumerate(parts)]
