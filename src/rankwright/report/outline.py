"""This module lays out what a survey's report says. The page and the slides both follow it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rankwright.report.chart import Chart
from rankwright.report.curve_charts import curve_charts
from rankwright.report.group_charts import ON_GROUPS, effect_charts, group_charts, segment_chart
from rankwright.report.item_charts import (
    ON_THE_ADJUSTED_ORDER,
    ON_THE_ELECTION,
    ON_THE_ORDER,
    item_charts,
)
from rankwright.report.product_charts import market_charts, on_unnamed_money, product_charts
from rankwright.survey.findings.listing import list_findings
from rankwright.survey.findings.presentation import Presentation, presentation_of
from rankwright.survey.findings.wording import Finding, names
from rankwright.survey.labels import base_of, question_of
from rankwright.survey.privacy.results import Results

# The first screen has the answer, and whatever would make it wrong to quote the answer alone.
# These are the kinds of finding that stand there, by the question whose section opens the page.
FIRST_FINDINGS = {
    "scenario": ("market",),
    "groups": (*ON_GROUPS, "groups untested"),
    "consensus": (
        *(kind for kind in ON_THE_ORDER if kind != "weak prior"),
        *(*ON_THE_ADJUSTED_ORDER, *ON_THE_ELECTION, "cycle", "anchor"),
    ),
    "partworths": (
        *("importance", "no clear importance", "part-worth", "more part-worths", "no part-worth"),
        *("no willingness", "one-sided", "curve", "interaction"),
        *("average willingness", "does not apply", "confounded"),
    ),
}
CAVEATS = ("pull", "position", "position confounded", "one respondent", "few respondents")
MOST_IN_TITLE = 5
_ANSWERS = {
    "ranking": "In each answer, someone put items in order.",
    "maxdiff": "In each answer, someone picked the best and the worst of a few items.",
    "pairs": "In each answer, someone compared two items.",
    "choices": "In each answer, someone picked one of a few items.",
    "ballots": "Each ballot puts candidates in order.",
}
_HOW_TO_READ = (
    '"Clearly" means that a difference is too large to be put down to the luck of who was asked. '
    'A "likely range" shows how far that luck may have moved a figure, and not how much people '
    "differ. Such ranges hold the true figure 19 times in 20."
)
# The key has each of these if the summary uses the words.
_MEANINGS = {
    "preference points": (
        '"Preference points" share 100 points among the items by how well each did in all the '
        "answers. They are not a percentage of people or of wins."
    ),
    "a rating of": (
        'An item whose "rating" is 100 above another\'s would beat it about 64 times in 100.'
    ),
    "would pay about": (
        'What people "would pay" is worked out from their choices in the survey. It compares '
        "features, and is not a recommended price."
    ),
}


@dataclass(frozen=True)
class Outline:
    """This holds a report's words and charts, with every name as its label.

    Attributes:
        findings: All the findings, without their p-values.
        title: The question's own text, or else one that is made from what was compared.
        question: The question's text or name, if the file has one.
        base: Whom the results describe.
        extent: What those people did.
        summary: The findings of the first screen.
        key: The meaning of the terms that the summary uses.
        charts: The charts by their names, in the order of the report.
        others: The findings that are neither in the summary nor with a chart.
    """

    results: Results
    findings: list[Finding]
    title: str
    question: str
    base: str
    extent: str
    summary: list[Finding]
    key: str
    charts: dict[str, Chart]
    others: list[Finding]

    def named(self, *beginnings: str) -> list[Chart]:
        """Return the charts whose names begin in one of these ways."""
        return [chart for name, chart in self.charts.items() if name.startswith(beginnings)]

    def beyond_summary(self, chart: Chart) -> list[Finding]:
        """Return those of a chart's findings that the summary does not have."""
        return _without(chart.findings, self.summary)


def _without(findings: Iterable[Finding], told: Iterable[Finding]) -> list[Finding]:
    identities = set(map(id, told))  # a finding's `about` may hold a table, which has no ==
    return [finding for finding in findings if id(finding) not in identities]


def outline_of(results: Results) -> Outline:
    presentation = presentation_of(results)
    findings = [
        replace(finding, text=finding.text.without_evidence()) for finding in list_findings(results)
    ]
    summary = _summary(presentation, findings)
    charts = _charts(presentation, findings)
    placed = [*summary, *(finding for chart in charts for finding in chart.findings)]
    others = _without(findings, placed)
    others.sort(key=lambda finding: finding.kind == "preference")  # the most technical goes last
    question = question_of(results.reading, results.labels)
    return Outline(
        results=results,
        findings=findings,
        title=question if " " in question else _title(presentation),  # "Q5" is no title
        question=question,
        base=base_of(results.reading, results.labels),
        extent=_extent(presentation),
        summary=summary,
        key=_key(results, summary),
        charts={chart.name: chart for chart in charts},
        others=others,
    )


def _key(results: Results, summary: list[Finding]) -> str:
    said = " ".join(map(str, summary))
    meanings = [meaning for words, meaning in _MEANINGS.items() if words in said]
    sentences = [_HOW_TO_READ, *meanings, on_unnamed_money(results)]
    return " ".join(filter(None, sentences))


def _summary(presentation: Presentation, findings: list[Finding]) -> list[Finding]:
    *leading, last = (FIRST_FINDINGS[question] for question in presentation.first_questions)
    return [
        finding
        for kinds in (*leading, last + CAVEATS)
        for finding in findings
        if finding.kind in kinds
        and not (finding.about.get("is_named") or finding.about.get("is_as_shown"))
    ]


def _charts(presentation: Presentation, findings: list[Finding]) -> list[Chart]:
    results = presentation.results
    by_question = {
        "scenario": market_charts(results, findings),
        "groups": group_charts(presentation, findings),
        "consensus": item_charts(results, findings) if "items" in results.design.kinds else (),
        "partworths": product_charts(results, findings),
    }
    order = dict.fromkeys([*presentation.first_questions, *by_question])
    return [
        *(chart for question in order for chart in by_question[question]),
        *curve_charts(results, findings),
        *segment_chart(presentation, findings),
        *effect_charts(presentation, findings),
    ]


def _title(presentation: Presentation) -> str:
    results = presentation.results
    if presentation.scale == "part-worth":
        attributes = list(map(results.labels.noun, results.table("importance")["attribute"]))
        if len(attributes) > MOST_IN_TITLE:
            attributes[MOST_IN_TITLE - 2 :] = ["other attributes"]
        return f"How people choose by {names(attributes)}"
    count = results.reading.items - (results.design.opt_out is not None)
    return f"Which of {count:,} items is most {results.labels.wording}?"


def _extent(presentation: Presentation) -> str:
    account = presentation.results.reading
    words = _ANSWERS[account.kind]
    if presentation.scale == "part-worth":
        words = words.replace("items", "products")
    is_counted = account.weight_kind == "frequency" and account.total_weight != account.rankings
    if is_counted:
        return words
    if account.rankings != account.respondents:
        words = f"They gave {account.rankings:,} answers in all. {words}"
    return words + (f" Another {account.skipped:,} skipped it." if account.skipped else "")
