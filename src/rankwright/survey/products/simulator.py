"""This module finds the shares of a user's products for `shares --products`, with warnings."""

from typing import Any, NamedTuple

import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.fitting.coding import Coding
from rankwright.survey.products.market import Market
from rankwright.survey.products.product_table import MOST_CURVES, MOST_PRODUCTS, read_products
from rankwright.survey.products.shares import changes_of, price_curves, shares_of


class Simulation(NamedTuple):
    table: pd.DataFrame
    warnings: list[str]


def simulate(
    market: Market, source: Any, curves: bool = False, encoding: str | None = None
) -> Simulation:
    """Return the shares of the products in a file or a DataFrame, or their price `curves`."""
    most = MOST_CURVES if curves else MOST_PRODUCTS
    products, notes = read_products(source, market.coding, most, encoding)
    warnings = [*on_guesses(products, market), *notes]
    if not curves:
        return Simulation(shares_of(market, products), warnings)
    if market.price is None:
        raise RankwrightError("Price curves need a price. Run analyze with --price COLUMN.")
    return Simulation(price_curves(market, products), warnings)


def compare_markets(market: Market, new: Any, old: Any, encoding: str | None = None) -> Simulation:
    """Return the shares of the products in `new`, and how they changed since the market `old`."""
    tables = [read_products(each, market.coding, MOST_PRODUCTS, encoding) for each in (new, old)]
    warnings = [
        text for table in tables for text in (*on_guesses(table.frame, market), *table.notes)
    ]
    after, before = (table.frame for table in tables)
    if after.index.intersection(before.index).empty:
        warnings.append("Products are matched by name, and no name is in both tables.")
    return Simulation(changes_of(market, after, before), list(dict.fromkeys(warnings)))


def on_guesses(products: pd.DataFrame, market: Market) -> list[str]:
    """Return a warning for each way in which the products go beyond what the survey showed."""
    return [*outside_the_range(products, market.coding), *never_shown(products, market)]


def outside_the_range(products: pd.DataFrame, coding: Coding) -> list[str]:
    """Return a warning for each quantity that some product has outside the range shown."""
    warnings = []
    quantities = [attribute for attribute in coding.attributes if not attribute.levels]
    for attribute in quantities:
        low, high = attribute.values[0], attribute.values[-1]
        outside = products.index[
            (products[attribute.name] < low) | (products[attribute.name] > high)
        ]
        if len(outside):
            warnings.append(
                f"The survey showed '{attribute.name}' only from {low:.10g} to {high:.10g}. "
                f"{listing(outside)} lies outside that range, so the shares are a guess, and "
                "their intervals are too narrow."
            )
    return warnings


def never_shown(products: pd.DataFrame, market: Market) -> list[str]:
    """Return a warning for each product that joins features which the survey never did."""
    coding = market.coding
    warnings: dict[str, str] = {}
    for pairing in market.pairings:
        for product in products.index[pairing.is_broken_by(products, coding)]:
            guess = f"The survey showed nothing like '{product}', so the shares are a guess"
            warnings.setdefault(product, f"{guess}: {pairing.in_words(coding)}.")
    return list(warnings.values())
