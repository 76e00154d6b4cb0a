"""This module describes what each segment likes. Each text is appended to the segment's name."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.survey.findings.unbounded import RECORDS
from rankwright.survey.findings.wording import (
    Text,
    feature_name,
    item_name,
    item_names,
    joined,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results

# A segment is flat if its top item would beat its bottom one less than two times in three.
FLAT_RANGE = np.log(2)
MOST_FEATURES_DESCRIBED = 2


def compared_items(results: Results) -> list[str]:
    """Return the items that enough people saw, and if possible those that every segment saw."""
    seen_by = results.table("segment_scores")["item"].value_counts()
    seen_by = seen_by.drop(results.order.too_little_seen, errors="ignore")
    common = seen_by[seen_by == results.segments.count]
    return list((common if len(common) > 1 else seen_by).index)


def on_common_items(results: Results) -> Text:
    """Return a remark that the segments are compared on only some items, or else no text."""
    count = len(compared_items(results))
    if count == len(results.table("items")) - len(results.order.too_little_seen):
        return Text()
    return say(" They are compared on the {count} items that all saw.", count=count)


def by_items(results: Results) -> list[Text]:
    """Describe each segment by the items that it ranks highest and lowest."""
    numbers = range(1, results.segments.count + 1)
    if len(results.order.links.groups) > 1:
        return [Text() for _ in numbers]
    rows = results.table("segment_scores")
    rows = rows[rows["item"].isin(compared_items(results))].set_index("item")
    best_first = [rows["score"][rows["segment"] == number] for number in numbers]
    tops = [list(scores.index[:1]) for scores in best_first]
    tastes = []
    for number, scores, top in zip(numbers, best_first, tops, strict=True):
        if not scores.max() - scores.min() >= FLAT_RANGE:
            tastes.append(say(" is flat: it hardly tells the items apart"))
            continue
        count = 2 if len(scores) > 5 else 1
        taste = say(
            " ranks {high} highest, and {low} lowest",
            high=item_names(scores.index[:count]),
            low=item_names(scores.index[::-1][:count]),
        )
        leads = _clear_differences(results, number).query("difference > 0")
        keenest = leads.nlargest(1, "difference")["item"].tolist()
        if tops.count(top) > 1 and keenest and keenest[0] not in scores.index[:count]:
            taste += say("; it is keener than most on {item}", item=item_name(keenest[0]))
        named = [*scores.index[:count], *scores.index[-count:]]
        tastes.append(taste + _on_records(results, number, named))
    return tastes


def _on_records(results: Results, segment: int, named: list[str]) -> Text:
    """Say if the items that are `named` as a segment's highest or lowest always or never won."""
    rows = results.table("segment_scores").query(f"segment == {segment}")
    overall = results.table("items").set_index("item")["unbounded"]
    text = Text()
    for side, record in RECORDS.items():
        items = rows["item"][rows["unbounded"] == side]
        is_news = (overall[items] != side).any()
        if is_news and items.isin(named).all():
            template = "; in this segment {items} {did} the other items"
            text += say(template, items=item_names(items), did=record)
    return text


def by_features(
    results: Results, features: Mapping[str, tuple[Attribute, str | None]]
) -> list[Text]:
    """Describe each segment by the features that it wants clearly more than the others do.

    If there are none, name the features that it wants clearly less.
    """
    partworths = (
        results.table("segment_partworths").set_index(["segment", "item"])["value"].to_dict()
    )
    tastes = []
    for number in range(1, results.segments.count + 1):
        keen_on, cool_on = [], []
        for term, lead in _clear_differences(results, number)[["item", "difference"]].to_numpy():
            attribute, level = features[term]
            partworth = partworths[number, term]
            of_others = partworth - lead
            # A negative part-worth is a wish only for a quantity, as in "a low price". A level is
            # named only if it is liked.
            if partworth * lead > 0 and (partworth > 0 or level is None):
                keen_on.append(feature_name(attribute, level, is_high=partworth > 0))
            elif of_others * lead < 0 and (of_others > 0 or level is None):
                cool_on.append(feature_name(attribute, level, is_high=of_others > 0))
        tastes.append(_taste(keen_on[:MOST_FEATURES_DESCRIBED], cool_on[:MOST_FEATURES_DESCRIBED]))
    return tastes


def _taste(keen_on: list[Text], cool_on: list[Text]) -> Text:
    if keen_on:
        return say(" cares more than the others for {features}", features=joined(keen_on))
    if cool_on:
        return say(" cares less than the others for {features}", features=joined(cool_on))
    return say(" is not shown to stand out on any one feature")


def _clear_differences(results: Results, segment: int) -> pd.DataFrame:
    """Return the rows in which a segment clearly differs from the others, the clearest first."""
    rows = results.table("segment_differences")
    is_clear: pd.Series[bool] = (rows["segment"] == segment) & passes(rows["p_holm"])
    return rows[is_clear].sort_values("p", kind="stable")
