"""This module runs several methods on the same folds, and times them."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from rankwright.arrays import Array
from rankwright.experiments.splits import Data, Fold

Name = TypeVar("Name")
T = TypeVar("T")


class Timed(NamedTuple, Generic[T]):
    """Holds a result, and the seconds that it took to compute."""

    answer: T
    seconds: float


# A predictor learns from a fold's training rows and predicts its held-out rows. It returns None to
# skip a fold, and `Timed` if it measures its own time, as one that runs in another process must.
Predictor: TypeAlias = Callable[[Fold[Data]], Array | Timed[Array] | None]


class Trial(NamedTuple, Generic[Name, Data]):
    """Holds what one method predicted for one fold, and the seconds to fit and predict."""

    method: Name
    fold: Fold[Data]
    predicted: Array
    seconds: float


def cross_validate(
    methods: Mapping[Name, Predictor[Data]], folds: Iterable[Fold[Data]]
) -> Iterator[Trial[Name, Data]]:
    """Run every method on each fold in turn, so that their results are paired."""
    for fold in folds:
        for name, predict in methods.items():
            started = time.perf_counter()
            answer = predict(fold)
            if isinstance(answer, Timed):
                yield Trial(name, fold, *answer)
            elif answer is not None:
                yield Trial(name, fold, answer, time.perf_counter() - started)
