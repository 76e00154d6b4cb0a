"""This module writes the sentences on whether the groups of a `--by` column differ, and in what.

A *term* is one thing with an estimate: an item, a level of an attribute, or a quantity.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from rankwright.survey.findings.amounts import SCALES
from rankwright.survey.findings.presentation import Presentation, presentation_of
from rankwright.survey.findings.unbounded import on_unbounded_in_groups
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    evidence,
    item_name,
    joined,
    name,
    names,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results

MOST_GROUPS_DESCRIBED = 6
# A chart has room for this many groups. With more, a sentence quotes none of their figures.
MOST_GROUPS_CHARTED = 8
MOST_TERMS_DESCRIBED = 4


def on_groups(results: Results) -> Iterator[Finding]:
    """Yield the findings on each `--by` column: whether its groups differ, and in what."""
    if not results.design.groupings:
        return
    presentation = presentation_of(results)
    groups = results.table(presentation.groups_table)
    differences = results.table("differences")
    differences = differences[passes(differences["p_holm"])]
    tests = results.table("tests").query("model == 'groups'")
    for test in tests.to_dict("records"):
        column = test["column"]
        rows = groups[groups["column"] == column]
        clear = differences[differences["column"] == column]
        yield from _on_terms(presentation, column, clear, rows)
        if test["clear"]:
            yield _on_the_whole(presentation, test, rows, is_named=len(clear) > 0)
        elif clear.empty:
            template = (
                "This survey cannot tell whether preferences differ by {column}: the gaps between "
                "the groups could be luck."
            )
            yield Finding("groups alike", say(template, column=name(column)), {"column": column})
        yield from on_unbounded_in_groups(results, rows)
    if untested := [
        column for column in results.design.groupings if column not in set(tests["column"])
    ]:
        template = (
            "Whether the groups by {columns} differ could not be tested: fewer than two of them "
            "are large enough."
        )
        yield Finding("groups untested", say(template, columns=names(untested, joint="or")))


def _on_terms(
    presentation: Presentation, column: str, clear: pd.DataFrame, rows: pd.DataFrame
) -> Iterator[Finding]:
    """Say which terms differ, given one column's `clear` differences and its groups' rows."""
    clearest_first = presentation.without_mirrors(
        list(clear.sort_values("p", kind="stable")["item"].unique())
    )
    points = presentation.group_points(rows)
    n_shared, n_terms = points["item"].nunique(), rows["item"].nunique()
    if "unbounded" in points:  # such a figure comes from the weak prior, so it is not quoted
        points = points[points["unbounded"].isna()]
    for term in clearest_first[:MOST_TERMS_DESCRIBED]:
        values = (
            points[points["item"] == term]
            .set_index("group")["value"]
            .reindex(rows["group"].unique())
        )
        finding = _on_term(presentation, clear[clear["item"] == term], values, n_shared == n_terms)
        if len(clearest_first) == 1 and n_terms > 2:
            ending = say(
                " No other {noun} differs clearly between the groups.", noun=presentation.noun
            )
            if (rows["above"][rows["item"] != term].str.len() > 0).any():
                ending = say(
                    " That moves the other {noun}s' figures too, but compared with each other "
                    "they do not clearly change.",
                    noun=presentation.noun,
                )
            finding = replace(finding, text=finding.text + ending)
        yield finding
    if further := clearest_first[MOST_TERMS_DESCRIBED:]:
        template = "Split by {column}, the groups also clearly differ on {terms}."
        text = say(template, column=name(column), terms=presentation.names(further, 10))
        yield Finding("more items differ", text, {"column": column, "items": further})


def _on_term(
    presentation: Presentation, clear: pd.DataFrame, values: "pd.Series[float]", has_all_terms: bool
) -> Finding:
    """Describe one term's differences, from the side of the group that differs from most others."""
    column, term = clear["column"].iloc[0], clear["item"].iloc[0]
    sides = clear.assign(is_higher=clear["difference"] > 0, size=clear["difference"].abs())
    counts = sides.groupby(["is_higher", "group"])["size"].agg(["count", "sum"]).reset_index()
    is_higher, group = counts.sort_values(["count", "is_higher", "sum"])[
        ["is_higher", "group"]
    ].iloc[-1]
    described = sides[(sides["group"] == group) & (sides["is_higher"] == is_higher)]
    others = sorted(described["other"], key=list(values.index).index)
    text = say(
        "Split by {column}, {term} {stands} in the group {group} than in the group {others}{p}.",
        term=presentation.name(term),
        stands=presentation.stands(term, is_higher, "clearly "),
        column=name(column),
        group=name(group, column),
        others=names(others, joint="or", of=column),
        p=evidence(described["p_holm"].max()),
    )
    # Another item may have gained so much that the shares point the other way.
    gaps = values[group] - values[others]
    if (gaps > 0 if is_higher else gaps < 0).all() and len(values) <= MOST_GROUPS_CHARTED:
        text += _on_figures(presentation.scale, values[group], values[others], has_all_terms)
    about = {
        "column": column,
        "item": term,
        "group": group,
        "others": others,
        "is_higher": is_higher,
    }
    return Finding("item differs", text, about)


def _on_figures(scale: str, own: float, others: "pd.Series[float]", has_all_terms: bool) -> Text:
    """Quote an item's figure in each group. A part-worth would mean nothing to a listener."""
    if scale == "part-worth":
        return Text()
    template = " Its rating there is {own}, against {others}."
    if scale == "share":
        template = (
            " It has {own} preference points there, against {others}, on a scale where {items} "
            "add up to 100."
        )
    ends = dict.fromkeys(SCALES[scale](end) for end in (others.min(), others.max()))
    items = "all the items" if has_all_terms else "the items that every group saw"
    return say(template, own=SCALES[scale](own), others=" to ".join(ends), items=items)


def _on_the_whole(
    presentation: Presentation, test: dict[Any, Any], rows: pd.DataFrame, is_named: bool
) -> Finding:
    column = test["column"]
    text = say(
        "Split by {column}, the groups {verb} differently{p}{but}.",
        column=name(column),
        verb=presentation.verb,
        p=evidence(test["p_holm"]),
        but="" if is_named else f", but no single {presentation.noun} stands out",
    )
    if favourites := _favourites(rows):
        parts = [
            say("{item} for {group}", item=item_name(item), group=name(group, column))
            for group, item in favourites.items()
        ]
        saw_the_same = (rows["item"].value_counts() == rows["group"].nunique()).all()
        text += say(" The" if saw_the_same else " Of the items that all of them saw, the")
        text += say(" clear favourite is {favourites}.", favourites=joined(parts))
    about = {"column": column, "favourites": favourites, "is_named": is_named}
    return Finding("groups differ", text, about)


def _favourites(rows: pd.DataFrame) -> dict[str, str]:
    """Return the clear favourite of each group that has one, unless all have the same."""
    if "could_be_first" not in rows:
        return {}
    leaders = rows[rows["could_be_first"] & (rows["respondents"] > 1)]
    leaders = leaders.drop_duplicates("group", keep=False)
    is_shared = len(leaders) == rows["group"].nunique() and leaders["item"].nunique() == 1
    if is_shared or len(leaders) > MOST_GROUPS_DESCRIBED:
        return {}
    return dict(zip(leaders["group"], leaders["item"], strict=True))
