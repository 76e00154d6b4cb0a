"""The scripts on label ranking use these functions to build their work from their parameters."""

from collections.abc import Mapping
from typing import Any

from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.methods import RankerEntry
from rankwright.experiments.protocol import Protocol
from rankwright.papers.grbovic2012.protocol import RankerTasks


def fold_maker_of(params: Any, dataset: str, path: str) -> FoldMaker:
    """Return the folds of the data set in a file. `params` has the `protocol` and the `seed`."""
    return FoldMaker(dataset, [LabelProblem.load(path)], Protocol(**params.protocol), params.seed)


def ranker_tasks(params: Any, dataset: str, path: str, offered: Mapping[str, Any]) -> RankerTasks:
    """Return a method's tasks on that data set. `params` also has its `name` and `entry`."""
    fold_maker = fold_maker_of(params, dataset, path)
    return RankerTasks(fold_maker, params.name, RankerEntry(**params.entry), offered)
