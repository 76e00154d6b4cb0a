"""This module chooses how to train the published MM-PL, by inner cross-validation."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.mmpl.prototypes import Prototypes, refit_cluster_scores
from rankwright.label_ranking.mmpl.recipes import ONE_CLUSTER, Recipe, TrainingRows, training_path
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.folds import HoldOut

FEWEST_ROWS_TO_TUNE = 10
TRIAL_ROWS = 5000
JUDGING_ROWS = 3000
INNER_FOLDS = 5
# A model is used only if it beats a single cluster by more than this many standard errors.
LEAD_NEEDED = 1.0


class TrainingCandidate(NamedTuple):
    """Names one way to train: a recipe, and the number of the stage after which training stops."""

    recipe: Recipe
    stop: int


def fit_published(
    recipes: Sequence[Recipe],
    features: Array,
    rankings: Rankings,
    refit_scores: bool,
    rng: np.random.Generator,
) -> Prototypes:
    """Try each recipe briefly on inner folds, then train the best one fully on all the rows.

    Args:
        recipes: The recipes to choose among.
        features: The standardised training features, with one column per feature.
        rankings: One ranking for each row of features.
        refit_scores: Whether training ends with `refit_cluster_scores`.
        rng: Draws the folds, the starts and the batches.
    """
    features = features.astype(np.float32)
    losses: dict[TrainingCandidate, list[Array]] = {}
    for held, kept in _inner_folds(len(features), rng):
        trial = TrainingRows.of(features[kept], rankings.take(kept), rng)
        held_out = (features[held], rankings.take(held).spelled_out())
        for recipe in recipes:
            for stop, model in enumerate(training_path(recipe, trial, rng, is_trial=True)):
                final = refit_cluster_scores(model, trial.batches) if refit_scores else model
                losses.setdefault(TrainingCandidate(recipe, stop), []).append(
                    _losses(final, *held_out)
                )
    row_losses = {candidate: np.concatenate(by_fold) for candidate, by_fold in losses.items()}
    recipe, stop = choose_candidate(row_losses)
    rows = TrainingRows.of(features, rankings, rng)
    (model,) = islice(training_path(recipe, rows, rng, is_trial=False), stop, stop + 1)
    return refit_cluster_scores(model, rows.batches) if refit_scores else model


def choose_candidate(losses: dict[TrainingCandidate, Array]) -> TrainingCandidate:
    """Return the candidate with the least loss, unless its lead over one cluster may be noise.

    Args:
        losses: For each candidate, its loss on each held-out row.
    """
    best = min(losses, key=lambda candidate: losses[candidate].sum())
    simplest = TrainingCandidate(ONE_CLUSTER, stop=0)
    if simplest not in losses:
        return best
    leads = losses[simplest] - losses[best]
    standard_error = leads.std() / math.sqrt(len(leads))
    return best if leads.mean() > LEAD_NEEDED * standard_error else simplest


def _inner_folds(n_rows: int, rng: np.random.Generator) -> Iterator[HoldOut]:
    """Yield inner folds until about `JUDGING_ROWS` rows have been held out.

    If there are too few rows to split, the same rows are used for training and for validation.
    """
    shuffled = rng.permutation(n_rows)
    if n_rows < FEWEST_ROWS_TO_TUNE:
        yield HoldOut(held=shuffled, kept=shuffled)
        return
    n_held = min(n_rows // INNER_FOLDS, JUDGING_ROWS)
    for fold in range(min(INNER_FOLDS, round(JUDGING_ROWS / n_held))):
        rotated = np.roll(shuffled, -fold * n_held)
        yield HoldOut(held=rotated[:n_held], kept=rotated[n_held:][:TRIAL_ROWS])


def _losses(model: Prototypes, features: Array, rankings: Rankings) -> Array:
    """Return, for each row, the weight of the pairs that its cluster's scores get wrong."""
    cluster = model.likeliest_cluster(features)
    utilities = model.scores[rankings.listed, cluster[rankings.owners]]
    losses: Array = pairs_wrong(rankings, utilities).wrong * rankings.weights
    return losses
