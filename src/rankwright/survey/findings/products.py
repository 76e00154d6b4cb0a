"""Findings on choices among products."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.fitting.coding import Attribute, Coding
from rankwright.survey.findings.drivers import named_terms
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    figures,
    name,
    names,
    p_value,
    say,
)
from rankwright.survey.gate import least_z, passes
from rankwright.survey.products.partworths import Partworths
from rankwright.survey.products.tables import attribute_tests
from rankwright.survey.products.willingness import price_deters, worth_of

MOST_ATTRIBUTES_TOLD = 8
# An average is not told alone if so many people lose so much utility by following it.
MANY = 0.15
CLEAR_LOSS = 0.5


def on_partworths(found: Partworths, people_differ: bool) -> Iterator[Finding]:
    coding = found.market.coding
    tests = attribute_tests(found)
    clear = tests["column"][passes(holm(tests["p"]))].tolist()
    by_importance = found.importance.table["attribute"].tolist()
    if clear and len(by_importance) > 1:
        yield _on_importance(found)
    told = [column for column in by_importance if column in clear]
    for column in told[:MOST_ATTRIBUTES_TOLD]:
        finding = _on_attribute(found, coding.attributes[coding.names.index(column)])
        gains = found.market.buyers() @ finding.about["contrast"]
        if people_differ and np.mean(gains < -CLEAR_LOSS) > MANY:
            aside = say(" But that is only the average: many people want the opposite.")
            finding = replace(finding, text=finding.text + aside)
        yield finding
    if further := told[MOST_ATTRIBUTES_TOLD:]:
        text = say("There are clear effects of {columns} too.", columns=names(further, 10))
        yield Finding("more part-worths", text)
    if unclear := [column for column in by_importance if column not in clear]:
        template = "On average, choices show no clear effect of {columns}."
        if found.people_may_differ:
            template += " People may still want opposite things of it."
        yield Finding("no part-worth", say(template, columns=names(unclear, 10, "or")))
    if found.market.price and not price_deters(found):
        template = (
            "No willingness to pay is given: a higher {price} does not clearly put people off."
        )
        yield Finding("no willingness", say(template, price=name(found.market.price)))
    if found.declined is not None:
        template = 'In {share:.0%} of the tasks the answer was "none of these".'
        yield Finding("declined", say(template, share=found.declined))


def _on_importance(found: Partworths) -> Finding:
    first, *rivals = found.importance.leaders
    top = found.importance.table.iloc[0]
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


def _on_attribute(found: Partworths, attribute: Attribute) -> Finding:
    coding = found.market.coding
    rows = np.zeros((len(attribute.rows), coding.size))
    rows[:, coding.terms_of(attribute.name)] = attribute.rows
    column = name(attribute.name)
    if not attribute.levels:
        way = np.sign(rows[0] @ found.mean)
        if attribute.values == [0, 1]:
            template = "On average, {column} makes a product {way} attractive."
            text = say(template, way="more" if way > 0 else "less", column=column)
            unit = say("It is" if way > 0 else "To be without it is")
        else:
            template = "On average, people prefer a {way} {column}."
            text = say(template, way="higher" if way > 0 else "lower", column=column)
            unit = say("Each unit {more} is", more="more" if way > 0 else "less")
        contrast = way * rows[0]
    else:
        order = np.argsort(-rows @ found.mean, kind="stable")
        best, last = (name(attribute.levels[at], attribute.name) for at in order[[0, -1]])
        is_behind = _are_clear(found, rows[order[0]] - rows[order[1:]])
        text = say("On average, the best-liked {column} is {best}", column=column, best=best)
        if rivals := [attribute.levels[at] for at in order[1:][~is_behind]]:
            text += say(", though not clearly ahead of {rivals}", rivals=names(rivals, joint="or"))
        text += say(".")
        unit = say("Beside {last}, it is", last=last)
        contrast = rows[order[0]] - rows[order[-1]]
    if attribute.name != found.market.price and price_deters(found):
        text += _on_worth(found, contrast, unit)
    return Finding("part-worth", text, {"attribute": attribute.name, "contrast": contrast})


def _are_clear(found: Partworths, contrasts: Array) -> Array:
    errors = np.sqrt((contrasts @ found.covariance * contrasts).sum(axis=1))
    return np.asarray(contrasts @ found.mean > least_z() * errors)


def _on_worth(found: Partworths, contrast: Array, subject: Text) -> Text:
    value, low, high = (figures(own[0]) for own in worth_of(found, contrast[None]))
    return say(
        " {subject} worth {value} in {price} (likely {low} to {high}).",
        subject=subject,
        value=value,
        price=name(found.market.price),
        low=low,
        high=high,
    )


def on_groups(found: Partworths, tests: pd.DataFrame) -> Iterator[Finding]:
    for test in tests[tests["model"] == "groups"].to_dict("records"):
        told = {"column": name(test["column"]), "p": p_value(test["p_holm"])}
        if passes(test["p_holm"]):
            groups = found.differences.groups
            text = say("The groups by {column} choose differently ({p}).", **told)
            text += _on_widest_gap(groups[groups["column"] == test["column"]], found.market.coding)
            yield Finding("groups differ", text, {"column": test["column"], "favourites": {}})
        else:
            template = "No difference is shown between the groups by {column} ({p})."
            yield Finding("groups alike", say(template, **told))
    if untested := found.differences.untested:
        template = "Whether the groups by {columns} differ could not be tested: they are too small."
        yield Finding("groups untested", say(template, columns=names(untested, joint="or")))


def _on_widest_gap(groups: pd.DataFrame, coding: Coding) -> Text:
    labels = coding.labels()
    means, errors = (groups[key].to_numpy().reshape(-1, len(labels)) for key in ("mean", "se"))
    gaps = (means[:, None] - means) / np.hypot(errors[:, None], errors).clip(1e-300)
    gaps[..., len(labels) - coding.has_opt_out :] = 0
    keener, cooler, at = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
    if gaps.max() <= least_z(len(labels) * len(means) * (len(means) - 1) / 2):
        return say(" No single feature stands out.")
    group_names = groups["group"].unique()
    return say(
        " Most clearly, {feature} suits {keener} better than {cooler}.",
        feature=feature_in_words(coding, at),
        keener=name(group_names[keener], groups["column"].iloc[0]),
        cooler=name(group_names[cooler], groups["column"].iloc[0]),
    )


def on_covariates(found: Partworths, all_tests: pd.DataFrame) -> Iterator[Finding]:
    coding = found.market.coding
    effects = found.differences.effects
    tests = all_tests[all_tests["model"] == "covariates"]
    is_clear = passes(tests["p_holm"])
    for test in tests[is_clear].to_dict("records"):
        column = test["column"]
        text = say(
            "Tastes differ with {column} ({p}).", column=name(column), p=p_value(test["p_holm"])
        )
        own = effects[effects["column"] == column].reset_index(drop=True)
        clarity = (own["estimate"] / own["se"].clip(lower=1e-300)).abs().to_numpy()
        n_partworths = len(coding.labels())
        numbers = np.arange(len(own)) % n_partworths
        clarity = clarity * (numbers < n_partworths - coding.has_opt_out)
        if clarity.max() > least_z(len(own)):
            at = int(clarity.argmax())
            text += _on_effect(own.iloc[at], feature_in_words(coding, numbers[at]))
        yield Finding("covariate effect", text, {"column": column})
    if len(unclear := tests["column"][~is_clear]):
        template = "Tastes are not shown to differ with {columns}."
        yield Finding("no covariate effect", say(template, columns=names(unclear, 10, "or")))


def _on_effect(effect: Any, feature: Text) -> Text:
    told = named_terms(effect)
    template = " Most clearly, {feature} suits {level} {way} than {reference}."
    if pd.isna(effect["level"]):
        template = " Most clearly, {feature} suits people {way} the greater {column} is."
    return say(
        template, feature=feature, way="better" if effect["estimate"] > 0 else "worse", **told
    )


def feature_in_words(coding: Coding, partworth: int) -> Text:
    """What a higher part-worth is a liking for."""
    column, level = coding.labels().iloc[partworth]
    if level is not None:
        return say("{level} as the {column}", level=name(level, column), column=name(column))
    is_flag = coding.attributes[coding.names.index(column)].values == [0, 1]
    return name(column) if is_flag else say("a higher {column}", column=name(column))
