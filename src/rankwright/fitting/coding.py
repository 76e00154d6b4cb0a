"""This module codes the attributes of an option, such as brand and price, as a model's terms.

A category's terms are orthonormal contrasts, so that a prior treats all its levels alike.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.fitting.design import is_quantity, levels_of

OPT_OUT = "none"
# The varying column that holds an option's place on the screen.
POSITION = "(position)"
MOST_VALUES = 12


@dataclass(frozen=True)
class Attribute:
    """This describes one attribute, which is either a category or a quantity.

    Attributes:
        levels: A category's levels. A quantity has none.
        centre: A quantity is coded as (value − `centre`) / `scale`.
        values: The values of a quantity that were shown, in rising order. If there are many, it
            holds a few from across their range.
    """

    name: str
    levels: list[str] = field(default_factory=list)
    centre: float = 0.0
    scale: float = 1.0
    values: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, column: pd.Series[Any]) -> Attribute:
        known = column.dropna()
        if not is_quantity(column):
            levels = list(map(str, levels_of(known).intersection(known.unique(), sort=False)))
            is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
            return cls(name, levels if is_ordered else sorted(levels, key=_natural_sort_key))
        values = np.unique(known)
        if len(values) > MOST_VALUES:
            values = np.quantile(values, np.linspace(0, 1, 7), method="nearest")
        # Dividing by two standard deviations puts it on the scale of a 0/1 column (Gelman 2008).
        scale = np.ptp(values) if len(values) == 2 else 2 * known.std(ddof=0)
        return cls(name, [], float(known.mean()), float(scale) or 1.0, values.tolist())

    @property
    def is_flag(self) -> bool:
        """Whether it is a yes or no, given as 1 or 0."""
        return self.values == [0, 1]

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


@dataclass(frozen=True)
class Coding:
    """This lists a model's terms: each attribute's in turn, then a constant for any opt-out."""

    attributes: list[Attribute] = field(default_factory=list)
    has_opt_out: bool = False

    @classmethod
    def of(cls, table: pd.DataFrame, has_opt_out: bool = False) -> Coding:
        return cls([Attribute.of(str(name), column) for name, column in table.items()], has_opt_out)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def owners(self) -> Array:
        """The number of each term's attribute. The opt-out's is one past the last."""
        widths = [max(len(attribute.levels) - 1, 1) for attribute in self.attributes] + [
            self.has_opt_out
        ]
        return np.repeat(np.arange(len(widths)), widths)

    @property
    def size(self) -> int:
        return len(self.owners)

    def terms_of(self, name: str) -> Array:
        """Return a mask of an attribute's terms. It is all false if there is no such attribute."""
        return np.asarray(self.owners == (self.names.index(name) if name in self.names else -1))

    def attribute(self, name: str) -> Attribute:
        return self.attributes[self.names.index(name)]

    def only(self, names: list[str]) -> Coding:
        return replace(
            self, attributes=[attribute for attribute in self.attributes if attribute.name in names]
        )

    def without(self, name: str) -> Coding:
        return self.only([other for other in self.names if other != name])

    def design(self, table: pd.DataFrame) -> Array:
        """Return the terms of each row of a table. A row without any value is the opt-out."""
        design = np.zeros((len(table), self.size))
        for number, attribute in enumerate(self.attributes):
            if attribute.name in table:
                design[:, self.owners == number] = attribute.design(table[attribute.name])
        if self.has_opt_out:
            design[:, -1] = table.isna().all(axis=1)
        return design

    def terms(self) -> pd.DataFrame:
        """Return a row for each part-worth: its name as `item`, its `attribute` and its `level`."""
        pairs: list[tuple[str, str | None]] = []
        for attribute in self.attributes:
            pairs += [(attribute.name, level) for level in attribute.levels] or [
                (attribute.name, None)
            ]
        pairs += [(OPT_OUT, None)] * self.has_opt_out
        named = [
            (name if level is None else f"{name}={level}", name, level) for name, level in pairs
        ]
        return pd.DataFrame(named, columns=["item", "attribute", "level"], dtype=object)

    def partworths(self) -> Array:
        """Return the matrix that turns the coefficients into part-worths.

        A product's utility is the sum of its levels' part-worths and of each quantity times its
        part-worth. The opt-out's part-worth is on that same scale.
        """
        blocks = [attribute.rows for attribute in self.attributes]
        if not self.has_opt_out:
            return np.asarray(scipy.linalg.block_diag(*blocks))
        matrix: Array = scipy.linalg.block_diag(*blocks, [[1]])
        for number, attribute in enumerate(self.attributes):
            matrix[-1, self.owners == number] = attribute.centre / attribute.scale
        return matrix

    def against_first(self) -> Array:
        """Return the matrix of `partworths`, but with each category's first level at zero."""
        matrix = self.partworths()
        start = 0
        for attribute in self.attributes:
            stop = start + max(len(attribute.levels), 1)
            if attribute.levels:
                first = matrix[start].copy()
                matrix[start:stop] -= first
                matrix[-1] -= first * self.has_opt_out
            start = stop
        return matrix


def _natural_sort_key(text: str) -> list[tuple[float, str]]:
    """Return a key that sorts "8 GB" before "16 GB"."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", text.casefold())
    return [(float(part), "") if index % 2 else (0, part) for index, part in enumerate(parts)]
