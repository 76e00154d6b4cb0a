# Input and parameter functions for the surveys in the config.

import re

from rankwright.options import FILE_OPTIONS, InputOptions
from rankwright.registry import SURVEY_CANDIDATES
from rankwright.survey.answers import QUESTIONS
from rankwright.workflow.folder import CHARTS, EXPORTED_FILES, SURVEY_FILES, question_folders
from rankwright.workflow.survey_jobs import STORED, SURVEY_JOBS

EXAMPLE = ROOT / "data" / "example"
CONFIGURED_SURVEYS = settings["surveys"] or {
    "example": {
        "title": "Ice cream flavours (a made-up example)",
        "file": str(EXAMPLE / "survey.csv"),
        "items": str(EXAMPLE / "flavours.csv"),
        "respondents": str(EXAMPLE / "people.csv"),
    }
}
# A survey with a list of questions is a study. Each question is a survey in a folder under it.
STUDIES = {
    name: dict(zip(question_folders(survey["question"]), survey["question"]))
    for name, survey in CONFIGURED_SURVEYS.items()
    if isinstance(survey.get("question"), list)
}
SURVEYS = {name: survey for name, survey in CONFIGURED_SURVEYS.items() if name not in STUDIES} | {
    f"{name}/{folder}": CONFIGURED_SURVEYS[name] | {"question": question}
    for name, questions in STUDIES.items()
    for folder, question in questions.items()
}
CANDIDATE_METHODS = [method for part in SURVEY_CANDIDATES.values() for method in part.values()]
# The modules that answer the questions or show the answers. Scripts load them by name.
QUESTION_MODULES = [
    name for question in QUESTIONS.values() for name in (question.module, *question.showing_modules)
]


wildcard_constraints:
    survey="|".join(map(re.escape, SURVEYS)),
    study="|".join(STUDIES) or "/",


def survey_paths(wildcards):
    survey = SURVEYS[wildcards.survey]
    return [path for key in ("file", *FILE_OPTIONS) if isinstance(path := survey.get(key), str)]


def survey_input_files(wildcards):
    return ignoring_dates(survey_paths(wildcards))


def survey_input_digests(wildcards):
    return file_digests(survey_paths(wildcards))


def reading_settings(wildcards):
    survey = SURVEYS[wildcards.survey]
    given = {key: survey[key] for key in survey if key == "file" or key in InputOptions.declared()}
    return given | ({"screening_seed": SEED} if survey.get("drop_careless") else {})


def screening_modules(wildcards):
    return [QUESTIONS["careless"].module] if SURVEYS[wildcards.survey].get("drop_careless") else []


def survey_title(wildcards):
    (name,) = wildcards
    return (SURVEYS | CONFIGURED_SURVEYS)[name].get("title")


def stored_step_files(names):
    """Return the file of each named step. Names that no job stores, such as seed, are skipped."""
    return {
        name: f"results/surveys/{{survey}}/steps/{name}.npz" for name in names if name in STORED
    }


def study_step_files(wildcards):
    surveys = [f"{wildcards.study}/{folder}" for folder in STUDIES[wildcards.study]]
    return expand(list(stored_step_files(STORED).values()), survey=surveys)


def study_question_folders(wildcards):
    return list(STUDIES[wildcards.study])


def settings_taken_by(job):
    """Return a parameter function that gives a job only the settings that it uses."""

    def settings_of_survey(wildcards):
        survey = SURVEYS[wildcards.survey]
        given = {
            "seed": SEED,
            "n_segments": survey.get("segments"),
            "segment_by": survey.get("segment_by"),
        }
        return {name: value for name, value in given.items() if name in job.takes}

    return settings_of_survey


def question_modules(job):
    return [question.module for question in job.works_out]


def method_modules(job):
    """Return the modules of the methods that a job's questions compare."""
    runs_methods = any(question.runs_methods for question in job.works_out)
    return [method.module for method in CANDIDATE_METHODS if runs_methods]
