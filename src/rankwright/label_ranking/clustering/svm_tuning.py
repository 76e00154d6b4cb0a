"""This module chooses the SVM's C and γ on inner splits of the training rows."""

from collections.abc import Iterator

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.clustering.svm import Machine, fit_machines, kernel
from rankwright.rankings.folds import HoldOut, assign_folds, hold_out

# The first value of each is the usual default, and is chosen if the losses are equal.
COSTS = (1.0, 4.0, 16.0)
GAMMAS_TIMES_FEATURES = (1.0, 0.25, 4.0, 16.0)
INNER_FOLDS = 3
# If an inner fold would train on more rows than this, one split of this size is used instead.
TRIAL_ROWS = 800


def untuned_machine(features: Array, labels: Array, rng: np.random.Generator) -> Machine:
    """Fit an SVM with LIBSVM's defaults: C = 1 and γ = 1 / number of features."""
    (machine,) = fit_machines(features, labels, 1 / features.shape[1], [1.0], rng)
    return machine


def tuned_machine(
    features: Array, labels: Array, losses: Array, rng: np.random.Generator
) -> Machine:
    """Choose the C and γ with the least loss on held-out rows, and fit that SVM to all rows.

    Args:
        features: The standardised training features, with one column per feature.
        labels: Each row's class, as a column number of `losses`.
        losses: The loss of predicting each class for each row, with one column per class.
        rng: Draws the splits.
    """
    gammas = np.array(GAMMAS_TIMES_FEATURES) / features.shape[1]
    totals = np.zeros((len(gammas), len(COSTS)))
    for held, kept in _splits(len(features), rng):
        for number, gamma in enumerate(gammas):
            machines = list(fit_machines(features[kept], labels[kept], gamma, COSTS, rng))
            similarities = kernel(machines[0].points, features[held], gamma)
            totals[number] += [losses[held, svm.winners(similarities)].sum() for svm in machines]
    best_gamma, best_cost = np.unravel_index(totals.argmin(), totals.shape)
    (machine,) = fit_machines(features, labels, gammas[best_gamma], [COSTS[best_cost]], rng)
    return machine


def _splits(n_rows: int, rng: np.random.Generator) -> Iterator[HoldOut]:
    if n_rows * (INNER_FOLDS - 1) > TRIAL_ROWS * INNER_FOLDS:
        yield hold_out(n_rows, n_rows - TRIAL_ROWS, rng)
    elif n_rows >= INNER_FOLDS:
        folds = assign_folds(n_rows, INNER_FOLDS, rng)
        for fold in range(INNER_FOLDS):
            yield HoldOut(np.flatnonzero(folds == fold), np.flatnonzero(folds != fold))
