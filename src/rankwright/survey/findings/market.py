"""This module writes the sentences on the user's own market: its shares, and its price curves."""

from collections.abc import Iterator

import pandas as pd

from rankwright.survey.findings.amounts import shown_value
from rankwright.survey.findings.wording import Finding, Text, item_name, joined, name, say
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.shares import whole_percentages

MOST_PRODUCTS_NAMED = 5


def on_the_market(results: Results) -> Iterator[Finding]:
    """Yield the findings on the market of `--products`. Example products get none."""
    scenario, market = results.scenario, results.market
    if scenario is None or market is None or not scenario.is_given:
        return
    about = "at a guess" if scenario.warnings else "an estimated"
    text = _on_shares(scenario.shares, len(scenario.products), about)
    if scenario.warnings:
        text += say(" It is a guess because some of these products are unlike any in the survey.")
    yield Finding("market", text)
    for product, curve in scenario.curves.dropna(subset="share").groupby("product", sort=False):
        if len(curve) > 1:
            text = _on_price_curve(results, str(market.price), curve, about)
            yield Finding("price curve", text, {"product": product})


def _on_shares(shares: pd.DataFrame, n_products: int, about: str) -> Text:
    """Give the shares in the user's order. Nothing has tested which of them is the largest."""
    wholes = whole_percentages(shares["share"])
    named = shares["product"][: min(n_products, MOST_PRODUCTS_NAMED)]
    parts = [
        say("{whole}% would pick {product}", whole=whole, product=item_name(product))
        for product, whole in zip(named, wholes, strict=False)
    ]
    if len(wholes) > n_products:
        parts.append(say("{whole}% would buy nothing", whole=wholes[-1]))
    return say(
        "If only {which} were on offer, {about} {parts}. These shares come from people's choices "
        "in the survey, and are not a sales forecast.",
        which="these products" if n_products <= MOST_PRODUCTS_NAMED else "the chart's products",
        about=about,
        parts=joined(parts),
    )


def _on_price_curve(results: Results, price: str, curve: pd.DataFrame, about: str) -> Text:
    cheapest, dearest = curve.iloc[[0, -1]].to_dict("records")
    return say(
        "If the other products stay as they are, {product} would win {about} {first:.0%} of "
        "choices at a {price} of {low}, and {last:.0%} at {high}.",
        product=item_name(cheapest["product"]),
        about=about,
        price=name(price),
        first=cheapest["share"],
        last=dearest["share"],
        low=shown_value(results, price, cheapest["price"]),
        high=shown_value(results, price, dearest["price"]),
    )
