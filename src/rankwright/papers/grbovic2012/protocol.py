"""The slides' cross-validation: partial rankings to train on, complete ones to test."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rankwright.arrays import Array, stream
from rankwright.experiments.label_data import Folded, LabelData
from rankwright.experiments.methods import RankerEntry, Task, build
from rankwright.experiments.splits import Fold, Split
from rankwright.experiments.trial import Timed, cross_validate
from rankwright.rankings.distances import kendall_loss

_NO_FOLD = -1


class FoldLoss(NamedTuple):
    """The Kendall loss on one fold's held-out rows, and the seconds to fit and predict."""

    task: Task
    dataset: str
    missing: float
    method: str
    fold: int
    loss: float
    seconds: float


@dataclass(frozen=True)
class RankerRun:
    """One method on one data set. Its constructor may take any of the `offered` settings."""

    dataset: str
    folded: Folded
    method: str
    entry: RankerEntry
    offered: Mapping[str, int]
    seed: int
    # The clustering fit of a split, until prediction has used it.
    _shared: dict[Split, Timed[Any]] = field(default_factory=dict, init=False)

    def losses(self, splits: Iterable[Split]) -> list[FoldLoss]:
        """For each of the method's tasks on each split."""
        by_task = {"clustering": self._cluster, "prediction": self._predict}
        predictors = {task: by_task[task] for task in self.entry.tasks}
        lines = []
        for trial in cross_validate(predictors, map(self.folded.fold, splits)):
            missing, _, fold = trial.fold.split
            loss = kendall_loss(trial.fold.held_out.ranks, trial.predicted)
            keys = (trial.method, self.dataset, missing, self.method, fold)
            lines.append(FoldLoss(*keys, loss, trial.seconds))
        return sorted(lines, key=lambda line: line.task)

    def redrawn(self) -> "RankerRun":
        """A second run on the same rows, with other folds, deletions and random starts."""
        seed = int(stream(self.seed, "second run").integers(2**31))
        data, partial, n_folds = self.folded.data, self.folded.partial, self.folded.n_folds
        folded = Folded.draw(self.dataset, data, partial, n_folds, seed)
        return replace(self, folded=folded, seed=seed)

    def cluster_all_rows(self, missing: float) -> Any:
        """The clusterer, fitted with no fold held out."""
        return self._fit(self.folded.fold(Split(missing, fold=_NO_FOLD)), self.offered).answer

    def _cluster(self, fold: Fold[LabelData]) -> Timed[Array]:
        fit = self._fit(fold, self.offered)
        if self.entry.shares_fit and (model := fit.answer.unconstrained()) is not None:
            self._shared[fold.split] = Timed(model, fit.seconds)
        return _predicted(fit, fold)

    def _predict(self, fold: Fold[LabelData]) -> Timed[Array]:
        fit = self._shared.pop(fold.split, None)
        return _predicted(fit or self._fit(fold, {**self.offered, "n_clusters": None}), fold)

    def _fit(self, fold: Fold[LabelData], offered: Mapping[str, int | None]) -> Timed[Any]:
        rng = stream(self.seed, "fit", self.dataset, fold.split.missing, fold.split.fold)
        model = build(self.entry, **offered, random_state=int(rng.integers(2**31)))
        started = time.perf_counter()
        model.fit(*fold.training)
        return Timed(model, time.perf_counter() - started)


def _predicted(fit: Timed[Any], fold: Fold[LabelData]) -> Timed[Array]:
    started = time.perf_counter()
    ranks = fit.answer.predict(fold.held_out.features)
    return Timed(ranks, fit.seconds + time.perf_counter() - started)
