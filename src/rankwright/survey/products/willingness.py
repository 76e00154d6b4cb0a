"""This module estimates willingness to pay.

That is a mean part-worth, divided by the mean loss from one more unit of price. The mean of
people's own ratios is not used, since it does not exist if some hardly mind the price.
"""

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.survey.gate import least_z
from rankwright.survey.products.importance import best_over_worst
from rankwright.survey.products.partworths import Partworths

_FIGURES = [f"{name}{end}" for name in ("value", "range") for end in ("", "_low", "_high")]


def willingness_table(partworths: Partworths) -> pd.DataFrame:
    """Return a row for each feature, or no rows unless a higher price clearly puts people off.

    Its `value` is the worth of one more unit, or of the level in place of the attribute's first.
    Its `range` is the worth of the attribute's best-liked level in place of its least liked.
    No figure is given that depends on a level that always or never wins.
    """
    coding, price = partworths.market.coding, partworths.market.price
    extremes = partworths.market.extremes
    if not _price_deters(partworths) or any(extreme.name == price for extreme in extremes):
        return pd.DataFrame(columns=["attribute", "level", *_FIGURES])
    features = coding.terms()[["attribute", "level"]]
    features = features[: len(features) - coding.has_opt_out]
    of_attribute = features["attribute"].map(coding.names.index).to_numpy(int)
    figures = [
        *_in_money(partworths, coding.against_first()[: len(features)]),
        *_in_money(partworths, best_over_worst(partworths)[of_attribute]),
    ]
    table = features.assign(**dict(zip(_FIGURES, figures, strict=True)))
    for extreme in extremes:
        is_of_attribute = table["attribute"] == extreme.name
        is_the_base = extreme.level in (None, *coding.attribute(extreme.name).levels[:1])
        table.loc[is_of_attribute & (is_the_base | (table["level"] == extreme.level)), _FIGURES] = (
            np.nan
        )
        table.loc[is_of_attribute, _FIGURES[3:]] = np.nan
    return table[table["attribute"] != price].reset_index(drop=True)


def _price_deters(partworths: Partworths) -> bool:
    market = partworths.market
    if market.price is None:
        return False
    effect = partworths.coefficients.take(market.coding.terms_of(market.price))
    return bool(-effect.values[0] > least_z() * effect.errors[0])


def _in_money(partworths: Partworths, contrasts: Array) -> Array:
    """Return each contrast's worth in units of the price, and Fieller's (1954) 95% interval."""
    price = partworths.market.price_attribute
    assert price is not None
    by_price = partworths.market.coding.terms_of(price.name) / -price.scale
    joint = partworths.coefficients.contrast(np.vstack([by_price, contrasts]))
    loss, gains = joint.values[0], joint.values[1:]
    covariance = joint.covariance.matrix()
    # The interval holds the ratios r for which gain − r · loss could be zero.
    square = loss**2 - Z_95**2 * covariance[0, 0]
    linear = gains * loss - Z_95**2 * covariance[0, 1:]
    constant = gains**2 - Z_95**2 * covariance.diagonal()[1:]
    root = np.sqrt(np.maximum(linear**2 - square * constant, 0))
    ratios = np.array([gains / loss, (linear - root) / square, (linear + root) / square])
    return np.asarray(ratios + 0.0)  # no negative zero
