"""Findings on the groups of a `--by` column: whether they differ, and in which items."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from rankwright.survey.drivers.groups import Group, Groups
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    evidence,
    item_name,
    item_names,
    joined,
    name,
    names,
    on_scale,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.labels import Labels

MOST_GROUPS_TOLD = 6
MOST_ITEMS_TOLD = 4
# The test of the groups as a whole is a second look, after those of the items.
LOOKS = 2


def on_groups(
    groups: Groups, items: pd.DataFrame, tests: pd.DataFrame, wording: str
) -> Iterator[Finding]:
    """`items` is groups.csv."""
    differences = groups.differences
    clear = differences[passes(differences["p_holm"])]
    for test in tests[tests["model"] == "groups"].to_dict("records"):
        column = test["column"]
        own = clear[clear["column"] == column]
        yield from _on_items(column, own, items[items["column"] == column], wording)
        if passes(test["p_holm"], among=LOOKS):
            yield _on_the_whole(groups, test, is_named=len(own) > 0)
        elif own.empty:
            text = say(
                "No difference is shown between the groups by {column}.", column=name(column)
            )
            yield Finding("groups alike", text)
    if groups.untested:
        text = say(
            "Whether the groups by {columns} differ could not be tested: fewer than two of them "
            "are large enough.",
            columns=names(groups.untested, joint="or"),
        )
        yield Finding("groups untested", text)


def _on_items(
    column: str, clear: pd.DataFrame, items: pd.DataFrame, wording: str
) -> Iterator[Finding]:
    clearest_first = clear.sort_values("p", kind="stable")["item"].unique()
    n_shared = items.dropna(subset="share")["item"].nunique()
    is_partial = "rating" not in items and n_shared < items["item"].nunique()
    among = f" among the {n_shared} items that all saw" if is_partial else ""
    for item in clearest_first[:MOST_ITEMS_TOLD]:
        by_group = items[items["item"] == item].set_index("group")
        finding = _on_item(column, item, clear[clear["item"] == item], by_group, wording, among)
        if len(clearest_first) == 1 and items["item"].nunique() > 2:
            finding = replace(finding, text=finding.text + say(" No other item differs clearly."))
        yield finding
    if len(further := clearest_first[MOST_ITEMS_TOLD:]):
        template = "There are clear differences by {column} in {items} too."
        text = say(template, column=name(column), items=item_names(further, 10))
        yield Finding("more items differ", text, {"column": column, "items": list(further)})


def _on_item(
    column: str, item: str, clear: pd.DataFrame, by_group: pd.DataFrame, wording: str, among: str
) -> Finding:
    """By the group that stands apart from the most others."""
    sides = clear.assign(is_higher=clear["difference"] > 0, size=clear["difference"].abs())
    ways = sides.groupby(["is_higher", "group"])["size"].agg(["count", "sum"]).reset_index()
    way = ways.sort_values(["count", "is_higher", "sum"]).iloc[-1]
    told = sides[(sides["group"] == way["group"]) & (sides["is_higher"] == way["is_higher"])]
    others = sorted(told["other"], key=list(by_group.index).index)
    text = say(
        "{item} {stands} where {column} is {group} than where it is {others}",
        item=item_name(item),
        stands=_stands(way["is_higher"], wording),
        column=name(column),
        group=name(way["group"], column),
        others=names(others, joint="or", of=column),
    )
    text += _on_sizes(by_group, way["group"], others, way["is_higher"], among)
    about = {"column": column, "item": item, "group": way["group"], "others": others}
    text += evidence(told["p_holm"].max()) + say(".")
    return Finding("item differs", text, about | {"is_higher": way["is_higher"]})


def _stands(is_higher: bool, wording: str) -> str:
    if wording == Labels.wording:
        return f"ranks clearly {'higher' if is_higher else 'lower'}"
    return f"is clearly {'more' if is_higher else 'less'} {wording}"


def _on_sizes(
    by_group: pd.DataFrame, group: str, others: list[str], is_higher: bool, among: str
) -> Text:
    """Nothing if some other item has taken so much that the shares point the other way."""
    scale = "rating" if "rating" in by_group else "share"
    own, theirs = by_group[scale][group], by_group[scale][others]
    if not ((own > theirs) if is_higher else (own < theirs)).all():
        return Text()
    ends = dict.fromkeys(on_scale(end, scale) for end in (theirs.min(), theirs.max()))
    return say(
        ": its {scale}{among} is {own}, against {theirs}",
        among=among,
        scale=scale,
        own=on_scale(own, scale),
        theirs=" to ".join(ends),
    )


def _on_the_whole(groups: Groups, test: dict[Any, Any], is_named: bool) -> Finding:
    column = test["column"]
    text = say(
        "The groups by {column} rank differently{p}{but}.",
        column=name(column),
        p=evidence(test["p_holm"]),
        but="" if is_named else ", but no single item stands out",
    )
    own = [group for group in groups.groups if group.column == column]
    favourites = _favourites(own)
    if len(favourites) == len(own) and len(set(favourites.values())) == 1:
        favourites = {}  # one that all share is no difference
    if favourites:
        parts = [
            say("{item} for {group}", item=item_name(item), group=name(group, column))
            for group, item in favourites.items()
        ]
        saw_more = any(group.saw_more for group in own)
        text += say(" Of the items that all of them saw, the" if saw_more else " The")
        text += say(" clear favourite is {favourites}.", favourites=joined(parts))
    about = {"column": column, "favourites": favourites, "is_named": is_named}
    return Finding("groups differ", text, about)


def _favourites(groups: list[Group]) -> dict[str, str]:
    clear = [group for group in groups if len(group.leaders) == 1 and group.respondents > 1]
    return {group.name: group.leaders[0] for group in clear if len(clear) <= MOST_GROUPS_TOLD}
