# The surveys of the config, and what their jobs take.

import re

from rankwright.options import FILE_OPTIONS, InputOptions
from rankwright.registry import SURVEY_CANDIDATES
from rankwright.survey.answers import QUESTIONS
from rankwright.workflow.folder import CHARTS, SURVEY_FILES, question_folders
from rankwright.workflow.survey_jobs import STORED, SURVEY_JOBS

EXAMPLE = ROOT / "data" / "example"
CONFIGURED = settings["surveys"] or {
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
    for name, survey in CONFIGURED.items()
    if isinstance(survey.get("question"), list)
}
SURVEYS = {name: survey for name, survey in CONFIGURED.items() if name not in STUDIES} | {
    f"{name}/{folder}": CONFIGURED[name] | {"question": question}
    for name, questions in STUDIES.items()
    for folder, question in questions.items()
}
CANDIDATES = [method for part in SURVEY_CANDIDATES.values() for method in part.values()]
SHOWING = [name for one in QUESTIONS.values() for name in (one.module, *one.showing_modules)]


wildcard_constraints:
    survey="|".join(map(re.escape, SURVEYS)),
    study="|".join(STUDIES) or "/",


def survey_paths(wildcards):
    survey = SURVEYS[wildcards.survey]
    return [path for key in ("file", *FILE_OPTIONS) if isinstance(path := survey.get(key), str)]


def reading_settings(wildcards):
    survey = SURVEYS[wildcards.survey]
    given = {key: survey[key] for key in survey if key == "file" or key in InputOptions.declared()}
    return given | ({"screening_seed": SEED} if survey.get("drop_careless") else {})


def screening_modules(wildcards):
    return [QUESTIONS["careless"].module] if SURVEYS[wildcards.survey].get("drop_careless") else []


def survey_title(wildcards):
    (name,) = wildcards
    survey = (SURVEYS | CONFIGURED)[name]
    return survey.get("title") or Path(survey["file"]).name


def stored(names):
    """The files of those of the `names` that some job stores."""
    return {
        name: f"results/surveys/{{survey}}/steps/{name}.npz" for name in names if name in STORED
    }


def study_steps(wildcards):
    surveys = [f"{wildcards.study}/{folder}" for folder in STUDIES[wildcards.study]]
    return expand(list(stored(STORED).values()), survey=surveys)


def settings_for(job):
    def of_survey(wildcards):
        survey = SURVEYS[wildcards.survey]
        given = {
            "seed": SEED,
            "n_segments": survey.get("segments"),
            "segment_by": survey.get("segment_by"),
        }
        return {name: value for name, value in given.items() if name in job.takes}

    return of_survey


def modules_for(job):
    methods = CANDIDATES if any(one.runs_methods for one in job.works_out) else []
    return [one.module for one in (*job.works_out, *methods)]
