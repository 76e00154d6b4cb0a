"""This module writes the sentences on curves, interactions, and levels that always or never win."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.survey.checks import assumptions
from rankwright.survey.findings.amounts import shown_value
from rankwright.survey.findings.wording import Finding, Text, listed, name, say
from rankwright.survey.privacy.results import Results

MOST_INTERACTIONS_DESCRIBED = 4


def on_the_model(results: Results) -> Iterator[Finding]:
    """Yield a finding for each way in which the answers clearly break the simplest model."""
    table = results.table("checks")
    failed = table[table["clear"]].sort_values("p", kind="stable")

    def of(*assumptions: str) -> list[dict[Any, Any]]:
        return failed[failed["assumption"].isin(assumptions)].to_dict("records")

    yield from map(_on_extreme, of(assumptions.SOMETIMES_WINS, assumptions.SOMETIMES_LOSES))
    for check in of(assumptions.STRAIGHT_LINE):
        yield _on_curve(results, check["about"])
    for check in of(assumptions.NO_INTERACTION)[:MOST_INTERACTIONS_DESCRIBED]:
        yield _on_interaction(results, check["about"])
    yield from _on_what_is_paid(results, of(assumptions.STRAIGHT_LINE, assumptions.NO_INTERACTION))
    for check in of(assumptions.ONE_SIGN):
        template = "Some people seem to prefer a higher {price}, perhaps as a sign of quality."
        yield Finding("price lovers", say(template, price=name(check["about"])))


def curve_of(results: Results, attribute: str) -> pd.DataFrame:
    """Return the rows of a quantity's average curve, from its least value to its greatest."""
    curves = results.table("curves")
    return curves[(curves["attribute"] == attribute) & curves["given"].isna()]


def bending(results: Results) -> set[str]:
    """Return the quantities whose effect is clearly not a straight line."""
    table = results.table("checks")
    return set(table["about"][table["clear"] & (table["assumption"] == assumptions.STRAIGHT_LINE)])


def values_of(results: Results, rows: pd.DataFrame) -> Text:
    """Return the values of some rows of a curve, as in "50 km or 80 km"."""
    values = [shown_value(results, *pair) for pair in rows[["attribute", "value"]].to_numpy()]
    return listed([say("{value}", value=value) for value in values], 6, "or")


def _on_what_is_paid(results: Results, failed: list[dict[Any, Any]]) -> Iterator[Finding]:
    """Say where a willingness to pay holds only on average, or only against an average price."""
    market = results.market
    if market is None or results.table("willingness").empty:
        return
    if any(market.price in check["about"].split(assumptions.JOINT) for check in failed):
        template = (
            "What people would pay for a feature depends on the product and its {price}, so the "
            "amounts here are averages. For a particular product, use the report's simulator."
        )
        yield Finding("average willingness", say(template, price=name(market.price)))
    for name_lacked in dict.fromkeys(each.name for each in market.pairings if not each.shown):
        template = (
            "A product to which {column} does not apply is compared with one that has an average "
            "{column}."
        )
        yield Finding("does not apply", say(template, column=name(name_lacked)))


def interacting(results: Results) -> set[str]:
    """Return the attributes whose effect clearly depends on another."""
    table = results.table("checks")
    pairs = table["about"][table["clear"] & (table["assumption"] == assumptions.NO_INTERACTION)]
    return {part for pair in pairs for part in pair.split(assumptions.JOINT)}


def _on_extreme(check: dict[Any, Any]) -> Finding:
    column = name(check["about"])
    always_wins = check["assumption"] == assumptions.SOMETIMES_LOSES
    if check["level"] is None:
        template = "A product with a {loser} {column} never beat one with a {winner} {column}"
        winner, loser = ("higher", "lower") if always_wins else ("lower", "higher")
        text = say(template, column=column, winner=winner, loser=loser)
    else:
        template = "A product with {level} as its {column} never {did} a product with another"
        level = name(check["level"], check["about"])
        text = say(template, level=level, column=column, did="lost to" if always_wins else "beat")
    text += say(
        ", in {count:,.0f} comparisons. So this effect is very strong, and the survey cannot say "
        "how strong: it may be far larger than the charts show.",
        count=check["statistic"],
    )
    about = {"attribute": check["about"], "level": check["level"], "wins": always_wins}
    return Finding("one-sided", text, about)


def _on_curve(results: Results, attribute: str) -> Finding:
    curve = curve_of(results, attribute)
    text = say("A product's appeal does not change evenly with {column}", column=name(attribute))
    about: dict[str, Any] = {"attribute": attribute}
    ends = curve.iloc[[0, -1]]
    steepest = curve["could_be_steepest"].to_numpy().nonzero()[0]
    for column, key, word in (
        ("could_be_first", "peak", "most"),
        ("could_be_last", "dip", "least"),
    ):
        if not ends[column].any():
            rows = curve[curve[column]]
            template = ": people like a value in between, {values}, the {word}."
            text += say(template, values=values_of(results, rows), word=word)
            return Finding("curve", text, about | {key: rows["value"].tolist()})
    if len(steepest) != 1:
        return Finding("curve", text + say(": some steps count for more than others."), about)
    step = curve.iloc[[steepest[0] - 1, steepest[0]]]
    low, high = step["value"]
    template = ": it {moves} fastest as the {column} goes up from {low} to {high}."
    text += say(
        template,
        moves="rises" if step["partworth"].is_monotonic_increasing else "falls",
        column=name(attribute),
        low=shown_value(results, attribute, low),
        high=shown_value(results, attribute, high),
    )
    return Finding("curve", text, about | {"steepest": (low, high)})


def _on_interaction(results: Results, pair: str) -> Finding:
    curves = results.table("curves").dropna(subset="given")
    first, second = curves["attribute"], curves["given_attribute"]
    rows = curves[
        (first + assumptions.JOINT + second == pair) | (second + assumptions.JOINT + first == pair)
    ]
    attribute, other = rows[["attribute", "given_attribute"]].iloc[0]
    template = "How people react to {column} depends on the product's {other}."
    text = say(template, column=name(attribute), other=name(other))
    about = {"attributes": [attribute, other]}
    strongest = rows["given"][rows["could_be_strongest"]].unique()
    if len(strongest) == 1:
        template = " They react most strongly when {other} is {level}."
        text += say(template, other=name(other), level=name(strongest[0], other))
        about["strongest"] = strongest[0]
    return Finding("interaction", text, about)
