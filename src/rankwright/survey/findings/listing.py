"""This module lists all the findings of an analysis, in the order of the report.

The functions in this package only put tables and verdicts into words. They test nothing.
"""

from dataclasses import replace

from rankwright.survey.findings.people import on_the_sample
from rankwright.survey.findings.wording import Finding
from rankwright.survey.privacy.results import Results
from rankwright.survey.question import resolve


def list_findings(results: Results) -> list[Finding]:
    writers = [resolve(question.findings) for question in results.questions if question.findings]
    findings = [finding for write in writers for finding in write(results)]
    findings += on_the_sample(results.reading)
    return [replace(finding, text=finding.text.labelled(results.labels)) for finding in findings]
