"""This module describes a chart once, for the page, the image files and the slides.

A figure's text and its mark are both made from one `ChartPoint`, so the two cannot differ in scale.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from rankwright.report.interval_plots import IntervalPlot, range_plot
from rankwright.report.line_charts import LineChart, line_chart
from rankwright.survey.findings.amounts import NumberFormat
from rankwright.survey.findings.wording import Finding

# These are the colours of style.css.
COLOURS = ("#0072b2", "#d55e00", "#008561", "#b5568c", "#444444", "#a87400", "#3f9fd6", "#882255")
FAINT = "#8a94a0"
MOST_ROWS = 25


class ChartPoint(NamedTuple):
    """This holds a figure, and the ends of its 95% interval if it has one.

    Attributes:
        letters: The letters of the groups whose figure is clearly lower.
    """

    value: float
    low: float = np.nan
    high: float = np.nan
    letters: str = ""


class Row(NamedTuple):
    """This is one row of a chart.

    Attributes:
        points: One point for each series, or None where a series has no value.
        detail: Words in smaller type that complete the label.
        is_faint: Whether to draw the row in grey.
        x: In a chart of lines, the number that the label stands for.
        aside: The text in the page's further column, if the chart has one.
    """

    label: str
    points: Sequence[ChartPoint | None]
    detail: str = ""
    is_faint: bool = False
    x: float = np.nan
    aside: str = ""

    @property
    def full_label(self) -> str:
        return f"{self.label} ({self.detail})" if self.detail else self.label


class Series(NamedTuple):
    """This names one group, segment or line. `badge` is the short heading of its column."""

    name: str
    badge: str

    @property
    def full_name(self) -> str:
        """The name, after its letter if it is a group. Significance letters refer to that."""
        return f"{self.badge}: {self.name}" if self.badge.isalpha() else self.name


@dataclass(frozen=True)
class Chart:
    """This holds all that is drawn or said in one chart.

    Attributes:
        name: Its anchor in the page, and the name of its files without their ending.
        heading: What the rows are, such as "Item".
        measure: What the figures are, such as "Preference points".
        note: How to read the chart.
        series: The series, if there are several.
        origin: Where bars start, and where the axis has its line.
        findings: The findings that the chart is the evidence for, the chief one first.
        warning: Why the chart must not be taken at face value, if there is a reason.
        aside: The heading of a further column, which only the page has.
    """

    name: str
    title: str
    heading: str
    measure: str
    form: NumberFormat
    rows: Sequence[Row]
    note: str
    shape: Literal["bars", "dots", "lines"] = "dots"
    series: Sequence[Series] = ()
    origin: float = 0
    findings: Sequence[Finding] = ()
    warning: str = ""
    aside: str = ""

    @property
    def n_series(self) -> int:
        return max(len(self.series), 1)

    @property
    def has_ranges(self) -> bool:
        return bool(self.points[["low", "high"]].notna().to_numpy().any())

    @property
    def on_marks(self) -> str:
        """The key to the likely ranges and the letters, as the page and the images draw them."""
        mark = "A band" if self.shape == "lines" else "A thin line"
        sentences = [f"{mark} shows the likely range."] if self.has_ranges else []
        if self.points["letters"].any():
            sentences.append("A letter names a group in which that figure is clearly lower.")
        return " ".join(sentences)

    def range_of(self, point: ChartPoint) -> str:
        """Return a point's likely range in words, or an empty text if it has none."""
        has_low, has_high = np.isfinite([point.low, point.high])
        if has_low and has_high:
            return f"{self.form(point.low)} to {self.form(point.high)}"
        if has_low:
            return f"{self.form(point.low)} or more"
        return f"{self.form(point.high)} or less" if has_high else ""

    @cached_property
    def points(self) -> pd.DataFrame:
        """All the points, each with the numbers of its `row` and its `series`."""
        points = [
            (number, series, *point)
            for number, row in enumerate(self.rows)
            for series, point in enumerate(row.points)
            if point
        ]
        table = pd.DataFrame(points, columns=["row", "series", *ChartPoint._fields])
        return table.astype(dict.fromkeys(["value", "low", "high"], float))

    @cached_property
    def plot(self) -> IntervalPlot:
        """The points' positions along an axis."""
        ends = (self.points[column] for column in ("value", "low", "high"))
        return range_plot(self.points, *ends, origin=self.origin)

    @cached_property
    def marks(self) -> dict[tuple[int, int], dict[Any, Any]]:
        """The rows of `plot`, by the numbers of the chart's row and series."""
        return {(mark["row"], mark["series"]): mark for mark in self.plot.rows}

    @property
    def lines(self) -> LineChart:
        """The layout of a chart of lines."""
        points = self.points
        names = [series.name for series in self.series] or [""]
        table = pd.DataFrame(
            {
                "name": [names[number] for number in points["series"]],
                "x": [self.rows[number].x for number in points["row"]],
                "y": points["value"],
                "low": points["low"].fillna(points["value"]),
                "high": points["high"].fillna(points["value"]),
            }
        )
        return line_chart(self.title, table)


def points_in(table: pd.DataFrame, column: str, times: float = 1) -> list[list[ChartPoint | None]]:
    """Return the points of each row, from a column and its `_low` and `_high` columns."""
    figures = times * table[[column, f"{column}_low", f"{column}_high"]].to_numpy(float)
    return [[None if np.isnan(ends[0]) else ChartPoint(*ends)] for ends in figures.tolist()]


def of_kinds(findings: Iterable[Finding], kinds: Sequence[str], **about: object) -> list[Finding]:
    """Return the findings of these kinds, in this order, whose `about` has the given values."""
    matching = [
        finding
        for finding in findings
        if finding.kind in kinds and all(finding.about.get(key) == about[key] for key in about)
    ]
    return sorted(matching, key=lambda finding: kinds.index(finding.kind))
