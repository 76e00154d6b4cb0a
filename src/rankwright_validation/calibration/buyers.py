"""This module simulates people who choose among kettles, as a table that a user might bring."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from rankwright.arrays import Array
from rankwright_validation.calibration.market_designs import MarketDesign

BRANDS = ("Alder", "Birch", "Cedar")
PRICES = (20, 30, 40, 50)
N_PRODUCTS = 3
# These are in the order of partworths.csv: the brands, quiet, steel, a unit of price, and none.
MEANS = np.array([0.6, -0.35, -0.25, 0.9, 0.5, -0.09, -2.7])
SPREADS = np.array([0.8, 0.8, 0.8, 0.7, 0.7, 0.03, 1.5])
CAMPS = np.array([0.6, -1.1, 0.5, 0.8, 0, 0.04, 1.9])
# The index of the price in those arrays.
PRICE = 5


def draw_buyers(design: MarketDesign, count: int, rng: np.random.Generator) -> Array:
    """Return a row of part-worths for each buyer. The population's means are `MEANS`."""
    noise = rng.normal(size=(count, len(MEANS)))
    departures = design.taste * SPREADS * noise
    departures += design.camps * rng.choice([-1, 1], (count, 1)) * CAMPS
    if design.price_skew:
        factors = np.exp(design.price_skew * noise[:, PRICE] - design.price_skew**2 / 2)
        departures[:, PRICE] = MEANS[PRICE] * (factors - 1)
    departures[:, : len(BRANDS)] -= departures[:, : len(BRANDS)].mean(axis=1, keepdims=True)
    return np.asarray(MEANS + departures)


def draw_products(count: int, rng: np.random.Generator) -> pd.DataFrame:
    columns = {
        "brand": rng.choice(BRANDS, count),
        "quiet": rng.integers(2, size=count),
        "steel": rng.integers(2, size=count),
        "price": rng.choice(PRICES, count),
    }
    return pd.DataFrame(columns)


def true_shares(buyers: Array, products: pd.DataFrame) -> Array:
    """Return the share of each product, and last that of "none of these"."""
    utilities = np.column_stack([buyers @ _design_rows(products).T, buyers[:, -1]])
    return np.asarray(softmax(utilities, axis=1).mean(axis=0))


def true_importance(buyers: Array) -> "pd.Series[float]":
    spans = np.abs(buyers[:, len(BRANDS) : -1]) * [1, 1, np.ptp(PRICES)]
    ranges = np.column_stack([np.ptp(buyers[:, : len(BRANDS)], axis=1), spans])
    shares = (ranges / ranges.sum(axis=1, keepdims=True)).mean(axis=0)
    return pd.Series(shares, ["brand", "quiet", "steel", "price"])


def choices_of(design: MarketDesign, buyers: Array, rng: np.random.Generator) -> pd.DataFrame:
    """Return a row for each product shown. If a buyer wanted none, no row of the task is chosen."""
    shape = (len(buyers), design.tasks, N_PRODUCTS)
    person, task, option = np.indices(shape).reshape(3, -1)
    products = draw_products(len(person), rng)
    utilities = (_design_rows(products) * buyers[person]).sum(axis=1)
    utilities += design.first_place * ((option == 0) - 1 / N_PRODUCTS)
    of_none = np.repeat(buyers[:, -1], design.tasks)
    offered = np.column_stack([utilities.reshape(-1, N_PRODUCTS), of_none])
    picks = (offered + rng.gumbel(size=offered.shape)).argmax(axis=1)
    keys = pd.DataFrame({"respondent": person, "task": task + 1, "option": option + 1})
    return keys.join(products).assign(chosen=1 * (np.repeat(picks, N_PRODUCTS) == option))


def _design_rows(products: pd.DataFrame) -> Array:
    is_brand = products["brand"].to_numpy()[:, None] == np.array(BRANDS)
    quantities = products[["quiet", "steel", "price"]].to_numpy(float)
    return np.column_stack([is_brand, quantities, np.zeros(len(products))])
