"""This module lists the ways to train the published MM-PL.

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
    anneal,
    batches_of,
    reassign_prototypes,
    started,
)
from rankwright.label_ranking.mmpl.starts import merge_prototypes
from rankwright.rankings.data import Rankings

# This start first trains every prototype as a cluster of its own, and then merges them.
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
    """Sets a model's size and its start. If `n_clusters` is None, each prototype is a cluster."""

    n_prototypes: int
    n_clusters: int | None
    start: str


ONE_CLUSTER = Recipe(n_prototypes=1, n_clusters=1, start="features")


class TrainingRows(NamedTuple):
    """Holds standardised features and their rankings, both whole and cut into batches."""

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

    With `is_trial`, it goes through the same stages in fewer steps.
    """
    features, rankings, batches = rows
    if recipe.start != MERGED:
        stages = STAGES[:1] if recipe == ONE_CLUSTER else STAGES
        yield from _train_stages(
            stages, started(features, rankings, *recipe, rng), batches, is_trial
        )
        return
    model = started(features, rankings, recipe.n_prototypes, None, "features", rng)
    (unmerged,) = _train_stages([BEFORE_MERGING], model, batches, is_trial)
    start = merge_prototypes(unmerged.positions, features, rankings, recipe.n_clusters or 1, rng)
    yield from _train_stages([AFTER_MERGING], replace(model, **start._asdict()), batches, is_trial)


def _train_stages(
    stages: Sequence[Schedule], model: Prototypes, batches: list[Batch], is_trial: bool
) -> Iterator[Prototypes]:
    """Yield the model after each stage. Every stage's σ² is relative to the starting model's."""
    first_variance = model.variance
    shares_clusters = model.scores.shape[1] < len(model.positions)
    for number, stage in enumerate(stages):
        if number and shares_clusters:
            model = reassign_prototypes(model, batches)
        schedule = _shortened(stage) if is_trial else stage
        model = replace(model, variance=first_variance)
        model = anneal(model, batches, schedule, learn_stretch=False)
        yield model


def _shortened(stage: Schedule) -> Schedule:
    return stage._replace(epochs=stage.epochs // 4, most_steps=2 * stage.fewest_steps)
