"""The driver: one method on one data set, with any tuning inside each training fold.

Both papers and users' experiments run through it.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.experiments.fold_maker import FoldMaker, Step
from rankwright.experiments.learner import Learner
from rankwright.experiments.metrics import MEASURES, Tally
from rankwright.experiments.orders import OrderingProblem
from rankwright.experiments.problems import Problem
from rankwright.experiments.protocol import NO_NOISE, Condition
from rankwright.experiments.splits import Fold, Split
from rankwright.experiments.trial import cross_validate
from rankwright.lazy import pd


class HeldOutPredictions(NamedTuple):
    """Predictions for some held-out rankings.

    Attributes:
        repeats: Each ranking's repeat.
        folds: Each ranking's fold.
        seconds: The time to tune, fit and predict.
        chosen: The setting that was chosen from the grid, as JSON.
        model: The estimator, as its last fit left it.
    """

    condition: Condition
    repeats: Array
    folds: Array
    asked: Problem
    predicted: Array
    seconds: float
    chosen: str
    model: Any

    def table(self) -> pd.DataFrame:
        """Return the predictions as they are saved."""
        missing, noise, level = self.condition
        keys = {"missing": np.full(len(self.folds), missing), "repeat": self.repeats}
        table = self.asked.table(self.predicted, keys | {"fold": self.folds})
        is_ordering = isinstance(self.asked, OrderingProblem)
        return table.assign(noise=noise, level=level) if is_ordering else table


class FoldScores(NamedTuple):
    """The scores on a held-out fold, or on all the folds of one small part."""

    missing: float
    repeat: int
    fold: int
    tau: float
    loss: float
    seconds: float
    chosen: str
    rho: float = np.nan
    noise: str = NO_NOISE
    level: float = 0.0


@dataclass(frozen=True)
class Run:
    """A method, and the folds that it is to be fitted to."""

    fold_maker: FoldMaker
    learner: Learner

    def scores(self, steps: Iterable[Step] | None = None) -> list[FoldScores]:
        """Run the given steps, or all, and return their scores."""
        chosen = self.fold_maker.steps() if steps is None else steps
        return [line for step in chosen for line in self.scored(self.answers(step))]

    def answers(self, step: Step) -> list[HeldOutPredictions]:
        """Fit and predict each of the step's folds."""
        is_untuned = not self.learner.grid
        if self.fold_maker.protocol.split == "leave-one-out" and is_untuned:
            return self._left_out(step) or list(self._fold_by_fold(step))
        return list(self._fold_by_fold(step))

    def scored(self, answers: Sequence[HeldOutPredictions]) -> list[FoldScores]:
        """Score one step's answers: a line for each fold, or for each part if there are parts."""
        if not answers:
            return []
        sizes = [len(answer.folds) for answer in answers]
        answer_of = np.repeat(np.arange(len(answers)), sizes)
        repeats = np.concatenate([answer.repeats for answer in answers])
        folds = np.concatenate([answer.folds for answer in answers])
        if self.fold_maker.has_parts:
            folds = np.zeros_like(folds)
        _, firsts, line_of = np.unique(
            repeats * (folds.max() + 1) + folds, return_index=True, return_inverse=True
        )
        by_ranking = Tally.joined([answer.asked.tally(answer.predicted) for answer in answers])
        tally = by_ranking.by_group(line_of, len(firsts))
        seconds_each = np.array([answer.seconds for answer in answers]) / sizes
        condition = answers[0].condition._asdict()
        columns = {
            "repeat": repeats[firsts].tolist(),
            "fold": folds[firsts].tolist(),
            "seconds": np.bincount(line_of, seconds_each[answer_of]).tolist(),
            "chosen": [answers[number].chosen for number in answer_of[firsts]],
            **{measure: tally.means(measure).tolist() for measure in MEASURES},
        }
        lines = zip(*columns.values(), strict=True)
        return [FoldScores(**condition, **dict(zip(columns, line, strict=True))) for line in lines]

    def fitted_to_all(self, step: Step) -> Any:
        """Return the estimator, fitted with the step's damage but with nothing held out."""
        split = Split(step.condition.missing, step.repeat, fold=-1)
        fold = Fold(split, self.fold_maker.damaged(step), self.fold_maker.clean(step))
        return self._fit_predict(self._tuned(fold), split, fold)[1]

    def _fold_by_fold(self, step: Step) -> Iterator[HeldOutPredictions]:
        for fold in self.fold_maker.folds(step):
            started = time.perf_counter()
            setting = self._tuned(fold)
            predicted, model = self._fit_predict(setting, fold.split, fold)
            seconds = time.perf_counter() - started
            n_asked = len(fold.held_out.units)
            repeats = np.full(n_asked, fold.split.repeat)
            folds = np.full(n_asked, fold.split.fold)
            chosen = json.dumps(setting, ensure_ascii=False, default=str)
            yield HeldOutPredictions(
                step.condition, repeats, folds, fold.held_out, predicted, seconds, chosen, model
            )

    def _left_out(self, step: Step) -> list[HeldOutPredictions]:
        """Run leave-one-out by the method's own shortcut. The list is empty if it has none."""
        clean = self.fold_maker.clean(step)
        training = self.fold_maker.damaged(step)
        if not (isinstance(clean, OrderingProblem) and isinstance(training, OrderingProblem)):
            return []
        started = time.perf_counter()
        model, rng = self._model({}, Split(step.condition.missing, step.repeat))
        predicted = training.leave_one_out(model, clean, rng)
        if predicted is None:
            return []
        seconds = time.perf_counter() - started
        parts = clean.parts if self.fold_maker.has_parts else np.array([step.repeat])
        n_folds = len(clean.rankings) // len(parts)
        repeats = np.repeat(parts, n_folds)
        folds = np.tile(np.arange(n_folds), len(parts))
        return [
            HeldOutPredictions(
                step.condition, repeats, folds, clean, predicted, seconds, "{}", model
            )
        ]

    def _tuned(self, outer: Fold[Problem]) -> dict[str, Any]:
        """Return the grid's best setting on inner splits of the same kind; of equals, the first."""
        settings = self.learner.settings()
        if len(settings) == 1:
            return settings[0]

        def predicted(setting: Mapping[str, Any], inner: Fold[Problem]) -> Array:
            return self._fit_predict(setting, outer.split, inner)[0]

        candidates = {at: partial(predicted, setting) for at, setting in enumerate(settings)}
        tallies: dict[int, list[Tally]] = {}
        for trial in cross_validate(candidates, self.fold_maker.inner_folds(outer)):
            tallies.setdefault(trial.method, []).append(trial.fold.held_out.tally(trial.predicted))
        measure = "rho" if isinstance(outer.training, OrderingProblem) else "tau"
        merits = [Tally.joined(of_setting).mean(measure) for of_setting in tallies.values()]
        return settings[int(np.nan_to_num(merits or [0]).argmax())]

    def _fit_predict(
        self, setting: Mapping[str, Any], outer: Split, fold: Fold[Problem]
    ) -> tuple[Array, Any]:
        model, rng = self._model(setting, outer)
        return fold.training.fit_predict(model, fold.held_out, rng), model

    def _model(self, setting: Mapping[str, Any], outer: Split) -> tuple[Any, np.random.Generator]:
        rng = self.fold_maker.stream("fit", *outer)
        return self.learner.build(setting, seed=int(rng.integers(2**31))), rng
