"""These classes describe an experiment: its data sets, its methods and its protocol.

This module must not import NumPy, since the Snakefile imports it and should load quickly.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeAlias

from rankwright.experiments.datasets import Dataset
from rankwright.experiments.protocol import Protocol
from rankwright.options import FILE_OPTIONS

# The files that gather an experiment's results. The report comes last.
RESULT_FILES = (
    *("scores.csv", "summary.csv", "overall.csv", "tests.csv", "tuning.csv", "failures.csv"),
    *("dataset_tests.csv", "against_the_rest.csv"),
    *("critical_difference.png", "critical_difference.pdf", "table.tex", "report.html"),
)


@dataclass(frozen=True)
class BuiltIn:
    """Names a data set of the registry."""

    name: str
    entry: Dataset


@dataclass(frozen=True)
class LabelFile:
    """Describes a user's table for label ranking, with a row for each respondent.

    The columns `labels` hold ranks, and the other columns are features.
    """

    name: str
    file: str
    labels: Sequence[str]
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    unranked: str = "not-shown"
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class SurveyFile:
    """Describes a user's survey and its items' attributes. `options` say how to read it."""

    name: str
    file: str
    items: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class InMemory:
    """Holds a data set that was passed in Python: features and ranks, or rankings and items."""

    name: str
    data: tuple[Any, Any]
    has_items: bool


Source: TypeAlias = BuiltIn | LabelFile | SurveyFile | InMemory


def source_as_dict(source: BuiltIn | LabelFile | SurveyFile) -> dict[str, Any]:
    """Return a source as plain values, so that Snakemake notices when one of them changes."""
    return {"kind": type(source).__name__, **asdict(source)}


def source_from_dict(values: Mapping[str, Any]) -> Source:
    """Rebuild a source from the result of `source_as_dict`."""
    fields = dict(values)
    kind = fields.pop("kind")
    if kind == BuiltIn.__name__:
        return BuiltIn(fields["name"], Dataset(**fields["entry"]))
    return LabelFile(**fields) if kind == LabelFile.__name__ else SurveyFile(**fields)


def files_of(source: Source) -> dict[str, str]:
    """Return the user's files of a data set, by their keys in the experiment."""
    if isinstance(source, LabelFile):  # its `labels` are columns, and not a file
        return {"file": source.file}
    given = vars(source) | dict(getattr(source, "options", {}))
    return {key: given[key] for key in ("file", *FILE_OPTIONS) if given.get(key)}


@dataclass(frozen=True)
class Contender:
    """Describes one method of an experiment.

    Attributes:
        name: What the results call it.
        target: Its class, as `module:Class` or `/path/file.py:Class`.
        options: Arguments that its constructor always gets.
        grid: For further arguments, the values to choose among inside each training fold.
        offered: Arguments that its constructor gets only if it takes them.
        offers_ties: Whether it is also offered `ties=True` on data that have ties.
        folder: The folder in which a user's modules are looked for first. It is None for a
            registered method.
        inputs: Files that a user's class reads, other than those that it imports.
        scale: Whether a label ranker gets its features standardised.
        estimator: An object or class that was passed in Python, in place of the `target`.
    """

    name: str
    target: str
    options: Mapping[str, Any] = field(default_factory=dict)
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    offered: Mapping[str, Any] = field(default_factory=dict)
    offers_ties: bool = False
    folder: str | None = None
    inputs: Sequence[str] = ()
    scale: bool = False
    estimator: Any = None

    @property
    def module_or_file(self) -> str:
        return self.target.rpartition(":")[0]

    @property
    def class_name(self) -> str:
        return self.target.rpartition(":")[2]


@dataclass(frozen=True)
class Experiment:
    """Describes an experiment, which runs every method on every data set.

    Attributes:
        title: The report's title.
        datasets: The data sets, each under the `file_name` of its name.
        methods: The methods, each under the `file_name` of its name.
        protocol: How the methods are cross-validated.
        ordering: Whether the methods order items. Otherwise they rank labels.
        control: The name of the method that is tested against each of the others.
    """

    title: str
    datasets: Mapping[str, Source]
    methods: Mapping[str, Contender]
    protocol: Protocol
    ordering: bool
    control: str

    @property
    def prediction_files(self) -> list[str]:
        return [f"predictions/{data}/{name}.csv" for data in self.datasets for name in self.methods]
