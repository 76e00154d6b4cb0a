"""The ways to train MM-PL as published.

The slides give the model and its likelihood. They do not say how many prototypes it has, how
training starts, or when it stops. A `Recipe` settles those, and `selection` chooses among recipes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.mmpl.prototypes import (
    Batch,
    Prototypes,
    Schedule,
    annealed,
    batches_of,
    reassigned,
    started,
)
from rankwright.label_ranking.mmpl.starts import merged
from rankwright.rankings.data import Rankings

# The start that first trains every prototype as a cluster of its own, and then merges them.
MERGED = "merged"


# Training may stop after either stage. While σ² is large the borders between clusters stay smooth,
# so the early stop suits noisy data, and the late one suits data with fine structure.
STAGES = (
    Schedule(18, 60, 720, 16.0, 6.0, position_rate=0.08, score_rate=0.1),
    Schedule(18, 60, 720, 6.0, 0.3, position_rate=0.05, score_rate=0.1),
)
BEFORE_MERGING = Schedule(24, 80, 960, 4.0, 0.3, position_rate=0.05, score_rate=0.1)
AFTER_MERGING = Schedule(9, 30, 360, 0.3, 0.1, position_rate=0.01, score_rate=0.1)


class Recipe(NamedTuple):
    """The size of a model and its start. With `n_clusters` None, each prototype is a cluster."""

    n_prototypes: int
    n_clusters: int | None
    start: str


ONE_CLUSTER = Recipe(n_prototypes=1, n_clusters=1, start="features")


class TrainingRows(NamedTuple):
    """Standardised features with their rankings, whole and cut into batches."""

    features: Array
    rankings: Rankings
    batches: list[Batch]

    @classmethod
    def of(cls, features: Array, rankings: Rankings, rng: np.random.Generator) -> TrainingRows:
        return cls(features, rankings, batches_of(features, rankings, rng))


def training_path(
    recipe: Recipe, rows: TrainingRows, rng: np.random.Generator, *, is_trial: bool
) -> Iterator[Prototypes]:
    """Train a model by the recipe, and yield it at each point where training may stop.

    A trial goes through the same stages in fewer steps.
    """
    features, rankings, batches = rows
    if recipe.start != MERGED:
        stages = STAGES[:1] if recipe == ONE_CLUSTER else STAGES
        yield from _through(stages, started(features, rankings, *recipe, rng), batches, is_trial)
        return
    model = started(features, rankings, recipe.n_prototypes, None, "features", rng)
    (apart,) = _through([BEFORE_MERGING], model, batches, is_trial)
    start = merged(apart.positions, features, rankings, recipe.n_clusters or 1, rng)
    yield from _through([AFTER_MERGING], replace(model, **start._asdict()), batches, is_trial)


def _through(
    stages: Sequence[Schedule], model: Prototypes, batches: list[Batch], is_trial: bool
) -> Iterator[Prototypes]:
    """Yield the model after each stage. All stages measure σ² against the model's first."""
    first_variance = model.variance
    shares_clusters = model.scores.shape[1] < len(model.positions)
    for number, stage in enumerate(stages):
        if number and shares_clusters:
            model = reassigned(model, batches)
        schedule = _shortened(stage) if is_trial else stage
        model = replace(model, variance=first_variance)
        model = annealed(model, batches, schedule, learn_stretch=False)
        yield model


def _shortened(stage: Schedule) -> Schedule:
    return stage._replace(epochs=stage.epochs // 4, most_steps=2 * stage.fewest_steps)
