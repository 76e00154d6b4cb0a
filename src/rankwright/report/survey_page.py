"""The analyst's report. It only draws the results that may be passed on."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from rankwright import __version__
from rankwright.readers.describe import describe
from rankwright.report.group_views import effects_view, group_views, segment_plot, segment_views
from rankwright.report.item_views import item_views
from rankwright.report.market_page import market_views
from rankwright.report.model_views import model_views
from rankwright.report.pages import render
from rankwright.survey.findings.listing import list_findings
from rankwright.survey.findings.presentation import Presentation, presentation_of
from rankwright.survey.findings.wording import Finding, amount
from rankwright.survey.gate import passes
from rankwright.survey.labels import UNITS, base_of, question_of
from rankwright.survey.privacy.results import Results
from rankwright.survey.study import question_titles

# The first screen has the answer, and whatever would make it wrong to quote the answer alone.
# These are the kinds of finding that stand there, by the question whose section opens the page.
FIRST_FINDINGS = {
    "groups": (
        "item differs",
        "more items differ",
        "groups differ",
        "groups alike",
        "groups untested",
        "unbounded in a group",
    ),
    "consensus": (
        *("winner", "no clear winner", "majority winner", "disputed winner", "no preference"),
        *("last", "first preferences", "pairwise winner", "no pairwise winner", "runoff", "cycle"),
        *("anchor", "adjusted winner", "no clear adjusted winner", "groups", "too little seen"),
    ),
    "partworths": (
        *("importance", "no clear importance", "part-worth", "more part-worths", "no part-worth"),
        *("no willingness", "declined", "one-sided", "curve", "interaction"),
        *("average willingness", "does not apply", "confounded"),
    ),
}
CAVEATS = ("pull", "position", "position confounded", "one respondent", "few respondents")
ON_METHODS = ("better method", "no better method")
AXES = {
    "share": "Share of 100, with its likely range",
    "rating": "Rating, with its likely range",
    "part-worth": "Part-worth, with its likely range",
}
CHANGES = {
    "share": "The difference in share, in per cent, beyond the typical item's",
    "rating": "The difference in rating, beyond the typical item's",
    "part-worth": "The difference in part-worth; for a level, beyond its attribute's typical level",
}


def survey_page(results: Results, title: str, seed: int) -> str:
    return render(
        "survey.html", title=title, seed=seed, version=__version__, **survey_views(results)
    )


def study_page(study: Mapping[str, Results], title: str, seed: int) -> str:
    """Render several questions, given by their folders. Only a question's own page has a script."""
    parts = []
    titles = question_titles(list(study.values()))
    for number, (folder, results) in enumerate(study.items(), 1):
        views = survey_views(results) | {"script": None}
        body = render("survey_body.html", **views)
        # Users' quotation marks are escaped, so these are our own anchors.
        body = re.sub(r'( id="| href="#)', rf"\1q{number}-", body)
        parts.append({"title": titles[number - 1], "folder": folder, "views": views, "body": body})
    return render("study.html", title=title, parts=parts, seed=seed, version=__version__)


def survey_views(results: Results) -> dict[str, Any]:
    """Return all that the page and the charts show, with every name as its label."""
    account, labels = results.reading, results.labels
    presentation = presentation_of(results)
    tests = results.table("tests")
    tests = tests.assign(column=tests["column"].map(labels.name, "ignore"))
    base = base_of(account, labels)
    is_counted = account.weight_kind == "frequency" and account.total_weight != account.rankings
    has_items = "items" in results.design.kinds
    return {
        "results": results,
        "tables": results.tables,
        "presentation": presentation,
        "question": question_of(account, labels),
        "base": base,
        "caption": Markup("<caption>Base: {}</caption>").format(base) if account.where else "",
        "extent": _extent(presentation, is_counted),
        "skipped": f"{account.skipped:,} skipped it." if account.skipped and not is_counted else "",
        "tests": {model: rows.to_dict("records") for model, rows in tests.groupby("model")},
        "reading": describe(replace(account, notes=results.notes), in_private=False),
        "amount": amount,
        "passes": passes,
        "scale": presentation.scale,
        "axis": AXES[presentation.scale],
        "change": CHANGES[presentation.scale],
        "groups": group_views(presentation),
        "segments": segment_views(presentation),
        "segment_plot": segment_plot(presentation),
        "covariates": effects_view(presentation, "covariates"),
        "attributes": None,
        **model_views(results),
        **_findings(presentation),
        **_sections(presentation),
        **(item_views(results) if has_items else {}),
        **(market_views(results) if results.market else {}),
    }


def _extent(presentation: Presentation, is_counted: bool) -> str:
    account = presentation.results.reading
    if is_counted or (account.respondents == account.rankings and account.kind != "ranking"):
        return f"They are {presentation.options}."
    return f"They gave {account.rankings:,} {UNITS[account.kind]} {presentation.options}."


def _findings(presentation: Presentation) -> dict[str, list[Finding]]:
    """Divide the findings between the first screen, the middle of the page, and its end."""
    findings = list_findings(presentation.results)
    *leading, last = (FIRST_FINDINGS[question] for question in presentation.first_questions)
    first = [
        finding
        for kinds in (*leading, last + CAVEATS)
        for finding in findings
        if finding.kind in kinds
        and not (finding.about.get("is_named") or finding.about.get("is_as_shown"))
    ]
    others = [finding for finding in findings if not any(finding is shown for shown in first)]
    others.sort(key=lambda finding: finding.kind == "preference")  # the most technical goes last
    return {
        "findings": first,
        "more_findings": [finding for finding in others if finding.kind not in ON_METHODS],
        "on_methods": [finding for finding in others if finding.kind in ON_METHODS],
    }


def _sections(presentation: Presentation) -> dict[str, list[str]]:
    results = presentation.results
    sections = {
        question.name: question.section for question in results.questions if question.section
    }
    # An election is decided by its count, so there the counts come first.
    counts = ["counts"] if results.reading.kind == "ballots" else []
    first = [sections.pop(name) for name in (*counts, *presentation.first_questions, "model")]
    return {"first_sections": first, "sections": list(sections.values())}
