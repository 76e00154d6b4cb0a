"""This module writes the sentences on the effects of attributes, covariates and varying columns."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.survey.findings.model import bending
from rankwright.survey.findings.presentation import Presentation, presentation_of
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    evidence,
    item_name,
    likely,
    name,
    names,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results

MOST_COLUMNS_DESCRIBED = 4
MOST_NEW_ITEMS_DESCRIBED = 3


def on_drivers(results: Results) -> Iterator[Finding]:
    """Yield the findings on which attributes, covariates and varying columns matter."""
    yield from _on_attributes(results)
    yield from _on_covariates(results)
    if unusable := results.reading.unusable_columns:
        template = "Whether {columns} matters could not be tested; the notes on the file say why."
        yield Finding("columns untested", say(template, columns=names(unusable, 10, "or")))


def _on_attributes(results: Results) -> Iterator[Finding]:
    explained = results.explained
    if explained is None:
        return
    if explained.degrees <= 0:
        text = say(
            "There are too few items to tell whether their attributes matter: so many attributes "
            "would fit any scores."
        )
        yield Finding("attributes untestable", text)
        return
    tests, effects = _of_model(results, "attributes")
    for test in _clear(tests)[:MOST_COLUMNS_DESCRIBED].to_dict("records"):
        column = test["column"]
        text = _on_items_with(_clearest(effects, column), column) + _ending(tests, test)
        yield Finding("attribute effect", text, {"column": column})
    template = (
        "Among these items, the order does not clearly depend on {columns}. A survey with more "
        "items might find that it does."
    )
    yield from _on_the_rest(tests, "attribute", template)
    if not tests["clear"].any():
        return
    template = (
        "Together, the attributes account for about {share:.0%} of the real differences between "
        "these items, leaving aside the differences that are due to chance."
    )
    yield Finding("attributes explain", say(template, share=explained.share))
    for item in results.new_items[:MOST_NEW_ITEMS_DESCRIBED].to_dict("records"):
        text = say(
            "Judging by its attributes, the new item {item} would take place {place} ({likely}).",
            place=item["place"],
            likely=likely(item["place_low"], item["place_high"]),
            item=item_name(item["item"]),
        )
        yield Finding("new item", text)


def _on_covariates(results: Results) -> Iterator[Finding]:
    tests, effects = _of_model(results, "covariates")
    if tests.empty:
        return
    if results.design.coding.size:  # these tests are of a line, and a curve has its own sentence
        tests = tests[~tests["column"].isin(bending(results))]
    presentation = presentation_of(results)
    varying = set(effects["column"][effects["item"].isna()])
    estimated = set(effects["column"])
    effects = effects[effects["item"].isna() | effects["item"].isin(presentation.judged)]
    for test in _clear(tests)[:MOST_COLUMNS_DESCRIBED].to_dict("records"):
        column = test["column"]
        effect = _clearest(effects, column)
        about = {"column": column, "effect": effect}
        if column in varying:
            yield Finding(
                "varying effect", _on_items_with(effect, column) + _ending(tests, test), about
            )
            continue
        template = "People's {answers} vary with {column}"
        text = say(template, answers=presentation.answers_noun, column=name(column))
        text += _ending(tests, test) + _on_clearest_term(presentation, effect, column in estimated)
        yield Finding("covariate effect", text, about)
    template = f"People's {presentation.answers_noun} do not clearly vary with {{columns}}."
    yield from _on_the_rest(tests, "covariate", template)


def _of_model(results: Results, model: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    tests, effects = results.table("tests"), results.table("effects")
    return tests[tests["model"] == model], effects[effects["model"] == model]


def _clear(tests: pd.DataFrame) -> pd.DataFrame:
    return tests[tests["clear"]].sort_values("p", kind="stable")


def _clearest(effects: pd.DataFrame, column: str) -> Any:
    """Return the column's clearest effect, or None if none is clear by itself."""
    clear = effects[(effects["column"] == column) & passes(effects["p_holm"])]
    return clear.iloc[int(clear["p"].argmin())] if len(clear) else None


def _ending(tests: pd.DataFrame, test: dict[Any, Any]) -> Text:
    others = tests["column"][tests["column"] != test["column"]]
    allowed = say(", after allowing for {others}", others=names(others)) if len(others) else Text()
    return allowed + evidence(test["p_holm"]) + say(".")


def _on_items_with(effect: Any, column: str) -> Text:
    """Describe the effect of an attribute or a varying column on whatever item has it."""
    if effect is None:
        return say("How high an item ranks depends on its {column}", column=name(column))
    template = "Items rank {way} when their {column} is {level} than when it is {reference}"
    if pd.isna(effect["level"]):
        template = "Items rank {way} as their {column} goes up"
    return say(template, way="higher" if effect["estimate"] > 0 else "lower", **_names_in(effect))


def _on_clearest_term(presentation: Presentation, effect: Any, is_estimated: bool) -> Text:
    noun = presentation.noun
    if not is_estimated:
        return say(" There are too many {noun}s and values to say for which {noun}s.", noun=noun)
    if effect is None:
        return say(" No single {noun} stands out.", noun=noun)
    template = " The clearest case: {term} {stands} where {column} is {level} than where it is "
    template += "{reference}."
    if pd.isna(effect["level"]):
        template = " The clearest case: {term} {stands} as {column} goes up."
    stands = presentation.stands(effect["item"], effect["estimate"] > 0)
    return say(template, term=presentation.name(effect["item"]), stands=stands, **_names_in(effect))


def _names_in(effect: Any) -> dict[str, Text]:
    """Return the names of an effect's column, and of the two values that it compares."""
    values = {key: name(effect[key], effect["column"]) for key in ("level", "reference")}
    return {"column": name(effect["column"]), **values}


def _on_the_rest(tests: pd.DataFrame, kind: str, template: str) -> Iterator[Finding]:
    """Name the columns beyond those described in full, and those that show no effect."""
    further = _clear(tests)["column"].iloc[MOST_COLUMNS_DESCRIBED:]
    if len(further):
        text = say("There are clear effects of {columns} too.", columns=names(further, 10))
        yield Finding(f"more {kind}s", text)
    unclear = tests["column"][~tests["clear"]]
    if len(unclear):
        yield Finding(f"no {kind} effect", say(template, columns=names(unclear, 10, "or")))
