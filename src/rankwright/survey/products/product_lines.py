"""This module defines the product lines that `optimize` chooses among, and what each earns.

A *line* is the client's products. As an array, it has a row for each product and a column for each
attribute, and holds the number of a value in `LineProblem.values`. Several lines are stacked along
a first axis.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices
from rankwright.fitting.attribute import Attribute
from rankwright.survey.products.costs import Costs
from rankwright.survey.products.market import Market
from rankwright.survey.products.shares import mean_chances

# Two products are near-copies if, price aside, their independence is less than this.
NEAR_COPY = 0.5
# A feature that was never shown is worse than any number of near-copies in a line.
UNSHOWN_FAULT = 1000


@dataclass(frozen=True)
class LineProblem:
    """This holds the question that `optimize` is asked.

    Attributes:
        ours: The client's products, with a row for each.
        rivals: The other products on the market.
        is_free: Which of our products' attributes are to be chosen, by product and attribute.
        goal: "profit", "revenue" or "share".
    """

    market: Market
    ours: pd.DataFrame
    rivals: pd.DataFrame
    is_free: Array
    costs: Costs
    goal: str

    @cached_property
    def values(self) -> list["pd.Index[Any]"]:
        """For each attribute, the values that may be chosen, and then any others that are fixed."""
        return [
            pd.Index([*self._on_offer(attribute), *self.ours[attribute.name]]).unique()
            for attribute in self.market.coding.attributes
        ]

    @cached_property
    def n_choices(self) -> Array:
        """How many of each attribute's `values` may be chosen."""
        return np.array([len(self._on_offer(each)) for each in self.market.coding.attributes])

    @cached_property
    def as_given(self) -> Array:
        """The line as the user gave it."""
        names = self.market.coding.names
        columns = [
            values.get_indexer(pd.Index(self.ours[name].astype(values.dtype)))
            for name, values in zip(names, self.values, strict=True)
        ]
        return np.column_stack(columns)

    @cached_property
    def alike(self) -> list[Array]:
        """The numbers of our products, in groups whose members could swap their free attributes."""
        _, group = np.unique(np.where(self.is_free, -1, self.as_given), axis=0, return_inverse=True)
        return [np.flatnonzero(group.ravel() == number) for number in np.unique(group)]

    @property
    def price_number(self) -> int | None:
        price = self.market.price
        return self.market.coding.names.index(price) if price else None

    def _on_offer(self, attribute: Attribute) -> list[Any]:
        """Return the values that were shown, and a blank if the attribute did not always apply."""
        values = attribute.shown
        if not attribute.levels:  # of many values only some are listed, so add each brand's ends
            limits = [each.shown for each in self.market.pairings if each.name == attribute.name]
            values = np.unique(np.concatenate([values, *limits])).tolist()
        earns_nothing = attribute.name == self.market.price and self.goal != "share"
        return values + [np.nan] * (attribute.is_optional and not earns_nothing)

    def products(self, lines: Array) -> pd.DataFrame:
        """Return a row for each product of each line."""
        rows = lines.reshape(-1, lines.shape[-1])
        columns = [values[numbers] for values, numbers in zip(self.values, rows.T, strict=True)]
        return pd.DataFrame(dict(zip(self.market.coding.names, columns, strict=True)))

    def margins(self, products: pd.DataFrame) -> Array:
        """Return what one buyer of each product adds to the goal."""
        if self.goal == "share":
            return np.ones(len(products))
        prices = products[self.market.price].to_numpy(float)
        return prices - self.costs.of(products) if self.goal == "profit" else prices

    def totals(self, lines: Array, samples: Array) -> Array:
        """Return the goal's value by sample of buyers and line."""
        n_products = len(self.ours) + len(self.rivals)
        totals = []
        for some in slices(len(lines), n_products * max(self.market.coding.size, n_products)):
            products, shape = self.products(lines[some]), lines[some].shape[:2]
            ours = (self.market.coding.design(products), self.market.likeness.places(products))
            design, places = (
                np.hstack([own.reshape(*shape, -1), np.tile(rivals, (shape[0], 1, 1))])
                for own, rivals in zip(ours, self._of_rivals, strict=True)
            )
            shares = mean_chances(self.market, design, places, samples)[:, :, : shape[1]]
            totals.append((shares * self.margins(products).reshape(shape)).sum(axis=2))
        return np.hstack(totals)

    @cached_property
    def _of_rivals(self) -> tuple[Array, Array]:
        return self.market.coding.design(self.rivals), self.market.likeness.places(self.rivals)

    def faults(self, lines: Array) -> Array:
        """Count each line's faults. A line with fewer is better, whatever it earns."""
        unshown = sum(self.unshown(lines[:, product], product) for product in range(len(self.ours)))
        return np.asarray(UNSHOWN_FAULT * unshown + self._near_copies(lines))

    def unshown(self, rows: Array, product: int) -> Array:
        """Count how often each row, as this product, joins features that were never joined."""
        counts = np.zeros(len(rows), int)
        for given, other, is_unshown in self._unshown_pairs:
            if self.is_free[product, [given, other]].any():
                counts += is_unshown[rows[:, given], rows[:, other]]
        if self.is_free[product].any() and all(values.hasnans for values in self.values):
            counts += self.products(rows).isna().all(axis=1).to_numpy()  # that is the opt-out
        return counts

    @cached_property
    def _unshown_pairs(self) -> list[tuple[int, int, Array]]:
        """The pairings as two attributes' numbers, and a mask of the pairs of their values."""
        coding = self.market.coding
        masks: dict[tuple[int, int], Array] = {}
        for pairing in self.market.pairings:
            names = [pairing.given, pairing.name]
            given, other = map(coding.names.index, names)
            values = [self.values[given], self.values[other]]
            pairs = pd.MultiIndex.from_product(values, names=names).to_frame(index=False)
            is_skipped = pairing.applies_to(pairs, coding) & pairs[pairing.name].isin(
                pairing.skipped
            )
            is_unshown = (pairing.is_broken_by(pairs, coding) | is_skipped).to_numpy()
            mask = masks.setdefault((given, other), np.zeros(list(map(len, values)), bool))
            mask |= is_unshown.reshape(mask.shape)
        return [(given, other, mask) for (given, other), mask in masks.items()]

    def _near_copies(self, lines: Array) -> Array:
        """Count the pairs of our products that differ in little but their price.

        The model lets a few buyers pay more for the same thing, which nobody could earn from.
        """
        if len(self.ours) == 1:
            return np.zeros(len(lines), int)
        places = self.market.likeness.places(self.products(lines)).reshape(lines.shape)
        if self.price_number is not None:
            places[:, :, self.price_number] = 0
        is_chosen = np.asarray(self.is_free.any(axis=1))
        is_near = np.triu(self.market.likeness.independence(places) < NEAR_COPY, 1)
        return np.asarray((is_near & (is_chosen[:, None] | is_chosen)).sum(axis=(1, 2)))

    def distinct(self, lines: Array) -> Array:
        """Return each line once. The same products in another order are the same line."""
        lines = lines.copy()
        for members in self.alike:
            order = np.lexsort(np.moveaxis(lines[:, members], 2, 0)[::-1])
            lines[:, members] = np.take_along_axis(lines[:, members], order[:, :, None], axis=1)
        return np.asarray(np.unique(lines, axis=0))
