"""This module lays out several groups' or segments' values in one plot, with a row per item."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from rankwright.report.interval_plots import IntervalPlot, range_plot

MOST_SERIES = 8
MOST_ITEMS = 20
# Each series' best items are shown, however low everybody else puts them.
FAVOURITES = 2


class Series(NamedTuple):
    """This describes one group or segment. `badge` is the short heading of its column."""

    name: str
    badge: str
    size: float


class SideBySide(NamedTuple):
    """This holds a plot of several series.

    Attributes:
        points: For each item shown, each series' row of `plot`, or None if the series has none.
        is_cut: Whether some series or items were left out for lack of room.
    """

    series: list[Series]
    plot: IntervalPlot
    points: dict[str, list[dict[Any, Any] | None]]
    is_cut: bool


def side_by_side(
    table: pd.DataFrame, best_first: Sequence[str], notable: Sequence[str] = (), origin: float = 0
) -> SideBySide:
    """Lay out the largest series, and the items that matter most.

    Args:
        table: A row for each series and item, with the columns `series`, `badge`, `size`, `item`,
            `value`, `low`, `high` and `cell`. Within a series, the best item comes first.
        best_first: The items in the order of the consensus.
        notable: The items to keep before any others, if there is not room for all.
        origin: Where the axis has its line.
    """
    headings = table.drop_duplicates("badge")[["series", "badge", "size"]].reset_index(drop=True)
    largest = headings.nlargest(MOST_SERIES, "size").sort_index()
    series = [Series(*fields) for fields in largest.to_numpy()]
    badges = largest["badge"].tolist()
    shown = table[table["badge"].isin(badges)]
    favourites = shown.groupby("badge").head(FAVOURITES)["item"]
    known = set(shown["item"])
    wanted = [item for item in dict.fromkeys([*notable, *favourites, *best_first]) if item in known]
    shown = shown[shown["item"].isin(wanted[:MOST_ITEMS])]
    plot = range_plot(shown, shown["value"], shown["low"], shown["high"], origin=origin)
    by_item_and_badge = {(row["item"], row["badge"]): row for row in plot.rows}
    points = {
        item: [by_item_and_badge.get((item, badge)) for badge in badges]
        for item in best_first
        if item in wanted[:MOST_ITEMS]
    }
    return SideBySide(series, plot, points, len(shown) < len(table))
