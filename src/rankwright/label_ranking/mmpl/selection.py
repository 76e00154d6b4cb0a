"""Choosing how to train MM-PL as published, by cross-validation inside the training rows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.mmpl.prototypes import Prototypes, finished
from rankwright.label_ranking.mmpl.recipes import ONE_CLUSTER, Recipe, TrainingRows, training_path
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.folds import HoldOut

FEWEST_ROWS_TO_TUNE = 10
TRIAL_ROWS = 5000
JUDGING_ROWS = 3000
INNER_FOLDS = 5
# How many standard errors a model must be ahead of one cluster for everybody.
LEAD_NEEDED = 1.0


class TrainingCandidate(NamedTuple):
    """A recipe, and at which of the stops along its path training ends."""

    recipe: Recipe
    stop: int


def fit_published(
    recipes: Sequence[Recipe],
    features: Array,
    rankings: Rankings,
    refit_scores: bool,
    rng: np.random.Generator,
) -> Prototypes:
    """Try each recipe briefly on inner folds, then train the best at length on all the rows.

    Args:
        recipes: Those to choose among.
        features: Row × feature, standardised.
        rankings: One for each row.
        refit_scores: Whether training ends with `finished`.
        rng: Draws the folds, the starts and the batches.
    """
    features = features.astype(np.float32)
    losses: dict[TrainingCandidate, list[Array]] = {}
    for held, kept in _inner_folds(len(features), rng):
        trial = TrainingRows.of(features[kept], rankings.take(kept), rng)
        unseen = (features[held], rankings.take(held).spelled_out())
        for recipe in recipes:
            for stop, model in enumerate(training_path(recipe, trial, rng, is_trial=True)):
                ended = finished(model, trial.batches) if refit_scores else model
                losses.setdefault(TrainingCandidate(recipe, stop), []).append(
                    _losses(ended, *unseen)
                )
    recipe, stop = chosen({one: np.concatenate(parts) for one, parts in losses.items()})
    rows = TrainingRows.of(features, rankings, rng)
    (model,) = islice(training_path(recipe, rows, rng, is_trial=False), stop, stop + 1)
    return finished(model, rows.batches) if refit_scores else model


def chosen(losses: dict[TrainingCandidate, Array]) -> TrainingCandidate:
    """Return the candidate of least loss, unless its lead over one cluster may be mere noise.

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
    """Yield folds until `JUDGING_ROWS` have been held out. A handful of rows judge themselves."""
    shuffled = rng.permutation(n_rows)
    if n_rows < FEWEST_ROWS_TO_TUNE:
        yield HoldOut(held=shuffled, kept=shuffled)
        return
    n_held = min(n_rows // INNER_FOLDS, JUDGING_ROWS)
    for fold in range(min(INNER_FOLDS, round(JUDGING_ROWS / n_held))):
        turned = np.roll(shuffled, -fold * n_held)
        yield HoldOut(held=turned[:n_held], kept=turned[n_held:][:TRIAL_ROWS])


def _losses(model: Prototypes, features: Array, rankings: Rankings) -> Array:
    """Return, for each row, the weight of the pairs that its cluster's scores get wrong."""
    cluster = model.likeliest_cluster(features)
    utilities = model.scores[rankings.listed, cluster[rankings.owners]]
    losses: Array = pairs_wrong(rankings, utilities).wrong * rankings.weights
    return losses
