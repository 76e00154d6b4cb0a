"""The slides' cross-validation: partial rankings to train on, complete ones to test."""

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
    """The Kendall loss on one fold's held-out rows, and the seconds to fit and predict."""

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
    """One method's tasks on one data set. Its constructor may take the `offered` settings."""

    fold_maker: FoldMaker
    method: str
    entry: RankerEntry
    offered: Mapping[str, Any]

    def run(self, task: Task) -> Run:
        """Return the driver's run for a task. Prediction has no limit on the clusters."""
        limit = {"n_clusters": None} if task == "prediction" else {}
        return Run(self.fold_maker, Learner.of(self.entry, **{**self.offered, **limit}))

    def losses(self, steps: Iterable[Step]) -> list[FoldLoss]:
        """Return a line for each of the method's tasks in each step."""
        lines = []
        for step in steps:
            for task, answer in self._answers(step):
                loss = answer.asked.tally(answer.predicted).mean("loss")
                keys = (
                    task,
                    self.fold_maker.dataset,
                    step.condition.missing,
                    self.method,
                    step.fold,
                )
                lines.append(FoldLoss(*keys, loss, step.repeat, answer.seconds))
        return sorted(lines, key=lambda line: line.task)

    def _answers(self, step: Step) -> Iterator[tuple[Task, HeldOutPredictions]]:
        shared = None
        for task in self.entry.tasks:
            (answer,) = [shared] if shared else self.run(task).answers(step)
            yield task, answer
            if self.entry.shares_fit and task == "clustering":
                shared = _unconstrained(answer)


def _unconstrained(clustering: HeldOutPredictions) -> HeldOutPredictions | None:
    """Return the answer for prediction, if the clustering's fit already holds it."""
    model = clustering.model.unconstrained()
    if model is None:
        return None
    assert isinstance(clustering.asked, LabelProblem)
    return clustering._replace(predicted=model.predict(clustering.asked.features), model=model)
