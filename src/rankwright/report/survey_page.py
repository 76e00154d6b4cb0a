"""This module renders the analyst's report. It only draws the results that may be passed on."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from rankwright import __version__
from rankwright.readers.describe import describe
from rankwright.report.count_views import count_views
from rankwright.report.key_figures import key_figures
from rankwright.report.model_views import check_rows
from rankwright.report.outline import Outline
from rankwright.report.pages import render
from rankwright.report.product_charts import other_levels
from rankwright.report.simulator_view import simulator_views
from rankwright.survey.findings.presentation import presentation_of
from rankwright.survey.findings.segments import rule_in_words, segment_sizes, traits_of
from rankwright.survey.findings.wording import amount
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results
from rankwright.survey.study import question_titles

MOST_TRAITS = 3


def survey_page(outline: Outline, title: str, seed: int) -> str:
    return render("survey.html", title=title, seed=seed, version=__version__, **_views(outline))


def study_page(study: Mapping[str, Outline], title: str, seed: int) -> str:
    """Render several questions, given by their folders. Only a question's own page has a script."""
    parts = []
    titles = question_titles([outline.results for outline in study.values()])
    for number, (folder, outline) in enumerate(study.items(), 1):
        body = render("survey_body.html", **_views(outline) | {"script": None})
        # Users' quotation marks are escaped, so these are our own anchors.
        body = re.sub(r'( id="| href="#)', rf"\1q{number}-", body)
        part = {"title": titles[number - 1], "folder": folder, "outline": outline, "body": body}
        parts.append(part)
    return render("study.html", title=title, parts=parts, seed=seed, version=__version__)


def _views(outline: Outline) -> dict[str, Any]:
    """Return the template's variables, with every name as its label."""
    results = outline.results
    account, labels = results.reading, results.labels
    tests = results.table("tests")
    tests = tests.assign(column=tests["column"].map(labels.name, "ignore"))
    caption = Markup("<caption>Base: {}</caption>").format(outline.base)
    return {
        "outline": outline,
        "results": results,
        "labels": labels,
        "tables": results.tables,
        "scale": presentation_of(results).scale,
        "caption": caption if account.where else "",
        "amount": amount,
        "passes": passes,
        "other_levels": other_levels(results),
        "segments": _segments(results),
        "checks": check_rows(results.table("checks"), labels),
        "tests": tests.dropna(subset="p").to_dict("records"),
        "key_figures": key_figures(results),
        "reading": describe(replace(account, notes=results.notes), in_private=False),
        **_sections(results),
        **(count_views(results, outline.findings) if "items" in results.design.kinds else {}),
        **(simulator_views(results) if results.market else {}),
    }


def _segments(results: Results) -> list[dict[str, Any]]:
    """Return each segment's size, and the sentences on who is in it."""
    segments = []
    for size in segment_sizes(results):
        number = size["segment"]
        rules = [rule_in_words(rule) for rule in results.segments.rules if rule.segment == number]
        members = [*traits_of(results, number)[:MOST_TRAITS], *rules]
        segments.append(size | {"members": [text.labelled(results.labels) for text in members]})
    return segments


def _sections(results: Results) -> dict[str, list[str]]:
    sections = {
        question.name: question.section for question in results.questions if question.section
    }
    # An election is decided by its count, so there the counts come first.
    counts = ["counts"] if results.reading.kind == "ballots" else []
    names = (*counts, *presentation_of(results).first_questions, "partworths", "model")
    first = [sections.pop(name) for name in names if name in sections]
    return {"first_sections": first, "sections": list(sections.values())}
