"""This module works out what is true of some simulated buyers, in the terms of the result files."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright_validation.calibration.buyers import NONE, PRICES, attributes_of, design_rows
from rankwright_validation.calibration.market_designs import MarketDesign

FOR_IMPORTANCE = 40_000


@dataclass(frozen=True)
class MarketTruth:
    design: MarketDesign
    buyers: Array

    @cached_property
    def _grid(self) -> pd.DataFrame:
        """The `design_rows` of every possible product."""
        attributes = attributes_of(self.design)
        grid = pd.MultiIndex.from_product(list(attributes.values()), names=list(attributes))
        return pd.DataFrame(design_rows(grid.to_frame()), grid)

    @cached_property
    def worths(self) -> dict[str, pd.DataFrame]:
        """Each attribute's worths, with a row for each buyer and a column for each value.

        They are averaged over every combination of the other attributes.
        """
        profiles = {name: self._grid.groupby(name).mean() for name in attributes_of(self.design)}
        return {
            name: pd.DataFrame(self.buyers @ profile.to_numpy().T, columns=profile.index)
            for name, profile in profiles.items()
        }

    @cached_property
    def curves(self) -> dict[str, "pd.Series[float]"]:
        """Each attribute's mean worths, less their own mean."""
        return {name: worths.mean() - worths.mean().mean() for name, worths in self.worths.items()}

    @cached_property
    def own_partworths(self) -> pd.DataFrame:
        """Each buyer's part-worths, under the names of the column `item` of partworths.csv."""
        brands = self.worths["brand"]
        table = brands.sub(brands.mean(axis=1), axis=0).add_prefix("brand=")
        for name, worths in self.worths.items():
            if name != "brand":
                table[name] = (worths.iloc[:, -1] - worths.iloc[:, 0]) / np.ptp(worths.columns)
        # The part-worths give the cheapest and smallest product its true utility.
        least = {name: values[0] for name, values in attributes_of(self.design).items()}
        corners = pd.DataFrame(least | {"brand": brands.columns})
        by_partworths = table["price"] * PRICES[0] + table.get("litres", 0) * least.get("litres", 0)
        of_corner = self.buyers @ design_rows(corners).mean(axis=0)
        return table.assign(none=self.buyers[:, NONE] - of_corner + by_partworths)

    @cached_property
    def partworths(self) -> "pd.Series[float]":
        return self.own_partworths.mean()

    @cached_property
    def importance(self) -> "pd.Series[float]":
        """Each attribute's mean share of the ranges. A range is averaged over the others."""
        attributes = attributes_of(self.design)
        utilities = self.buyers[:FOR_IMPORTANCE] @ self._grid.to_numpy().T
        utilities = utilities.reshape(-1, *map(len, attributes.values()))
        ranges = pd.DataFrame(
            {
                name: np.ptp(utilities, axis).reshape(len(utilities), -1).mean(axis=1)
                for axis, name in enumerate(attributes, 1)
            }
        )
        return ranges.div(ranges.sum(axis=1), axis=0).mean()

    @cached_property
    def willingness(self) -> "pd.Series[float]":
        """What each feature is worth in money. A brand is measured against the first."""
        gains = self.partworths.drop(["price", "none"])
        brands = gains.index.str.startswith("brand=")
        return (gains - gains.iloc[0] * brands).iloc[1:] / -self.partworths["price"]
