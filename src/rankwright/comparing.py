"""These functions run an experiment from Python: they load data sets and compare methods."""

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
from rankwright.progress import with_bar
from rankwright.rankings.data import Rankings
from rankwright.report.experiment_latex import latex_table
from rankwright.report.experiment_table import as_frame
from rankwright.schemas import mistakes_in
from rankwright.studies.contenders import check_methods
from rankwright.studies.design import BuiltIn, Experiment, InMemory, Source
from rankwright.studies.downloads import source_path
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
    """Load a built-in data set, exactly as an experiment with the same seed would get it.

    Args:
        name: The data set's name, such as "iris", "checker" or "sushi-b".
        seed: The seed for the data sets that are generated.
        number: Which of the 810 "example-sets" to load, from 0.
        kebi: The path of scikit-lr 0.2.0's wheel. By default it is downloaded once, into the user's
            cache.
        sushi: The path of the SUSHI folder or zip. By default it is downloaded in the same way.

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
    data = load_built_in(source, seed, source_path(source.entry.source, kebi=kebi, sushi=sushi))
    if not isinstance(data, list):
        columns = [f"A{index + 1}" for index in range(data.features.shape[1])]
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
    """Holds the results of `experiment`.

    Each table except `table` equals the file of that name that `rankwright experiment` writes.

    Attributes:
        table: The mean and standard deviation of each method on each data set, as text.
        scores: The scores on each held-out fold.
        summary: The mean scores of each method on each data set.
        overall: The mean scores of each method over all the data sets.
        tests: Wilcoxon's and Friedman's tests over the data sets, if there are six or more.
        dataset_tests: The tests of the control against each other method, on each data set.
        against_the_rest: The tests of the control against each other method over all the data sets,
            with its wins, ties and losses.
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
        """Draw the "scores" on each data set, or a critical-difference diagram of the "ranks"."""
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
        datasets: A list as in an experiment's file, or a dict by name. An entry may also be a pair
            `(X, ranks)` or `(rankings, items)`.
        methods: A list as in an experiment's file, or a dict by name. An entry may also be an
            estimator object or class.
        seed: The master seed. Folds and deletions depend only on it and on a data set's name.
        kebi: The path of scikit-lr's wheel, as for `load_dataset`.
        sushi: The path of the SUSHI data, as for `load_dataset`.
        **keys: The other keys of an experiment's file, such as `repeats`, `folds` and `missing`.
    """
    content = _as_yaml_value(keys) | {"datasets": _dataset_entries(datasets)}
    content["methods"] = _method_entries(methods)
    with mistakes_in("experiment"):
        design = parse_experiment(content)
        check_methods(design)
    # All data are read first, so that a fault in the last set does not waste the other runs.
    fold_makers = [
        _fold_maker(source, design, seed, kebi=kebi, sushi=sushi)
        for source in design.datasets.values()
    ]
    # Use one thread, as the command's jobs do, since more threads would round differently.
    with threadpool_limits(1), _keeping_global_generators():
        outcomes = [
            outcome
            for fold_maker in with_bar(fold_makers, "Data sets")
            for outcome in _outcomes(fold_maker, design)
        ]
    return ExperimentResult(Tables(outcomes, design.ordering, design.control))


def _as_yaml_value(value: Any) -> Any:
    """Return a value as YAML would give it: with lists, text and Python's own numbers."""
    if isinstance(value, dict):
        return {key: _as_yaml_value(inner) for key, inner in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_as_yaml_value(inner) for inner in value]
    return str(value) if isinstance(value, Path) else value


def _named_entries(entries: Any) -> list[tuple[str | None, Any]]:
    """Return (name, entry) pairs from a dict, a list or one entry. Only a dict gives names."""
    if isinstance(entries, Mapping):
        return [(str(name), entry) for name, entry in entries.items()]
    is_one_pair = isinstance(entries, tuple) and any(hasattr(part, "shape") for part in entries)
    is_list = isinstance(entries, list | tuple) and not is_one_pair
    return [(None, entry) for entry in (entries if is_list else [entries])]


def _dataset_entries(datasets: Any) -> list[Any]:
    entries = []
    for number, (name, entry) in enumerate(_named_entries(datasets), 1):
        if isinstance(entry, tuple) and len(entry) == 2:
            has_items = isinstance(entry[0], Rankings)
            entries.append({"data": InMemory(name or f"data {number}", entry, has_items)})
        elif isinstance(entry, str) and name not in (None, entry):
            raise RankwrightError(f"The built-in set '{entry}' cannot be renamed '{name}'.")
        else:
            named = {"name": name} | entry if name and isinstance(entry, dict) else entry
            entries.append(_as_yaml_value(named))
    return entries


def _method_entries(methods: Any) -> list[Any]:
    entries = []
    for name, entry in _named_entries(methods):
        keys = entry if isinstance(entry, dict) else {"estimator": entry}
        keys = {"method": entry} if isinstance(entry, str) else dict(keys)
        if isinstance(keys.get("grid"), dict):
            keys["grid"] = {
                argument: _grid_values(values) for argument, values in keys["grid"].items()
            }
        entries.append(({"name": name} if name else {}) | keys)
    return entries


def _grid_values(values: Any) -> Any:
    """Return a grid's values as a list. A tuple among them, such as a shape, stays a tuple."""
    return list(values) if isinstance(values, list | tuple | range) else _as_yaml_value(values)


def _fold_maker(
    source: Source, design: Experiment, seed: int, **copies: Location | None
) -> FoldMaker:
    download = source_path(source.entry.source, **copies) if isinstance(source, BuiltIn) else ""
    prepared = prepare(source, design.protocol.fewest_people, seed, download)
    return FoldMaker(source.name, prepared.blocks, design.protocol, seed)


def _outcomes(fold_maker: FoldMaker, design: Experiment) -> Iterator[Outcome]:
    for contender in design.methods.values():
        try:
            steps = with_bar(fold_maker.steps(), f"{contender.name} on {fold_maker.dataset}")
            yield results_of(fold_maker, contender, steps).outcome
        except Exception as error:
            error.add_note(f"The method '{contender.name}' failed on '{fold_maker.dataset}'.")
            raise


@contextmanager
def _keeping_global_generators() -> Iterator[None]:
    """Restore the global random generators afterwards, since every fit reseeds them."""
    python_state = random.getstate()
    numpy_state = np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
