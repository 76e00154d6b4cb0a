"""This module writes the sentences on what the features of products are worth."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.survey.findings.amounts import money_format, shown_value
from rankwright.survey.findings.model import curve_of, interacting, values_of
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    feature_name,
    likely,
    likely_share,
    name,
    names,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import Market

MOST_ATTRIBUTES_DESCRIBED = 8
# An average gets a caveat if more than this share of the people want the opposite.
MANY_OPPOSED = 0.15
_AS_MEAN = {"partworth": "mean"}


class BestAndWorst(NamedTuple):
    """This holds the best-liked and the least-liked level or value of one attribute."""

    best: Any
    worst: Any


class _Liking(NamedTuple):
    """This says what people like of one attribute.

    Attributes:
        about: The same for programs: the levels or values that could be `best`.
    """

    text: Text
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
            "The survey cannot say what people would pay for a feature, because a higher {price} "
            "did not clearly put them off."
        )
        if any(extreme.name == market.price for extreme in market.extremes):
            template = (
                "The survey cannot say what people would pay for a feature, because {price} alone "
                "decided their choices."
            )
        yield Finding("no willingness", say(template, price=name(market.price)))
    if is_products_only and results.declined is not None:
        template = 'In {share:.0%} of the choices in the survey, people picked "none of these".'
        yield Finding("declined", say(template, share=results.declined))


def _on_importance(importance: pd.DataFrame) -> Finding:
    first, *rivals = importance["attribute"][importance["could_be_first"]]
    top = importance.iloc[0]
    size = say(
        " In the average person's decision it carries {share:.0%} of the weight ({likely}), and "
        "the other attributes share the rest.",
        share=top["importance"],
        likely=likely_share(top["importance_low"], top["importance_high"]),
    )
    if rivals:
        text = say(
            "Within the options tested, no attribute clearly sways people's choices most: {first} "
            "leads, but is not clearly ahead of {rivals}.",
            first=name(first),
            rivals=names(rivals, joint="or"),
        )
        return Finding("no clear importance", text + size)
    template = "Within the options tested, what sways people's choices most is {first}."
    return Finding("importance", say(template, first=name(first)) + size, {"attribute": first})


def _on_the_rest(results: Results, buyers_differ: bool) -> Iterator[Finding]:
    importance, confounded = results.table("importance"), results.design.confounded
    is_clear = passes(importance["p_holm"])
    if len(further := importance["attribute"][is_clear].iloc[MOST_ATTRIBUTES_DESCRIBED:]):
        text = say("Choices clearly depend on {columns} too.", columns=names(further, 10))
        yield Finding("more part-worths", text)
    if confounded:
        template = (
            "The survey cannot tell the effects of {columns} apart, since some of their options "
            "always came together. Quote the shares of whole products, and not these effects."
        )
        yield Finding("confounded", say(template, columns=names(confounded, 10)))
    is_explained = importance["attribute"].isin([*confounded, *interacting(results)])
    if len(unclear := importance["attribute"][~is_clear & ~is_explained]):
        template = "On average, people's choices did not clearly depend on {columns}."
        if buyers_differ:
            template += " Some people may still care, if they want opposite things."
        yield Finding("no part-worth", say(template, columns=names(unclear, 10, "or")))


def best_and_worst(results: Results, attribute: Attribute) -> BestAndWorst:
    """Return the two levels or values that willingness.csv compares in its column `range`."""
    rows = _best_first(results, attribute)
    if attribute.levels or "value" in rows:
        return BestAndWorst(*rows["level" if attribute.levels else "value"].iloc[[0, -1]])
    least, most = attribute.values[0], attribute.values[-1]
    return BestAndWorst(most, least) if rows["mean"].iloc[0] > 0 else BestAndWorst(least, most)


def _best_first(results: Results, attribute: Attribute) -> pd.DataFrame:
    """Return the rows of an attribute's curve if it has one, and else those of its part-worths."""
    assert results.market is not None
    partworths = results.table("partworths")
    rows = partworths[partworths["attribute"] == attribute.name]
    if results.market.coding.refinements_of(attribute.name, "curve"):
        rows = curve_of(results, attribute.name).rename(columns=_AS_MEAN)
    return rows.sort_values("mean", ascending=False, kind="stable")


def _on_attribute(results: Results, market: Market, importance: dict[Any, Any]) -> Finding:
    """Say what an attribute is worth in money if that is known, and what people like of it."""
    attribute = market.coding.attribute(importance["attribute"])
    rows = _best_first(results, attribute)
    if attribute.levels:
        liking = _on_levels(attribute, rows)
    elif "value" in rows:
        liking = _on_curve(results, attribute, rows)
    else:
        liking = _on_direction(attribute, is_liked=rows["mean"].iloc[0] > 0)
    willingness = results.table("willingness")
    worths = willingness[willingness["attribute"] == attribute.name].dropna(subset="range")
    text = say("On average, {liking}.", liking=liking.text)
    if len(worths):
        text = _on_worth(results, attribute, worths.iloc[0])
    if results.people.differ and importance["opposed"] > MANY_OPPOSED:
        text += _on_the_opposed(results, attribute)
    # The amount compares two options. Of the others, it does not say which could be the best.
    leaders = liking.about.get("best", [])
    if len(worths) and (len(leaders) > 1 or (leaders and len(rows) > 2)):
        text += say(" Overall, {liking}.", liking=liking.text)
    about = {"attribute": attribute.name, "is_priced": len(worths) > 0, **liking.about}
    return Finding("part-worth", text, about)


def _on_the_opposed(results: Results, attribute: Attribute) -> Text:
    best, worst = best_and_worst(results, attribute)
    if attribute.levels:
        ends = {"best": name(best, attribute.name), "worst": name(worst, attribute.name)}
        wish = say("{worst} to {best}", **ends)
    elif attribute.is_flag:
        feeling = "would rather go without" if best else "would like to have it"
        return say(f" That is only the average: many people do not care, or {feeling}.")
    else:
        best, worst = (shown_value(results, attribute.name, value) for value in (best, worst))
        wish = say("{worst} to {best}", best=best, worst=worst)
    return say(" That is only the average: many people prefer {wish}.", wish=wish)


def _on_levels(attribute: Attribute, best_first: pd.DataFrame) -> _Liking:
    column = attribute.name
    best, *rivals = best_first["level"][best_first["could_be_first"]]
    others = names(rivals, joint="or", of=column) if rivals else None
    return _Liking(_on_the_best(column, name(best, column), others), {"best": [best, *rivals]})


def _on_the_best(column: str, best: Text, rivals: Text | None) -> Text:
    text = say("the best-liked {column} is {best}", column=name(column), best=best)
    if rivals:
        text += say(", though it is not clearly ahead of {rivals}", rivals=rivals)
    return text


def _on_direction(attribute: Attribute, is_liked: bool) -> _Liking:
    template = "people prefer a {way} {column}"
    way = "higher" if is_liked else "lower"
    if attribute.is_flag:
        template = "people prefer a product {way} the {column} feature"
        way = "with" if is_liked else "without"
    return _Liking(say(template, way=way, column=name(attribute.name)), {"is_liked": is_liked})


def _on_curve(results: Results, attribute: Attribute, best_first: pd.DataFrame) -> _Liking:
    """Name a direction if the curve runs from one end to the other, and else its best value."""
    by_value = best_first.sort_values("value")
    for is_liked, ends in ((True, [-1, 0]), (False, [0, -1])):
        top, bottom = by_value.iloc[ends].to_dict("records")
        if top["could_be_first"] and bottom["could_be_last"] and not bottom["could_be_first"]:
            return _on_direction(attribute, is_liked)
    leaders = best_first[best_first["could_be_first"]]
    rivals = values_of(results, leaders[1:]) if len(leaders) > 1 else None
    text = _on_the_best(attribute.name, values_of(results, leaders[:1]), rivals)
    return _Liking(text, {"best": leaders["value"].tolist()})


def _on_worth(results: Results, attribute: Attribute, worth: "pd.Series[Any]") -> Text:
    best, worst = best_and_worst(results, attribute)
    if attribute.levels:
        gain = say(
            "for {best} than for {worst}",
            best=feature_name(attribute, best),
            worst=feature_name(attribute, worst),
        )
    elif attribute.is_flag:
        template = "to get {feature}" if best else "to avoid {feature}"
        gain = say(template, feature=feature_name(attribute, None))
    else:
        gain = say(
            "for a product whose {column} is {best} instead of {worst}",
            column=name(attribute.name),
            best=shown_value(results, attribute.name, best),
            worst=shown_value(results, attribute.name, worst),
        )
    money = money_format(results)
    return say(
        "On average, people would pay about {value} more {gain} ({likely}).",
        value=money(worth["range"]),
        gain=gain,
        likely=likely(money(worth["range_low"]), money(worth["range_high"])),
    )
