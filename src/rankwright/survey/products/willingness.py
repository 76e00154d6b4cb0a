"""Willingness to pay: a mean part-worth over the mean loss from one more unit of price.

The mean of people's own ratios does not exist if some hardly mind the price.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.survey.gate import least_z
from rankwright.survey.products.partworths import Partworths

COLUMNS = ["attribute", "level", "value", "value_low", "value_high"]


class Worth(NamedTuple):
    """In units of the price, with the ends of a 95% interval."""

    value: Array
    low: Array
    high: Array


def price_deters(found: Partworths) -> bool:
    if found.market.price is None:
        return False
    (at,) = np.flatnonzero(found.market.coding.terms_of(found.market.price))
    return bool(-found.mean[at] > least_z() * np.sqrt(found.covariance[at, at]))


def worth_of(found: Partworths, contrasts: Array) -> Worth:
    """Of contrast × term rows, by Fieller's (1954) interval. The price has to deter."""
    price = found.market.price_attribute
    assert price is not None
    by_price = found.market.coding.terms_of(price.name) / -price.scale
    gain, loss = contrasts @ found.mean, by_price @ found.mean
    across = contrasts @ found.covariance
    # The interval holds the ratios r for which gain − r · loss could be zero.
    square = loss**2 - Z_95**2 * (by_price @ found.covariance @ by_price)
    linear = gain * loss - Z_95**2 * (across @ by_price)
    constant = gain**2 - Z_95**2 * (across * contrasts).sum(axis=1)
    root = np.sqrt(np.maximum(linear**2 - square * constant, 0))
    return Worth(gain / loss, (linear - root) / square, (linear + root) / square)


def willingness_table(found: Partworths) -> pd.DataFrame:
    """For one more unit of a quantity, or for a level in place of its attribute's first."""
    if not price_deters(found):
        return pd.DataFrame(columns=COLUMNS)
    coding = found.market.coding
    table = coding.labels()
    for name, values in zip(COLUMNS[2:], worth_of(found, coding.against_first()), strict=True):
        table[name] = values + 0.0  # no negative zero
    features = table[: len(table) - coding.has_opt_out]
    return features[features["attribute"] != found.market.price].reset_index(drop=True)
