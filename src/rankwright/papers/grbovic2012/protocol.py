"""This module runs the slides' cross-validation.

Methods train on rankings from which labels were deleted, and are tested on complete ones.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rankwright.experiments.fold_maker import FoldMaker, Step
from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import RankerEntry, Task
from rankwright.experiments.run import HeldOutPredictions, Run


class FoldLoss(NamedTuple):
    """Holds the Kendall loss on one fold's held-out rows, and the seconds to fit and predict."""

    task: Task
    dataset: str
    missing: float
    method: str
    fold: int
    loss: float
    repeat: int
    seconds: float


@dataclass(frozen=True)
class RankerTasks:
    """Runs one method on one data set, for clustering, for prediction or for both.

    Attributes:
        fold_maker: The source of the data set's folds.
        method: The method's name.
        entry: The method's entry in the registry.
        offered: Arguments that its constructor gets only if it takes them.
    """

    fold_maker: FoldMaker
    method: str
    entry: RankerEntry
    offered: Mapping[str, Any]

    def run(self, task: Task) -> Run:
        """Return the `Run` for a task. For prediction, the number of clusters is not limited."""
        limit = {"n_clusters": None} if task == "prediction" else {}
        return Run(self.fold_maker, Learner.of(self.entry, **{**self.offered, **limit}))

    def losses(self, steps: Iterable[Step]) -> list[FoldLoss]:
        """Return the loss for each of the method's tasks in each step."""
        dataset = self.fold_maker.dataset
        rows = []
        for step in steps:
            for task, predictions in self._predictions(step):
                loss = predictions.held_out.tally(predictions.predicted).mean("loss")
                keys = (task, dataset, step.condition.missing, self.method, step.fold)
                rows.append(FoldLoss(*keys, loss, step.repeat, predictions.seconds))
        return sorted(rows, key=lambda row: row.task)

    def _predictions(self, step: Step) -> Iterator[tuple[Task, HeldOutPredictions]]:
        shared = None
        for task in self.entry.tasks:
            (predictions,) = [shared] if shared else self.run(task).predict(step)
            yield task, predictions
            if self.entry.shares_fit and task == "clustering":
                shared = _unconstrained(predictions)


def _unconstrained(clustering: HeldOutPredictions) -> HeldOutPredictions | None:
    """Return the predictions for the task `prediction`, if the clustering fit can give them."""
    model = clustering.model.unconstrained()
    if model is None:
        return None
    assert isinstance(clustering.held_out, LabelProblem)
    return clustering._replace(predicted=model.predict(clustering.held_out.features), model=model)
