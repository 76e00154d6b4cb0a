"""This module cross-validates one method on one data set, tuning it inside each training fold.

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
    """Holds a method's predictions for some held-out rankings.

    Attributes:
        condition: How the training rankings were damaged.
        repeats: Each held-out ranking's repeat.
        folds: Each held-out ranking's fold.
        held_out: The held-out rankings.
        predicted: The predicted ranks.
        seconds: The time to tune, fit and predict.
        chosen: The setting that was chosen from the grid, as JSON.
        model: The estimator after its last fit.
    """

    condition: Condition
    repeats: Array
    folds: Array
    held_out: Problem
    predicted: Array
    seconds: float
    chosen: str
    model: Any

    def table(self) -> pd.DataFrame:
        """Return the predictions as they are saved."""
        missing, noise, level = self.condition
        keys = {"missing": np.full(len(self.folds), missing), "repeat": self.repeats}
        table = self.held_out.table(self.predicted, keys | {"fold": self.folds})
        is_ordering = isinstance(self.held_out, OrderingProblem)
        return table.assign(noise=noise, level=level) if is_ordering else table


class FoldScores(NamedTuple):
    """Holds the scores on one held-out fold, or on all the folds of one small part."""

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
    """Pairs a method with the folds on which it is to be cross-validated."""

    fold_maker: FoldMaker
    learner: Learner

    def scores(self, steps: Iterable[Step] | None = None) -> list[FoldScores]:
        """Run the given steps, or all, and return their scores."""
        steps = self.fold_maker.steps() if steps is None else steps
        return [row for step in steps for row in self.score(self.predict(step))]

    def predict(self, step: Step) -> list[HeldOutPredictions]:
        """Fit and predict each of the step's folds."""
        is_untuned = not self.learner.grid
        if self.fold_maker.protocol.split == "leave-one-out" and is_untuned:
            return self._fast_leave_one_out(step) or list(self._fold_by_fold(step))
        return list(self._fold_by_fold(step))

    def score(self, predictions: Sequence[HeldOutPredictions]) -> list[FoldScores]:
        """Score one step's predictions, with a row for each fold, or for each part if any."""
        if not predictions:
            return []
        sizes = [len(batch.folds) for batch in predictions]
        batch_of_ranking = np.repeat(np.arange(len(predictions)), sizes)
        repeats = np.concatenate([batch.repeats for batch in predictions])
        folds = np.concatenate([batch.folds for batch in predictions])
        if self.fold_maker.has_parts:
            folds = np.zeros_like(folds)
        _, first_rankings, row_of_ranking = np.unique(
            repeats * (folds.max() + 1) + folds, return_index=True, return_inverse=True
        )
        by_ranking = Tally.joined([batch.held_out.tally(batch.predicted) for batch in predictions])
        tally = by_ranking.by_group(row_of_ranking, len(first_rankings))
        seconds_each = np.array([batch.seconds for batch in predictions]) / sizes
        condition = predictions[0].condition._asdict()
        columns = {
            "repeat": repeats[first_rankings].tolist(),
            "fold": folds[first_rankings].tolist(),
            "seconds": np.bincount(row_of_ranking, seconds_each[batch_of_ranking]).tolist(),
            "chosen": [predictions[number].chosen for number in batch_of_ranking[first_rankings]],
            **{measure: tally.means(measure).tolist() for measure in MEASURES},
        }
        rows = zip(*columns.values(), strict=True)
        return [FoldScores(**condition, **dict(zip(columns, row, strict=True))) for row in rows]

    def fitted_to_all(self, step: Step) -> Any:
        """Return the estimator fitted to all the step's damaged rankings, with none held out."""
        split = Split(step.condition.missing, step.repeat, fold=-1)
        fold = Fold(split, self.fold_maker.damaged(step), self.fold_maker.clean(step))
        return self._fit_predict(self._best_setting(fold), split, fold)[1]

    def _fold_by_fold(self, step: Step) -> Iterator[HeldOutPredictions]:
        for fold in self.fold_maker.folds(step):
            started = time.perf_counter()
            setting = self._best_setting(fold)
            predicted, model = self._fit_predict(setting, fold.split, fold)
            seconds = time.perf_counter() - started
            n_held_out = len(fold.held_out.units)
            repeats = np.full(n_held_out, fold.split.repeat)
            folds = np.full(n_held_out, fold.split.fold)
            chosen = json.dumps(setting, ensure_ascii=False, default=str)
            yield HeldOutPredictions(
                step.condition, repeats, folds, fold.held_out, predicted, seconds, chosen, model
            )

    def _fast_leave_one_out(self, step: Step) -> list[HeldOutPredictions]:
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

    def _best_setting(self, outer: Fold[Problem]) -> dict[str, Any]:
        """Return the grid's setting that scores best on the inner folds. The first wins a tie."""
        settings = self.learner.settings()
        if len(settings) == 1:
            return settings[0]

        def predicted(setting: Mapping[str, Any], inner: Fold[Problem]) -> Array:
            return self._fit_predict(setting, outer.split, inner)[0]

        candidates = {index: partial(predicted, setting) for index, setting in enumerate(settings)}
        tallies: dict[int, list[Tally]] = {}
        for trial in cross_validate(candidates, self.fold_maker.inner_folds(outer)):
            tallies.setdefault(trial.method, []).append(trial.fold.held_out.tally(trial.predicted))
        measure = "rho" if isinstance(outer.training, OrderingProblem) else "tau"
        mean_scores = [
            Tally.joined(setting_tallies).mean(measure) for setting_tallies in tallies.values()
        ]
        return settings[int(np.nan_to_num(mean_scores or [0]).argmax())]

    def _fit_predict(
        self, setting: Mapping[str, Any], outer: Split, fold: Fold[Problem]
    ) -> tuple[Array, Any]:
        model, rng = self._model(setting, outer)
        return fold.training.fit_predict(model, fold.held_out, rng), model

    def _model(self, setting: Mapping[str, Any], outer: Split) -> tuple[Any, np.random.Generator]:
        rng = self.fold_maker.stream("fit", *outer)
        return self.learner.build(setting, seed=int(rng.integers(2**31))), rng
