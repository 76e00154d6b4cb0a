"""This module makes the data behind a chart on a slide, which PowerPoint opens as a workbook.

python-pptx would write that workbook itself, but it turns a name such as "=1+1" into a formula.
Ours holds text as text, and only the figures that the chart shows, rounded as they are shown.
"""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
from pptx.chart.data import CategoryChartData, XyChartData
from xlsxwriter.utility import xl_col_to_name

from rankwright.report.chart import Chart, ChartPoint
from rankwright.survey.findings.amounts import NumberFormat, around
from rankwright.survey.workbook import fill_workbook

SHEET = "Sheet1"
LONGEST_LABEL = 96
# XML cannot hold these characters.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str, longest: int = 2000) -> str:
    """Return text that a slide can hold. If it is too long, its middle is left out."""
    text = _CONTROLS.sub(" ", text)
    if len(text) <= longest:
        return text
    # Names that begin alike often differ only at the end.
    return f"{text[: longest * 2 // 3]}…{text[-(longest // 3) :]}"


def excel_format(form: NumberFormat) -> str:
    """Return the spreadsheet's code for a format. Each character of the unit is quoted."""
    decimals = form.shown_decimals
    before, after = (
        "".join(f"\\{character}" for character in printable(part, 12) if character not in '"<>&')
        for part in around(form.unit)
    )
    digits = before + "#,##0" + ("." + "0" * decimals if decimals else "") + after
    return f"\\+{digits};\\-{digits};{digits}" if form.is_signed else digits


def cells_of(chart: Chart) -> pd.DataFrame:
    """Return the workbook's table: the labels, each series, and then one series' error bars."""
    has_lines = chart.shape == "lines"
    labels = [
        row.x if has_lines else printable(row.full_label, LONGEST_LABEL) for row in chart.rows
    ]
    missing = ChartPoint(np.nan)
    values, lows, highs = np.array(
        [
            [list(map(chart.form.rounded, (point or missing)[:3])) for point in row.points]
            for row in chart.rows
        ]
    ).T
    names = [series.name for series in chart.series] or [chart.measure]
    headers, columns = [chart.heading, *names], [labels, *values]
    if chart.has_ranges and not chart.series:
        headers += ["Likely range: this much below", "Likely range: this much above"]
        columns += [(values[0] - lows[0]).round(9), (highs[0] - values[0]).round(9)]
    table = pd.DataFrame(dict(enumerate(columns))).replace([np.inf, -np.inf], np.nan)
    return table.set_axis([printable(header, 60) for header in headers], axis=1)


def column_reference(cells: pd.DataFrame, position: int) -> str:
    letter = xl_col_to_name(position)
    return f"{SHEET}!${letter}$2:${letter}${len(cells) + 1}"


def column_values(cells: pd.DataFrame, position: int) -> list[Any]:
    return [None if pd.isna(value) else value for value in cells.iloc[:, position]]


class _InOurWorkbook:
    """This points python-pptx's chart data at the columns of `cells`."""

    cells: pd.DataFrame

    @property
    def xlsx_blob(self) -> bytes:
        stream = io.BytesIO()
        fill_workbook(stream, {SHEET: self.cells})
        return stream.getvalue()

    def series_name_ref(self, series: Any) -> str:
        return f"{SHEET}!${xl_col_to_name(series.index + 1)}$1"

    def x_values_ref(self, series: Any) -> str:
        return column_reference(self.cells, 0)

    def y_values_ref(self, series: Any) -> str:
        return column_reference(self.cells, series.index + 1)


class _BarData(_InOurWorkbook, CategoryChartData):
    pass


class _LineData(_InOurWorkbook, XyChartData):
    pass


def chart_data(chart: Chart, cells: pd.DataFrame) -> Any:
    """Return python-pptx's data for a chart whose workbook holds these cells."""
    has_lines = chart.shape == "lines"
    data: Any = (_LineData if has_lines else _BarData)()
    data.cells = cells
    labels = column_values(cells, 0)
    if not has_lines:
        data.categories = labels
    for position in range(1, chart.n_series + 1):
        series = data.add_series(cells.columns[position])
        for label, value in zip(labels, column_values(cells, position), strict=True):
            series.add_data_point(*((label, value) if has_lines else (value,)))
    return data
