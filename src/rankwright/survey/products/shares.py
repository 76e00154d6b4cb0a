"""This module averages the buyers' chances into shares, price curves and changes of share."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from rankwright.arrays import Array, slices
from rankwright.fitting.coding import OPT_OUT
from rankwright.fitting.covariance import Z_95
from rankwright.survey.products.market import Market
from rankwright.survey.products.nests import nested_chances
from rankwright.survey.products.pairings import were_shown

SHARE_COLUMNS = ["share", "share_low", "share_high"]
_LEAST_SHARE = 1e-9
# Arrays of this size stay in the processor's cache.
_CELLS = 250_000


class Shares(NamedTuple):
    """This holds proportions of the buyers, such as each option's share in each of some markets.

    Attributes:
        values: The estimates.
        replicates: What other samples of respondents could have given, along a new first axis.
    """

    values: Array
    replicates: Array

    def interval(self) -> tuple[Array, Array]:
        """Return the ends of the 95% intervals, which are symmetric on the logit scale."""
        odds = _log_odds(self.values)
        margins = _margins(_log_odds(self.replicates) - odds)
        return expit(odds - margins), expit(odds + margins)


def shares_on(market: Market, products: pd.DataFrame, shelves: Array) -> Shares:
    """Return the shares by shelf and option.

    A *shelf* is one market, given as the row numbers of its products. Its options are those
    products and, last, "none of these" if the survey offered that.
    """
    design, places = market.coding.design(products), market.likeness.places(products)
    among = partial(mean_chances, market, design[shelves], places[shelves])
    (values,) = among(market.buyers()[None])
    odds = _log_odds(among(market.replicate_buyers).astype(float))
    return Shares(values, expit(_log_odds(values) + odds[1:] - odds[0]))


def mean_chances(market: Market, design: Array, places: Array, samples: Array) -> Array:
    """Return the shares by sample of buyers, market and option.

    Args:
        design: The products' terms, by market, product and term.
        places: Their `Likeness.places`, by market, product and attribute.
        samples: The buyers' coefficients, by sample, buyer and term. They set the precision.
    """
    if market.coding.has_opt_out:
        design = np.pad(design, ((0, 0), (0, 1), (0, 0)))
        design[:, -1, -1] = 1
    n_markets, n_options, size = design.shape
    buyers = samples.reshape(-1, size).T
    independence = market.likeness.independence(places)
    shares = []
    for some in slices(n_markets, n_options * buyers.shape[1], _CELLS):
        utilities = design[some].reshape(-1, size).astype(buyers.dtype) @ buyers
        by_market = utilities.reshape(-1, n_options, buyers.shape[1])
        chances = nested_chances(by_market, independence[some])
        shares.append(chances.reshape(-1, n_options, *samples.shape[:2]).mean(axis=3))
    return np.moveaxis(np.concatenate(shares), 2, 0)


def shares_of(market: Market, products: pd.DataFrame) -> pd.DataFrame:
    """Return the `product`, `share`, `share_low` and `share_high` of each product.

    `products` has a row for each product, and is indexed by their names.
    """
    return _one_market(market, products)[0].reset_index()


def changes_of(market: Market, new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """Return the shares of the `new` products, with their `change` since the `old` market.

    Products are matched by name, and have a share of zero where they are not on sale. Both markets
    have the same buyers in each replicate, so a change is surer than either share.
    """
    after, after_draws = _one_market(market, new)
    before, before_draws = _one_market(market, old)
    names = new.index.union(old.index, sort=False).append(after.index[len(new) :])
    after, before = (table.reindex(names, fill_value=0.0) for table in (after, before))
    change = after["share"] - before["share"]
    draws = after_draws.sub(before_draws, fill_value=0).loc[names]
    margins = _margins(draws.sub(change, axis=0).to_numpy().T)
    # Where one share is zero or has no bound, the two intervals say more than their pairing does.
    is_paired = (after["share_low"] > 0) & (before["share_low"] > 0)
    if any(extreme.is_beaten(each).any() for extreme in market.extremes for each in (new, old)):
        is_paired[:] = False
    table = after.assign(
        change=change,
        change_low=(change - margins).where(is_paired, after["share_low"] - before["share_high"]),
        change_high=(change + margins).where(is_paired, after["share_high"] - before["share_low"]),
    )
    return table.rename_axis("product").reset_index()


def price_curves(market: Market, products: pd.DataFrame) -> pd.DataFrame:
    """Return each product's share across the prices that such products were shown at.

    The other products keep their prices. There are no rows if the survey had no price.
    """
    columns = ["product", "price", *SHARE_COLUMNS]
    if (price := market.price_attribute) is None:
        return pd.DataFrame(columns=columns)
    prices = market.curve_prices(price)
    rows = np.repeat(np.arange(len(products)), len(prices))
    repriced = products.iloc[rows].assign(**{price.name: np.tile(prices, len(products))})
    limits = [pairing for pairing in market.pairings if pairing.name == price.name]
    is_shown = were_shown(repriced, market.coding, limits)
    rows, repriced = rows[is_shown], repriced[is_shown]
    if repriced.empty:
        return pd.DataFrame(columns=columns)
    points = np.arange(len(rows))
    shelves = np.tile(np.arange(len(products)), (len(rows), 1))
    shelves[points, rows] = len(products) + points
    everything = pd.concat([products, repriced])
    shares = shares_on(market, everything, shelves)
    figures = (shares.values, *interval_of(market, shares, everything, shelves))
    table = [
        repriced.index,
        repriced[price.name].to_numpy(),
        *(each[points, rows] for each in figures),
    ]
    return pd.DataFrame(dict(zip(columns, table, strict=True)))


def whole_percentages(shares: "pd.Series[float]") -> Array:
    """Round a market's shares to whole percentages that sum to 100, by largest remainders."""
    wholes, remainders = np.divmod(100 * shares.to_numpy() / shares.sum(), 1)
    wholes[np.argsort(-remainders, kind="stable")[: round(100 - wholes.sum())]] += 1
    return np.asarray(wholes, int)


def _one_market(market: Market, products: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each option's share with its interval, and its share in each replicate."""
    shelves = np.arange(len(products))[None]
    shares = shares_on(market, products, shelves)
    names = pd.Index([*products.index, *[OPT_OUT] * market.coding.has_opt_out], name="product")
    figures = np.vstack([shares.values, *interval_of(market, shares, products, shelves)])
    table = pd.DataFrame(figures.T, names, SHARE_COLUMNS)
    return table, pd.DataFrame(shares.replicates[:, 0].T, names)


def interval_of(
    market: Market, shares: Shares, products: pd.DataFrame, shelves: Array
) -> tuple[Array, Array]:
    """Return the shares' intervals, widened for the levels that always or never won."""
    low, high = shares.interval()
    for extreme in market.extremes:
        # Its effect has no upper bound, so the products that it beats may get nothing at all.
        is_beaten = np.zeros(low.shape, bool)
        is_beaten[:, : shelves.shape[1]] = [
            extreme.is_beaten(products.iloc[shelf]) for shelf in shelves
        ]
        gains = np.sum(shares.values * is_beaten, axis=1, keepdims=True) * ~is_beaten
        low, high = low * ~is_beaten, (high + gains).clip(max=1)
    return low, high


def _margins(departures: Array) -> Array:
    return np.asarray(Z_95 * np.sqrt(np.mean(departures**2, axis=0)))


def _log_odds(shares: Array) -> Array:
    return np.asarray(logit(shares.clip(_LEAST_SHARE, 1 - _LEAST_SHARE)))
