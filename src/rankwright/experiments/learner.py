"""A method as the driver takes it: a way to build a fresh estimator for every fit."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from rankwright.experiments.methods import Method, construct

# From the settings that an estimator gets if it takes them, and those that it gets in any case.
Factory: TypeAlias = Callable[[Mapping[str, Any], Mapping[str, Any]], Any]


@dataclass(frozen=True)
class Learner:
    """An estimator to be, with its settings.

    Attributes:
        factory: Makes the estimator.
        options: What it always gets.
        offered: Settings that it gets only if it takes them.
        grid: For further arguments, the values to choose among inside each training fold.
        scale: A label ranker gets its features standardised.
    """

    factory: Factory
    options: Mapping[str, Any] = field(default_factory=dict)
    offered: Mapping[str, Any] = field(default_factory=dict)
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    scale: bool = False

    @classmethod
    def of(cls, entry: Method, **offered: Any) -> Learner:
        """Return the learner for an entry of the registry."""
        return cls(partial(construct, entry.resolve()), entry.options, offered)

    def settings(self) -> list[dict[str, Any]]:
        """Return every combination of the grid. Without a grid there is one, which is empty."""
        return [
            dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())
        ]

    def build(self, setting: Mapping[str, Any], seed: int) -> Any:
        """Return an unfitted estimator with one of the `settings`."""
        # For a class that takes no `random_state`.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        arguments = deepcopy({**self.options, **setting})
        model = self.factory({**self.offered, "random_state": seed}, arguments)
        return ScaledRanker(model) if self.scale else model


class ScaledRanker:
    """A label ranker that gets its features standardised by the training rows."""

    def __init__(self, ranker: Any) -> None:
        self.ranker = ranker

    def fit(self, features: Any, ranks: Any) -> None:
        self.means = features.mean(axis=0)
        spreads = features.std(axis=0)
        self.spreads = spreads + (spreads == 0)
        self.ranker.fit((features - self.means) / self.spreads, ranks)

    def predict(self, features: Any) -> Any:
        return self.ranker.predict((features - self.means) / self.spreads)
