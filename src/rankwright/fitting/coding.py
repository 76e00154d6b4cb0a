"""This module lists the terms by which all the attributes of an option enter a model.

By default their effects are straight and add up. *Refinements* add terms where that is not enough.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.one_sign import OneSign

OPT_OUT = "none"
# The varying column that holds an option's place on the screen.
POSITION = "(position)"


@dataclass(frozen=True)
class Refinement:
    """This adds terms to a model in which the attributes' straight effects simply add up.

    Attributes:
        kind: A "curve" lets a quantity's effect bend. An "interaction" lets one attribute's effect
            depend on another. An "absence" gives a worth to lacking an optional attribute.
        names: The attribute, or the two that interact.
        weight: The terms are multiplied by this, so that their coefficients are of about unit size.
            A small weight lets a prior shrink them more.
    """

    kind: Literal["curve", "interaction", "absence"]
    names: list[str]
    weight: float = 1.0

    def width(self, coding: Coding) -> int:
        first, *others = map(coding.attribute, self.names)
        if self.kind == "interaction":
            return first.width * others[0].width
        return len(first.values) - 2 if self.kind == "curve" else 1

    def design(self, coding: Coding, table: pd.DataFrame) -> Array:
        """Return the terms of each row of a table that has this refinement's attributes."""
        attributes = list(map(coding.attribute, self.names))
        column = table[self.names[0]]
        if self.kind == "curve":
            return self.weight * attributes[0].bend_design(column)
        if self.kind == "absence":
            is_product = table.drop(columns=POSITION, errors="ignore").notna().any(axis=1)
            return self.weight * (column.isna() & is_product).to_numpy(float)[:, None]
        first, second = (each.design_within_range(table[each.name]) for each in attributes)
        return self.weight * crossed(first, second)


def crossed(first: Array, second: Array) -> Array:
    """Return the product of each column of one design with each column of another."""
    return np.asarray(first[:, :, None] * second[:, None, :]).reshape(len(first), -1)


@dataclass(frozen=True)
class NegativeEffect:
    """This says that an attribute's effect is negative for everybody. See `OneSign`.

    Attributes:
        saving: How much cheaper than the average product "none of these" is felt to be, in units
            of the attribute's term.
    """

    name: str
    size: float
    shape: str
    saving: float


@dataclass(frozen=True)
class Coding:
    """This lists a model's terms: the attributes', the refinements', and last any opt-out's."""

    attributes: list[Attribute] = field(default_factory=list)
    has_opt_out: bool = False
    refinements: list[Refinement] = field(default_factory=list)
    negative: NegativeEffect | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, has_opt_out: bool = False) -> Coding:
        is_product = table.notna().any(axis=1)
        attributes = [
            replace(
                Attribute.of(str(name), column), is_optional=bool(column[is_product].isna().any())
            )
            for name, column in table.items()
        ]
        return cls(attributes, has_opt_out)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def owners(self) -> Array:
        """The number of each term's attribute. The refinements and the opt-out count on."""
        widths = [attribute.width for attribute in self.attributes]
        widths += [refinement.width(self) for refinement in self.refinements]
        widths.append(self.has_opt_out)
        return np.repeat(np.arange(len(widths)), widths)

    @property
    def size(self) -> int:
        return len(self.owners)

    def terms_of(self, name: str) -> Array:
        """Return a mask of an attribute's terms. It is all false if there is no such attribute."""
        return np.asarray(self.owners == (self.names.index(name) if name in self.names else -1))

    def terms_added_by(self, refinements: list[Refinement]) -> Array:
        """Return a mask of the terms of some of this coding's refinements."""
        numbers = [len(self.attributes) + self.refinements.index(each) for each in refinements]
        return np.isin(self.owners, numbers)

    def refinements_of(self, name: str, kind: str) -> list[Refinement]:
        return [each for each in self.refinements if name in each.names and each.kind == kind]

    @property
    def one_sign(self) -> OneSign:
        """What turns a person's latent values into their coefficients."""
        if self.negative is None:
            return OneSign()
        direction = 1.0 * self.terms_of(self.negative.name)
        terms = np.flatnonzero(direction).tolist()
        if self.has_opt_out:
            direction[-1] = -self.negative.saving
        return OneSign(terms, self.negative.size, self.negative.shape, direction.tolist())

    def attribute(self, name: str) -> Attribute:
        return self.attributes[self.names.index(name)]

    def only(self, names: list[str]) -> Coding:
        return replace(
            self,
            attributes=[attribute for attribute in self.attributes if attribute.name in names],
            refinements=[each for each in self.refinements if set(each.names) <= set(names)],
        )

    def without(self, name: str) -> Coding:
        return self.only([other for other in self.names if other != name])

    def design(self, table: pd.DataFrame) -> Array:
        """Return the terms of each row of a table. A row without any value is the opt-out."""
        design = np.zeros((len(table), self.size))
        for number, attribute in enumerate(self.attributes):
            if attribute.name in table:
                design[:, self.owners == number] = attribute.design(table[attribute.name])
        for refinement in self.refinements:
            if set(refinement.names) <= set(table):
                design[:, self.terms_added_by([refinement])] = refinement.design(self, table)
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

        Without refinements, a product's utility is the sum of its levels' part-worths and of each
        quantity times its part-worth. The opt-out's part-worth is on that same scale.
        """
        blocks = [attribute.rows for attribute in self.attributes]
        blocks += [np.zeros((0, refinement.width(self))) for refinement in self.refinements]
        if not self.has_opt_out:
            return np.asarray(scipy.linalg.block_diag(*blocks))
        matrix: Array = scipy.linalg.block_diag(*blocks, [[1]])
        for number, attribute in enumerate(self.attributes):
            matrix[-1, self.owners == number] = attribute.centre / attribute.scale
        return matrix

    def profile(self, name: str, given: dict[str, Any] | None = None) -> Array:
        """Return the matrix that turns the coefficients into the worth of each value shown.

        The worths have a mean of zero. Any attribute that is not `given` is at its average.
        """
        table = pd.DataFrame({name: self.attribute(name).shown, **(given or {})})
        design = self.design(table)
        return np.asarray(design - design.mean(axis=0))

    def shrunk(self, coefficients: Estimates) -> Estimates:
        """Return unpenalised coefficients as a standard normal prior on the refinements moves them.

        Shrinking adds bias, so the errors grow by the move. Items' scores may come first.
        """
        added = np.flatnonzero(self.terms_added_by(self.refinements))
        added += len(coefficients.values) - self.size
        with_added = coefficients.covariance.matrix()[:, added]
        pull = np.linalg.solve(with_added[added] + np.eye(len(added)), coefficients.values[added])
        return coefficients.moved(-with_added @ pull)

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
