"""This module defines market.npz: simulated buyers, from whom any product's share follows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from rankwright.arrays import Array
from rankwright.files import Location
from rankwright.fitting.coding import OPT_OUT, Attribute, Coding
from rankwright.fitting.covariance import Z_95
from rankwright.survey.storage import load_user_file

FILE_NAME = "market.npz"
FORMAT_VERSION = 1
NO_MARKET = "Shares of products need choices among products, or among items with a --price."
# An interval depends only on the differences between replicates, so fewer buyers suffice for it.
DRAWS_FOR_ERRORS = 500
CURVE_POINTS = 9
_LEAST_SHARE = 1e-9


@dataclass(frozen=True)
class Market:
    """This holds the simulated buyers. None of them is a real respondent.

    A buyer's coefficients are `means[0] + roots[0] @ draw`.

    Attributes:
        coding: How a product's attributes become the terms that the coefficients multiply.
        draws: One row for each buyer and one column for each coefficient. They have mean zero and
            unit covariance, but need not be normal.
        means: The buyers' mean coefficients. The first row is the estimate. The others are
            *replicates*: estimates that other samples of respondents could have given.
        roots: The square roots of the buyers' covariance, for the estimate and each replicate.
    """

    coding: Coding
    price: str | None
    draws: Array
    means: Array
    roots: Array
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
        return np.asarray(self.means[replicate] + self.draws[:count] @ self.roots[replicate].T)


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
    return table


def price_curve(market: Market, products: pd.DataFrame, row: int, price: Attribute) -> pd.DataFrame:
    """Return one product's share across the prices shown, while the others keep their prices."""
    points = []
    for value in np.linspace(price.values[0], price.values[-1], CURVE_POINTS):
        prices = np.where(np.arange(len(products)) == row, value, products[price.name])
        shares = shares_of(market, products.assign(**{price.name: prices}))
        points.append({"price": value, **shares.iloc[row]})
    return pd.DataFrame(points, columns=["product", "price", "share", "share_low", "share_high"])


def load_market(location: Location) -> Market:
    """Load the market from the folder that `analyze` wrote, or from its market.npz."""
    return load_user_file(location, FILE_NAME, Market, FORMAT_VERSION, NO_MARKET)


def _log_odds(shares: Array) -> Array:
    return np.asarray(logit(shares.clip(_LEAST_SHARE, 1 - _LEAST_SHARE)))
