"""This module derives the workflow's survey jobs from the questions in `survey.answers`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rankwright.survey.answers import QUESTIONS, Answers
from rankwright.survey.question import Question


class SurveyJob(NamedTuple):
    """This describes one job. The names in it are those of attributes of `Answers`.

    Attributes:
        stores: The questions whose answers the job saves.
        works_out: The questions that it computes: those, and the steps toward them that no job
            saves.
        takes: What the job needs as input: the survey, settings, and other jobs' answers.
    """

    stores: list[str]
    works_out: list[Question[Any]]
    takes: list[str]


def _job(name: str) -> SurveyJob:
    stores = [question.name for question in QUESTIONS.values() if question.job == name]
    works_out = {}
    takes = set()
    waiting = list(stores)
    while waiting:
        need = waiting.pop()
        if need in QUESTIONS and QUESTIONS[need].job in (name, None):
            works_out[need] = QUESTIONS[need]
            waiting += QUESTIONS[need].needs
            if not QUESTIONS[need].for_duels:
                takes.add("reading")
        else:
            takes.add(need)
    return SurveyJob(stores, list(works_out.values()), sorted(takes))


SURVEY_JOBS = {question.job: _job(question.job) for question in QUESTIONS.values() if question.job}
STORED = ["survey", "reading", *(name for job in SURVEY_JOBS.values() for name in job.stores)]


def load_answers(files: Iterable[tuple[str, str]], **settings: object) -> Answers:
    """Return `Answers` that hold the settings, and a job's input files given as (name, path)."""
    from rankwright.survey.storage import load_result, load_survey

    loaded: dict[str, object] = {}
    for name, path in files:
        if name == "survey":
            loaded[name] = load_survey(path)
        elif name == "reading":
            from rankwright.readers.account import Account

            loaded[name] = load_result(path, Account)
        elif name in QUESTIONS:
            loaded[name] = load_result(path, QUESTIONS[name].kind)
    return Answers(**loaded, **settings)
