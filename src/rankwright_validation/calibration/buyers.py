"""This module simulates people who choose among kettles, as a table that a user might bring.

A buyer is a row of true coefficients, and a product's utility is that row times its `design_rows`.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from rankwright.arrays import Array
from rankwright.planning.respondents import draw_departures, draw_noise, ranks_given, worths_to
from rankwright_validation.calibration.market_designs import MarketDesign

BRANDS = ["Alder", "Birch", "Cedar"]
PRICES = [20, 30, 40, 50]
ROUND_PRICE = 35
SIZES = [1.0, 1.5, 2.0]
N_PRODUCTS = 3
# The brands, quiet, steel, a unit of price, and none.
MEANS = np.array([0.6, -0.35, -0.25, 0.9, 0.5, -0.09, -2.7])
SPREADS = np.array([0.8, 0.8, 0.8, 0.7, 0.7, 0.03, 1.5])
CAMPS = np.array([0.6, -1.1, 0.5, 0.8, 0, 0.04, 1.9])
PRICE, NONE = 5, 6
# A threshold, an interaction or a peak differs between people by this share of its mean.
RELATIVE_SPREAD = 0.35
# This is so much utility that nothing else can make up for it.
DECISIVE = 25.0
GUMBEL_SD = np.pi / np.sqrt(6)


def attributes_of(design: MarketDesign) -> dict[str, list[Any]]:
    attributes: dict[str, list[Any]] = {"brand": BRANDS, "quiet": [0, 1], "steel": [0, 1]}
    return attributes | {"price": PRICES} | ({"litres": SIZES} if design.peak else {})


def draw_buyers(design: MarketDesign, count: int, rng: np.random.Generator) -> Array:
    """Return each buyer's coefficients: those of `MEANS`, then threshold, interaction and peak."""
    noise = draw_departures(count, len(MEANS), rng, 4 if design.heavy_tails else None)
    if design.heavy_tails:
        noise /= np.sqrt(2)  # Student's t with 4 degrees of freedom has a variance of 2
    straight = MEANS + design.taste * SPREADS * noise
    straight += design.camps * rng.choice([-1, 1], (count, 1)) * CAMPS
    if design.price_skew:
        straight[:, PRICE] = MEANS[PRICE] * _log_normal(design.price_skew, noise[:, PRICE])
    loves_price = rng.random(count) < design.price_lovers
    straight[loves_price, PRICE] *= -0.5
    straight[loves_price, NONE] += 1.5 * np.mean(PRICES) * -MEANS[PRICE]
    straight[rng.random(count) < design.ignoring, : len(BRANDS)] = 0
    straight[:, len(BRANDS) - 1] -= DECISIVE * design.shunned
    straight[:, PRICE] -= DECISIVE / np.diff(PRICES).min() * design.cheapest
    sizes = [-design.threshold, -design.price_by_brand, design.peak]
    further = sizes * rng.normal(1, RELATIVE_SPREAD, (count, len(sizes)))
    further[:, 0] *= rng.random(count) < design.balking
    consistency = _log_normal(design.consistency, rng.normal(size=(count, 1)))
    return np.asarray(consistency * np.column_stack([straight, further]))


def draw_products(design: MarketDesign, count: int, rng: np.random.Generator) -> pd.DataFrame:
    columns = {name: rng.choice(values, count) for name, values in attributes_of(design).items()}
    products = pd.DataFrame(columns)
    if design.own_prices:
        for brand, prices in ((BRANDS[0], PRICES[1:]), (BRANDS[-1], PRICES[:-1])):
            is_brand = products["brand"] == brand
            products.loc[is_brand, "price"] = rng.choice(prices, is_brand.sum())
    return as_shown(design, products)


def as_shown(design: MarketDesign, products: pd.DataFrame) -> pd.DataFrame:
    """Return the products with a price of 0 where it does not apply."""
    is_rented = design.rented & (products["steel"] == 1)
    return products.assign(price=products["price"].mask(is_rented, 0))


def design_rows(products: pd.DataFrame) -> Array:
    is_brand = products["brand"].to_numpy()[:, None] == np.array(BRANDS)
    price = products["price"].replace(0, int(np.mean(PRICES))).to_numpy(float)
    size = products["litres"] if "litres" in products else np.zeros(len(products))
    columns = [
        is_brand,
        products[["quiet", "steel"]].to_numpy(float),
        price,
        np.zeros(len(products)),
        price > ROUND_PRICE,
        is_brand[:, 0] * (price - np.mean(PRICES)),
        size == SIZES[1],
    ]
    return np.column_stack(columns)


def choices_of(design: MarketDesign, buyers: Array, rng: np.random.Generator) -> pd.DataFrame:
    """Return a row for each product shown. If a buyer wanted none, no row of the task is chosen."""
    shape = (len(buyers), design.tasks, N_PRODUCTS)
    person, task, option = np.indices(shape).reshape(3, -1)
    products = draw_products(design, len(person), rng)
    amounts = design_rows(products).reshape(-1, N_PRODUCTS, buyers.shape[1])
    utilities = worths_to(buyers, person[::N_PRODUCTS], np.arange(buyers.shape[1]), amounts)
    utilities += design.first_place * ((np.arange(N_PRODUCTS) == 0) - 1 / N_PRODUCTS)
    of_none = np.repeat(_of_none(design, buyers), design.tasks)
    offered = np.column_stack([utilities, of_none])
    offered += _noise(design, offered.shape, rng)
    picks = ranks_given(offered).argmin(axis=1)
    table = pd.DataFrame({"respondent": person, "task": task + 1, "option": option + 1}).join(
        products
    )
    if design.dual_response:
        table["would_buy"] = np.repeat(1 * (picks < N_PRODUCTS), N_PRODUCTS)
        picks = ranks_given(offered[:, :N_PRODUCTS]).argmin(axis=1)
    return table.assign(chosen=1 * (np.repeat(picks, N_PRODUCTS) == option))


def true_shares(design: MarketDesign, buyers: Array, products: pd.DataFrame) -> Array:
    """Return the share of each product, and last that of "none of these" if it was offered."""
    utilities = np.column_stack([buyers @ design_rows(products).T, _of_none(design, buyers)])
    shares = softmax(utilities, axis=1)
    if design.normal_noise:
        noisy = utilities + _noise(design, utilities.shape, np.random.default_rng(0))
        shares = noisy == noisy.max(axis=1, keepdims=True)
    return np.asarray(shares.mean(axis=0)[: len(products) + (not design.cheapest)])


def _of_none(design: MarketDesign, buyers: Array) -> Array:
    return np.full(len(buyers), -np.inf) if design.cheapest else buyers[:, NONE]


def _noise(design: MarketDesign, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    return draw_noise(shape, rng, GUMBEL_SD if design.normal_noise else None)


def _log_normal(spread: float, standard: Array) -> Array:
    """Return log-normal factors with a mean of 1."""
    return np.asarray(np.exp(spread * standard - spread**2 / 2))
