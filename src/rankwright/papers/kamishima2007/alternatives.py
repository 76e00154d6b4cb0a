"""These functions run each open choice under its readings, starting with the one that is used."""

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

# The first draw is enough, since the gap between two readings varies little from draw to draw.
DRAWS = range(1)
# A reading that needs plain refits runs on only one example set in this many.
REFIT_STRIDE = 10
NOISE = ("attribute", 0.1)


class SensitivityFigure(NamedTuple):
    """Holds one result under one reading. A `reading` of None stands for the one that is used."""

    name: str
    value: float
    reading: str | None = None


@dataclass(frozen=True)
class ReadingInputs:
    """Holds the method and the data on which one open choice's readings are run.

    Attributes:
        method_name: The method's name.
        entry: The method under the reading that is used.
        variants: The method under each other reading.
        grid: The sizes of the example sets.
        sushi_source: The SUSHI folder or zip.
        sushi_sample: The sample of respondents that the verdicts use.
        seed: The master seed.
    """

    method_name: str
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
        return float(np.mean([scores.rho for scores in run.scores()]))

    def rho_on_sushi(self, method: Method, sample: str) -> float:
        problem = sushi_problem(self.sushi, sample)
        return float(rho_by_case(Learner.of(method), problem, self.seed).mean())


def try_readings(choice: OrderingChoice, inputs: ReadingInputs, paper: str) -> pd.DataFrame:
    """Run the choice's readings, and return their rows of sensitivity.csv."""
    figures = pd.DataFrame(choice.resolve()(inputs))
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
    inputs: ReadingInputs, examples: list[OrderingProblem], method: Method, reading: str | None
) -> Iterator[SensitivityFigure]:
    lengths = inputs.grid["lengths"]
    by_length = {
        length: inputs.rho([block for block in examples if _length(block) == length], method)
        for length in lengths
    }
    method_name = inputs.method_name
    overall = float(np.mean(list(by_length.values())))
    yield SensitivityFigure(f"{method_name}'s mean ρ on the example sets", overall, reading)
    longest = max(lengths)
    yield SensitivityFigure(
        f"{method_name}'s mean ρ with orders of length {longest}", by_length[longest], reading
    )


def on_the_examples(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score each variant of the method on the example sets."""
    for reading, method in inputs.readings.items():
        yield from _overall_and_longest(inputs, inputs.examples, method, reading)


def attribute_weights(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score the method on example sets whose attributes have random weights, and equal ones."""
    yield from on_the_examples(inputs)
    equal = generate_examples(inputs.seed, inputs.grid, DRAWS, weighs_attributes=False)
    yield from _overall_and_longest(inputs, equal, inputs.entry, "all equal")


def on_some_examples(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score each variant on a fraction of the example sets, for variants that are slow."""
    name = f"{inputs.method_name}'s mean ρ on one example set in {REFIT_STRIDE}"
    examples = generate_examples(inputs.seed, inputs.grid, DRAWS, stride=REFIT_STRIDE)
    for reading, method in inputs.readings.items():
        yield SensitivityFigure(name, inputs.rho(examples, method), reading)


def on_sushi(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score each variant of the method on SUSHI."""
    name = f"{inputs.method_name}'s mean ρ on SUSHI"
    for reading, method in inputs.readings.items():
        yield SensitivityFigure(name, inputs.rho_on_sushi(method, inputs.sushi_sample), reading)


def samples(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score the method on each sample of SUSHI's respondents."""
    (used,) = on_sushi(inputs)
    yield used
    (other,) = set(SAMPLES) - {inputs.sushi_sample}
    yield SensitivityFigure(used.name, inputs.rho_on_sushi(inputs.entry, other), other)


def predicted_ties(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score the method with tied objects left in random order, and in their true order."""
    length = min(inputs.grid["lengths"])
    n_orders = min(inputs.grid["n_orders"])
    smallest = {**inputs.grid, "lengths": [length], "n_orders": [n_orders]}
    examples = generate_examples(inputs.seed, cast(ExampleSetGrid, smallest), DRAWS)
    name = f"{inputs.method_name}'s mean ρ with {n_orders} orders of length {length}"
    yield SensitivityFigure(name, inputs.rho(examples))
    rhos = []
    for block in examples:
        truth = block.rankings.listed.reshape(-1, n_orders, length)
        predicted = build(inputs.entry).leave_one_out_in_parts(truth, block.items, truth)
        # Both argsorts list the same items, each by its place in one of the two orders.
        places = (orders.reshape(-1, length).argsort(axis=1) for orders in (truth, predicted))
        rhos.append(rho_of_shared(*places).mean())
    yield SensitivityFigure(name, float(np.mean(rhos)), "in their true order")


def noise_targets(inputs: ReadingInputs) -> Iterator[SensitivityFigure]:
    """Score the method with noise in the training orders only, and in the held-out ones too."""
    name = (
        f"{inputs.method_name}'s ratio to noiseless, with {NOISE[1]:.0%} of the attributes changed"
    )
    rng = stream(inputs.seed, "where noise goes")
    everywhere = [block.with_noise(*NOISE, rng) for block in inputs.examples]
    clean = inputs.rho(inputs.examples)
    yield SensitivityFigure(name, inputs.rho(inputs.examples, noise=NOISE) / clean)
    yield SensitivityFigure(
        name, inputs.rho(everywhere) / clean, "into the objects to be ordered too"
    )
