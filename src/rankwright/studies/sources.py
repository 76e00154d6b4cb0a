"""From where a data set comes from to the `Problem` that methods are run on."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rankwright.arrays import stream
from rankwright.errors import RankwrightError
from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.orders import OrderingProblem
from rankwright.experiments.problems import Facts
from rankwright.options import InputOptions, ReadOptions
from rankwright.readers.doubts import Doubt
from rankwright.studies.design import BuiltIn, LabelFile, Source, SurveyFile
from rankwright.studies.label_files import read_label_file
from rankwright.survey.inputs.loading import load_inputs
from rankwright.survey.thinning import sample

READING = "ranks"
MOST_RESPONDENTS = 100_000
_ON_PARTS = "These are {:,} small sets. Each is fitted by itself, and is one repeat."


class Prepared(NamedTuple):
    problem: LabelProblem | OrderingProblem
    facts: Facts


def prepare(source: Source, n_folds: int, seed: int, download: str = "") -> Prepared:
    """Read a data set, and refuse it if it is too small. `download` locates a built-in one."""
    if isinstance(source, BuiltIn):
        prepared = _built_in(source, seed, download)
    else:
        prepared = _from_file(source, seed)
    n_units = len(np.unique(prepared.problem.units)) if prepared.facts.rows else 0
    if n_units < n_folds:
        raise RankwrightError(
            f"Key 'folds': '{source.name}' has {n_units} respondents with a usable ranking, "
            f"too few for {n_folds} folds."
        )
    return prepared


def _from_file(source: LabelFile | SurveyFile, seed: int) -> Prepared:
    try:
        if isinstance(source, SurveyFile):
            problem, facts = _survey(source, seed)
        else:
            problem, facts = _with_facts(*read_label_file(source))
    except Doubt as doubt:
        advice = [f"{piece.condition}, set {_as_keys(piece.options)}." for piece in doubt.advice]
        raise RankwrightError(" ".join([_with_keys(doubt.cause), *advice])) from None
    except RankwrightError as error:
        raise RankwrightError(_with_keys(str(error))) from None
    return Prepared(problem, facts._replace(notes=list(map(_with_keys, facts.notes))))


def _as_keys(options: Mapping[str, Any]) -> str:
    keys = (f"`{key}: {json.dumps(value, ensure_ascii=False)}`" for key, value in options.items())
    return " and ".join(keys)


def _with_keys(message: str) -> str:
    """The readers advise flags of `rankwright analyze`, which an experiment has as keys."""
    keys = dict.fromkeys(flag.replace("-", "_") for flag in re.findall(r" --([a-z-]+)", message))
    named = [f"`{key}`" for key in keys if key in ReadOptions.declared()]
    if not named:
        return message
    return f"{message} In an experiment, the data set's key is {' or '.join(named)}."


def _built_in(source: BuiltIn, seed: int, download: str) -> Prepared:
    readings = source.entry.readings
    reading = READING if READING in readings else readings[0]
    data = source.entry.resolve()(Request(source.name, reading, download, seed))
    if isinstance(data, OrderingProblem):
        notes = [_ON_PARTS.format(data.n_parts)] if data.n_parts else []
        return _with_item_facts(data, notes)
    n_rows, n_labels = data.ranks.shape
    labels = np.array([f"L{number + 1}" for number in range(n_labels)])
    numbers = np.arange(n_rows) + 1
    features = data.features.astype(float)
    problem = LabelProblem(features, data.ranks.astype(float), labels, numbers, units=numbers)
    return _with_facts(problem, [])


def _with_facts(problem: LabelProblem, notes: list[str]) -> Prepared:
    n_rows, n_features = problem.features.shape
    facts = Facts(n_rows, n_features, len(problem.labels), problem.has_ties, notes)
    return Prepared(problem, facts)


def _survey(source: SurveyFile, seed: int) -> Prepared:
    whole, account = load_inputs(source.file, InputOptions(items=source.items, **source.options))
    notes = list(account.notes)
    if whole.items.empty:
        raise RankwrightError(" ".join([f"{source.items} has no usable attribute.", *notes]))
    survey = sample(whole, stream(seed, "respondents", source.name), MOST_RESPONDENTS)
    if len(survey.people) == MOST_RESPONDENTS:
        notes.append(f"At most {MOST_RESPONDENTS:,} respondents are used, drawn at random.")
    rankings = survey.rankings
    problem = OrderingProblem(rankings, survey.items, np.arange(len(rankings)) + 1)
    return _with_item_facts(problem, notes)


def _with_item_facts(problem: OrderingProblem, notes: list[str]) -> Prepared:
    n_items, n_attributes = problem.items.shape
    facts = Facts(len(problem.rankings), n_attributes, n_items, problem.has_ties, notes)
    return Prepared(problem, facts)
