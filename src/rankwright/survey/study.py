"""This module titles the several questions of one file, and writes one workbook for them all."""

from collections.abc import Sequence

import pandas as pd

from rankwright.files import Location
from rankwright.survey.export import sheets_of
from rankwright.survey.labels import question_of
from rankwright.survey.privacy.results import Results
from rankwright.survey.workbook import write_workbook


def write_study_workbook(path: Location, study: Sequence[Results]) -> None:
    """Write a workbook in which each sheet has every question's rows, with a `question` column."""
    by_sheet: dict[str, dict[str, pd.DataFrame]] = {}
    for results, question in zip(study, question_titles(study), strict=True):
        for name, table in sheets_of(results).items():
            if len(table):
                by_sheet.setdefault(name, {})[question] = table
    stacked = {
        name: pd.concat(by_question, names=["question"]) for name, by_question in by_sheet.items()
    }
    write_workbook(path, {name: table.reset_index(level=0) for name, table in stacked.items()})


def question_titles(study: Sequence[Results]) -> list[str]:
    """Return each question's title. Questions with the same text get their numbers too."""
    titles = [question_of(results.reading, results.labels) for results in study]
    return [
        title if titles.count(title) == 1 else f"{title} ({number})"
        for number, title in enumerate(titles, 1)
    ]
