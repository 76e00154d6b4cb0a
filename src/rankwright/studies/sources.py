"""From where a data set comes from to the `Problem` that methods are run on."""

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
_ON_PARTS = "These are {:,} small sets. Each is fitted by itself, and is one repeat."


class PreparedDataset(NamedTuple):
    """A data set as the `FoldMaker` takes it, and its line in the report."""

    blocks: Sequence[LabelProblem | OrderingProblem]
    facts: Facts


def prepare(source: Source, n_folds: int, seed: int, download: str = "") -> PreparedDataset:
    """Read a data set, and refuse it if it is too small. `download` locates a built-in one."""
    if isinstance(source, BuiltIn):
        prepared = _built_in(source, seed, download)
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
            blocks, facts = _survey(source, seed)
        else:
            blocks, facts = _with_facts(*read_label_file(source))
    except Doubt as doubt:
        advice = [f"{piece.condition}, set {_as_keys(piece.options)}." for piece in doubt.advice]
        raise RankwrightError(" ".join([_with_keys(doubt.cause), *advice])) from None
    except RankwrightError as error:
        raise RankwrightError(_with_keys(str(error))) from None
    return PreparedDataset(blocks, facts._replace(notes=list(map(_with_keys, facts.notes))))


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


def load_built_in(source: BuiltIn, seed: int, download: str) -> Any:
    """Return what the data set's loader gives, with its files read as they are meant."""
    readings = source.entry.readings
    reading = READING if READING in readings else readings[0]
    return source.entry.resolve()(Request(source.name, reading, download, seed))


def _built_in(source: BuiltIn, seed: int, download: str) -> PreparedDataset:
    data = load_built_in(source, seed, download)
    if not isinstance(data, list):
        return _with_facts(data.as_problem(), [])
    n_parts = sum(len(block.parts) for block in data)
    return _with_item_facts(data, [_ON_PARTS.format(n_parts)] if n_parts else [])


def _from_memory(source: InMemory) -> PreparedDataset:
    try:
        if source.has_items:
            return _with_item_facts([ordering_problem(*source.data)], [])
        return _with_facts(label_problem(*source.data), [])
    except RankwrightError as error:
        raise RankwrightError(f"The data set '{source.name}': {error}") from None


def _with_facts(problem: LabelProblem, notes: list[str]) -> PreparedDataset:
    n_rows, n_features = problem.features.shape
    facts = Facts(n_rows, n_features, len(problem.labels), problem.has_ties, notes)
    return PreparedDataset([problem], facts)


def _survey(source: SurveyFile, seed: int) -> PreparedDataset:
    whole, account = load_inputs(source.file, InputOptions(items=source.items, **source.options))
    notes = list(account.notes)
    if whole.items.empty:
        raise RankwrightError(" ".join([f"{source.items} has no usable attribute.", *notes]))
    survey = sample(whole, stream(seed, "respondents", source.name), MOST_RESPONDENTS)
    if len(survey.people) == MOST_RESPONDENTS:
        notes.append(f"At most {MOST_RESPONDENTS:,} respondents are used, drawn at random.")
    rankings = survey.rankings
    problem = OrderingProblem(rankings, survey.items, np.arange(len(rankings)) + 1)
    return _with_item_facts([problem], notes)


def _with_item_facts(blocks: list[OrderingProblem], notes: list[str]) -> PreparedDataset:
    facts = Facts(
        rows=sum(len(block.rankings) for block in blocks),
        features=max(block.items.shape[1] for block in blocks),
        labels=sum(len(block.items) for block in blocks),
        ties=any(block.has_ties for block in blocks),
        notes=notes,
    )
    return PreparedDataset(blocks, facts)
