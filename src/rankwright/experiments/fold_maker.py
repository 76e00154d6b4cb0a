"""This module splits a data set into folds, and damages the training rankings as asked.

To damage rankings is to delete labels from them or to add noise. Folds and damage depend only on
the seed and the data set's name, so every method gets the same ones.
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
    """Identifies one unit of work: one fold, or all the folds of a leave-one-out.

    In a data set of many small parts, a step covers a whole block, and `repeat` is that block's
    number.
    """

    condition: Condition
    repeat: int = 0
    fold: int = 0


@dataclass(frozen=True)
class FoldMaker:
    """Makes the folds of one data set.

    Most data sets are a single problem. Some consist of many small, independent problems, called
    parts, and each part is fitted separately. Parts of the same shape are stored together as a
    block.

    Attributes:
        dataset: The data set's name.
        blocks: The single problem, or one block for each shape of part.
        protocol: How to split and damage the data.
        seed: The master seed.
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
        """The ratio of held-out to training rankings, which the corrected t-test needs."""
        if self.has_parts:
            return 0.0
        n_respondents = len(np.unique(self.blocks[0].units))
        n_folds = {"folds": self.protocol.folds, "unseen-items": 2, "leave-one-out": n_respondents}
        return 1 / (n_folds[self.protocol.split] - 1)

    def stream(self, *purpose: object) -> np.random.Generator:
        """Return this data set's random generator for one purpose."""
        return stream(self.seed, "experiment", self.dataset, *purpose)

    def steps(self) -> list[Step]:
        protocol = self.protocol
        if self.has_parts:
            return [Step(*step) for step in product(protocol.conditions, range(len(self.blocks)))]
        repeats = 1 if protocol.split == "leave-one-out" else protocol.repeats
        folds = protocol.folds if protocol.split == "folds" else 1
        return [Step(*step) for step in product(protocol.conditions, range(repeats), range(folds))]

    def clean(self, step: Step) -> Problem:
        """Return all the step's rankings, undamaged."""
        return self.blocks[step.repeat if self.has_parts else 0]

    def damaged(self, step: Step) -> Problem:
        """Return all the step's rankings, with the step's deletions and noise."""
        return self._with_noise(step.condition, step.repeat, self._with_deletions(step))

    def folds(self, step: Step) -> Iterator[Fold[Problem]]:
        """Yield the step's folds. A part's folds have the part's number as their repeat."""
        clean = self.clean(step)
        missing = step.condition.missing
        # Attribute noise makes new items, so a split by items comes before the noise.
        is_by_items = self.protocol.split == "unseen-items"
        damaged = self._with_deletions(step) if is_by_items else self.damaged(step)
        pieces = [(step.repeat, clean, damaged)]
        if self.has_parts:
            assert isinstance(clean, OrderingProblem) and isinstance(damaged, OrderingProblem)
            numbered = enumerate(clean.parts.tolist())
            pieces = [
                (number, clean.part(index), damaged.part(index)) for index, number in numbered
            ]
        for repeat, clean_piece, damaged_piece in pieces:
            split = Split(missing, repeat, step.fold)
            if not is_by_items:
                yield from self._split_by_people(split, clean_piece, damaged_piece)
                continue
            for fold in _split_by_items(
                split, clean_piece, damaged_piece, self.stream("folds", repeat)
            ):
                yield fold._replace(
                    training=self._with_noise(step.condition, repeat, fold.training)
                )

    def inner_folds(self, outer: Fold[Problem]) -> list[Fold[Problem]]:
        """Split a fold's training rows for tuning, in the same way as the protocol splits."""
        rng = self.stream("inner", *outer.split)
        training = outer.training
        count = self.protocol.inner_folds
        if self.protocol.split == "unseen-items":
            splits = (_split_by_items(Split(), training, training, rng) for _ in range(count))
            return [fold for folds in splits for fold in folds]
        return every_fold(folds_by_unit(training.units, count, rng), training)

    def _with_deletions(self, step: Step) -> Problem:
        missing = step.condition.missing
        return self.clean(step).with_missing(missing, self.stream("delete", missing, step.repeat))

    def _with_noise(self, condition: Condition, repeat: int, training: Problem) -> Problem:
        _, noise, level = condition
        if not level or not isinstance(training, OrderingProblem):
            return training
        return training.with_noise(noise, level, self.stream(noise, level, repeat))

    def _split_by_people(
        self, split: Split, clean: Problem, damaged: Problem
    ) -> Iterator[Fold[Problem]]:
        units, fold_of = np.unique(clean.units, return_inverse=True)
        in_folds = self.protocol.split == "folds"
        if in_folds:
            n_folds = min(self.protocol.folds, len(units))
            fold_of = folds_by_unit(clean.units, n_folds, self.stream("folds", split.repeat))
        is_one_fold = in_folds and not self.has_parts
        for number in [split.fold] if is_one_fold else range(fold_of.max() + 1):
            yield held_out(split._replace(fold=number), fold_of, clean, damaged)


def _split_by_items(
    split: Split, clean: Problem, damaged: Problem, rng: np.random.Generator
) -> list[Fold[Problem]]:
    assert isinstance(clean, OrderingProblem) and isinstance(damaged, OrderingProblem)
    return [Fold(*fold) for fold in on_unseen_items(split, clean, damaged, rng)]
