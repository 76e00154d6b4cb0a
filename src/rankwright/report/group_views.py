"""The part of the analyst's report on groups and segments, with every name as its label."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.report.interval_plots import IntervalPlot, range_plot
from rankwright.report.side_by_side import SideBySide, side_by_side
from rankwright.survey.answers import Answers
from rankwright.survey.consensus.scale import MEAN_RATING, RATING_PER_SCORE, shares_of
from rankwright.survey.findings.groups import LOOKS
from rankwright.survey.findings.listing import scale_of
from rankwright.survey.findings.people import rule_in_words, trait_in_words
from rankwright.survey.findings.wording import Text, on_scale
from rankwright.survey.gate import passes
from rankwright.survey.segments.segmentation import Segment

MOST_DIFFERENCES = 12
UNCLEAR_SHOWN = 4
ORIGINS = {"share": 0, "rating": MEAN_RATING}


class GroupView(NamedTuple):
    """One `--by` column. `left_out` has the items without a share, which some group did not see."""

    title: str
    table: SideBySide
    differences: IntervalPlot | None
    is_shown: bool | None
    left_out: list[str]


class SegmentView(NamedTuple):
    segment: Segment
    taste: Text
    traits: list[Text]
    rules: list[Text]


def groups_are_shown(tests: pd.DataFrame, column: str, looks: int = 1) -> bool | None:
    """Whether they differ as a whole; None if that could not be tested."""
    own = tests[(tests["model"] == "groups") & (tests["column"] == column)]
    return bool(passes(own["p_holm"], looks).any()) if len(own) else None


def group_views(
    answers: Answers, tables: dict[str, pd.DataFrame], best_first: list[str]
) -> list[GroupView]:
    labels = answers.survey.labels
    scale = scale_of(answers)
    views = []
    for column in tables["groups"]["column"].unique():
        lines, differences = (
            _labelled(tables[name], column, answers) for name in ("groups", "differences")
        )
        known = lines.dropna(subset=scale)
        notable = differences["item"][passes(differences["p_holm"])].tolist()
        points = known.assign(
            series=known["group"],
            badge=known["letter"],
            size=known["respondents"],
            value=known[scale],
            low=known[f"{scale}_low"],
            high=known[f"{scale}_high"],
            cell=[on_scale(value, scale) for value in known[scale]],
        )
        view = GroupView(
            title=labels.name(column),
            table=side_by_side(points, best_first, notable, ORIGINS[scale]),
            differences=_differences(differences, scale) if len(differences) else None,
            is_shown=bool(notable) or groups_are_shown(tables["tests"], column, LOOKS),
            left_out=sorted(set(lines["item"]) - set(known["item"])),
        )
        views += [view] if len(known) else []
    return views


def _labelled(table: pd.DataFrame, column: str, answers: Answers) -> pd.DataFrame:
    labels = answers.survey.labels
    own = table[table["column"] == column]
    groups = {
        name: [labels.value(value, column) for value in own[name]]
        for name in own.columns.intersection(["group", "other"])
    }
    return own.assign(item=own["item"].map(labels.item), **groups)


def _differences(table: pd.DataFrame, scale: str) -> IntervalPlot:
    """The clearest, in points of rating, or in per cent of the share."""
    clarity = table["difference"] / table["se"]
    if table["group"].nunique() == 2:
        table = table[table["group"] == table["group"].iloc[int(clarity.argmax())]]
    else:
        table = table[clarity > 0]
        table = table.nsmallest(passes(table["p_holm"]).sum() + UNCLEAR_SHOWN, "p")
    shown = table.nsmallest(MOST_DIFFERENCES, "p").sort_values("difference", ascending=False)
    ends = [shown["difference"] + way * Z_95 * shown["se"] for way in (0, -1, 1)]
    if scale == "rating":
        ends = [RATING_PER_SCORE * own for own in ends]
    else:
        ends = [100 * np.expm1(own) for own in ends]
    unit = "" if scale == "rating" else "%"
    cells = [f"{value:+z,.0f}{unit}".replace("-", "−").replace("+0", "0") for value in ends[0]]
    return range_plot(shown.assign(cell=cells, is_clear=passes(shown["p_holm"])), *ends)


def segment_views(answers: Answers, tastes: list[Text]) -> list[SegmentView]:
    def labelled(texts: Any) -> list[Text]:
        return [text.labelled(answers.survey.labels) for text in texts]

    rules = answers.segments.rules
    return [
        SegmentView(
            segment,
            labelled(tastes)[number - 1],
            labelled(map(trait_in_words, segment.profile[:3])),
            labelled(rule_in_words(rule) for rule in rules if rule.segment == number),
        )
        for number, segment in enumerate(answers.segments.segments, 1)
    ]


def segment_plot(answers: Answers, best_first: list[str]) -> SideBySide:
    """Shares of the items that every segment saw, where there are such."""
    items = answers.consensus.items
    segments = answers.segments.segments
    is_seen = ~np.isnan([segment.scores for segment in segments])
    is_common = is_seen.all(axis=0) & answers.survey.is_well_seen
    parts = []
    for number, (segment, seen) in enumerate(zip(segments, is_seen, strict=True), 1):
        counted = is_common if is_common.sum() > 1 else seen
        shares = shares_of(np.nan_to_num(segment.scores), items["group"].to_numpy(), counted)
        columns = {
            "series": f"Segment {number}",
            "badge": str(number),
            "size": segment.size,
            "item": items["item"].map(answers.survey.labels.item),
            **dict.fromkeys(["value", "low", "high"], shares),
            "cell": [on_scale(share, "share") for share in shares],
        }
        parts.append(pd.DataFrame(columns)[counted].sort_values("value", ascending=False))
    return side_by_side(pd.concat(parts), best_first)
