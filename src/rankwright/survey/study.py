"""Several questions of one file: their titles, and the one workbook for all."""

from collections.abc import Sequence

import pandas as pd

from rankwright.files import Location
from rankwright.survey.export import sheets_of
from rankwright.survey.labels import question_of
from rankwright.survey.privacy.results import Results
from rankwright.survey.workbook import write_workbook


def write_study_workbook(path: Location, study: Sequence[Results]) -> None:
    """Each sheet has every question's lines, after a column that names the question."""
    parts: dict[str, dict[str, pd.DataFrame]] = {}
    for results, question in zip(study, question_titles(study), strict=True):
        for name, table in sheets_of(results).items():
            if len(table):
                parts.setdefault(name, {})[question] = table
    stacked = {name: pd.concat(own, names=["question"]) for name, own in parts.items()}
    write_workbook(path, {name: table.reset_index(level=0) for name, table in stacked.items()})


def question_titles(study: Sequence[Results]) -> list[str]:
    """Questions with the same text are told apart by their numbers."""
    titles = [question_of(results.reading, results.labels) for results in study]
    return [
        title if titles.count(title) == 1 else f"{title} ({number})"
        for number, title in enumerate(titles, 1)
    ]
