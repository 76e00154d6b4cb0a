"""This module loads a data set from any source, as the `Problem`s that methods run on."""

import json
import re
from collections.abc import Mapping, Sequence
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
from rankwright.studies.design import BuiltIn, InMemory, LabelFile, Source, SurveyFile
from rankwright.studies.in_memory import label_problem, ordering_problem
from rankwright.studies.label_files import read_label_file
from rankwright.survey.inputs.loading import load_inputs
from rankwright.survey.thinning import sample

READING = "ranks"
MOST_RESPONDENTS = 100_000
_NOTE_ON_PARTS = "These are {:,} small sets. Each is fitted separately, and counts as one repeat."


class PreparedDataset(NamedTuple):
    """Holds a data set's blocks for the `FoldMaker`, and its description for the report."""

    blocks: Sequence[LabelProblem | OrderingProblem]
    facts: Facts


def prepare(source: Source, n_folds: int, seed: int, download: str = "") -> PreparedDataset:
    """Read a data set, and refuse it if it is too small. `download` locates a built-in one."""
    if isinstance(source, BuiltIn):
        prepared = _from_built_in(source, seed, download)
    elif isinstance(source, InMemory):
        prepared = _from_memory(source)
    else:
        prepared = _from_file(source, seed)
    n_units = len(np.unique(prepared.blocks[0].units)) if prepared.facts.rows else 0
    if n_units < n_folds:
        raise RankwrightError(
            f"Key 'folds': '{source.name}' has {n_units} respondents with a usable ranking, "
            f"too few for {n_folds} folds."
        )
    return prepared


def _from_file(source: LabelFile | SurveyFile, seed: int) -> PreparedDataset:
    try:
        if isinstance(source, SurveyFile):
            blocks, facts = _from_survey(source, seed)
        else:
            blocks, facts = _label_dataset(*read_label_file(source))
    except Doubt as doubt:
        advice = [f"{piece.condition}, set {_as_keys(piece.options)}." for piece in doubt.advice]
        raise RankwrightError(" ".join([_mention_keys(doubt.cause), *advice])) from None
    except RankwrightError as error:
        raise RankwrightError(_mention_keys(str(error))) from None
    return PreparedDataset(blocks, facts._replace(notes=list(map(_mention_keys, facts.notes))))


def _as_keys(options: Mapping[str, Any]) -> str:
    """Write options as they would stand in an experiment's file."""
    keys = (f"`{key}: {json.dumps(value, ensure_ascii=False)}`" for key, value in options.items())
    return " and ".join(keys)


def _mention_keys(message: str) -> str:
    """Where a message advises a flag of `rankwright analyze`, add the experiment's key for it."""
    keys = dict.fromkeys(flag.replace("-", "_") for flag in re.findall(r" --([a-z-]+)", message))
    named = [f"`{key}`" for key in keys if key in ReadOptions.declared()]
    if not named:
        return message
    return f"{message} In an experiment, the data set's key is {' or '.join(named)}."


def load_built_in(source: BuiltIn, seed: int, download: str) -> Any:
    """Run the data set's loader. Files that have two readings are read correctly, as ranks."""
    readings = source.entry.readings
    reading = READING if READING in readings else readings[0]
    return source.entry.resolve()(Request(source.name, reading, download, seed))


def _from_built_in(source: BuiltIn, seed: int, download: str) -> PreparedDataset:
    data = load_built_in(source, seed, download)
    if not isinstance(data, list):
        return _label_dataset(data.as_problem(), [])
    n_parts = sum(len(block.parts) for block in data)
    return _ordering_dataset(data, [_NOTE_ON_PARTS.format(n_parts)] if n_parts else [])


def _from_memory(source: InMemory) -> PreparedDataset:
    try:
        if source.has_items:
            return _ordering_dataset([ordering_problem(*source.data)], [])
        return _label_dataset(label_problem(*source.data), [])
    except RankwrightError as error:
        raise RankwrightError(f"The data set '{source.name}': {error}") from None


def _label_dataset(problem: LabelProblem, notes: list[str]) -> PreparedDataset:
    n_rows, n_features = problem.features.shape
    facts = Facts(n_rows, n_features, len(problem.labels), problem.has_ties, notes)
    return PreparedDataset([problem], facts)


def _from_survey(source: SurveyFile, seed: int) -> PreparedDataset:
    full_survey, account = load_inputs(
        source.file, InputOptions(items=source.items, **source.options)
    )
    notes = list(account.notes)
    if full_survey.items.empty:
        raise RankwrightError(" ".join([f"{source.items} has no usable attribute.", *notes]))
    survey = sample(full_survey, stream(seed, "respondents", source.name), MOST_RESPONDENTS)
    if len(survey.people) == MOST_RESPONDENTS:
        notes.append(f"At most {MOST_RESPONDENTS:,} respondents are used, drawn at random.")
    rankings = survey.rankings
    problem = OrderingProblem(rankings, survey.items, np.arange(len(rankings)) + 1)
    return _ordering_dataset([problem], notes)


def _ordering_dataset(blocks: list[OrderingProblem], notes: list[str]) -> PreparedDataset:
    facts = Facts(
        rows=sum(len(block.rankings) for block in blocks),
        features=max(block.items.shape[1] for block in blocks),
        labels=sum(len(block.items) for block in blocks),
        ties=any(block.has_ties for block in blocks),
        notes=notes,
    )
    return PreparedDataset(blocks, facts)
