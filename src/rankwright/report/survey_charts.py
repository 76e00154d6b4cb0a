"""This module saves every chart of a survey's report as image files: PNG and SVG."""

import textwrap
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rankwright.files import Location
from rankwright.report.chart import COLOURS, FAINT, Chart
from rankwright.report.figures import save
from rankwright.report.outline import outline_of
from rankwright.survey.findings.amounts import in_unit
from rankwright.survey.privacy.results import Results

PLOT_WIDTH = 6.0
CELL_WIDTH = 14
DOTS_PER_INCH = 160
LINE_LENGTH = 48
MOST_ROWS_IN_IMAGE = 40
# This mark keeps a name in Arabic or Hebrew from reversing the order of the words after it.
LEFT_TO_RIGHT = "\u200e"
# In an SVG, text stays editable text, and the fixed salt gives the same ids on every run.
STYLE: dict[Any, Any] = {
    "font.size": 12,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rankwright",
}


def save_charts(results: Results, location: Location) -> bool:
    """Save each chart as PNG and SVG. Return whether a font was installed for every name."""
    folder = Path(location)
    folder.mkdir(exist_ok=True)
    outline = outline_of(results)
    lines = filter(None, [outline.question, f"Base: {outline.base}."])
    footer = "\n".join(textwrap.fill(line, 90) for line in lines)
    with matplotlib.rc_context(STYLE):
        legible = [
            save(
                _draw_figure(chart, footer),
                [folder / f"{chart.name}.{ending}" for ending in ("svg", "png")],
                DOTS_PER_INCH,
            )
            for chart in outline.charts.values()
        ]
    return all(legible)


def _draw_figure(chart: Chart, footer: str) -> Figure:
    has_lines = chart.shape == "lines"
    if len(chart.rows) > MOST_ROWS_IN_IMAGE and not has_lines:
        title = f"{chart.title} (the first {MOST_ROWS_IN_IMAGE} of {len(chart.rows):,})"
        chart = replace(chart, title=title, rows=chart.rows[:MOST_ROWS_IN_IMAGE])
    axes = _draw_lines(chart) if has_lines else _draw_rows(chart)
    axis = chart.heading if has_lines else chart.measure
    remarks = [chart.warning, chart.note, chart.on_marks]
    note = textwrap.fill(" ".join(filter(None, remarks)), 90)
    axes.set_title(textwrap.fill(chart.title, 60), loc="left", fontweight="bold", pad=10)
    axes.set_xlabel(f"{axis}\n\n{note}\n{footer}", fontsize=10, color="#444444")
    assert isinstance(axes.figure, Figure)
    return axes.figure


def _draw_lines(chart: Chart) -> Axes:
    axes = Figure(figsize=(PLOT_WIDTH, 3.2)).add_axes((0, 0, 1, 1), ylabel=chart.measure)
    for number in range(chart.n_series):
        points = chart.points[chart.points["series"] == number]
        x, colour = [chart.rows[row].x for row in points["row"]], COLOURS[number % len(COLOURS)]
        axes.fill_between(x, points["low"], points["high"], color=colour, alpha=0.18, linewidth=0)
        axes.plot(x, points["value"], "o-", color=colour, markersize=4)
    axes.yaxis.set_major_formatter(lambda value, _: in_unit(f"{value:zg}", chart.form.unit))
    if chart.series:
        axes.legend(axes.lines, _legend(chart), loc="upper left", bbox_to_anchor=(1, 1))
    return axes


def _draw_rows(chart: Chart) -> Axes:
    labels = [
        textwrap.fill(
            LEFT_TO_RIGHT * bool(row.detail) + row.full_label,
            LINE_LENGTH,
            max_lines=3,
            placeholder="…",
        )
        for row in chart.rows
    ]
    line_counts = [1, *(label.count("\n") + 1 for label in labels)]
    n_lines = max(map(sum, pairwise(line_counts))) / 2
    row_height = max(
        0.14 + 0.2 * n_lines,
        0.4 * bool(chart.series),
        0.09 * (len(chart.series) + 1),
        2.4 / len(labels),
    )
    figure = Figure(figsize=(PLOT_WIDTH, row_height * len(labels)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 100), ylim=(len(labels) - 0.5, -0.5), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.set_xticks(
        [tick.x for tick in chart.plot.ticks], [tick.label for tick in chart.plot.ticks]
    )
    axes.axvline(chart.plot.zero, color=FAINT, linewidth=0.8)
    for height, label in enumerate(labels):
        if chart.series:
            axes.axhline(height + 0.5, color=FAINT, linewidth=0.3)
        axes.text(0, height, label, ha="right", va="center")
    for number in range(chart.n_series):
        _draw_series(axes, chart, number)
    if chart.series:
        corner = (1.03 + CELL_WIDTH * chart.n_series / 100, 1)
        axes.legend(axes.collections[1::2], _legend(chart), loc="upper left", bbox_to_anchor=corner)
    return axes


def _legend(chart: Chart) -> list[str]:
    return [textwrap.shorten(series.full_name, 60, placeholder="…") for series in chart.series]


def _draw_series(axes: Axes, chart: Chart, number: int) -> None:
    marks = [mark for mark in chart.plot.rows if mark["series"] == number]
    shift = 0.8 * ((number + 1) / (chart.n_series + 1) - 0.5)
    heights = [mark["row"] + shift for mark in marks]
    own_colour = COLOURS[number % len(COLOURS)]
    colours = [FAINT if chart.rows[mark["row"]].is_faint else own_colour for mark in marks]
    x, low, high = ([mark[key] for mark in marks] for key in ("x", "x_low", "x_high"))
    if chart.shape == "bars":
        lengths = [end - chart.plot.zero for end in x]
        axes.barh(heights, lengths, 0.62, chart.plot.zero, color=colours, alpha=0.3)
    axes.hlines(heights, low, high, colours, linewidth=2)
    axes.scatter(x, heights, 28, colours, zorder=3)
    for mark, colour in zip(marks, colours, strict=True):
        axes.text(
            108 + CELL_WIDTH * number,
            mark["row"],
            f"{chart.form(mark['value'])}\n{mark['letters']}".strip(),
            ha="center",
            va="center",
            color=colour,
            fontweight="bold" if mark["letters"] else "normal",
            fontsize=11,
            linespacing=0.95,
        )
