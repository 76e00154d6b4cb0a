"""Each open choice under its sensible readings. The first reading is the one that is used."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import Method, build
from rankwright.experiments.orders import OrderingProblem
from rankwright.files import Location
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import ExampleSetGrid
from rankwright.papers.kamishima2007.open_choice import OrderingChoice
from rankwright.papers.kamishima2007.protocol import left_out_run
from rankwright.papers.kamishima2007.sushi_experiment import rho_by_case, sushi_problem
from rankwright.papers.sushi import SAMPLES, Sushi, read_sushi
from rankwright.rankings.distances import rho_of_shared

# The first draw will do, since two readings differ far less on one draw than two draws do.
DRAWS = range(1)
# A reading that needs plain refits runs on one example set in so many.
REFIT_STRIDE = 10
NOISE = ("attribute", 0.1)


class SensitivityFigure(NamedTuple):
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
        sushi_sample: The respondents that the verdicts use.
    """

    label: str
    entry: Method
    variants: Mapping[str, Method]
    grid: ExampleSetGrid
    sushi_source: Location
    sushi_sample: str
    seed: int

    @property
    def readings(self) -> dict[str | None, Method]:
        return {None: self.entry} | dict(self.variants)

    @cached_property
    def examples(self) -> list[OrderingProblem]:
        return generate_examples(self.seed, self.grid, DRAWS)

    @cached_property
    def sushi(self) -> Sushi:
        return read_sushi(self.sushi_source)

    def rho(
        self,
        examples: Sequence[OrderingProblem],
        method: Method | None = None,
        noise: tuple[str, float] = ("none", 0.0),
    ) -> float:
        """Return the mean ρ over the example sets, by default under the reading that is used."""
        run = left_out_run(Learner.of(method or self.entry), examples, self.seed, noise)
        return float(np.mean([line.rho for line in run.scores()]))

    def rho_on_sushi(self, method: Method, sample: str) -> float:
        problem = sushi_problem(self.sushi, sample)
        return float(rho_by_case(Learner.of(method), problem, self.seed).mean())


def try_readings(choice: OrderingChoice, materials: Materials, paper: str) -> pd.DataFrame:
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


def _length(block: OrderingProblem) -> int:
    return int(block.rankings.lengths[0])


def _overall_and_longest(
    materials: Materials, examples: list[OrderingProblem], method: Method, reading: str | None
) -> Iterator[SensitivityFigure]:
    lengths = materials.grid["lengths"]
    by_length = {
        length: materials.rho([block for block in examples if _length(block) == length], method)
        for length in lengths
    }
    label = materials.label
    overall = float(np.mean(list(by_length.values())))
    yield SensitivityFigure(f"{label}'s mean ρ on the example sets", overall, reading)
    longest = max(lengths)
    yield SensitivityFigure(
        f"{label}'s mean ρ with orders of length {longest}", by_length[longest], reading
    )


def on_the_examples(materials: Materials) -> Iterator[SensitivityFigure]:
    for reading, method in materials.readings.items():
        yield from _overall_and_longest(materials, materials.examples, method, reading)


def attribute_weights(materials: Materials) -> Iterator[SensitivityFigure]:
    yield from on_the_examples(materials)
    equal = generate_examples(materials.seed, materials.grid, DRAWS, weighs_attributes=False)
    yield from _overall_and_longest(materials, equal, materials.entry, "all equal")


def on_some_examples(materials: Materials) -> Iterator[SensitivityFigure]:
    name = f"{materials.label}'s mean ρ on one example set in {REFIT_STRIDE}"
    examples = generate_examples(materials.seed, materials.grid, DRAWS, stride=REFIT_STRIDE)
    for reading, method in materials.readings.items():
        yield SensitivityFigure(name, materials.rho(examples, method), reading)


def on_sushi(materials: Materials) -> Iterator[SensitivityFigure]:
    name = f"{materials.label}'s mean ρ on SUSHI"
    for reading, method in materials.readings.items():
        yield SensitivityFigure(
            name, materials.rho_on_sushi(method, materials.sushi_sample), reading
        )


def samples(materials: Materials) -> Iterator[SensitivityFigure]:
    (used,) = on_sushi(materials)
    yield used
    (other,) = set(SAMPLES) - {materials.sushi_sample}
    yield SensitivityFigure(used.name, materials.rho_on_sushi(materials.entry, other), other)


def predicted_ties(materials: Materials) -> Iterator[SensitivityFigure]:
    length = min(materials.grid["lengths"])
    n_orders = min(materials.grid["n_orders"])
    smallest = {**materials.grid, "lengths": [length], "n_orders": [n_orders]}
    examples = generate_examples(materials.seed, cast(ExampleSetGrid, smallest), DRAWS)
    name = f"{materials.label}'s mean ρ with {n_orders} orders of length {length}"
    yield SensitivityFigure(name, materials.rho(examples))
    rhos = []
    for block in examples:
        truth = block.rankings.listed.reshape(-1, n_orders, length)
        predicted = build(materials.entry).leave_one_out_in_parts(truth, block.items, truth)
        # Both argsorts list the same items, each by its place in one of the two orders.
        places = (orders.reshape(-1, length).argsort(axis=1) for orders in (truth, predicted))
        rhos.append(rho_of_shared(*places).mean())
    yield SensitivityFigure(name, float(np.mean(rhos)), "in their true order")


def noise_targets(materials: Materials) -> Iterator[SensitivityFigure]:
    name = f"{materials.label}'s ratio to noiseless, with {NOISE[1]:.0%} of the attributes changed"
    rng = stream(materials.seed, "where noise goes")
    everywhere = [block.with_noise(*NOISE, rng) for block in materials.examples]
    clean = materials.rho(materials.examples)
    yield SensitivityFigure(name, materials.rho(materials.examples, noise=NOISE) / clean)
    yield SensitivityFigure(
        name, materials.rho(everywhere) / clean, "into the objects to be ordered too"
    )
