"""This module writes slides.pptx: a slide for each chart, with its chief finding as the title."""

import io
import math
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from rankwright.files import Location, replacing
from rankwright.report.chart import Chart
from rankwright.report.item_charts import ON_METHODS
from rankwright.report.outline import Outline
from rankwright.report.slide_charts import INK, add_chart, colour_of
from rankwright.report.slide_data import printable
from rankwright.survey.findings.wording import Text, say
from rankwright.survey.study import question_titles

Box = tuple[float, float, float, float]

WIDTH, HEIGHT = 13.333, 7.5
# Each box is its left, top, width and height, in inches.
TITLE = (0.5, 0.3, 12.3, 1.2)
BODY = (0.5, 1.55, 12.3, 5.05)
CHART = (0.5, 1.55, 8.4, 5.05)
BESIDE = (9.1, 1.65, 3.7, 4.95)
FOOTER = (0.5, 6.65, 12.3, 0.7)
# These are the numbers of the layouts in python-pptx's template.
COVER, TITLE_AND_TEXT, TITLE_ONLY = 0, 1, 5
SOFT = "#5b6673"
MOST_BARS, MOST_BARS_SIDE_BY_SIDE = 15, 24
LONGEST_NAME = 80
# The font sizes to try, in points, until a text fits its box.
TITLE_SIZES, BODY_SIZES, BESIDE_SIZES = (26, 22, 20, 18, 16, 14), (18, 16, 14), (16, 14, 12)
FOOTER_SIZES = (11, 10, 9, 8)
TECHNICAL = (*ON_METHODS, "preference")
UNDATED = datetime(2000, 1, 1)


def write_slides(path: Location, title: str, outlines: Sequence[Outline]) -> None:
    """Write the slides of one survey, or of each question of a study in turn."""
    deck = _blank_deck(title)
    is_study = len(outlines) > 1
    questions = question_titles([outline.results for outline in outlines])
    if is_study:
        _add_cover(deck, title, questions)
    for outline, question in zip(outlines, questions, strict=True):
        heading = question if is_study else title
        lines = [question] if question and question != heading else []
        _add_cover(deck, heading, [*lines, f"Base: {outline.base}. {outline.extent}"])
        asked = f"{question} · " if outline.question else ""
        _add_survey(deck, outline, f"{asked}Base: {outline.base}.")
    _save(deck, path)


def _add_survey(deck: Any, outline: Outline, base: str) -> None:
    # A technical finding, and a chart without a finding, are for the analyst alone.
    texts = [finding.text for finding in outline.findings if finding.kind not in TECHNICAL]
    # A summary of one finding would only repeat the next slide.
    told = [finding.text for finding in outline.summary] if len(outline.summary) > 1 else []
    _add_list(deck, "In short", told, f"{base} {outline.key}")
    for chart in outline.charts.values():
        if chart.findings and chart.findings[0].text in texts and len(chart.points):
            told += _add_chart_slides(deck, chart, base)
    rest = [text for text in texts if text not in told]
    _add_list(deck, "More findings", rest, f"{base} {outline.key}")


def _add_chart_slides(deck: Any, chart: Chart, base: str) -> list[Text]:
    """Add a chart, over several slides if it is long. Return the findings that it had room for."""
    first, *others = (finding.text for finding in chart.findings)
    headline, remainder = first.split_first_sentence()
    beside = [remainder] if remainder.pieces else []
    if chart.warning:
        beside.append(say("{warning}", warning=chart.warning))
    for text in others:
        if _fits([*beside, text], BESIDE, BESIDE_SIZES[-1]):
            beside.append(text)
    parts = list(_parts_of(chart))
    for part in parts:
        slide = _add_slide(deck, TITLE_ONLY, headline)
        box = CHART if beside and part is parts[0] else BODY
        add_chart(slide, _in_inches(box), part, chart)
        if box is CHART:
            _write(slide.shapes.add_textbox(*_in_inches(BESIDE)), beside, BESIDE, BESIDE_SIZES)
        on_ranges = "A thin line shows the likely range." * (chart.has_ranges and not chart.series)
        _add_footer(slide, f"{base} {chart.note} {on_ranges}")
    return [first, *beside]


def _parts_of(chart: Chart) -> Iterator[Chart]:
    """Yield as many equal parts of a chart as it takes for each to be legible on a slide."""
    most_rows = MOST_BARS_SIDE_BY_SIDE // chart.n_series if chart.series else MOST_BARS
    if max(len(row.full_label) for row in chart.rows) > 45:  # such a label takes two lines or more
        most_rows = min(most_rows, MOST_BARS // 2)
    n_parts = 1 if chart.shape == "lines" else math.ceil(len(chart.rows) / max(most_rows, 1))
    size = math.ceil(len(chart.rows) / n_parts)
    for number in range(n_parts):
        title = chart.title + f" ({number + 1} of {n_parts})" * (n_parts > 1)
        yield replace(chart, title=title, rows=chart.rows[number * size : (number + 1) * size])


def _add_list(deck: Any, title: str, texts: list[Text], footer: str) -> None:
    pages: list[list[Text]] = []
    for text in texts:
        if pages and _fits([*pages[-1], text], BODY, BODY_SIZES[-1]):
            pages[-1].append(text)
        else:
            pages.append([text])
    for number, page in enumerate(pages):
        slide = _add_slide(deck, TITLE_AND_TEXT, say(title + " (continued)" * (number > 0)))
        _write(slide.placeholders[1], page, BODY, BODY_SIZES)
        _add_footer(slide, footer)


def _add_cover(deck: Any, title: str, lines: list[str]) -> None:
    slide = deck.slides.add_slide(deck.slide_layouts[COVER])
    for shape, texts, sizes in (
        (slide.shapes.title, [title], (36, 28, 22, 16)),
        (slide.placeholders[1], lines, (20, 16, 12, 9)),
    ):
        box = (0, 0, shape.width.inches, shape.height.inches)
        _write(shape, list(map(_plain, texts)), box, sizes, SOFT if texts is lines else INK)


def _add_slide(deck: Any, layout: int, title: Text) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    _write(slide.shapes.title, [title], TITLE, TITLE_SIZES)
    slide.shapes.title.text_frame.paragraphs[0].alignment = PP_ALIGN.LEFT
    return slide


def _add_footer(slide: Any, text: str) -> None:
    shape = slide.shapes.add_textbox(*_in_inches(FOOTER))
    _write(shape, [_plain(text.strip())], FOOTER, FOOTER_SIZES, SOFT)
    shape.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM


def _plain(text: str) -> Text:
    return say("{text}", text=text)


def _write(
    shape: Any, texts: list[Text], box: Box, sizes: Sequence[int], colour: str = INK
) -> None:
    """Fill a shape with a paragraph for each text, at the largest size that fits."""
    size = next((size for size in sizes if _fits(texts, box, size)), sizes[-1])
    frame = shape.text_frame
    frame.word_wrap = True
    for number, text in enumerate(texts):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.space_before = Pt(size * 0.6 if number else 0)
        for words, is_name in _runs_of(text):
            run = paragraph.add_run()
            run.text = words
            run.font.size, run.font.bold, run.font.color.rgb = Pt(size), is_name, colour_of(colour)


def _runs_of(text: Text) -> list[tuple[str, bool]]:
    return [
        (
            printable(piece.text, LONGEST_NAME) if piece.is_name else printable(piece.text),
            piece.is_name,
        )
        for piece in text.pieces
        if piece.text
    ]


def _fits(texts: list[Text], box: Box, size: int) -> bool:
    """Estimate whether the paragraphs fit, from the average width of a letter."""
    *_, width, height = box
    per_line = (width - 0.5) * 72 / (0.5 * size)
    lengths = [sum(len(words) for words, _ in _runs_of(text)) for text in texts]
    n_lines = sum(math.ceil(length / per_line) for length in lengths)
    return (1.2 * n_lines + 0.6 * (len(texts) - 1)) * size <= (height - 0.1) * 72


def _in_inches(box: Box) -> tuple[int, int, int, int]:
    left, top, width, height = map(Inches, box)
    return left, top, width, height


def _blank_deck(title: str) -> Any:
    """Return python-pptx's template, widened to 16:9, and without its author's properties."""
    deck: Any = Presentation()
    stretch = Inches(WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = Inches(WIDTH), Inches(HEIGHT)
    master = deck.slide_master
    shapes = [shape for holder in (*master.slide_layouts, master) for shape in holder.placeholders]
    for shape in shapes:
        if shape.element.xpath("p:spPr/a:xfrm"):  # the others take their place from the master
            shape.left, shape.width = round(shape.left * stretch), round(shape.width * stretch)
    for shape, box in zip(master.placeholders, (TITLE, BODY), strict=False):
        shape.left, shape.top, shape.width, shape.height = _in_inches(box)
    properties = deck.core_properties
    properties.title = printable(title, 200)
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = UNDATED
    return deck


def _save(deck: Any, path: Location) -> None:
    """Save the deck with no date on its parts, so that a rerun gives the same bytes."""
    stream = io.BytesIO()
    deck.save(stream)
    with (
        replacing(path) as scratch,
        zipfile.ZipFile(stream) as dated,
        zipfile.ZipFile(scratch, "w") as undated,
    ):
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
