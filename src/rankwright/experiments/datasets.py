"""A data set is known to an experiment only by its entry in the registry, defined here."""

from dataclasses import dataclass
from typing import NamedTuple

from rankwright.experiments.methods import Entry


class Request(NamedTuple):
    """Holds the arguments of a data set's loader.

    Attributes:
        name: The data set's name, since one loader may serve many.
        reading: How to read its files, which is one of the entry's `readings`.
        path: The location of its source file. It is empty for a generated data set.
        seed: The master seed, which only a generated data set uses.
    """

    name: str
    reading: str
    path: str = ""
    seed: int = 0


@dataclass(frozen=True)
class Dataset(Entry):
    """Describes a built-in data set.

    Attributes:
        target: Its loader, as `module:name`. The loader takes a `Request` and returns a
            `LabelData`, or a list of `OrderingProblem`s if the data are items with attributes.
        readings: The ways in which its files can be read. If a run asks for another, the first is
            used.
        source: The config key that locates its files, or None if it is generated.
        n_clusters: Its true number of clusters, if known. Otherwise the config's number is used.
        mapped_clusters: How many clusters the plot of its clusters shows, or None for no plot.
        variant_key: A config key whose value the loader gets in place of the reading, if any.
        timed: Whether it is large enough for the benchmark to time methods on it.
    """

    readings: tuple[str, ...]
    source: str | None = None
    n_clusters: int | None = None
    mapped_clusters: int | None = None
    variant_key: str | None = None
    timed: bool = False
