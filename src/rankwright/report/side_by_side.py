"""Several groups' or segments' values in one plot, with a row for each item."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from rankwright.report.interval_plots import IntervalPlot, range_plot

MOST_SERIES = 8
MOST_ITEMS = 20
# Each series' best items are shown, however low everybody else puts them.
FAVOURITES = 2


class Series(NamedTuple):
    """Its `badge` heads its column."""

    name: str
    badge: str
    size: float


class SideBySide(NamedTuple):
    """`points` has, for each item shown, each series' row of `plot`, or None if it lacks one."""

    series: list[Series]
    plot: IntervalPlot
    points: dict[str, list[dict[Any, Any] | None]]
    is_cut: bool


def side_by_side(
    lines: pd.DataFrame, best_first: Sequence[str], notable: Sequence[str] = (), origin: float = 0
) -> SideBySide:
    """From lines with `series`, `badge`, `size`, `item`, `value`, `low`, `high` and `cell`.

    Args:
        lines: Each series' are best first.
        best_first: The items in the order of the consensus.
        notable: Items that are shown before any others.
        origin: Where the axis has its line.
    """
    heads = lines.drop_duplicates("badge")[["series", "badge", "size"]].reset_index(drop=True)
    series = [Series(*own) for own in heads.nlargest(MOST_SERIES, "size").sort_index().to_numpy()]
    shown = lines[lines["badge"].isin([own.badge for own in series])]
    favourites = shown.groupby("badge").head(FAVOURITES)["item"]
    known = set(shown["item"])
    wanted = [item for item in dict.fromkeys([*notable, *favourites, *best_first]) if item in known]
    shown = shown[shown["item"].isin(wanted[:MOST_ITEMS])]
    plot = range_plot(shown, shown["value"], shown["low"], shown["high"], origin=origin)
    found = {(row["item"], row["badge"]): row for row in plot.rows}
    points = {
        item: [found.get((item, own.badge)) for own in series]
        for item in best_first
        if item in wanted[:MOST_ITEMS]
    }
    return SideBySide(series, plot, points, len(shown) < len(lines))
