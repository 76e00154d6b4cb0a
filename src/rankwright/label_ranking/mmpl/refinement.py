"""This module holds our refinement of MM-PL, which targets the Kendall loss, not the likelihood.

A pair's *sign* is 1 if its first label is above its second, and −1 if below. The ranking of least
expected loss is the Kemeny ranking of the expected signs.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.label_ranking.base import ranks_table
from rankwright.label_ranking.mmpl.prototypes import (
    Prototypes,
    Schedule,
    anneal,
    batches_of,
    started,
)
from rankwright.label_ranking.mmpl.selection import FEWEST_ROWS_TO_TUNE, JUDGING_ROWS, TRIAL_ROWS
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.folds import hold_out
from rankwright.rankings.pairs import margin_matrix, pair_signs

WIDENINGS = (0.5, 1.0, 2.0, 4.0, 8.0)
# Each number of prototypes gets a short trial. The best model is then annealed again on all rows.
TRIAL = Schedule(10, 50, 200, 8.0, 0.4, position_rate=0.06, score_rate=0.1)
RESUMED = Schedule(12, 60, 400, 10.0, 1.0, position_rate=0.05, score_rate=0.07)


@dataclass(frozen=True)
class PrototypeSigns:
    """Holds prototypes, each with the mean pair signs of the training rows around it.

    Attributes:
        prototypes: The trained model.
        widening: The factor by which σ² is multiplied when rows are shared among the prototypes.
        signs: The mean signs, with one row per prototype and one column per pair of labels.
    """

    prototypes: Prototypes
    widening: float
    signs: Array

    @classmethod
    def for_each(
        cls, widenings: Sequence[float], prototypes: Prototypes, features: Array, rankings: Rankings
    ) -> list[PrototypeSigns]:
        """Compute the prototypes' mean signs from the given rows, once for each widening."""
        n_prototypes = len(prototypes.positions)
        n_pairs = rankings.n_items * (rankings.n_items - 1) // 2
        sums = np.zeros((len(widenings), n_prototypes, n_pairs))
        counts = np.zeros_like(sums)
        for rows in slices(len(features), n_pairs + n_prototypes, 200_000):
            chunk = rankings[rows]
            points = features[rows].astype(np.float32)
            signs = pair_signs(ranks_table(chunk)) * chunk.weights.astype(np.float32)[:, None]
            known = np.abs(signs)
            for number, widening in enumerate(widenings):
                shares = prototypes.memberships(points, widening).T
                sums[number] += shares @ signs
                counts[number] += shares @ known
        # Each prototype also gets one average ranking, which decides the pairs it never saw.
        mean_weight = rankings.weights.mean()
        overall = sums[0].sum(axis=0) / (counts[0].sum(axis=0) + mean_weight)
        means = (sums + mean_weight * overall) / (counts + mean_weight)
        return [cls(prototypes, *pair) for pair in zip(widenings, means, strict=True)]

    def expected_signs(self, features: Array) -> Array:
        """Return Σ_p Pr(p | x) × the signs of prototype p, with one column per pair."""
        expected: Array = self.prototypes.memberships(features, self.widening) @ self.signs
        return expected

    def best_centres(self, features: Array, centres: Array) -> Array:
        """Return, for each row, the row number of the `centres` with the least expected loss."""
        agreement = self.signs @ pair_signs(centres).T  # a row per prototype, a column per centre
        best = []
        for rows in slices(len(features), len(agreement)):
            expected = self.prototypes.memberships(features[rows], self.widening) @ agreement
            best.append(expected.argmax(axis=1))
        return np.concatenate(best)


def fit_refined(
    sizes: Sequence[int], start: str, features: Array, rankings: Rankings, rng: np.random.Generator
) -> PrototypeSigns:
    """Choose the number of prototypes and the widening on a fifth of the rows, then train on all.

    Args:
        sizes: The numbers of prototypes to choose among.
        start: One of the `STARTS`.
        features: The standardised training features, with one column per feature.
        rankings: One ranking for each row of features.
        rng: Draws the held-out rows, the starts and the batches.
    """
    n_rows = len(features)
    held, kept = hold_out(n_rows, min(n_rows // 5, JUDGING_ROWS), rng)
    if n_rows < FEWEST_ROWS_TO_TUNE:
        held = kept = np.arange(n_rows)
    features32 = features.astype(np.float32)
    trial = (features32[kept[:TRIAL_ROWS]], rankings.take(kept[:TRIAL_ROWS]))
    held_out = (features32[held], rankings.take(held).spelled_out())
    batches = batches_of(*trial, rng)
    candidates = []
    for size in sizes:
        model = anneal(started(*trial, size, None, start, rng), batches, TRIAL, learn_stretch=True)
        candidates += PrototypeSigns.for_each(WIDENINGS, model, *trial)
    best = min(candidates, key=lambda prototype_signs: _loss(prototype_signs, *held_out))
    batches = batches_of(features, rankings, rng)
    model = anneal(best.prototypes, batches, RESUMED, learn_stretch=True)
    (prototype_signs,) = PrototypeSigns.for_each([best.widening], model, features, rankings)
    return prototype_signs


def _loss(prototype_signs: PrototypeSigns, features: Array, rankings: Rankings) -> float:
    """Return the weight of the pairs that are wrong if labels are ordered by expected net wins.

    That order approximates the Kemeny ranking, which would be much slower to find.
    """
    by_prototype = margin_matrix(prototype_signs.signs, rankings.n_items).sum(axis=2)
    net_wins = (
        prototype_signs.prototypes.memberships(features, prototype_signs.widening) @ by_prototype
    )
    utilities = net_wins[rankings.owners, rankings.listed]
    return float(pairs_wrong(rankings, utilities).wrong @ rankings.weights)
