"""This module defines market.npz: simulated buyers, from whom any product's share follows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from rankwright.arrays import Array
from rankwright.files import Location
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import OPT_OUT, Coding
from rankwright.fitting.covariance import Z_95
from rankwright.survey.checks.extremes import Extreme
from rankwright.survey.products.pairings import Pairing, were_shown
from rankwright.survey.storage import load_user_file

FILE_NAME = "market.npz"
FORMAT_VERSION = 2
NO_MARKET = "Shares of products need choices among products, or among items with a --price."
# An interval depends only on the differences between replicates, so fewer buyers suffice for it.
DRAWS_FOR_ERRORS = 500
CURVE_POINTS = 9
_LEAST_SHARE = 1e-9


@dataclass(frozen=True)
class Market:
    """This holds the simulated buyers. None of them is a real respondent.

    A buyer's latent values are `means[0] + roots[0] @ draw`. They are the buyer's coefficients,
    except that `coding.one_sign` may keep the price's negative.

    Attributes:
        coding: How a product's attributes become the terms that the coefficients multiply.
        draws: One row for each buyer and one column for each coefficient. They have mean zero and
            unit covariance, but need not be normal.
        means: The buyers' mean latent values. The first row is the estimate. The others are
            *replicates*: estimates that other samples of respondents could have given.
        roots: The square roots of the buyers' covariance, for the estimate and each replicate.
        pairings: The features that the survey did not show in every combination.
        extremes: The levels that always or never won.
    """

    coding: Coding
    price: str | None
    draws: Array
    means: Array
    roots: Array
    pairings: list[Pairing] = field(default_factory=list)
    extremes: list[Extreme] = field(default_factory=list)
    format_version: int = FORMAT_VERSION

    @property
    def price_attribute(self) -> Attribute | None:
        return next(
            (attribute for attribute in self.coding.attributes if attribute.name == self.price),
            None,
        )

    @property
    def buyers_differ(self) -> bool:
        return len(self.draws) > 1

    def buyers(self, replicate: int = 0, count: int | None = None) -> Array:
        """Return the coefficients of the first `count` buyers, with a row for each buyer."""
        latent = self.means[replicate] + self.draws[:count] @ self.roots[replicate].T
        return self.coding.one_sign.coefficients(latent)

    def curve_prices(self, price: Attribute) -> Array:
        """Return the prices of a price curve: evenly spaced, and wherever it bends or ends."""
        prices = list(np.linspace(price.values[0], price.values[-1], CURVE_POINTS))
        if self.coding.refinements_of(price.name, "curve"):
            prices += price.values
        for pairing in self.pairings:
            if pairing.name == price.name:
                prices += pairing.shown
        return np.unique(prices)


class Averages(NamedTuple):
    """This holds proportions that are averaged over the buyers.

    Attributes:
        values: The estimated proportions.
        changes: How far each replicate (a row) lies from each value, on the logit scale.
    """

    values: Array
    changes: Array

    def frame(self, name: str) -> pd.DataFrame:
        """Return the values as the column `name`, with columns for their 95% intervals."""
        margins = Z_95 * np.sqrt(np.mean(self.changes**2, axis=0))
        low, high = (expit(_log_odds(self.values) + sign * margins) for sign in (-1, 1))
        return pd.DataFrame({name: self.values, f"{name}_low": low, f"{name}_high": high})


def averaged(market: Market, measure: Callable[[Array], Array]) -> Averages:
    """Average a measure over the buyers, under the estimate and under each replicate.

    `measure` turns a row of coefficients for each buyer into a row of proportions for each buyer.
    """
    replicates = [
        _log_odds(measure(market.buyers(number, DRAWS_FOR_ERRORS)).mean(axis=0))
        for number in range(len(market.means))
    ]
    return Averages(measure(market.buyers()).mean(axis=0), np.array(replicates[1:]) - replicates[0])


def shares_of(market: Market, products: pd.DataFrame) -> pd.DataFrame:
    """Return the `product`, `share`, `share_low` and `share_high` of each product.

    `products` has a row for each product, and is indexed by their names.
    """
    design = market.coding.design(products)
    names = products.index.tolist()
    if market.coding.has_opt_out:
        design = np.vstack([design, np.eye(market.coding.size)[-1]])
        names.append(OPT_OUT)
    table = averaged(market, lambda buyers: softmax(buyers @ design.T, axis=1)).frame("share")
    table.insert(0, "product", names)
    for extreme in market.extremes:
        # Its effect has no upper bound, so the products that it beats may get nothing at all.
        is_beaten = np.append(extreme.is_beaten(products), [False] * market.coding.has_opt_out) > 0
        gains = table["share"][is_beaten].sum() * ~is_beaten
        table["share_low"] *= ~is_beaten
        table["share_high"] = (table["share_high"] + gains).clip(upper=1)
    return table


def price_curves(market: Market, products: pd.DataFrame) -> pd.DataFrame:
    """Return each product's share across the prices that such products were shown at.

    The other products keep their prices. There are no rows if the survey had no price.
    """
    points = []
    if (price := market.price_attribute) is not None:
        limits = [pairing for pairing in market.pairings if pairing.name == price.name]
        for row, value in product(range(len(products)), market.curve_prices(price)):
            prices = np.where(np.arange(len(products)) == row, value, products[price.name])
            repriced = products.assign(**{price.name: prices})
            if were_shown(repriced, market.coding, limits)[row]:
                points.append({"price": value, **shares_of(market, repriced).iloc[row]})
    return pd.DataFrame(points, columns=["product", "price", "share", "share_low", "share_high"])


def load_market(location: Location) -> Market:
    """Load the market from the folder that `analyze` wrote, or from its market.npz."""
    return load_user_file(location, FILE_NAME, Market, FORMAT_VERSION, NO_MARKET)


def _log_odds(shares: Array) -> Array:
    return np.asarray(logit(shares.clip(_LEAST_SHARE, 1 - _LEAST_SHARE)))
