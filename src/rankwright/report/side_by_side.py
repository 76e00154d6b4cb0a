"""This module sets several groups or segments side by side, with a row for each term."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from rankwright.report.chart import ChartPoint, Row, Series
from rankwright.survey.findings.groups import MOST_GROUPS_CHARTED
from rankwright.survey.findings.presentation import Presentation

MOST_TERMS = 20
# Each series' best terms are shown, however low everybody else puts them.
FAVOURITES = 2


class SideBySide(NamedTuple):
    """This holds a chart's series and rows. `is_cut` says if there was no room for all."""

    series: list[Series]
    rows: list[Row]
    is_cut: bool


def side_by_side(
    table: pd.DataFrame, presentation: Presentation, notable: Sequence[str] = ()
) -> SideBySide:
    """Return the largest series, and the terms that matter most.

    Args:
        table: A row for each series and term, with the columns `series`, `badge`, `respondents`,
            `item`, `value`, `low` and `high`, and perhaps `above`. A series' best term comes first.
        notable: The terms to keep before any others, if there is not room for all.
    """
    headings = table.drop_duplicates("badge").reset_index(drop=True)
    largest = headings.nlargest(MOST_GROUPS_CHARTED, "respondents").sort_index()
    series = [
        Series(f"{name} ({size:,.0f} people)", badge)
        for name, badge, size in largest[["series", "badge", "respondents"]].to_numpy()
    ]
    shown = table[table["badge"].isin(largest["badge"])]
    favourites = shown.groupby("badge").head(FAVOURITES)["item"]
    sequence, known = presentation.sequence, set(shown["item"])
    wanted = [term for term in dict.fromkeys([*notable, *favourites, *sequence]) if term in known]
    shown = shown[shown["item"].isin(wanted[:MOST_TERMS])]
    points = {
        (row["item"], row["badge"]): ChartPoint(
            row["value"], row["low"], row["high"], row.get("above", "")
        )
        for row in shown.dropna(subset="value").to_dict("records")
    }
    rows = [
        Row(presentation.label(term), [points.get((term, each.badge)) for each in series])
        for term in sequence
        if term in wanted[:MOST_TERMS]
    ]
    return SideBySide(series, rows, len(shown) < len(table))
