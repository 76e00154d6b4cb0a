"""This module describes what each segment likes. Each text is appended to the segment's name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.survey.findings.unbounded import RECORDS
from rankwright.survey.findings.wording import (
    Text,
    feature_name,
    item_name,
    item_names,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results

# A segment is flat if its top item would beat its bottom one less than two times in three.
FLAT_RANGE = np.log(2)
MOST_FEATURES_DESCRIBED = 2
MOST_EXTRA_CLAUSES = 3


class _Taste(NamedTuple):
    """This holds all that can be said of a segment, the most telling first.

    Attributes:
        usual: How many of the clauses are given, unless another segment would read the same.
    """

    clauses: list[Text]
    usual: int


def compared_items(results: Results) -> list[str]:
    """Return the items that enough people saw, and if possible those that every segment saw."""
    seen_by = results.table("segment_scores")["item"].value_counts()
    seen_by = seen_by.drop(results.order.too_little_seen, errors="ignore")
    common = seen_by[seen_by == results.segments.count]
    return list((common if len(common) > 1 else seen_by).index)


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
            tastes.append(_Taste([say("hardly tells the items apart")], 1))
            continue
        count = 2 if len(scores) > 5 else 1
        high, low = list(scores.index[:count]), list(scores.index[::-1][:count])
        template = "ranks {high} highest, and {low} lowest"
        ends = say(template, high=item_names(high), low=item_names(low))
        leads = _clear_differences(results, number).sort_values("difference", ascending=False)
        leads = leads[leads["item"].isin(scores.index.drop([*high, *low], errors="ignore"))]
        further = [
            say(
                "is {way} keen on {item} than the other segments",
                way="more" if lead > 0 else "less",
                item=item_name(item),
            )
            for item, lead in leads[["item", "difference"]].to_numpy()
        ]
        ends += _on_records(results, number, [*high, *low])
        tastes.append(_Taste([ends, *further], 2 if tops.count(top) > 1 else 1))
    return _told_apart(tastes)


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
    """Describe each segment by the features that it cares clearly more or less for than others."""
    partworths = (
        results.table("segment_partworths").set_index(["segment", "item"])["value"].to_dict()
    )
    tastes = []
    for number in range(1, results.segments.count + 1):
        stronger, weaker = [], []
        for term, lead in _clear_differences(results, number)[["item", "difference"]].to_numpy():
            attribute, level = features[term]
            partworth = partworths[number, term]
            of_others = partworth - lead
            # A negative part-worth is a dislike only for a quantity, such as a price. A level is
            # named only if it is liked.
            if partworth * lead > 0 and (partworth > 0 or level is None):
                stronger.append(_reaction("more", partworth, feature_name(attribute, level)))
            elif of_others * lead < 0 and (of_others > 0 or level is None):
                weaker.append(_reaction("less", of_others, feature_name(attribute, level)))
        clauses = [*stronger, *weaker] or [say("does not clearly stand out on any one feature")]
        tastes.append(_Taste(clauses, MOST_FEATURES_DESCRIBED))
    return _told_apart(tastes)


def _reaction(way: str, partworth: float, feature: Text) -> Text:
    template = "is {way} {feeling} {feature} than the others are"
    feeling = "drawn to" if partworth > 0 else "put off by"
    return say(template, way=way, feeling=feeling, feature=feature)


def _told_apart(tastes: list[_Taste]) -> list[Text]:
    """Give each segment a description of its own, by saying more about any two that read alike."""

    def described(taste: _Taste, extra: int) -> Text:
        first, *others = taste.clauses[: taste.usual + extra]
        return sum((say("; it ") + clause for clause in others), say(" ") + first)

    texts = [described(taste, 0) for taste in tastes]
    for extra in range(1, MOST_EXTRA_CLAUSES + 1):
        texts = [
            described(taste, extra) if texts.count(text) > 1 else text
            for taste, text in zip(tastes, texts, strict=True)
        ]
    twin = "; this is true of Segment {number} too, so see the chart for how the two differ"
    last_with: dict[Text, int] = {}
    told = []
    for number, text in enumerate(texts, 1):
        told.append(text + say(twin, number=last_with[text]) if text in last_with else text)
        last_with[text] = number
    return told


def _clear_differences(results: Results, segment: int) -> pd.DataFrame:
    """Return the rows in which a segment clearly differs from the others, the clearest first."""
    rows = results.table("segment_differences")
    is_clear: pd.Series[bool] = (rows["segment"] == segment) & passes(rows["p_holm"])
    return rows[is_clear].sort_values("p", kind="stable")
