"""This module simulates the market that a report opens on: the user's, or an example."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.survey.data import Survey
from rankwright.survey.products.market import Market
from rankwright.survey.products.pairings import were_shown
from rankwright.survey.products.partworths import Partworths
from rankwright.survey.products.shares import price_curves, shares_of
from rankwright.survey.products.simulator import on_guesses

N_EXAMPLES = 3


@dataclass(frozen=True)
class Scenario:
    """This holds some products that are on sale together, and their shares.

    Attributes:
        products: A row for each product, indexed by its name, and a column for each attribute.
        is_given: Whether they are the user's. Otherwise they are examples that the survey showed.
        shares: The table of `shares_of`.
        curves: The table of `price_curves`. It has no rows if there is no price.
        warnings: The reasons why these shares are a guess, if there are any.
    """

    products: pd.DataFrame
    is_given: bool
    shares: pd.DataFrame
    curves: pd.DataFrame
    warnings: list[str]


def find_scenario(survey: Survey, partworths: Partworths) -> Scenario:
    market = partworths.market
    is_given = not survey.on_sale.empty
    products = survey.on_sale if is_given else _examples(survey.as_products().varying, market)
    return Scenario(
        products=products,
        is_given=is_given,
        shares=shares_of(market, products),
        curves=price_curves(market, products),
        warnings=on_guesses(products, market),
    )


def _examples(options: pd.DataFrame, market: Market) -> pd.DataFrame:
    """Return a few products that were often shown, of different brands and at middling prices."""
    coding = market.coding
    counts = _at_listed_values(options, market).value_counts(dropna=False)
    products = counts.index.to_frame(index=False)
    merits = pd.DataFrame({"is_unseen": ~were_shown(products, coding, market.pairings)})
    if (price := market.price_attribute) is not None:
        middle = price.values[len(price.values) // 2]
        merits["from_middle"] = (products[price.name] - middle).abs()
    products = products.loc[merits.sort_values(merits.columns.tolist(), kind="stable").index]
    brand = next((each for each in coding.attributes if each.levels), coding.attributes[0])
    turn = products.groupby(brand.name, dropna=False, observed=True).cumcount()
    examples = products.iloc[np.argsort(turn, kind="stable")[:N_EXAMPLES]]
    return examples.set_axis([f"Product {number + 1}" for number in range(len(examples))])


def _at_listed_values(options: pd.DataFrame, market: Market) -> pd.DataFrame:
    """Return the products shown, with each quantity at the nearest of its attribute's `values`.

    That changes only a quantity with many values, such as a journey's time, which may be one
    person's own.
    """
    products = options[market.coding.names].dropna(how="all")
    for attribute in market.coding.attributes:
        column = products[attribute.name]
        if attribute.levels:
            products[attribute.name] = column.astype(object).map(str, na_action="ignore")
        else:
            values = np.array(attribute.values, float)
            nearest = np.searchsorted((values[1:] + values[:-1]) / 2, column.astype(float))
            products[attribute.name] = np.where(column.isna(), np.nan, values[nearest])
    return products
