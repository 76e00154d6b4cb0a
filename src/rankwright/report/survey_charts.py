"""This module saves every chart of a survey's report as image files, for use in slides."""

import textwrap
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rankwright.file_names import file_name
from rankwright.files import Location
from rankwright.fitting.attribute import Attribute
from rankwright.report.figures import save
from rankwright.report.interval_plots import IntervalPlot, range_plot
from rankwright.report.item_views import MOST_PLOTTED
from rankwright.report.side_by_side import SideBySide
from rankwright.report.survey_page import survey_views
from rankwright.survey.findings.wording import figures
from rankwright.survey.labels import Labels
from rankwright.survey.privacy.results import Results

Point = dict[Any, Any]

PLOT_WIDTH = 6.0
CELL_WIDTH = 14
DOTS_PER_INCH = 160
LINE_LENGTH = 48
# This mark keeps a name in Arabic or Hebrew from reversing the order of the words after it.
LEFT_TO_RIGHT = "\u200e"
# These are the colours of style.css.
COLOURS = ("#0072b2", "#d55e00", "#008561", "#b5568c", "#444444", "#a87400", "#3f9fd6", "#882255")
FAINT = "#8a94a0"
# In an SVG, text stays editable text, and the fixed salt gives the same ids on every run.
STYLE: dict[Any, Any] = {
    "font.size": 12,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rankwright",
}


class Row(NamedTuple):
    """This is one row of a chart.

    Attributes:
        points: One point for each series, or None where a series has no value.
        cell: The text to print beside the plot.
        faint: Whether to draw the row in grey, as less important.
    """

    label: str
    points: list[Point | None]
    cell: str = ""
    faint: bool = False


class Chart(NamedTuple):
    """This describes one chart. `file` is its name without an ending, and `axis` its axis label."""

    file: str
    title: str
    axis: str
    plot: IntervalPlot
    rows: list[Row]
    series: tuple[str, ...] = ()
    has_bars: bool = False


def save_charts(results: Results, location: Location) -> bool:
    """Save each chart as PNG and SVG. Return whether a font was installed for every name."""
    folder = Path(location)
    folder.mkdir(exist_ok=True)
    views = survey_views(results)
    lines = filter(None, [views["question"], f"Base: {views['base']}."])
    footer = "\n".join(textwrap.fill(line, 90) for line in lines)
    with matplotlib.rc_context(STYLE):
        legible = [
            save(
                _draw_figure(chart, footer),
                [folder / f"{chart.file}.{ending}" for ending in ("svg", "png")],
                DOTS_PER_INCH,
            )
            for chart in charts_in(views)
        ]
    return all(legible)


def charts_in(views: dict[str, Any]) -> Iterator[Chart]:
    """Yield the charts of a survey, given what `survey_views` returns."""
    if "items" in views:
        yield from _on_items(views)
    if "simulator" in views:
        yield from _on_products(views)
    axis = views["axis"]
    for view in views["groups"]:
        name = file_name(view.title)
        caveat = "" if view.is_shown else " (the differences may be chance)"
        yield _side_by_side_chart(f"groups-{name}", f"By {view.title}{caveat}", axis, view.table)
        if view.differences:
            rows = [
                Row(
                    f"{LEFT_TO_RIGHT}{row['item']}: {row['group']} against {row['other']}",
                    [row],
                    row["cell"],
                    not row["is_clear"],
                )
                for row in view.differences.rows
            ]
            axis_label = f"{views['change']}. Grey: could be chance"
            yield Chart(
                f"differences-{name}",
                f"What differs by {view.title}",
                axis_label,
                view.differences,
                rows,
            )
    if len(views["segments"]) > 1:
        axis = "Share of 100" if "items" in views else axis
        yield _side_by_side_chart("segments", "Segments", axis, views["segment_plot"])
    for file in ("attributes", "covariates"):
        if effects := views[file]:
            rows = _rows(effects.plot, lambda row: (_effect_in_words(row), ""))
            axis = "Change in score, for the category or for one standard deviation"
            yield Chart(file, f"The effects of {file}", axis, effects.plot, rows)


def _on_items(views: dict[str, Any]) -> Iterator[Chart]:
    title = f"Which is most {views['wording']}"
    caveat = "" if views["results"].shows_preference else " (the order may be chance)"
    for file, title_ending in (
        ("items", caveat or ", as they were shown" * bool(views["adjusted"])),
        ("adjusted", f", with {views['held_equal']} held equal"),
    ):
        if plot := views[file]:
            with_value = [row for row in plot.rows[:MOST_PLOTTED] if row["cell"]]
            rows = [
                Row(row["item"] + f" (group {row['group']})" * views["grouped"], [row], row["cell"])
                for row in with_value
            ]
            is_share = views["scale"] == "share"
            axis = "Share of 100, with its likely range" if is_share else views["axis"]
            yield Chart(file, title + title_ending, axis, plot, rows, has_bars=is_share)
    if plot := views["anchored"]:
        rows = _rows(plot, lambda row: (row["item"], row["verdict"]))
        yield Chart("anchored", "What people would take at all", "Zero is the line", plot, rows)
    if plot := views["menus"]:
        rows = [
            Row(" + ".join(row["names"]), [row], f"{row['reach']:.0%}", not row["is_best"])
            for row in plot.rows
        ]
        axis = f"Per cent who find {views['wanted']}. Grey: the top items together"
        yield Chart("menus", "What to offer", axis, plot, rows)
    if plot := views["methods"]:
        rows = _rows(plot, lambda row: (row["method"], f"{row['loss']:.1%}"))
        axis = "Pairs wrong beside the consensus, in percentage points"
        yield Chart("methods", "Which method predicts best", axis, plot, rows)


def _on_products(views: dict[str, Any]) -> Iterator[Chart]:
    plot = views["importance"]
    rows = _rows(plot, lambda row: (row["attribute"], f"{row['importance']:.0%}"))
    yield Chart("importance", "What matters", "Per cent", plot, rows, has_bars=True)
    for file, title, column, axis in (
        ("partworths", "Part-worths", "mean", "What it adds to a product's appeal"),
        ("willingness", "What people would pay", "value", f"In units of {views['price']}"),
    ):
        if plot := views[file]:
            rows = [
                Row(
                    f"{row['attribute']}: {row['label']}",
                    [row],
                    figures(round(row[column], 2) if column == "mean" else row[column]),
                )
                for row in plot.rows
            ]
            yield Chart(file, title, axis, plot, rows)
    simulator = views["simulator"]
    names = [
        ", ".join(
            _feature(attribute, product[attribute.name], views["labels"])
            for attribute in simulator.attributes
            if pd.notna(product[attribute.name])
        )
        for product in simulator.products
    ]
    yield _of_shares("market", "An example market", simulator.shares, [*names, "None of these"])
    if curve := [row for row in simulator.curve if pd.notna(row["share"])]:
        prices = [f"{row['price']:,.6g}" for row in curve]
        title = f"The first product's share at each {views['price']}"
        yield _of_shares("price-curve", title, curve, prices)


def _feature(attribute: Attribute, value: Any, labels: Labels) -> str:
    name = labels.name(attribute.name)
    if attribute.levels:
        return labels.value(value, attribute.name)
    if attribute.is_flag:
        return name if value else f"no {name}"
    return f"{name} {value:,.6g}"


def _of_shares(file: str, title: str, points: list[Point], names: list[str]) -> Chart:
    table = pd.DataFrame(points).assign(name=names[: len(points)])
    plot = range_plot(table, *(100 * table[f"share{end}"] for end in ("", "_low", "_high")))
    rows = _rows(plot, lambda row: (row["name"], f"{row['share']:.0%}"))
    return Chart(file, title, "Per cent of stated choices", plot, rows, has_bars=True)


def _rows(plot: IntervalPlot, texts: Callable[[Point], tuple[str, str]]) -> list[Row]:
    shown = plot.rows[:MOST_PLOTTED]
    return [Row(texts(row)[0], [row], texts(row)[1]) for row in shown]


def _effect_in_words(row: Point) -> str:
    against = "" if row["reference"] is None else f" against {row['reference']}"
    return f"{row['term']}{against}" + ("" if row["item"] is None else f", on {row['item']}")


def _side_by_side_chart(file: str, title: str, axis: str, view: SideBySide) -> Chart:
    rows = [Row(item, points) for item, points in view.points.items()]
    letters = [f"{series.badge}: " * series.badge.isalpha() for series in view.series]
    names = tuple(
        f"{letter}{series.name} ({series.size:,.0f})"
        for letter, series in zip(letters, view.series, strict=True)
    )
    return Chart(file, title, axis, view.plot, rows, names)


def _draw_figure(chart: Chart, footer: str) -> Figure:
    labels = [
        textwrap.fill(row.label, LINE_LENGTH, max_lines=3, placeholder="…") for row in chart.rows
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
    for height, (label, row) in enumerate(zip(labels, chart.rows, strict=True)):
        if chart.series:
            axes.axhline(height + 0.5, color=FAINT, linewidth=0.3)
        axes.text(0, height, label, ha="right", va="center")
        axes.text(101, height, row.cell, va="center", color=FAINT if row.faint else "black")
    for number in range(len(chart.series) or 1):
        _draw_series(axes, chart, number)
    if chart.series:
        names = [textwrap.shorten(name, 60, placeholder="…") for name in chart.series]
        corner = (1.03 + CELL_WIDTH * len(names) / 100, 1)
        axes.legend(axes.collections[1::2], names, loc="upper left", bbox_to_anchor=corner)
    axes.set_title(textwrap.fill(chart.title, 60), loc="left", fontweight="bold", pad=10)
    axes.set_xlabel(f"{chart.axis}\n\n{footer}", fontsize=10, color="#444444")
    return figure


def _draw_series(axes: Axes, chart: Chart, number: int) -> None:
    shift = (number + 1) / (max(len(chart.series), 1) + 1) - 0.5
    drawn = [
        (height + 0.8 * shift, point, FAINT if row.faint else COLOURS[number])
        for height, row in enumerate(chart.rows)
        if (point := row.points[number])
    ]
    heights = [height for height, _, _ in drawn]
    colours = [colour for _, _, colour in drawn]
    x, low, high = ([point[key] for _, point, _ in drawn] for key in ("x", "x_low", "x_high"))
    if chart.has_bars:
        lengths = [end - chart.plot.zero for end in x]
        axes.barh(heights, lengths, 0.62, chart.plot.zero, color=colours, alpha=0.3)
    axes.hlines(heights, low, high, colours, linewidth=2)
    axes.scatter(x, heights, 28, colours, zorder=3)
    for height, row in enumerate(chart.rows if chart.series else []):
        if point := row.points[number]:
            cell = f"{point['cell']}\n{point.get('above', '')}".strip()
            weight = "bold" if point.get("above") else "normal"
            text_style: dict[str, Any] = {
                "color": COLOURS[number],
                "fontweight": weight,
                "fontsize": 11,
                "linespacing": 0.95,
            }
            axes.text(
                108 + CELL_WIDTH * number, height, cell, ha="center", va="center", **text_style
            )
