"""This module turns an experiment's file, or its entry in the config, into an `Experiment`."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml

from rankwright import registry
from rankwright.errors import RankwrightError, listing
from rankwright.experiments.methods import Method, RankerEntry
from rankwright.experiments.protocol import REPEATS_FOR_UNSEEN_ITEMS, Protocol
from rankwright.file_names import file_name
from rankwright.options import FILE_OPTIONS, hint
from rankwright.schemas import KeyMistake, check, mistakes_in
from rankwright.studies import keys as schema
from rankwright.studies.design import (
    BuiltIn,
    Contender,
    Experiment,
    InMemory,
    LabelFile,
    Source,
    SurveyFile,
    files_of,
)

Named = TypeVar("Named", Source, Contender)

MOST_SETTINGS = 1000
MOST_FILE_BYTES = 1_000_000
_CLASS = re.compile(r"(.+\.py|\w+(\.\w+)*):\w+")
_EXPONENT = re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+")


class _Loader(yaml.SafeLoader):  # type: ignore[misc]
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' stands twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_experiment_file(path: Path) -> dict[str, Any]:
    """Return the file's keys, with a title and the absolute `folder` that its paths start from."""
    if path.stat().st_size > MOST_FILE_BYTES:
        raise RankwrightError(f"{path} is too large for the YAML file of an experiment.")
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise RankwrightError(f"{path}, line {line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise RankwrightError(f"{path} is not YAML text in UTF-8.") from None
    with mistakes_in(path):
        check(content, schema.EXPERIMENT)
    folder = path.absolute().parent / content.get("folder", "")
    return {"title": path.stem, **content, "folder": str(folder)}


def experiments_in(config: Mapping[str, Any]) -> dict[str, Experiment]:
    """Parse the config's `experiments`, each of which is a file's path or that file's keys."""
    experiments = {}
    for name, given in config.items():
        is_file = isinstance(given, str)
        content = read_experiment_file(Path(given)) if is_file else {"title": name, **given}
        with mistakes_in(given if is_file else f"Experiment '{name}'"):
            experiments[name] = parse_experiment(content)
    return experiments


def parse_experiment(content: Mapping[str, Any]) -> Experiment:
    """Return the experiment, or raise a `KeyMistake` at the first key that is wrong."""
    check(content, schema.EXPERIMENT)
    folder = Path(content.get("folder", "")).absolute()
    sources = [_sources(entry, index, folder) for index, entry in enumerate(content["datasets"])]
    ordering = _is_ordering(content, [group[0] for group in sources])
    methods = [
        [_contender(entry, index, folder, ordering)]
        for index, entry in enumerate(content["methods"])
    ]
    return Experiment(
        title=str(content.get("title", "Experiment")),
        datasets=_keyed_by_file_name(sources, "datasets"),
        methods=_keyed_by_file_name(methods, "methods"),
        protocol=_protocol(content),
        ordering=ordering,
        control=_control(content, [method for (method,) in methods]),
    )


def _is_ordering(content: Mapping[str, Any], sources: list[Source]) -> bool:
    """Return whether the methods order items, going by `task` or else by the first data set."""
    have_items = [
        isinstance(source, SurveyFile)
        or (isinstance(source, InMemory) and source.has_items)
        or (isinstance(source, BuiltIn) and source.name in registry.ORDERING_DATASETS)
        for source in sources
    ]
    ordering: bool = content["task"] == "ordering" if "task" in content else have_items[0]
    if (not ordering) in have_items:
        message = "data sets with `items` and label-ranking sets need separate experiments."
        raise KeyMistake(["datasets", have_items.index(not ordering)], message)
    if not ordering and (content.get("split", "folds") != "folds" or "noise" in content):
        key = "noise" if "noise" in content else "split"
        raise KeyMistake(
            [key], "it applies only to ordering items. Label ranking uses `folds` and `missing`."
        )
    return ordering


def _control(content: Mapping[str, Any], methods: list[Contender]) -> str:
    """Return the named control, or else the user's first class, or else the first method."""
    names = [method.name for method in methods]
    user_classes = [
        method.name for method in methods if method.folder or method.estimator is not None
    ]
    control = str(content.get("control", (user_classes or names)[0]))
    if control not in names:
        raise KeyMistake(["control"], f"no method is called '{control}'. {_advice(control, names)}")
    return control


def _protocol(content: Mapping[str, Any]) -> Protocol:
    split = content.get("split", "folds")
    counts = {"repeats": REPEATS_FOR_UNSEEN_ITEMS} if split == "unseen-items" else {}
    counts |= {
        key: int(content[key]) for key in content.keys() & {"repeats", "folds", "inner_folds"}
    }
    noise = {kind: tuple(map(float, levels)) for kind, levels in content.get("noise", {}).items()}
    missing = tuple(map(float, content.get("missing", [0])))
    return Protocol(missing=missing, split=split, noise=noise, **counts)


def _keyed_by_file_name(groups: Sequence[Sequence[Named]], key: str) -> dict[str, Named]:
    entries: dict[str, Named] = {}
    for index, group in enumerate(groups):
        for entry in group:
            # Some file systems ignore case.
            if file_name(entry.name).casefold() in map(str.casefold, entries):
                message = (
                    f"an earlier entry is called '{entry.name}' too, or has a very similar name."
                )
                raise KeyMistake([key, index], message)
            entries[file_name(entry.name)] = entry
    return entries


def built_in(name: str, key: Sequence[str | int]) -> list[BuiltIn]:
    """Return the data set of that name, or the sets of that group. An error names the `key`."""
    known = registry.EXPERIMENT_DATASETS
    groups = registry.DATASET_GROUPS
    if name not in known and name not in groups:
        advice = _advice(name, [*groups, *known])
        raise KeyMistake(key, f"no data set '{name}' is built in. {advice}")
    return [BuiltIn(member, known[member]) for member in groups.get(name, [name])]


def _sources(entry: Any, index: int, folder: Path) -> Sequence[Source]:
    if isinstance(entry, str):
        return built_in(entry, ["datasets", index])
    if isinstance(entry.get("data"), InMemory):
        return [entry["data"]]
    is_survey = "items" in entry
    check(entry, schema.SURVEY_FILE if is_survey else schema.LABEL_FILE, "datasets", index)
    keys = {key: _as_text(value) for key, value in entry.items()}
    file = str(folder / keys.pop("file"))
    name = keys.pop("name", Path(file).stem)
    source: Source
    if is_survey:
        keys |= {key: str(folder / keys[key]) for key in FILE_OPTIONS if keys.get(key)}
        source = SurveyFile(name, file, keys.pop("items"), keys)
    else:
        source = LabelFile(name, file, **keys)
    for key, path in files_of(source).items():
        if not Path(path).is_file():
            raise KeyMistake(["datasets", index, key], f"there is no file {path}.")
    return [source]


def _as_text(value: Any) -> Any:
    """Return a value as text, since YAML reads a column's name such as 1 as a number."""
    if isinstance(value, list):
        return tuple(map(str, value))
    return value if value is None or isinstance(value, bool) else str(value)


def _advice(unknown: str, known: Sequence[str]) -> str:
    suggestion = hint(unknown, known)
    return suggestion if suggestion.startswith("Did") else f"There are {listing(known, 60)}."


def _contender(entry: Any, index: int, folder: Path, ordering: bool) -> Contender:
    keys = {"name": entry} if isinstance(entry, str) else entry
    check(keys, schema.METHOD, "methods", index)
    options = _as_python_value(keys.get("options", {}))
    grid = _as_python_value(keys.get("grid", {}))
    if repeated := options.keys() & grid.keys():
        raise KeyMistake(["methods", index, "grid", min(repeated)], "it is also under `options`.")
    if math.prod(map(len, grid.values())) > MOST_SETTINGS:
        raise KeyMistake(["methods", index, "grid"], f"it has over {MOST_SETTINGS:,} combinations.")
    scale = bool(keys.get("scale"))
    if scale and ordering:
        raise KeyMistake(["methods", index, "scale"], "only label rankers can be scaled.")
    if (estimator := keys.get("estimator")) is not None:
        if isinstance(estimator, str | int | float | list | dict):
            message = "it takes an object in Python. In a file, name a `class`."
            raise KeyMistake(["methods", index, "estimator"], message)
        kind = estimator if isinstance(estimator, type) else type(estimator)
        name = str(keys.get("name", kind.__name__))
        target = f"{kind.__module__}:{kind.__name__}"
        return Contender(name, target, options, grid, scale=scale, estimator=estimator)
    if "class" in keys:
        if "method" in keys:
            raise KeyMistake(["methods", index, "method"], "give `method` or `class`, not both.")
        target = _target(keys["class"], index, folder)
        inputs = [str(folder / path) for path in keys.get("inputs", [])]
        if absent := [path for path in inputs if not Path(path).is_file()]:
            raise KeyMistake(["methods", index, "inputs"], f"there is no file {absent[0]}.")
        name = keys.get("name", target.rpartition(":")[2])
        return Contender(
            str(name), target, options, grid, folder=str(folder), inputs=inputs, scale=scale
        )

    if "inputs" in keys:
        raise KeyMistake(
            ["methods", index, "inputs"], "only a method with a `class` can have inputs."
        )
    registered = keys.get("method", keys.get("name"))
    if registered is None:
        raise KeyMistake(["methods", index], "it needs a `name`, a `method` or a `class`.")
    method = _registered(str(registered), index, ordering)
    predicts = isinstance(method, RankerEntry) and "prediction" in method.tasks
    offered = {"n_clusters": None} if predicts else {}
    name = str(keys.get("name", registered))
    options = {**method.options, **options}
    can_tie = isinstance(method, RankerEntry) and method.predicts_ties
    return Contender(name, method.target, options, grid, offered, offers_ties=can_tie, scale=scale)


def _target(text: str, index: int, folder: Path) -> str:
    if not _CLASS.fullmatch(text):
        message = f"expected file.py:Class or package.module:Class, but found '{text}'."
        raise KeyMistake(["methods", index, "class"], message)
    place, _, name = text.rpartition(":")
    if not place.endswith(".py"):
        return text
    if not (folder / place).is_file():
        raise KeyMistake(["methods", index, "class"], f"there is no file {folder / place}.")
    return f"{folder / place}:{name}"


def _registered(name: str, index: int, ordering: bool) -> Method:
    orderers: Mapping[str, Method] = registry.ORDERING | registry.FURTHER_ORDERING
    rankers: Mapping[str, Method] = registry.LABEL_RANKING | registry.FURTHER_LABEL_RANKING
    known = orderers if ordering else rankers
    if name in known:
        return known[name]
    if name in orderers:
        message = f"'{name}' orders items, so it needs surveys with `items`."
    elif name in rankers:
        message = f"'{name}' ranks labels, so it needs data sets with `labels`."
    else:
        message = f"no method '{name}' is registered. {_advice(name, list(known))}"
    raise KeyMistake(["methods", index], message)


def _as_python_value(value: Any) -> Any:
    """Convert 1e-3 and None, which PyYAML reads as text, to what they mean in Python."""
    if value == "None":
        return None
    if isinstance(value, dict):
        return {key: _as_python_value(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_python_value(inner) for inner in value]
    return float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value
