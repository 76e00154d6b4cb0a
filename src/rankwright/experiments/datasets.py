"""What the harness knows of a data set: its entry in the registry."""

from dataclasses import dataclass
from typing import NamedTuple

from rankwright.experiments.methods import Entry


class Request(NamedTuple):
    """What a data set's loader is told.

    Attributes:
        name: The data set's name, since one loader may serve many.
        reading: One of the entry's `readings`.
        path: Where its source is, unless it is generated.
        seed: The master seed, if it is generated.
    """

    name: str
    reading: str
    path: str = ""
    seed: int = 0


@dataclass(frozen=True)
class Dataset(Entry):
    """A data set, whose `target` is a function from a `Request` to a `LabelData`, or for
    items with attributes to a list of `OrderingProblem`s.

    Attributes:
        readings: The ways to read its files. The first stands in for any that it lacks.
        source: The config key that locates its files; None if it is generated.
        n_clusters: Its true number of clusters, if known. Otherwise the config's is used.
        mapped_clusters: How many clusters its map shows; None for no map.
        variant_key: The config key whose value its loader gets as the reading, if there is one.
        timed: It is large enough for the benchmark to time methods on it.
    """

    readings: tuple[str, ...]
    source: str | None = None
    n_clusters: int | None = None
    mapped_clusters: int | None = None
    variant_key: str | None = None
    timed: bool = False
