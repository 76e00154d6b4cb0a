"""market.npz: a crowd of made-up buyers, from which the share of any product follows."""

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
from rankwright.survey.storage import load_kept

FILE_NAME = "market.npz"
FORMAT_VERSION = 1
NO_MARKET = "Shares of products need choices among products, or among items with a --price."
# An interval needs only how the replicates differ, which fewer draws show as well.
DRAWS_FOR_ERRORS = 500
CURVE_POINTS = 9
_LEAST_SHARE = 1e-9


@dataclass(frozen=True)
class Market:
    """A buyer's coefficients are `means[0] + roots[0] @ draw`. No buyer is a respondent.

    Attributes:
        draws: Draw × coefficient, with mean zero and unit covariance, but not normal.
        means: After the estimate, those that other samples could have given; likewise `roots`.
    """

    coding: Coding
    price: str | None
    draws: Array
    means: Array
    roots: Array
    format_version: int = FORMAT_VERSION

    @property
    def price_attribute(self) -> Attribute | None:
        return next((own for own in self.coding.attributes if own.name == self.price), None)

    @property
    def buyers_differ(self) -> bool:
        return len(self.draws) > 1

    def buyers(self, replicate: int = 0, count: int | None = None) -> Array:
        """Draw × coefficient."""
        return np.asarray(self.means[replicate] + self.draws[:count] @ self.roots[replicate].T)


class Averages(NamedTuple):
    """Over the buyers. `changes` are replicate × value, on the logit scale."""

    values: Array
    changes: Array

    def frame(self, name: str) -> pd.DataFrame:
        """With 95% intervals."""
        margins = Z_95 * np.sqrt(np.mean(self.changes**2, axis=0))
        low, high = (expit(_log_odds(self.values) + sign * margins) for sign in (-1, 1))
        return pd.DataFrame({name: self.values, f"{name}_low": low, f"{name}_high": high})


def averaged(market: Market, measure: Callable[[Array], Array]) -> Averages:
    """`measure` gives buyer × value proportions from buyer × coefficient tastes."""
    replicates = [
        _log_odds(measure(market.buyers(number, DRAWS_FOR_ERRORS)).mean(axis=0))
        for number in range(len(market.means))
    ]
    return Averages(measure(market.buyers()).mean(axis=0), np.array(replicates[1:]) - replicates[0])


def shares_of(market: Market, products: pd.DataFrame) -> pd.DataFrame:
    """`product`, `share`, `share_low` and `share_high`, from a row for each product, by name."""
    design = market.coding.design(products)
    names = products.index.tolist()
    if market.coding.has_opt_out:
        design = np.vstack([design, np.eye(market.coding.size)[-1]])
        names.append(OPT_OUT)
    table = averaged(market, lambda buyers: softmax(buyers @ design.T, axis=1)).frame("share")
    table.insert(0, "product", names)
    return table


def price_curve(market: Market, products: pd.DataFrame, row: int, price: Attribute) -> pd.DataFrame:
    """One product's share across the prices that were shown, while the others keep theirs."""
    lines = []
    for value in np.linspace(price.values[0], price.values[-1], CURVE_POINTS):
        prices = np.where(np.arange(len(products)) == row, value, products[price.name])
        shares = shares_of(market, products.assign(**{price.name: prices}))
        lines.append({"price": value, **shares.iloc[row]})
    return pd.DataFrame(lines, columns=["product", "price", "share", "share_low", "share_high"])


def load_market(location: Location) -> Market:
    """From the folder that `analyze` wrote, or its market.npz."""
    return load_kept(location, FILE_NAME, Market, FORMAT_VERSION, NO_MARKET)


def _log_odds(shares: Array) -> Array:
    return np.asarray(logit(shares.clip(_LEAST_SHARE, 1 - _LEAST_SHARE)))
