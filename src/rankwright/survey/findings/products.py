"""This module writes the sentences on what the features of products are worth."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.fitting.coding import Attribute
from rankwright.survey.findings.wording import Finding, Text, figures, name, names, say
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import Market

MOST_ATTRIBUTES_DESCRIBED = 8
# An average gets a caveat if more than this share of the people want the opposite.
MANY_OPPOSED = 0.15


def on_partworths(results: Results) -> Iterator[Finding]:
    """Yield the findings on which attributes matter most, and what each is worth."""
    market = results.market
    assert market is not None
    # If the options are items too, the sentences on the items say all but what things are worth.
    is_products_only = "items" not in results.design.kinds
    if not (is_products_only or market.price):
        return
    importance = results.table("importance")
    is_clear = passes(importance["p_holm"])
    if is_products_only and is_clear.any() and len(importance) > 1:
        yield _on_importance(importance)
    for row in importance[is_clear][:MOST_ATTRIBUTES_DESCRIBED].to_dict("records"):
        yield _on_attribute(results, market, row)
    if is_products_only:
        yield from _on_the_rest(importance, market.buyers_differ)
    if market.price and len(importance) > 1 and results.table("willingness").empty:
        template = (
            "No willingness to pay is given: a higher {price} does not clearly put people off."
        )
        yield Finding("no willingness", say(template, price=name(market.price)))
    if is_products_only and results.declined is not None:
        template = 'In {share:.0%} of the tasks the answer was "none of these".'
        yield Finding("declined", say(template, share=results.declined))


def _on_importance(importance: pd.DataFrame) -> Finding:
    first, *rivals = importance["attribute"][importance["could_be_first"]]
    top = importance.iloc[0]
    text = say(
        "Over the levels that were shown, {first} counts most, with {share:.0%} of all the "
        "attributes' importance (likely {low:.0%} to {high:.0%})",
        first=name(first),
        share=top["importance"],
        low=top["importance_low"],
        high=top["importance_high"],
    )
    if rivals:
        text += say(", but it is not clearly ahead of {rivals}.", rivals=names(rivals, joint="or"))
        return Finding("no clear importance", text)
    return Finding("importance", text + say("."), {"attribute": first})


def _on_the_rest(importance: pd.DataFrame, buyers_differ: bool) -> Iterator[Finding]:
    is_clear = passes(importance["p_holm"])
    if len(further := importance["attribute"][is_clear].iloc[MOST_ATTRIBUTES_DESCRIBED:]):
        text = say("There are clear effects of {columns} too.", columns=names(further, 10))
        yield Finding("more part-worths", text)
    if len(unclear := importance["attribute"][~is_clear]):
        template = "On average, choices show no clear effect of {columns}."
        if buyers_differ:
            template += " People may still want opposite things of it."
        yield Finding("no part-worth", say(template, columns=names(unclear, 10, "or")))


def _on_attribute(results: Results, market: Market, importance: dict[Any, Any]) -> Finding:
    attribute = market.coding.attribute(importance["attribute"])
    partworths, willingness = results.table("partworths"), results.table("willingness")
    rows = partworths[partworths["attribute"] == attribute.name]
    describe = _on_levels if attribute.levels else _on_quantity
    text, gain = describe(attribute, rows.sort_values("mean", ascending=False, kind="stable"))
    for worth in willingness[willingness["attribute"] == attribute.name][:1].to_dict("records"):
        text += _on_worth(worth, gain, market.price)
    if results.people.differ and importance["opposed"] > MANY_OPPOSED:
        text += say(" But that is only the average: many people want the opposite.")
    return Finding("part-worth", text, {"attribute": attribute.name})


def _on_levels(attribute: Attribute, best_first: pd.DataFrame) -> tuple[Text, Text]:
    """Return the sentence on an attribute's levels, and the words for what people would pay for."""
    column = attribute.name
    best, *rivals = best_first["level"][best_first["could_be_first"]]
    worst = name(best_first["level"].iloc[-1], column)
    text = say(
        "On average, the best-liked {column} is {best}",
        column=name(column),
        best=name(best, column),
    )
    if rivals:
        text += say(
            ", though not clearly ahead of {rivals}", rivals=names(rivals, joint="or", of=column)
        )
    return text + say("."), say("for {best} than for {worst}", best=name(best, column), worst=worst)


def _on_quantity(attribute: Attribute, rows: pd.DataFrame) -> tuple[Text, Text]:
    """Return the sentence on a quantity, and the words for what people would pay for."""
    column = name(attribute.name)
    is_liked = rows["mean"].iloc[0] > 0
    if attribute.is_flag:
        template = "On average, {column} makes a product {way} attractive."
        text = say(template, column=column, way="more" if is_liked else "less")
        return text, say("to have it" if is_liked else "to be without it")
    template = "On average, people prefer a {way} {column}."
    text = say(template, column=column, way="higher" if is_liked else "lower")
    return text, say("for each extra unit" if is_liked else "for each unit less")


def _on_worth(worth: dict[Any, Any], gain: Text, price: str | None) -> Text:
    value, low, high = (figures(worth[key]) for key in ("range", "range_low", "range_high"))
    template = (
        " People would pay about {value} more {gain} (likely {low} to {high}, in units of {price})."
    )
    return say(template, value=value, gain=gain, price=name(price), low=low, high=high)
