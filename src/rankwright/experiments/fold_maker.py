"""The folds of a data set under a protocol, with their training rows damaged.

They depend on the seed and the data set's name alone, so every method meets the same ones.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from rankwright.arrays import stream
from rankwright.experiments.orders import OrderingProblem, on_unseen_items
from rankwright.experiments.problems import Problem
from rankwright.experiments.protocol import Condition, Protocol
from rankwright.experiments.splits import Fold, Split, every_fold, folds_by_unit, held_out


class Step(NamedTuple):
    """A piece of work: one fold, or all the folds of a leave-one-out.

    In a data set of many small parts, a step covers a whole block, whose number is the `repeat`.
    """

    condition: Condition
    repeat: int = 0
    fold: int = 0


@dataclass(frozen=True)
class FoldMaker:
    """Deals one data set.

    Attributes:
        dataset: Its name.
        blocks: Its one problem, or if it has many small parts, a problem for each shape of part.
    """

    dataset: str
    blocks: Sequence[Problem]
    protocol: Protocol
    seed: int

    @property
    def has_parts(self) -> bool:
        first = self.blocks[0]
        return isinstance(first, OrderingProblem) and len(first.parts) > 0

    @property
    def overlap(self) -> float:
        """The held-out rankings over the training ones, for the corrected t-test."""
        if self.has_parts:
            return 0.0
        n_folds = {"folds": self.protocol.folds, "unseen-items": 2}
        return 1 / (n_folds.get(self.protocol.split, len(np.unique(self.blocks[0].units))) - 1)

    def stream(self, *purpose: object) -> np.random.Generator:
        return stream(self.seed, "experiment", self.dataset, *purpose)

    def steps(self) -> list[Step]:
        protocol = self.protocol
        if self.has_parts:
            return [Step(*step) for step in product(protocol.conditions, range(len(self.blocks)))]
        repeats = 1 if protocol.split == "leave-one-out" else protocol.repeats
        folds = protocol.folds if protocol.split == "folds" else 1
        return [Step(*step) for step in product(protocol.conditions, range(repeats), range(folds))]

    def clean(self, step: Step) -> Problem:
        return self.blocks[step.repeat if self.has_parts else 0]

    def damaged(self, step: Step) -> Problem:
        """Return all the step's rankings, as training may see them."""
        return self._noisy(step.condition, step.repeat, self._thinned(step))

    def folds(self, step: Step) -> Iterator[Fold[Problem]]:
        """Yield the step's folds. Those of a part have the part's number as their repeat."""
        clean = self.clean(step)
        missing = step.condition.missing
        # Noise adds items, so where items are held out it comes after the split.
        is_by_items = self.protocol.split == "unseen-items"
        damaged = self._thinned(step) if is_by_items else self.damaged(step)
        pieces = [(step.repeat, clean, damaged)]
        if self.has_parts:
            assert isinstance(clean, OrderingProblem) and isinstance(damaged, OrderingProblem)
            numbered = enumerate(clean.parts.tolist())
            pieces = [(number, clean.part(at), damaged.part(at)) for at, number in numbered]
        for repeat, whole, trainable in pieces:
            split = Split(missing, repeat, step.fold)
            if not is_by_items:
                yield from self._by_people(split, whole, trainable)
                continue
            for fold in _by_items(split, whole, trainable, self.stream("folds", repeat)):
                yield fold._replace(training=self._noisy(step.condition, repeat, fold.training))

    def inner_folds(self, outer: Fold[Problem]) -> list[Fold[Problem]]:
        """Split a fold's training rows in the protocol's own way, for tuning."""
        rng = self.stream("inner", *outer.split)
        training = outer.training
        count = self.protocol.inner_folds
        if self.protocol.split == "unseen-items":
            splits = (_by_items(Split(), training, training, rng) for _ in range(count))
            return [fold for folds in splits for fold in folds]
        return every_fold(folds_by_unit(training.units, count, rng), training)

    def _thinned(self, step: Step) -> Problem:
        missing = step.condition.missing
        return self.clean(step).with_missing(missing, self.stream("delete", missing, step.repeat))

    def _noisy(self, condition: Condition, repeat: int, training: Problem) -> Problem:
        _, noise, level = condition
        if not level or not isinstance(training, OrderingProblem):
            return training
        return training.with_noise(noise, level, self.stream(noise, level, repeat))

    def _by_people(self, split: Split, clean: Problem, damaged: Problem) -> Iterator[Fold[Problem]]:
        units, fold_of = np.unique(clean.units, return_inverse=True)
        in_folds = self.protocol.split == "folds"
        if in_folds:
            n_folds = min(self.protocol.folds, len(units))
            fold_of = folds_by_unit(clean.units, n_folds, self.stream("folds", split.repeat))
        is_one_fold = in_folds and not self.has_parts
        for number in [split.fold] if is_one_fold else range(fold_of.max() + 1):
            yield held_out(split._replace(fold=number), fold_of, clean, damaged)


def _by_items(
    split: Split, clean: Problem, damaged: Problem, rng: np.random.Generator
) -> list[Fold[Problem]]:
    assert isinstance(clean, OrderingProblem) and isinstance(damaged, OrderingProblem)
    return [Fold(*fold) for fold in on_unseen_items(split, clean, damaged, rng)]
