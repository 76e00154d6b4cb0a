"""This module draws a `Chart` on a slide, as a chart that PowerPoint can edit."""

from typing import Any

import numpy as np
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.util import Pt

from rankwright.report.chart import COLOURS, FAINT, Chart
from rankwright.report.interval_plots import round_step
from rankwright.report.slide_data import (
    cells_of,
    chart_data,
    excel_format,
    printable,
)
from rankwright.report.slide_xml import (
    add_error_bars,
    add_figures,
    keep_negative_bars_filled,
    make_room_for_labels,
)
from rankwright.survey.findings.amounts import NumberFormat

INK, GRID = "#1c2530", "#d9dee4"
# A bar with a likely range is pale, so that the range and the figure can be read on top of it.
PALE = 0.7
LETTER_WIDTH = 6  # in points, on average
# The most steps along an axis of figures, and along the wider axis under a curve.
MARKS, MARKS_ACROSS = 6, 10


def colour_of(code: str) -> Any:
    return RGBColor.from_string(code.removeprefix("#"))  # type: ignore[no-untyped-call]


def add_chart(slide: Any, box: tuple[int, int, int, int], part: Chart, whole: Chart) -> None:
    """Draw some rows of a chart, on an axis that suits the `whole` of it."""
    cells = cells_of(part)
    has_lines = part.shape == "lines"
    kind = XL_CHART_TYPE.XY_SCATTER_LINES if has_lines else XL_CHART_TYPE.BAR_CLUSTERED
    drawn = slide.shapes.add_chart(kind, *box, chart_data(part, cells)).chart
    drawn.font.size, drawn.font.color.rgb = Pt(12), colour_of(INK)
    drawn.has_title = True
    _set_text(drawn.chart_title, part.title, 14)
    drawn.has_legend = bool(part.series)
    if part.series:
        drawn.legend.position, drawn.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    _style_value_axis(drawn.value_axis, whole)
    if has_lines:
        _style_lines(drawn, part)
    else:
        _style_bars(drawn, part)
        longest = max(len(row.full_label) for row in whole.rows)
        make_room_for_labels(drawn, min(Pt(LETTER_WIDTH * (longest + 4)) / box[2], 0.5))
    if len(cells.columns) > part.n_series + 1:
        add_error_bars(drawn.plots[0].series[0], cells, has_lines)


def _set_text(title: Any, text: str, size: int) -> None:
    run = title.text_frame.paragraphs[0].add_run()
    run.text, run.font.size, run.font.bold = printable(text, 90), Pt(size), False


def _style_value_axis(axis: Any, chart: Chart) -> None:
    drawn = chart.points[["value"] if chart.series else ["value", "low", "high"]].to_numpy()
    figures = np.append(drawn[np.isfinite(drawn)], chart.origin)
    # Several series have their figures beyond the bars' ends, and need room for them.
    room = np.ptp(figures) * (0.08 if chart.series else 0.01)
    low = figures.min() - room * (figures.min() < chart.origin)
    high = figures.max() + room * (figures.max() > chart.origin)
    _set_numbers(axis, chart.form, _set_scale(axis, low, high, MARKS))
    axis.major_gridlines.format.line.color.rgb = colour_of(GRID)
    axis.format.line.fill.background()
    axis.major_tick_mark = XL_TICK_MARK.NONE
    _set_text(axis.axis_title, chart.measure, 12)


def _set_scale(axis: Any, low: float, high: float, most_steps: int) -> float:
    """Make an axis run between round numbers that enclose these two, and return its step."""
    step = round_step((high - low) or 1.0, most_steps)
    axis.major_unit = step
    axis.minimum_scale = round(float(step * np.floor(low / step)), 12)
    axis.maximum_scale = round(float(step * np.ceil(max(high, low + step) / step)), 12)
    return step


def _set_numbers(axis: Any, form: NumberFormat, step: float) -> None:
    decimals = max(-int(np.floor(np.log10(step))), 0)
    axis.tick_labels.number_format = excel_format(form._replace(decimals=decimals))
    axis.tick_labels.number_format_is_linked = False


def _style_bars(drawn: Any, chart: Chart) -> None:
    names = drawn.category_axis
    names.reverse_order = True
    names.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    names.major_tick_mark = XL_TICK_MARK.NONE
    drawn.value_axis.crosses_at = chart.origin
    drawn.value_axis.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    plot = drawn.plots[0]
    plot.vary_by_categories = False
    # A few bars get wider gaps, or they would fill the chart.
    plot.gap_width = max(45, 500 // (len(chart.rows) * chart.n_series) - 100)
    has_error_bars = chart.has_ranges and not chart.series
    for number, series in enumerate(plot.series):
        _fill(series, COLOURS[number % len(COLOURS)], PALE * has_error_bars)
        for position, row in enumerate(chart.rows):
            if row.is_faint:
                _fill(series.points[position], FAINT, PALE)
        keep_negative_bars_filled(series)
        add_figures(series, chart.form, "inBase" if has_error_bars else "outEnd", not chart.series)


def _fill(shape: Any, colour: str, brightness: float) -> None:
    shape.format.fill.solid()
    shape.format.fill.fore_color.rgb = colour_of(colour)
    if brightness:
        shape.format.fill.fore_color.brightness = brightness


def _style_lines(drawn: Any, chart: Chart) -> None:
    across = drawn.category_axis
    first, last = chart.rows[0].x, chart.rows[-1].x
    room = (last - first) / 50  # so that the first figure does not stand on the axis
    step = _set_scale(across, first - room * (first != 0), last + room, MARKS_ACROSS)
    _set_numbers(across, NumberFormat(0), step)
    _set_text(across.axis_title, chart.heading, 12)
    across.has_major_gridlines = False
    across.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    for number, series in enumerate(drawn.plots[0].series):
        colour = COLOURS[number % len(COLOURS)]
        series.smooth = False
        series.format.line.color.rgb, series.format.line.width = colour_of(colour), Pt(2.25)
        series.marker.style, series.marker.size = XL_MARKER_STYLE.CIRCLE, 7
        _fill(series.marker, colour, 0)
        series.marker.format.line.fill.background()
        if not chart.series:
            add_figures(series, chart.form, "t", is_alone=True)
