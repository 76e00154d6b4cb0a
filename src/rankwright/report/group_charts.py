"""This module describes the charts of groups, segments and effects, for items and products."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rankwright.file_names import file_name
from rankwright.fitting.covariance import Z_95
from rankwright.report.chart import MOST_ROWS, Chart, ChartPoint, Row, of_kinds
from rankwright.report.side_by_side import side_by_side
from rankwright.survey.findings.amounts import MEASURES, SCALES, NumberFormat, in_unit, unit_of
from rankwright.survey.findings.presentation import Presentation
from rankwright.survey.findings.wording import Finding, number
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results

MOST_DIFFERENCES = 12
UNCLEAR_SHOWN = 4
ON_GROUPS = (
    *("item differs", "more items differ", "groups differ", "groups alike"),
    "unbounded in a group",
)
ON_SEGMENTS = ("segments", "convenient segments", "segments as asked", "fewer segments", "segment")
ON_ATTRIBUTES = (
    *("attribute effect", "attributes untestable", "more attributes", "no attribute effect"),
    *("attributes explain", "new item"),
)
ON_COVARIATES = ("varying effect", "covariate effect", "more covariates", "no covariate effect")


def group_charts(presentation: Presentation, findings: list[Finding]) -> Iterator[Chart]:
    """Yield each `--by` column's groups side by side, and their differences if any is clear."""
    results = presentation.results
    groups, differences = results.table(presentation.groups_table), results.table("differences")
    for column, rows in groups.groupby("column", sort=False):
        column = str(column)
        changes = differences[differences["column"] == column].sort_values("p", kind="stable")
        notable = changes["item"][passes(changes["p_holm"])].tolist()
        if len(presentation.group_points(rows)):
            yield _groups(presentation, rows, notable, of_kinds(findings, ON_GROUPS, column=column))
        if notable:
            yield _differences(presentation, column, presentation.difference_points(changes))


def _groups(
    presentation: Presentation, rows: pd.DataFrame, notable: list[str], findings: list[Finding]
) -> Chart:
    results, column = presentation.results, rows["column"].iloc[0]
    points = presentation.group_points(rows)
    points = points.assign(
        series=[results.labels.value(group, column) for group in points["group"]],
        badge=points["letter"],
    )
    beside = side_by_side(points, presentation, notable)
    note = "Each group's figures come from its members' answers alone."
    if presentation.scale == "share":
        note += " Each group's points add up to 100."
        if left_out := sorted(map(presentation.label, set(rows["item"]) - set(points["item"]))):
            others = " and others" if len(left_out) > 10 else ""
            note += f" Too few in some group saw {', '.join(left_out[:10])}{others} to include."
    if beside.is_cut:
        note += f" This is a selection. All are in {presentation.groups_table}.csv."
    verdicts = results.table("tests").query("model == 'groups'").set_index("column")["clear"]
    warning = ""
    if column not in verdicts:
        warning = "These groups could not be tested, so their differences may be chance."
    elif not (notable or verdicts[column]):
        warning = "These groups do not clearly differ, so the differences here may be chance."
    return Chart(
        name=f"groups-{_file_name(results, column)}",
        title=f"By {results.labels.name(column)}",
        heading=presentation.noun.capitalize(),
        measure=presentation.measure,
        form=SCALES[presentation.scale],
        rows=beside.rows,
        note=note,
        series=beside.series,
        origin=presentation.origin,
        findings=findings,
        warning=warning,
    )


def _file_name(results: Results, column: str) -> str:
    return file_name(results.labels.others.get(column, column))


def _differences(presentation: Presentation, column: str, points: pd.DataFrame) -> Chart:
    labels = presentation.results.labels
    clarity = points["difference"] / points["se"]
    if points["group"].nunique() == 2:
        points = points[points["group"] == points["group"].iloc[int(clarity.argmax())]]
    else:
        points = points[clarity > 0]
        points = points.nsmallest(passes(points["p_holm"]).sum() + UNCLEAR_SHOWN, "p")
    shown = points.nsmallest(MOST_DIFFERENCES, "p").sort_values("value", ascending=False)
    shown = shown.assign(
        low=shown["low"].mask(shown["unbounded"].isin(["below", "both"]), -np.inf),
        high=shown["high"].mask(shown["unbounded"].isin(["above", "both"]), np.inf),
    )
    rows = [
        Row(
            presentation.label(row["item"]),
            [ChartPoint(row["value"], row["low"], row["high"])],
            f"{labels.value(row['group'], column)} against {labels.value(row['other'], column)}",
            is_faint=not passes(row["p_holm"]),
        )
        for row in shown.to_dict("records")
    ]
    noun = presentation.noun
    form = NumberFormat(0, "%") if presentation.scale == "share" else SCALES[presentation.scale]
    return Chart(
        name=f"differences-{_file_name(presentation.results, column)}",
        title=f"What differs by {labels.name(column)}",
        heading=noun.capitalize(),
        measure="Difference",
        form=form._replace(is_signed=True),
        rows=rows,
        note=(
            f"When one {noun} rises, its alternatives seem to fall. So each difference is measured "
            "against that of the typical alternative, and need not equal the gap between the "
            "groups' own figures. A grey one could be chance. These are the clearest in "
            "differences.csv."
        ),
    )


def segment_chart(presentation: Presentation, findings: list[Finding]) -> Iterator[Chart]:
    """Yield the segments side by side, if there are several."""
    if presentation.results.segments.count < 2:
        return
    points = presentation.segment_points()
    points = points.assign(
        series=points["segment"].map("Segment {}".format), badge=points["segment"].astype(str)
    )
    beside = side_by_side(points, presentation)
    note = (
        "These figures come from a simpler model than the overall ones, and are on another scale. "
        "Compare the segments with each other, and not with the overall chart."
    )
    if presentation.scale != "part-worth":
        is_part = points["item"].nunique() < len(presentation.sequence)
        note = f"Each segment's points add up to 100{' over the items that all saw' * is_part}."
    if beside.is_cut:
        note += f" This is a selection. All are in {presentation.segments_table}.csv."
    scale = "share" if presentation.scale == "rating" else presentation.scale
    yield Chart(
        name="segments",
        title="Segments",
        heading=presentation.noun.capitalize(),
        measure=MEASURES[scale],
        form=SCALES[scale],
        rows=beside.rows,
        note=note,
        series=beside.series,
        findings=of_kinds(findings, ON_SEGMENTS),
    )


def effect_charts(presentation: Presentation, findings: list[Finding]) -> Iterator[Chart]:
    """Yield the effects of the items' attributes, and of the covariates that clearly matter."""
    results = presentation.results
    tests, effects = results.table("tests"), results.table("effects")
    effects = effects[effects["item"].isna() | effects["item"].isin(presentation.sequence)]
    meaning = "Right of zero is better liked, and 0.7 doubles the odds of being put above another."
    if explained := results.explained:
        yield Chart(
            name="attributes",
            title="What makes an item rank higher",
            heading="If an item has",
            measure="Effect",
            form=NumberFormat(2, is_signed=True),
            rows=_effect_rows(presentation, effects[effects["model"] == "attributes"]),
            note=(
                f"{meaning} The other attributes are held equal. However many people answer, these "
                f"effects rest on only {results.reading.items:,} items. A grey one could be chance."
            ),
            findings=of_kinds(findings, ON_ATTRIBUTES),
            warning="With so few items, these effects say nothing about any other item."
            * (explained.degrees <= 0),
        )
    matter = tests["column"][(tests["model"] == "covariates") & tests["clear"]]
    effects = effects[(effects["model"] == "covariates") & effects["column"].isin(matter)]
    if len(effects):
        note = f"{meaning} The other columns are held equal. A grey effect could be chance."
        if presentation.scale == "part-worth":
            note += " These figures come from a simpler model than the overall ones, with a "
            note += "smaller scale."
        if len(effects) > MOST_ROWS:
            note += " Only the clearest are drawn, which flatters them. All are in effects.csv."
        yield Chart(
            name="covariates",
            title=f"What {presentation.answers_noun} vary with",
            heading=presentation.noun.capitalize(),
            measure="Effect",
            form=NumberFormat(2, is_signed=True),
            rows=_effect_rows(presentation, effects),
            note=note,
            findings=of_kinds(findings, ON_COVARIATES),
        )


def _effect_rows(presentation: Presentation, effects: pd.DataFrame) -> list[Row]:
    """Return the clearest effects. A number's is for a round step near its standard deviation."""
    results, labels = presentation.results, presentation.results.labels
    tests = results.table("tests")
    matter = set(tests["column"][tests["clear"] & tests["model"].isin(effects["model"])])
    rows = []
    for effect in effects.nsmallest(MOST_ROWS, "p").sort_index().to_dict("records"):
        column = effect["column"]
        if pd.isna(effect["level"]):
            step = float(f"{effect['scale']:.1g}")
            change = f"{in_unit(number(step), unit_of(results, column))} higher"
        else:
            step = 1
            new, old = (labels.value(str(effect[key]), column) for key in ("level", "reference"))
            change = f"{new} instead of {old}"
        label, detail = f"{labels.noun(column)}: {change}", ""
        if pd.notna(effect["item"]):
            step *= presentation.span(effect["item"])
            label, detail = presentation.label(effect["item"]), label
        value, margin = step * effect["estimate"], step * Z_95 * effect["se"]
        is_clear = column in matter and passes(effect["p_holm"])
        rows.append(
            Row(label, [ChartPoint(value, value - margin, value + margin)], detail, not is_clear)
        )
    return rows
