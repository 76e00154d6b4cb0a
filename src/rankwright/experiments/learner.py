"""A `Learner` builds a fresh estimator for every fit of a cross-validation."""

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

# Builds an estimator from two sets of arguments: those it gets only if it takes them, and the rest.
Factory: TypeAlias = Callable[[Mapping[str, Any], Mapping[str, Any]], Any]


@dataclass(frozen=True)
class Learner:
    """Holds all that is needed to build an estimator.

    Attributes:
        factory: The function that builds the estimator.
        options: Arguments that the estimator always gets.
        offered: Arguments that the estimator gets only if its constructor takes them.
        grid: For further arguments, the values to choose among inside each training fold.
        scale: Whether a label ranker gets its features standardised.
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
        # Seed the global generators too, for a class that takes no `random_state`.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        arguments = deepcopy({**self.options, **setting})
        model = self.factory({**self.offered, "random_state": seed}, arguments)
        return ScaledRanker(model) if self.scale else model


class ScaledRanker:
    """Wraps a label ranker, and standardises its features by the training rows."""

    def __init__(self, ranker: Any) -> None:
        self.ranker = ranker

    def fit(self, features: Any, ranks: Any) -> None:
        self.means = features.mean(axis=0)
        spreads = features.std(axis=0)
        self.spreads = spreads + (spreads == 0)
        self.ranker.fit((features - self.means) / self.spreads, ranks)

    def predict(self, features: Any) -> Any:
        return self.ranker.predict((features - self.means) / self.spreads)
