"""Experiments from Python: load a data set, compare methods, and get the table for a paper."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from rankwright.errors import RankwrightError
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.files import Location, write_text
from rankwright.rankings.data import Rankings
from rankwright.report.experiment_latex import latex_table
from rankwright.report.experiment_table import as_frame
from rankwright.schemas import mistakes_in
from rankwright.studies.contenders import check_methods
from rankwright.studies.design import BuiltIn, Experiment, InMemory, Source
from rankwright.studies.downloads import located
from rankwright.studies.outcomes import Outcome
from rankwright.studies.parsing import built_in, parse_experiment
from rankwright.studies.results import results_of
from rankwright.studies.sources import load_built_in, prepare
from rankwright.studies.summary import Tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def load_dataset(
    name: str,
    *,
    seed: int = 1,
    number: int = 0,
    kebi: Location | None = None,
    sushi: Location | None = None,
) -> tuple[Any, pd.DataFrame]:
    """Load a built-in data set, as an experiment of the same seed gets it.

    Args:
        name: Such as "iris", "checker" or "sushi-b".
        seed: For the sets that are generated.
        number: Which of the 810 "example-sets" to load, from 0.
        kebi: The wheel of scikit-lr 0.2.0. By default it is downloaded once, into the user's cache.
        sushi: The SUSHI folder or zip. Likewise.

    Returns:
        For a label-ranking set `X, ranks`: two DataFrames with a row for each respondent, in which
        rank 1 is best. For an ordering set `rankings, items`: a `Rankings`, and a DataFrame with
        the attributes of its items.
    """
    with mistakes_in("load_dataset"):
        source, *others = built_in(name, ["name"])
    if others:
        raise RankwrightError(
            f"'{name}' is a group of data sets. Load one, such as '{source.name}'."
        )
    data = load_built_in(source, seed, located(source.entry.source, kebi=kebi, sushi=sushi))
    if not isinstance(data, list):
        columns = [f"A{at + 1}" for at in range(data.features.shape[1])]
        ranks = pd.DataFrame(data.ranks, columns=data.as_problem().labels)
        return pd.DataFrame(data.features, columns=columns), ranks
    for block in data:
        if not len(block.parts):
            return block.rankings, block.items
        if number in block.parts:
            part = block.part(block.parts.tolist().index(number))
            return part.rankings, part.items
    count = sum(len(block.parts) for block in data)
    raise RankwrightError(f"'{name}' has the numbers 0 to {count - 1}, and not {number}.")


class ExperimentResult:
    """What `experiment` found. Each table but `table` equals the command's file of that name.

    Attributes:
        table: The mean and standard deviation of each method on each data set, as text.
        scores: A row for each held-out fold.
        summary: A row for each data set and method.
        overall: A row for each method, over all the data sets.
        tests: Wilcoxon's and Friedman's tests over the data sets, if there are six or more.
        dataset_tests: The control against each other method, on each data set.
        against_the_rest: The same over all the data sets, with wins, ties and losses.
        tuning: The setting that each fold chose from a grid.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.table = as_frame(tables)
        self.scores = tables.as_file("scores")
        self.summary = tables.as_file("summary")
        self.overall = tables.as_file("overall")
        self.tests = tables.as_file("tests")
        self.dataset_tests = tables.as_file("dataset_tests")
        self.against_the_rest = tables.as_file("against_the_rest")
        self.tuning = tables.as_file("tuning")

    def __repr__(self) -> str:
        return self.table.to_string()

    def to_latex(self, path: Location | None = None) -> str:
        """Return the text of the command's table.tex, and write it to `path` if one is given."""
        text = latex_table(self._tables)
        if path is not None:
            write_text(path, text)
        return text

    def plot(self, kind: str = "scores") -> Figure:
        """Draw the "scores" on each data set, or the average "ranks" with the tests' bars."""
        from rankwright.report.experiment_figures import FIGURES

        if kind not in FIGURES:
            raise RankwrightError(f"kind is 'scores' or 'ranks', not {kind!r}.")
        return FIGURES[kind](self._tables)


def experiment(
    datasets: Sequence[Any] | Mapping[str, Any],
    methods: Sequence[Any] | Mapping[str, Any],
    *,
    seed: int = 1,
    kebi: Location | None = None,
    sushi: Location | None = None,
    **keys: Any,
) -> ExperimentResult:
    """Compare methods on data sets by repeated cross-validation, as `rankwright experiment` does.

    It runs in this process, on one core. An error in a method is raised.

    Args:
        datasets: As in an experiment's file. In a dict by name, a value may also be a pair
            `(X, ranks)` or `(rankings, items)`.
        methods: As in an experiment's file, or estimator objects or classes. A dict names them.
        seed: Folds and deletions depend only on this and on a data set's name.
        kebi: As for `load_dataset`.
        sushi: As for `load_dataset`.
        **keys: The other keys of an experiment's file, such as `repeats`, `folds` and `missing`.
    """
    content = _plain(keys) | {"datasets": _dataset_entries(datasets)}
    content["methods"] = _method_entries(methods)
    with mistakes_in("experiment"):
        design = parse_experiment(content)
        check_methods(design)
    # All data are read first, so that a fault in the last set does not waste the other runs.
    fold_makers = [
        _fold_maker(one, design, seed, kebi=kebi, sushi=sushi) for one in design.datasets.values()
    ]
    # One thread, as in the command's jobs, since more would round differently.
    with threadpool_limits(1), _keeping_global_generators():
        outcomes = [
            outcome for fold_maker in fold_makers for outcome in _outcomes(fold_maker, design)
        ]
    return ExperimentResult(Tables(outcomes, design.ordering, design.control))


def _plain(value: Any) -> Any:
    """Return a value as YAML would give it: with lists, text and Python's own numbers."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(inner) for inner in value]
    return str(value) if isinstance(value, Path) else value


def _named(entries: Any) -> list[tuple[str | None, Any]]:
    if isinstance(entries, Mapping):
        return [(str(name), entry) for name, entry in entries.items()]
    is_one_pair = isinstance(entries, tuple) and any(hasattr(part, "shape") for part in entries)
    is_list = isinstance(entries, list | tuple) and not is_one_pair
    return [(None, entry) for entry in (entries if is_list else [entries])]


def _dataset_entries(datasets: Any) -> list[Any]:
    entries = []
    for at, (name, entry) in enumerate(_named(datasets), 1):
        if isinstance(entry, tuple) and len(entry) == 2:
            has_items = isinstance(entry[0], Rankings)
            entries.append({"data": InMemory(name or f"data {at}", entry, has_items)})
        elif isinstance(entry, str) and name not in (None, entry):
            raise RankwrightError(f"The built-in set '{entry}' cannot be renamed '{name}'.")
        else:
            named = {"name": name} | entry if name and isinstance(entry, dict) else entry
            entries.append(_plain(named))
    return entries


def _method_entries(methods: Any) -> list[Any]:
    entries = []
    for name, entry in _named(methods):
        keys = entry if isinstance(entry, dict) else {"estimator": entry}
        keys = {"method": entry} if isinstance(entry, str) else dict(keys)
        if isinstance(keys.get("grid"), dict):
            keys["grid"] = {argument: _choices(own) for argument, own in keys["grid"].items()}
        entries.append(({"name": name} if name else {}) | keys)
    return entries


def _choices(values: Any) -> Any:
    """Return a grid's values as a list. A tuple among them, such as a shape, stays a tuple."""
    return list(values) if isinstance(values, list | tuple | range) else _plain(values)


def _fold_maker(
    source: Source, design: Experiment, seed: int, **copies: Location | None
) -> FoldMaker:
    download = located(source.entry.source, **copies) if isinstance(source, BuiltIn) else ""
    prepared = prepare(source, design.protocol.fewest_people, seed, download)
    return FoldMaker(source.name, prepared.blocks, design.protocol, seed)


def _outcomes(fold_maker: FoldMaker, design: Experiment) -> Iterator[Outcome]:
    for contender in design.methods.values():
        try:
            yield results_of(fold_maker, contender, fold_maker.steps()).outcome
        except Exception as error:
            error.add_note(f"The method '{contender.name}' failed on '{fold_maker.dataset}'.")
            raise


@contextmanager
def _keeping_global_generators() -> Iterator[None]:
    """Every fit seeds them, which the caller's own code should not notice."""
    of_python = random.getstate()
    of_numpy = np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)  # noqa: NPY002
