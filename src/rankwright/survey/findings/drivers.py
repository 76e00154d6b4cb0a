"""Findings on what drives the order: attributes, covariates and varying columns."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.readers.account import Account
from rankwright.survey.drivers.attributes import AttributeEffects
from rankwright.survey.drivers.covariates import CovariateEffects
from rankwright.survey.findings.wording import Finding, Text, item_name, name, names, p_value, say
from rankwright.survey.gate import least_z, passes

MOST_COLUMNS_TOLD = 4
MOST_NEW_ITEMS_TOLD = 3


def _supported(tests: pd.DataFrame) -> pd.DataFrame:
    is_clear: pd.Series[bool] = passes(tests["p_holm"])
    return tests[is_clear].sort_values("p", kind="stable")


def _held_fixed(tests: pd.DataFrame, column: str) -> Text:
    others = tests["column"][tests["column"] != column]
    return say(", with {others} held fixed", others=names(others)) if len(others) else Text()


def _clearest(effects: pd.DataFrame, column: str) -> Any:
    """The column's clearest effect, or None if none stands out among as many as it has."""
    own = effects[effects["column"] == column]
    if own.empty:
        return None
    z = (own["estimate"] / own["se"].clip(lower=1e-300)).abs()
    return own.iloc[int(z.argmax())] if z.max() > least_z(len(own)) else None


def _on_items_with(effect: Any, column: str) -> Text:
    """For an attribute or a varying column, which acts on whatever item has it."""
    if effect is None:
        return say("Items' scores differ with {column}", column=name(column))
    way = "higher" if effect["estimate"] > 0 else "lower"
    if pd.isna(effect["level"]):
        return say("Items rank {way} the greater their {column}", way=way, column=name(column))
    return say(
        "Items rank {way} when their {column} is {level} than when it is {reference}",
        way=way,
        **named_terms(effect),
    )


def named_terms(effect: Any) -> dict[str, Text]:
    """An effect's column, and the two values that it compares."""
    values = {key: name(effect[key], effect["column"]) for key in ("level", "reference")}
    return {"column": name(effect["column"]), **values}


def _on_the_rest(tests: pd.DataFrame, kind: str, template: str) -> Iterator[Finding]:
    """The columns beyond those told in full, and those that show no effect."""
    further = _supported(tests)["column"].iloc[MOST_COLUMNS_TOLD:]
    if len(further):
        text = say("There are clear effects of {columns} too.", columns=names(further, 10))
        yield Finding(f"more {kind}s", text)
    unclear = tests["column"][~passes(tests["p_holm"])]
    if len(unclear):
        yield Finding(f"no {kind} effect", say(template, columns=names(unclear, 10, "or")))


def on_attributes(attributes: AttributeEffects, all_tests: pd.DataFrame) -> Iterator[Finding]:
    explained = attributes.explained
    if explained is None:
        return
    if explained.degrees <= 0:
        text = say(
            "There are too few items to tell whether their attributes matter: so many attributes "
            "would fit any scores."
        )
        yield Finding("attributes untestable", text)
        return
    tests = all_tests[all_tests["model"] == "attributes"]
    supported = _supported(tests)
    for test in supported[:MOST_COLUMNS_TOLD].to_dict("records"):
        column = test["column"]
        text = _on_items_with(_clearest(attributes.effects, column), column)
        text += _held_fixed(tests, column) + say(" ({p}).", p=p_value(test["p_holm"]))
        yield Finding("attribute effect", text, {"column": column})
    template = "These items show no clear effect of {columns}. More items might."
    yield from _on_the_rest(tests, "attribute", template)
    if supported.empty:
        return
    template = (
        "Among these items, the attributes account for about {share:.0%} of the differences that "
        "are more than sampling error."
    )
    yield Finding("attributes explain", say(template, share=explained.share))
    for item in attributes.new_items[:MOST_NEW_ITEMS_TOLD].to_dict("records"):
        text = say(
            "By its attributes, the new item {item} would take place {place} "
            "(likely {place_low} to {place_high}).",
            **{key: item[key] for key in ("place", "place_low", "place_high")},
            item=item_name(item["item"]),
        )
        yield Finding("new item", text)


def on_covariates(
    covariates: CovariateEffects, all_tests: pd.DataFrame, rare_items: list[str]
) -> Iterator[Finding]:
    tests = all_tests[all_tests["model"] == "covariates"]
    effects = covariates.effects[~covariates.effects["item"].isin(rare_items)]
    varying = set(effects["column"][effects["item"].isna()])
    estimated = set(effects["column"])
    for test in _supported(tests)[:MOST_COLUMNS_TOLD].to_dict("records"):
        column = test["column"]
        effect = _clearest(effects, column)
        ending = _held_fixed(tests, column) + say(" ({p}).", p=p_value(test["p_holm"]))
        about = {"column": column, "effect": effect}
        if column in varying:
            yield Finding("varying effect", _on_items_with(effect, column) + ending, about)
        else:
            text = say("Rankings differ with {column}", column=name(column)) + ending
            yield Finding(
                "covariate effect", text + _on_clearest_item(effect, column in estimated), about
            )
    template = "The rankings show no clear effect of {columns}."
    yield from _on_the_rest(tests, "covariate", template)


def _on_clearest_item(effect: Any, is_estimated: bool) -> Text:
    if not is_estimated:
        return say(" There are too many items and values to say for which items.")
    if effect is None:
        return say(" No single item stands out.")
    way = "higher" if effect["estimate"] > 0 else "lower"
    named = {"item": item_name(effect["item"]), **named_terms(effect)}
    if pd.isna(effect["level"]):
        return say(" Most clearly, {item} ranks {way} the greater {column} is.", way=way, **named)
    template = " Most clearly, {item} ranks {way} for {level} than for {reference}."
    return say(template, way=way, **named)


def on_unused_columns(account: Account) -> Iterator[Finding]:
    if account.unusable_columns:
        text = say(
            "Whether {columns} matters could not be tested; the notes on the file say why.",
            columns=names(account.unusable_columns, 10, "or"),
        )
        yield Finding("columns untested", text)
