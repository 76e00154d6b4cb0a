"""One method on one data set: repeated splits, with tuning inside each training part."""

import json
import random
import time
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError
from rankwright.experiments.conditions import Condition
from rankwright.experiments.methods import construct
from rankwright.experiments.metrics import Tally
from rankwright.experiments.orders import OrderingProblem, on_unseen_items
from rankwright.experiments.problems import NOTHING_TO_LEARN, Problem
from rankwright.experiments.splits import Fold, Split, every_fold, folds_by_unit, held_out
from rankwright.experiments.trial import cross_validate
from rankwright.studies.contenders import Scaled, class_of
from rankwright.studies.design import Contender, Protocol


class Step(NamedTuple):
    """What gives one line of scores, or under leave-one-out a line for each respondent.

    In a data set of many parts, `repeat` is the part, and all its folds are one step.
    """

    condition: Condition
    repeat: int = 0
    fold: int = 0


class Scored(NamedTuple):
    """The scores on a held-out fold, and as JSON the setting that was `chosen` from the grid."""

    missing: float
    repeat: int
    fold: int
    tau: float
    loss: float
    seconds: float
    chosen: str
    rho: float = np.nan
    noise: str = Condition().noise
    level: float = 0.0


class Results(NamedTuple):
    scores: list[Scored]
    predictions: pd.DataFrame


class _Answer(NamedTuple):
    fold: int
    asked: Problem
    predicted: Array
    seconds: float
    chosen: str


@dataclass(frozen=True)
class Run:
    """Folds and damage depend on the seed and the data set's name, so comparisons are paired."""

    dataset: str
    problem: Problem
    contender: Contender
    protocol: Protocol
    seed: int

    def steps(self) -> list[Step]:
        protocol = self.protocol
        repeats = 1 if protocol.split == "leave-one-out" else protocol.repeats
        folds = protocol.folds if protocol.split == "folds" and not self._n_parts else 1
        every = product(protocol.conditions, range(self._n_parts or repeats), range(folds))
        return [Step(*step) for step in every]

    @property
    def overlap(self) -> float:
        """The held-out rankings over the training ones, for the corrected t-test."""
        if self._n_parts:
            return 0.0
        n_folds = {"folds": self.protocol.folds, "unseen-items": 2}
        return 1 / (n_folds.get(self.protocol.split, len(np.unique(self.problem.units))) - 1)

    def results(self, steps: Iterable[Step]) -> Results:
        _ = self._estimator  # importing is no part of the seconds
        scores = []
        tables = []
        for step in steps:
            answers = list(self._answers(step))
            lines = [answers] if self._n_parts else [[answer] for answer in answers]
            scores += [self._scored(step, line) for line in lines if line]
            tables += [self._table(step, answer) for answer in answers]
        if not scores:
            raise RankwrightError(NOTHING_TO_LEARN)
        return Results(scores, pd.concat(tables, ignore_index=True))

    @cached_property
    def _n_parts(self) -> int:
        return self.problem.n_parts if isinstance(self.problem, OrderingProblem) else 0

    @cached_property
    def _estimator(self) -> Any:
        return class_of(self.contender)

    @cached_property
    def _offered(self) -> dict[str, Any]:
        ties = {"ties": True} if self.contender.offers_ties and self.problem.has_ties else {}
        return {**self.contender.offered, **ties}

    def _stream(self, *purpose: object) -> np.random.Generator:
        return stream(self.seed, "experiment", self.dataset, *purpose)

    def _scored(self, step: Step, answers: list[_Answer]) -> Scored:
        tally = sum((one.asked.tally(one.predicted) for one in answers), Tally())
        return Scored(
            **step.condition._asdict(),
            repeat=step.repeat,
            fold=0 if self._n_parts else answers[0].fold,
            tau=tally.tau,
            loss=tally.loss,
            rho=tally.rho,
            seconds=sum(answer.seconds for answer in answers),
            chosen=answers[0].chosen,
        )

    def _table(self, step: Step, answer: _Answer) -> pd.DataFrame:
        table = answer.asked.table(answer.predicted)
        keys = {"missing": step.condition.missing, "repeat": step.repeat, "fold": answer.fold}
        table = pd.concat([pd.DataFrame(keys, index=table.index), table], axis=1)
        if not isinstance(self.problem, OrderingProblem):
            return table
        return table.assign(noise=step.condition.noise, level=step.condition.level)

    def _answers(self, step: Step) -> Iterator[_Answer]:
        problem, damaged = self._clean_and_damaged(step)
        if self.protocol.split == "leave-one-out" and (
            quick := self._left_out(step, problem, damaged)
        ):
            yield from quick
            return
        chosen = {}

        def tune_and_predict(fold: Fold[Problem]) -> Array:
            setting = self._tuned(fold)
            chosen[fold.split] = json.dumps(setting, ensure_ascii=False, default=str)
            return self._predicted(setting, fold.split, fold)

        for trial in cross_validate({None: tune_and_predict}, self._folds(step, problem, damaged)):
            split, _, asked = trial.fold
            yield _Answer(split.fold, asked, trial.predicted, trial.seconds, chosen[split])

    def _clean_and_damaged(self, step: Step) -> tuple[Problem, Problem]:
        missing = step.condition.missing
        problem = self.problem
        if self._n_parts and isinstance(problem, OrderingProblem):
            problem = problem.part(step.repeat)
        return problem, problem.with_missing(missing, self._stream("delete", missing, step.repeat))

    def _noisy(self, step: Step, training: Problem) -> Problem:
        _, noise, level = step.condition
        if not level or not isinstance(training, OrderingProblem):
            return training
        return training.with_noise(noise, level, self._stream(noise, level, step.repeat))

    def _folds(self, step: Step, problem: Problem, damaged: Problem) -> Iterator[Fold[Problem]]:
        dealing = self._stream("folds", step.repeat)
        split = Split(step.condition.missing, step.repeat, step.fold)
        if self.protocol.split == "unseen-items":
            for fold in _on_unseen_items(split, problem, damaged, dealing):
                yield fold._replace(training=self._noisy(step, fold.training))
            return
        units, fold_of = np.unique(problem.units, return_inverse=True)
        if self.protocol.split == "folds":
            fold_of = folds_by_unit(problem.units, min(self.protocol.folds, len(units)), dealing)
        is_one_fold = self.protocol.split == "folds" and not self._n_parts
        noisy = self._noisy(step, damaged)
        for number in [step.fold] if is_one_fold else range(fold_of.max() + 1):
            yield held_out(split._replace(fold=number), fold_of, problem, noisy)

    def _left_out(self, step: Step, problem: Problem, damaged: Problem) -> list[_Answer]:
        """Leave-one-out by the method's own shortcut, if it has one and nothing is to be tuned."""
        training = self._noisy(step, damaged)
        if self.contender.grid or not isinstance(training, OrderingProblem):
            return []
        assert isinstance(problem, OrderingProblem)
        started = time.perf_counter()
        model, rng = self._model({}, Split(step.condition.missing, step.repeat))
        predicted = training.leave_one_out(model, problem, rng)
        if predicted is None:
            return []
        seconds = time.perf_counter() - started
        if self._n_parts:
            return [_Answer(0, problem, predicted.ravel(), seconds, "{}")]
        return [
            _Answer(row, problem.take(np.array([row])), ranks, seconds / len(predicted), "{}")
            for row, ranks in enumerate(predicted)
        ]

    def _tuned(self, outer: Fold[Problem]) -> dict[str, Any]:
        """The grid's best setting on inner splits of the same kind; of equals, the first."""
        grid = self.contender.grid
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        if len(settings) == 1:
            return settings[0]
        candidates = {
            number: partial(self._predicted, setting, outer.split)
            for number, setting in enumerate(settings)
        }
        totals = dict.fromkeys(candidates, Tally())
        for trial in cross_validate(candidates, self._inner_folds(outer)):
            totals[trial.method] += trial.fold.held_out.tally(trial.predicted)
        by_rho = isinstance(self.problem, OrderingProblem)
        merits = [total.rho if by_rho else total.tau for total in totals.values()]
        return settings[int(np.nan_to_num(merits).argmax())]

    def _inner_folds(self, outer: Fold[Problem]) -> list[Fold[Problem]]:
        dealing = self._stream("inner", *outer.split)
        training = outer.training
        if self.protocol.split == "unseen-items":
            repeats = range(self.protocol.inner_folds)
            return [
                one
                for _ in repeats
                for one in _on_unseen_items(Split(), training, training, dealing)
            ]
        return every_fold(
            folds_by_unit(training.units, self.protocol.inner_folds, dealing), training
        )

    def _predicted(self, setting: Mapping[str, Any], outer: Split, fold: Fold[Problem]) -> Array:
        model, rng = self._model(setting, outer)
        return fold.training.fit_predict(model, fold.held_out, rng)

    def _model(self, setting: Mapping[str, Any], outer: Split) -> tuple[Any, np.random.Generator]:
        rng = self._stream("fit", *outer)
        seed = int(rng.integers(2**31))
        # For a class that takes no `random_state`.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        arguments = deepcopy({**self.contender.options, **setting})
        model = construct(self._estimator, {**self._offered, "random_state": seed}, arguments)
        return Scaled(model) if self.contender.scale else model, rng


def _on_unseen_items(
    split: Split, problem: Problem, damaged: Problem, rng: np.random.Generator
) -> list[Fold[Problem]]:
    assert isinstance(problem, OrderingProblem) and isinstance(damaged, OrderingProblem)
    return [Fold(*fold) for fold in on_unseen_items(split, problem, damaged, rng)]
