"""This module lays out lines with their 95% bands, for a small SVG in a page."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.report.interval_plots import Tick, round_marks

# The plot's left, right, top and bottom, in a picture of 320 by 200.
LEFT, RIGHT, TOP, BOTTOM = 38, 304, 8, 176


class Line(NamedTuple):
    """This holds one line. `points` and `band` are in the form of an SVG's `points`."""

    name: str
    points: str
    band: str
    dots: list[tuple[float, float]]


class LineChart(NamedTuple):
    title: str
    lines: list[Line]
    x_ticks: list[Tick]
    y_ticks: list[Tick]


def line_chart(
    title: str,
    rows: pd.DataFrame,
    x_range: tuple[float, float] | None = None,
    y_range: tuple[float, float] | None = None,
) -> LineChart:
    """Lay out a table with the columns `name`, `x`, `y`, `low` and `high`. Each name is a line.

    An axis without a range just holds the lines.
    """
    x_range = x_range or (rows["x"].min(), rows["x"].max())
    y_range = y_range or (rows["low"].min(), rows["high"].max())

    def across(values: "Array | pd.Series[float]") -> Array:
        return np.asarray(np.interp(values, x_range, (LEFT, RIGHT)).round(1))

    def up(values: "Array | pd.Series[float]") -> Array:
        return np.asarray(np.interp(values, y_range, (BOTTOM, TOP)).round(1))

    lines = []
    for name, line in rows.groupby("name", sort=False):
        x, y = across(line["x"]), up(line["y"])
        band = _points(np.append(x, x[::-1]), up(np.append(line["low"], line["high"][::-1])))
        lines.append(Line(str(name), _points(x, y), band, list(zip(x, y, strict=True))))
    x_marks, y_marks = round_marks(*x_range), round_marks(*y_range)
    return LineChart(
        title,
        lines,
        list(map(Tick.at, across(x_marks), x_marks)),
        list(map(Tick.at, up(y_marks), y_marks)),
    )


def _points(x: Array, y: Array) -> str:
    return " ".join(f"{across},{up}" for across, up in zip(x, y, strict=True))
