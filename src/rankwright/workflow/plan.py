"""This module lists the jobs that a config asks for. The rules turn those jobs into paths.

Throughout, the argument `full` says whether to include the data that have to be downloaded.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, cast

from rankwright.experiments.methods import OrderingEntry
from rankwright.papers.grbovic2012.choices import choices as ranker_choices
from rankwright.papers.grbovic2012.open_choice import RankerChoice
from rankwright.papers.kamishima2007.choices import choices as ordering_choices
from rankwright.papers.kamishima2007.grid import NOISE_OF_TABLE, ExampleSetGrid, draw_multiple
from rankwright.papers.kamishima2007.open_choice import OrderingChoice
from rankwright.registry import DATASETS, LABEL_RANKING, ORDERING, READINGS

NOISES = ("swap", "attribute")


class Noise(NamedTuple):
    kind: str
    level: float


NO_NOISE = Noise("none", 0.0)


class OrderingJob(NamedTuple):
    """Runs one method under one noise setting, on one replicate (batch of draws) of the sets."""

    replicate: int
    method: str
    noise: Noise


class RankerJob(NamedTuple):
    """Cross-validates one method on one data set, under one reading of its files."""

    reading: str
    dataset: str
    method: str

    @property
    def folder(self) -> str:
        """The job's folder. A data set that lacks the reading uses its first reading's folder."""
        readings = DATASETS[self.dataset].readings
        return f"{self.reading if self.reading in readings else readings[0]}/{self.dataset}"


def in_paths(method: str) -> str:
    """Return a method's name as it appears in paths, without spaces."""
    return method.replace(" ", "_")


def _chosen(registered: Iterable[str], names: list[str] | None) -> list[str]:
    return [name for name in registered if names is None or name in names]


@dataclass(frozen=True)
class Plan:
    """Lists the jobs of a checked config. Methods and data sets go by their registry names."""

    settings: Mapping[str, Any]

    def has_source(self, source: str | None, full: bool) -> bool:
        """Return whether a source's data are included. A user's copy of SUSHI always is."""
        is_given = source == "sushi" and bool(self.settings["sushi"])
        return source is None or full or is_given

    @property
    def grid(self) -> ExampleSetGrid:
        return cast(
            ExampleSetGrid,
            {key: self.settings["ordering"][key] for key in ExampleSetGrid.__annotations__},
        )

    @property
    def ordering_methods(self) -> list[str]:
        return _chosen(ORDERING, self.settings["ordering"]["methods"])

    @property
    def judged_methods(self) -> list[str]:
        """The ordering methods whose figures the paper prints."""
        return [name for name in self.ordering_methods if ORDERING[name].judged]

    def ordering_entry(self, method: str) -> OrderingEntry:
        """Return the method's entry, with the options that the config sets."""
        entry = ORDERING[method]
        configured = {name: self.settings["ordering"][key] for name, key in entry.settings.items()}
        return replace(entry, options={**entry.options, **configured})

    def ordering_jobs(self) -> list[OrderingJob]:
        return [
            OrderingJob(replicate, method, noise)
            for method in self.ordering_methods
            for replicate in range(self.settings["replicates"] if ORDERING[method].judged else 1)
            for noise in self.noises(method)
        ]

    def table_jobs(self, table: str) -> list[OrderingJob]:
        """Return the jobs that one of Tables 3 to 7 needs."""
        noise = NOISE_OF_TABLE.get(table)
        return [
            job
            for job in self.ordering_jobs()
            if ORDERING[job.method].judged
            and job.noise.kind in (NO_NOISE.kind, noise)
            and (noise is None or ORDERING[job.method].every_setting)
        ]

    def draws(self, job: OrderingJob) -> tuple[int, int]:
        """Return the start and stop of a job's range of draws. No two replicates share a draw."""
        configured = self.settings["ordering"]
        count = configured["draws"]
        if job.noise != NO_NOISE:
            count = min(count, configured["noise_draws"])
        smallest = (min(configured["lengths"]), min(configured["n_orders"]))
        first = job.replicate * configured["draws"] * draw_multiple(self.grid, *smallest)
        return first, first + (count if ORDERING[job.method].judged else 1)

    @property
    def subset_methods(self) -> list[str]:
        """The methods that try every subset of SUSHI's attributes."""
        return [name for name, entry in ORDERING.items() if entry.searches_attributes]

    @property
    def sushi_methods(self) -> list[str]:
        return _chosen(ORDERING, [*self.subset_methods, *self.ordering_methods])

    def ordering_choices(self, full: bool) -> dict[str, OrderingChoice]:
        """Return the first paper's open choices whose readings are run."""
        ties, sample = (self.settings["ordering"][key] for key in ("ties", "sushi_sample"))
        return {
            name: choice
            for name, choice in ordering_choices(ties, sample).items()
            if (choice.always or full) and self.has_source(choice.source, full)
        }

    def noises(self, method: str) -> list[Noise]:
        if not ORDERING[method].every_setting:
            return [NO_NOISE]
        levels = self.settings["ordering"]["noise_levels"]
        return [NO_NOISE, *(Noise(kind, float(level)) for kind in NOISES for level in levels)]

    @property
    def rankers(self) -> list[str]:
        return _chosen(LABEL_RANKING, self.settings["label_ranking"]["methods"])

    @property
    def reading(self) -> str:
        """The reading of the benchmark files that is compared with the slides."""
        return str(self.settings["label_ranking"]["reading"])

    def protocol(self, method: str) -> dict[str, Any]:
        """Return the fields of a ranker's `Protocol`. Only methods with verdicts get repeats."""
        configured = self.settings["label_ranking"]
        repeats = configured["repeats"] if LABEL_RANKING[method].judged else 1
        return {"repeats": repeats, "folds": configured["folds"], "missing": self.missing_rates}

    def task_jobs(self, task: str, full: bool) -> list[RankerJob]:
        """Return the jobs that the slides' table for a task needs."""
        entries = {name: LABEL_RANKING[name] for name in self.rankers}
        methods = [name for name, entry in entries.items() if entry.judged and task in entry.tasks]
        return [RankerJob(self.reading, *pair) for pair in product(self.datasets(full), methods)]

    @property
    def mapped_rankers(self) -> list[str]:
        """The methods whose clusters are plotted."""
        entries = {name: LABEL_RANKING[name] for name in self.rankers}
        return [
            name for name, entry in entries.items() if "clustering" in entry.tasks and entry.mapped
        ]

    @property
    def missing_rates(self) -> list[float]:
        return sorted(map(float, self.settings["label_ranking"]["missing"]))

    def datasets(self, full: bool) -> list[str]:
        covered = [name for name, entry in DATASETS.items() if self.has_source(entry.source, full)]
        return list(self.settings["label_ranking"]["datasets"] or covered)

    def mapped_datasets(self, full: bool) -> list[str]:
        """Return the data sets whose clusters are plotted."""
        if not self.mapped_rankers:
            return []
        return [name for name in self.datasets(full) if DATASETS[name].mapped_clusters]

    @property
    def benchmark_datasets(self) -> list[str]:
        real = [name for name, entry in DATASETS.items() if entry.source]
        return list(self.settings["label_ranking"]["datasets"] or real)

    def ranker_jobs(self, full: bool) -> list[RankerJob]:
        """Return every method under the compared reading, and some under the other one too."""
        datasets = self.datasets(full)
        available = {reading for name in datasets for reading in DATASETS[name].readings}
        under_every_reading = [name for name in self.rankers if LABEL_RANKING[name].both_readings]
        compared = self.reading
        others = [reading for reading in READINGS if reading != compared]
        runs = [RankerJob(compared, *pair) for pair in product(datasets, self.rankers)]
        for reading in others:
            if reading in available:
                runs += [
                    RankerJob(reading, *pair) for pair in product(datasets, under_every_reading)
                ]
        return runs

    def ranker_choices(self, full: bool) -> dict[str, RankerChoice]:
        """Return the second paper's open choices that this run has methods and data for.

        A choice needs all its data sets, except under `full`, where one is enough.
        """
        covered = {}
        for name, unrestricted in ranker_choices(self.settings["label_ranking"]).items():
            choice = unrestricted.within(self.rankers, self.datasets(full))
            has_sets = choice.datasets if full else choice.datasets == unrestricted.datasets
            if (
                has_sets
                and choice.methods
                and choice.others
                and choice.missing in self.missing_rates
            ):
                covered[name] = choice
        return covered

    def offered(self, method: str, dataset: str) -> dict[str, Any]:
        """Return only the settings that the method uses, so that no other setting reruns it."""
        entry = LABEL_RANKING[method]
        configured = self.settings["label_ranking"]
        offered = {argument: configured[key] for argument, key in entry.settings.items()}
        if "clustering" in entry.tasks:
            offered["n_clusters"] = DATASETS[dataset].n_clusters or configured["n_clusters"]
        return offered

    def offered_for_map(self, method: str, dataset: str) -> dict[str, Any]:
        """Return the method's settings for the plot of a data set's clusters."""
        offered = self.offered(method, dataset)
        if n_clusters := DATASETS[dataset].mapped_clusters:
            offered["n_clusters"] = n_clusters
        return offered
