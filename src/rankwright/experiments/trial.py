"""One method on one data set: repeated cross-validation, with tuning inside each training fold."""

import json
import random
import time
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.contenders import build, class_of
from rankwright.experiments.design import Contender, Protocol
from rankwright.experiments.problems import Problem, Tally
from rankwright.rankings.folds import assign_folds


class Split(NamedTuple):
    """The rate at which training labels are missing, and which fold of which repeat is held out."""

    missing: float
    repeat: int
    fold: int


class Scored(NamedTuple):
    """The scores on a held-out fold, and as JSON the setting that was `chosen` from the grid."""

    missing: float
    repeat: int
    fold: int
    tau: float
    loss: float
    seconds: float
    chosen: str


class Results(NamedTuple):
    scores: list[Scored]
    predictions: pd.DataFrame


def splits_of(protocol: Protocol) -> list[Split]:
    every = product(protocol.missing, range(protocol.repeats), range(protocol.folds))
    return [Split(*split) for split in every]


def folds_of(problem: Problem, n_folds: int, rng: np.random.Generator) -> Array:
    """Each ranking's fold."""
    units, unit_of = np.unique(problem.units, return_inverse=True)
    folds: Array = assign_folds(len(units), n_folds, rng)[unit_of]
    return folds


@dataclass(frozen=True)
class Trial:
    """Folds and deletions depend on the seed and the data set's name, so comparisons are paired."""

    dataset: str
    problem: Problem
    contender: Contender
    protocol: Protocol
    seed: int

    def run(self, splits: Iterable[Split]) -> Results:
        scores = []
        tables = []
        for split in splits:
            scored, table = self._held_out(split)
            scores.append(scored)
            keys = pd.DataFrame(split._asdict(), index=table.index)
            tables.append(pd.concat([keys, table], axis=1))
        return Results(scores, pd.concat(tables, ignore_index=True))

    @cached_property
    def _estimator(self) -> Any:
        return class_of(self.contender)

    @cached_property
    def _offered(self) -> dict[str, Any]:
        ties = {"ties": True} if self.contender.offers_ties and self.problem.has_ties else {}
        return {**self.contender.offered, **ties}

    def _stream(self, *purpose: object) -> np.random.Generator:
        return stream(self.seed, "experiment", self.dataset, *purpose)

    def _held_out(self, split: Split) -> tuple[Scored, pd.DataFrame]:
        folds = folds_of(self.problem, self.protocol.folds, self._stream("folds", split.repeat))
        deleting = self._stream("delete", split.missing, split.repeat)
        training = self.problem.with_missing(split.missing, deleting).take(folds != split.fold)
        asked = self.problem.take(folds == split.fold)
        _ = self._estimator  # importing is no part of the seconds
        started = time.perf_counter()
        setting = self._tuned(training, split)
        predicted = self._predicted(setting, training, asked, split)
        seconds = time.perf_counter() - started
        tally = asked.tally(predicted)
        chosen = json.dumps(setting, ensure_ascii=False, default=str)
        return Scored(*split, tally.tau, tally.loss, seconds, chosen), asked.table(predicted)

    def _tuned(self, training: Problem, split: Split) -> dict[str, Any]:
        """The grid's setting with the highest τₓ over inner folds; of equals, the first."""
        grid = self.contender.grid
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        if len(settings) == 1:
            return settings[0]
        folds = folds_of(training, self.protocol.inner_folds, self._stream("inner", *split))

        def inner_tau(setting: Mapping[str, Any]) -> float:
            total = Tally()
            for fold in np.unique(folds):
                asked = training.take(folds == fold)
                predicted = self._predicted(setting, training.take(folds != fold), asked, split)
                total = total.plus(asked.tally(predicted))
            return total.tau

        return max(settings, key=inner_tau)

    def _predicted(
        self, setting: Mapping[str, Any], training: Problem, asked: Problem, split: Split
    ) -> Array:
        rng = self._stream("fit", *split)
        seed = int(rng.integers(2**31))
        # For a class that takes no `random_state`.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        arguments = deepcopy({**self.contender.options, **setting})
        model = build(self._estimator, {**self._offered, "random_state": seed}, arguments)
        return training.fit_predict(model, asked, rng)
