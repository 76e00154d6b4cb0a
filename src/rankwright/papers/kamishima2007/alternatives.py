"""Each open choice under its sensible readings. The first reading is the one that is used."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.experiments.methods import Method, build
from rankwright.experiments.order_protocols import leave_one_out
from rankwright.files import Location
from rankwright.ordering.base import OrderingMethod
from rankwright.papers.kamishima2007.examples import ExampleSet, ExampleSets
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import PAPER_GRID, Grid
from rankwright.papers.kamishima2007.noise import flip_attributes
from rankwright.papers.kamishima2007.open_choice import Choice
from rankwright.papers.kamishima2007.protocol import predict_left_out, rho_by_set
from rankwright.papers.kamishima2007.sushi_experiment import PAPER_ATTRIBUTES
from rankwright.papers.kamishima2007.tables_3_to_7 import judge_cells, table_3, table_4
from rankwright.papers.sushi import Sushi, read_sushi
from rankwright.papers.verdicts import MISSED

# A reading that needs plain refits runs on one example set in so many.
REFIT_STRIDE = 10
NOISE_LEVEL = 0.1
FURTHER_DRAWS = 3


class Figure(NamedTuple):
    """One result under one reading. No `reading` stands for the one that is used."""

    name: str
    value: float
    reading: str | None = None


@dataclass(frozen=True)
class Materials:
    """What one method's readings are run on.

    Attributes:
        label: The method's name.
        entry: The method under the reading that is used.
        variants: The method under each other reading.
        examples: The first replicate's.
    """

    label: str
    entry: Method
    variants: Mapping[str, Method]
    examples: ExampleSets
    grid: Grid
    published: pd.DataFrame
    sushi_source: Location
    seed: int

    @cached_property
    def method(self) -> OrderingMethod:
        method: OrderingMethod = build(self.entry)
        return method

    @property
    def readings(self) -> dict[str | None, OrderingMethod]:
        others = {reading: build(variant) for reading, variant in self.variants.items()}
        return {None: self.method} | others

    @cached_property
    def sushi(self) -> Sushi:
        return read_sushi(self.sushi_source)

    def rho_on_sushi(self, method: OrderingMethod, sample: str = "early") -> float:
        items = self.sushi.items[PAPER_ATTRIBUTES]
        return float(leave_one_out(method, self.sushi.sample(sample), items, self.seed).mean())


def try_readings(choice: Choice, materials: Materials, paper: str) -> pd.DataFrame:
    """The choice's lines of sensitivity.csv."""
    figures = pd.DataFrame(choice.resolve()(materials))
    columns = {
        "paper": paper,
        "choice": choice.title,
        "reading": figures["reading"].fillna(choice.used),
        "figure": figures["name"],
        "value": figures["value"],
        "used": figures["reading"].isna(),
        "reason": choice.reason,
    }
    return pd.DataFrame(columns)


def _scores(method: OrderingMethod, examples: Sequence[ExampleSet]) -> pd.DataFrame:
    predictions = [predict_left_out(method, example) for example in examples]
    return rho_by_set(dict(enumerate(predictions))).assign(noise="none")


def _rho(method: OrderingMethod, examples: Sequence[ExampleSet]) -> float:
    return float(_scores(method, examples)["rho"].mean())


def against_tables_3_and_4(materials: Materials) -> Iterator[Figure]:
    label = materials.label
    for reading, method in materials.readings.items():
        scores = _scores(method, materials.examples.sets)
        yield Figure(f"{label}'s mean ρ on the example sets", scores["rho"].mean(), reading)
        if materials.grid == PAPER_GRID:
            cells = [*table_3(label, scores, PAPER_GRID), *table_4(label, scores, PAPER_GRID)]
            verdicts = judge_cells(cells, materials.published)["verdict"]
            name = f"How many of {label}'s {len(cells)} figures in Tables 3 and 4 do not reproduce"
            yield Figure(name, (verdicts == MISSED).sum(), reading)


def on_the_examples(materials: Materials) -> Iterator[Figure]:
    name = f"{materials.label}'s mean ρ on the example sets"
    for reading, method in materials.readings.items():
        yield Figure(name, _rho(method, materials.examples.sets), reading)


def draws(materials: Materials) -> Iterator[Figure]:
    label, grid = materials.label, materials.grid
    seeds = stream(materials.seed, "further draws").integers(2**31, size=FURTHER_DRAWS).tolist()
    readings: dict[str | None, ExampleSets] = {None: materials.examples}
    for number, seed in enumerate(seeds, 2):
        readings[f"draw {number}"] = generate_examples(seed, **grid)
    readings["equal attributes"] = generate_examples(seeds[0], **grid, weighs_attributes=False)
    length = max(grid["lengths"])
    for reading, examples in readings.items():
        scores = _scores(materials.method, examples.sets)
        yield Figure(f"{label}'s mean ρ on the example sets", scores["rho"].mean(), reading)
        of_longest = scores["rho"][scores["length"] == length].mean()
        yield Figure(f"{label}'s mean ρ with orders of length {length}", of_longest, reading)


def on_some_examples(materials: Materials) -> Iterator[Figure]:
    name = f"{materials.label}'s mean ρ on one example set in {REFIT_STRIDE}"
    for reading, method in materials.readings.items():
        yield Figure(name, _rho(method, materials.examples.sets[::REFIT_STRIDE]), reading)


def on_sushi(materials: Materials) -> Iterator[Figure]:
    name = f"{materials.label}'s mean ρ on SUSHI"
    for reading, method in materials.readings.items():
        yield Figure(name, materials.rho_on_sushi(method), reading)


def samples(materials: Materials) -> Iterator[Figure]:
    (early,) = on_sushi(materials)
    yield early
    yield Figure(early.name, materials.rho_on_sushi(materials.method, "all"), "all")


def predicted_ties(materials: Materials) -> Iterator[Figure]:
    smallest = min(example.shuffles.shape for example in materials.examples)
    examples = [example for example in materials.examples if example.shuffles.shape == smallest]
    unshuffled = [replace(example, shuffles=np.sort(example.shuffles)) for example in examples]
    n_orders, length = smallest
    name = f"{materials.label}'s mean ρ with {n_orders} orders of length {length}"
    yield Figure(name, _rho(materials.method, examples))
    yield Figure(name, _rho(materials.method, unshuffled), "in their true order")


def noise_targets(materials: Materials) -> Iterator[Figure]:
    changed = f"with {NOISE_LEVEL:.0%} of the attributes changed"
    name = f"{materials.label}'s ratio to noiseless, {changed}"
    rng = stream(materials.seed, "where noise goes")
    noisy = flip_attributes(materials.examples, NOISE_LEVEL, rng).sets
    everywhere = [replace(example, truth=example.training) for example in noisy]
    method = materials.method
    clean = _rho(method, materials.examples.sets)
    yield Figure(name, _rho(method, noisy) / clean)
    yield Figure(name, _rho(method, everywhere) / clean, "into the objects to be ordered too")
