"""This module writes the sentences on what the features of products are worth."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.survey.findings.model import curve_of, interacting, values_of
from rankwright.survey.findings.wording import Finding, Text, figures, name, names, number, say
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import Market

MOST_ATTRIBUTES_DESCRIBED = 8
# An average gets a caveat if more than this share of the people want the opposite.
MANY_OPPOSED = 0.15
_AS_MEAN = {"partworth": "mean"}


class _Liking(NamedTuple):
    """This says what people like of one attribute.

    Attributes:
        gain: The words for what they would pay for.
        about: The same for programs: the levels or values that could be `best`.
    """

    text: Text
    gain: Text
    about: dict[str, Any]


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
        yield from _on_the_rest(results, market.buyers_differ)
    if market.price and len(importance) > 1 and results.table("willingness").empty:
        template = (
            "No willingness to pay is given: a higher {price} does not clearly put people off."
        )
        if any(extreme.name == market.price for extreme in market.extremes):
            template = "No willingness to pay is given: {price} alone decided the choices."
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


def _on_the_rest(results: Results, buyers_differ: bool) -> Iterator[Finding]:
    importance, confounded = results.table("importance"), results.design.confounded
    is_clear = passes(importance["p_holm"])
    if len(further := importance["attribute"][is_clear].iloc[MOST_ATTRIBUTES_DESCRIBED:]):
        text = say("There are clear effects of {columns} too.", columns=names(further, 10))
        yield Finding("more part-worths", text)
    if confounded:
        template = (
            "The survey cannot tell the effects of {columns} apart, since some of their levels "
            "always came together. Quote the shares of whole products, not these part-worths."
        )
        yield Finding("confounded", say(template, columns=names(confounded, 10)))
    is_explained = importance["attribute"].isin([*confounded, *interacting(results)])
    if len(unclear := importance["attribute"][~is_clear & ~is_explained]):
        template = "On average, choices show no clear effect of {columns}."
        if buyers_differ:
            template += " People may still want opposite things of it."
        yield Finding("no part-worth", say(template, columns=names(unclear, 10, "or")))


def _on_attribute(results: Results, market: Market, importance: dict[Any, Any]) -> Finding:
    attribute = market.coding.attribute(importance["attribute"])
    partworths, willingness = results.table("partworths"), results.table("willingness")
    rows = partworths[partworths["attribute"] == attribute.name]
    describe = _on_levels if attribute.levels else _on_quantity
    if market.coding.refinements_of(attribute.name, "curve"):
        describe, rows = _on_curve, curve_of(results, attribute.name).rename(columns=_AS_MEAN)
    text, gain, about = describe(
        attribute, rows.sort_values("mean", ascending=False, kind="stable")
    )
    worths = willingness[willingness["attribute"] == attribute.name].dropna(subset="range")
    for worth in worths[:1].to_dict("records"):
        text += _on_worth(worth, gain, market.price, results.reading.units.get(str(market.price)))
    if results.people.differ and importance["opposed"] > MANY_OPPOSED:
        text += say(" But that is only the average: many people want the opposite.")
    return Finding("part-worth", text, {"attribute": attribute.name, **about})


def _on_levels(attribute: Attribute, best_first: pd.DataFrame) -> _Liking:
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
    gain = say("for {best} than for {worst}", best=name(best, column), worst=worst)
    return _Liking(text + say("."), gain, {"best": [best, *rivals]})


def _on_quantity(attribute: Attribute, rows: pd.DataFrame) -> _Liking:
    return _on_direction(attribute, is_liked=rows["mean"].iloc[0] > 0)


def _on_direction(attribute: Attribute, is_liked: bool) -> _Liking:
    column = name(attribute.name)
    least, most = attribute.values[0], attribute.values[-1]
    best, worst = (most, least) if is_liked else (least, most)
    about = {"is_liked": is_liked}
    if attribute.is_flag:
        template = "On average, {column} makes a product {way} attractive."
        text = say(template, column=column, way="more" if is_liked else "less")
        return _Liking(text, say("to have it" if is_liked else "to be without it"), about)
    template = "On average, people prefer a {way} {column}."
    text = say(template, column=column, way="higher" if is_liked else "lower")
    return _Liking(text, _rather_than(best, worst), about)


def _on_curve(attribute: Attribute, best_first: pd.DataFrame) -> _Liking:
    """Name a direction if the curve runs from one end to the other, and else its best value."""
    gain = _rather_than(*best_first["value"].iloc[[0, -1]])
    by_value = best_first.sort_values("value")
    for is_liked, ends in ((True, [-1, 0]), (False, [0, -1])):
        top, bottom = by_value.iloc[ends].to_dict("records")
        if top["could_be_first"] and bottom["could_be_last"] and not bottom["could_be_first"]:
            return _on_direction(attribute, is_liked)._replace(gain=gain)
    leaders = best_first[best_first["could_be_first"]]
    template = "On average, the best-liked {column} is {best}"
    text = say(template, column=name(attribute.name), best=values_of(leaders[:1]))
    if len(leaders) > 1:
        text += say(", though not clearly ahead of {rivals}", rivals=values_of(leaders[1:]))
    return _Liking(text + say("."), gain, {"best": leaders["value"].tolist()})


def _rather_than(best: float, worst: float) -> Text:
    return say("for {best} than for {worst}", best=number(best), worst=number(worst))


def _on_worth(worth: dict[Any, Any], gain: Text, price: str | None, unit: str | None) -> Text:
    value, low, high = (figures(worth[key]) for key in ("range", "range_low", "range_high"))
    if unit is None:
        template = (
            " People would pay about {value} more {gain} (likely {low} to {high}, in units of "
            "{price})."
        )
        return say(template, value=value, gain=gain, price=name(price), low=low, high=high)
    template = " People would pay about {value} {unit} more {gain} (likely {low} to {high})."
    return say(template, value=value, unit=unit, gain=gain, low=low, high=high)
