"""This module adds to a chart what python-pptx has no call for.

PowerPoint wants a series' parts in a fixed order: its points, its figures, its error bars, and then
its data.
"""

from typing import Any

import pandas as pd
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from rankwright.report.chart import COLOURS
from rankwright.report.slide_data import column_reference, column_values, excel_format
from rankwright.survey.findings.amounts import NumberFormat

_NAMESPACES = nsdecls("c", "a")
_SHOWN = {"LegendKey": 0, "Val": 1, "CatName": 0, "SerName": 0, "Percent": 0, "BubbleSize": 0}


def add_figures(series: Any, form: NumberFormat, position: str, is_alone: bool) -> None:
    """Print each point's value. A lone series gets a white ground, against its error bars."""
    ground = f"<c:spPr>{_solid('#ffffff')}</c:spPr>" if is_alone else ""
    font = f'<a:p><a:pPr><a:defRPr sz="{1200 if is_alone else 900}"/></a:pPr></a:p>'
    shown = "".join(f'<c:show{part} val="{flag}"/>' for part, flag in _SHOWN.items())
    labels = parse_xml(
        f'<c:dLbls {_NAMESPACES}><c:numFmt sourceLinked="0"/>{ground}'
        f"<c:txPr><a:bodyPr/><a:lstStyle/>{font}</c:txPr>"
        f'<c:dLblPos val="{position}"/>{shown}</c:dLbls>'
    )
    labels[0].set("formatCode", excel_format(form))
    _put_before_data(series, labels)


def add_error_bars(series: Any, cells: pd.DataFrame, has_lines: bool) -> None:
    """Draw the likely ranges from the workbook's third and fourth columns."""

    def amounts(position: int) -> str:
        points = "".join(
            f'<c:pt idx="{row}"><c:v>{value}</c:v></c:pt>'
            for row, value in enumerate(column_values(cells, position))
            if value is not None
        )
        cache = f'<c:numCache><c:ptCount val="{len(cells)}"/>{points}</c:numCache>'
        return f"<c:numRef><c:f>{column_reference(cells, position)}</c:f>{cache}</c:numRef>"

    direction = '<c:errDir val="y"/>' if has_lines else ""
    bars = parse_xml(
        f'<c:errBars {_NAMESPACES}>{direction}<c:errBarType val="both"/>'
        '<c:errValType val="cust"/><c:noEndCap val="1"/>'
        f"<c:plus>{amounts(3)}</c:plus><c:minus>{amounts(2)}</c:minus>"
        f'<c:spPr><a:ln w="15875">{_solid(COLOURS[0])}</a:ln></c:spPr></c:errBars>'
    )
    _put_before_data(series, bars)


def keep_negative_bars_filled(series: Any) -> None:
    """Stop PowerPoint from drawing a negative bar that has its own colour in white."""
    series.invert_if_negative = False
    for index in series._element.xpath("c:dPt/c:idx"):
        index.addnext(parse_xml(f'<c:invertIfNegative {_NAMESPACES} val="0"/>'))


def make_room_for_labels(drawn: Any, share: float) -> None:
    """Give the bars' labels a share of the width. If left to itself, a chart skips long ones."""
    edges = {"x": share, "y": 0.17 if drawn.has_legend else 0.1}
    sizes = {"w": 0.96 - edges["x"], "h": 0.86 - edges["y"]}
    place = "".join(f'<c:{part} val="{value:.3f}"/>' for part, value in (edges | sizes).items())
    layout = parse_xml(
        f'<c:layout {_NAMESPACES}><c:manualLayout><c:layoutTarget val="inner"/>'
        f'<c:xMode val="edge"/><c:yMode val="edge"/>{place}</c:manualLayout></c:layout>'
    )
    (area,) = drawn.element.xpath("c:chart/c:plotArea")
    area.insert(0, layout)
    (offset,) = area.xpath("c:catAx/c:lblOffset")
    offset.addnext(parse_xml(f'<c:tickLblSkip {_NAMESPACES} val="1"/>'))


def _solid(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour.removeprefix("#")}"/></a:solidFill>'


def _put_before_data(series: Any, element: Any) -> None:
    series._element.xpath("c:cat | c:xVal")[0].addprevious(element)
