"""The parts of the analyst's report on groups, covariates and segments, for items and products."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.report.interval_plots import IntervalPlot, interval_plot, range_plot
from rankwright.report.side_by_side import SideBySide, side_by_side
from rankwright.survey.findings.presentation import Presentation
from rankwright.survey.findings.segments import rule_in_words, segment_sizes, traits_of
from rankwright.survey.findings.wording import Text
from rankwright.survey.gate import passes
from rankwright.survey.labels import Labels

MOST_DIFFERENCES = 12
UNCLEAR_SHOWN = 4
MOST_EFFECTS = 24
MOST_TRAITS = 3


class GroupView(NamedTuple):
    """The groups of one `--by` column.

    Attributes:
        is_shown: Whether the groups clearly differ, or None if that could not be tested.
        left_out: The items that have no share, because too few in some group saw them.
    """

    title: str
    table: SideBySide
    differences: IntervalPlot | None
    is_shown: bool | None
    left_out: list[str]


class SegmentView(NamedTuple):
    share: float
    size: float
    taste: Text
    traits: list[Text]
    rules: list[Text]


class EffectsView(NamedTuple):
    """The clearest effects, and the number of all of them."""

    plot: IntervalPlot
    total: int


def group_views(presentation: Presentation) -> list[GroupView]:
    """Return what the page shows for each `--by` column: its groups and their differences."""
    results = presentation.results
    groups, differences = results.table(presentation.groups_table), results.table("differences")
    tests = results.table("tests").query("model == 'groups'")
    verdicts = dict(zip(tests["column"], tests["clear"], strict=True))
    views = []
    for column in groups["column"].unique():
        rows = groups[groups["column"] == column]
        points = presentation.group_points(rows)
        if points.empty:
            continue
        left_out = set(rows["item"]).difference(points["item"]).intersection(presentation.sequence)
        points = _labelled(points, column, presentation)
        changes = presentation.difference_points(differences[differences["column"] == column])
        changes = _labelled(changes, column, presentation)
        notable = changes["item"][passes(changes["p_holm"])].tolist()
        points = points.assign(
            series=points["group"], badge=points["letter"], size=points["respondents"]
        )
        view = GroupView(
            title=results.labels.name(column),
            table=side_by_side(points, _labels(presentation), notable, presentation.origin),
            differences=_clearest_differences(changes) if len(changes) else None,
            is_shown=bool(notable) or verdicts.get(column),
            left_out=sorted(map(presentation.label, left_out)),
        )
        views.append(view)
    return views


def _labelled(table: pd.DataFrame, column: str, presentation: Presentation) -> pd.DataFrame:
    labels = presentation.results.labels
    groups = {
        name: [labels.value(value, column) for value in table[name]]
        for name in table.columns.intersection(["group", "other"])
    }
    return table.assign(item=table["item"].map(presentation.label), **groups)


def _labels(presentation: Presentation) -> list[str]:
    return list(map(presentation.label, presentation.sequence))


def _clearest_differences(points: pd.DataFrame) -> IntervalPlot:
    clarity = points["difference"] / points["se"]
    if points["group"].nunique() == 2:
        points = points[points["group"] == points["group"].iloc[int(clarity.argmax())]]
    else:
        points = points[clarity > 0]
        points = points.nsmallest(passes(points["p_holm"]).sum() + UNCLEAR_SHOWN, "p")
    shown = points.nsmallest(MOST_DIFFERENCES, "p").sort_values("value", ascending=False)
    shown = shown.assign(is_clear=passes(shown["p_holm"]))
    lows = shown["low"].mask(shown["unbounded"].isin(["below", "both"]), -np.inf)
    highs = shown["high"].mask(shown["unbounded"].isin(["above", "both"]), np.inf)
    return range_plot(shown, shown["value"], lows, highs)


def segment_views(presentation: Presentation) -> list[SegmentView]:
    """Return what the page says of each segment: its size, its taste, and who is in it."""
    results = presentation.results

    def labelled(texts: Iterable[Text]) -> list[Text]:
        return [text.labelled(results.labels) for text in texts]

    views = []
    for size, taste in zip(
        segment_sizes(results), labelled(presentation.segment_tastes()), strict=True
    ):
        number = size["segment"]
        rules = [rule_in_words(rule) for rule in results.segments.rules if rule.segment == number]
        traits = traits_of(results, number)[:MOST_TRAITS]
        views.append(
            SegmentView(
                size["share"], size["respondents"], taste, labelled(traits), labelled(rules)
            )
        )
    return views


def segment_plot(presentation: Presentation) -> SideBySide:
    points = presentation.segment_points()
    points = points.assign(
        series=points["segment"].map("Segment {}".format),
        badge=points["segment"].astype(str),
        size=points["respondents"],
        item=points["item"].map(presentation.label),
    )
    return side_by_side(points, _labels(presentation))


def effects_view(presentation: Presentation, model: str) -> EffectsView | None:
    """Return a model's clearest effects, in the order of the columns and of their categories."""
    results = presentation.results
    effects = results.table("effects")
    effects = effects[effects["model"] == model]
    effects = effects[effects["item"].isna() | effects["item"].isin(presentation.sequence)]
    if effects.empty:
        return None
    shown = effects.nsmallest(MOST_EFFECTS, "p").sort_index()
    # A number's effect is plotted per standard deviation, so that unlike units share an axis.
    spans = shown["item"].map(presentation.span)
    scales = shown["scale"] * spans
    rows = shown.assign(estimate=shown["estimate"] * spans, se=shown["se"] * spans)
    rows = rows.assign(item=rows["item"].map(presentation.label, "ignore"))
    rows = rows.astype(object).where(rows.notna(), None)
    if results.labels.others:
        rows = rows.apply(_labelled_term, axis=1, args=(results.labels,))
    plot = interval_plot(rows, shown["estimate"] * scales, Z_95 * shown["se"] * scales)
    return EffectsView(plot, len(effects))


def _labelled_term(effect: "pd.Series[Any]", labels: Labels) -> "pd.Series[Any]":
    labelled = effect.copy()
    column = effect["column"]
    labelled["term"] = labels.name(column)
    if effect["level"] is not None:
        labelled["term"] += f": {labels.value(str(effect['level']), column)}"
    if effect["reference"] is not None:
        labelled["reference"] = labels.value(str(effect["reference"]), column)
    return labelled
