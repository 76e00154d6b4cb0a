"""Our refinement of MM-PL, which aims at the Kendall loss instead of the likelihood.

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
    annealed,
    batches_of,
    started,
)
from rankwright.label_ranking.mmpl.selection import FEWEST_ROWS_TO_TUNE, JUDGING_ROWS, TRIAL_ROWS
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.folds import hold_out
from rankwright.rankings.pairs import margin_matrix, pair_signs

WIDENINGS = (0.5, 1.0, 2.0, 4.0, 8.0)
# Each size gets a short trial. The best is warmed up again, and trained on all the rows.
TRIAL = Schedule(10, 50, 200, 8.0, 0.4, position_rate=0.06, score_rate=0.1)
RESUMED = Schedule(12, 60, 400, 10.0, 1.0, position_rate=0.05, score_rate=0.07)


@dataclass(frozen=True)
class PrototypeSigns:
    """Prototypes that each hold the mean signs of the rows around them.

    Attributes:
        widening: The factor on σ² with which rows are shared among the prototypes.
        signs: Prototype × pair.
    """

    prototypes: Prototypes
    widening: float
    signs: Array

    @classmethod
    def for_each(
        cls, widenings: Sequence[float], prototypes: Prototypes, features: Array, rankings: Rankings
    ) -> list[PrototypeSigns]:
        """The cells of the given rows, under each widening."""
        n_cells = len(prototypes.positions)
        n_pairs = rankings.n_items * (rankings.n_items - 1) // 2
        sums = np.zeros((len(widenings), n_cells, n_pairs))
        counts = np.zeros_like(sums)
        for rows in slices(len(features), n_pairs + n_cells, 200_000):
            part = rankings[rows]
            points = features[rows].astype(np.float32)
            signs = pair_signs(ranks_table(part)) * part.weights.astype(np.float32)[:, None]
            known = np.abs(signs)
            for number, widening in enumerate(widenings):
                shares = prototypes.memberships(points, widening).T
                sums[number] += shares @ signs
                counts[number] += shares @ known
        # Each cell starts with one typical ranking, which settles the pairs it never saw.
        unit = rankings.weights.mean()
        overall = sums[0].sum(axis=0) / (counts[0].sum(axis=0) + unit)
        means = (sums + unit * overall) / (counts + unit)
        return [cls(prototypes, *pair) for pair in zip(widenings, means, strict=True)]

    def expected_signs(self, features: Array) -> Array:
        """Row × pair Σ_p Pr(p | x) × the signs of p."""
        expected: Array = self.prototypes.memberships(features, self.widening) @ self.signs
        return expected

    def best_centres(self, features: Array, centres: Array) -> Array:
        """For each row, which of the centre × label ranks has the least expected loss."""
        agreement = self.signs @ pair_signs(centres).T  # prototype × centre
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
        features: Row × feature, standardised.
        rankings: One for each row.
        rng: Draws the held-out rows, the starts and the batches.
    """
    n_rows = len(features)
    held, kept = hold_out(n_rows, min(n_rows // 5, JUDGING_ROWS), rng)
    if n_rows < FEWEST_ROWS_TO_TUNE:
        held = kept = np.arange(n_rows)
    single = features.astype(np.float32)
    trial = (single[kept[:TRIAL_ROWS]], rankings.take(kept[:TRIAL_ROWS]))
    unseen = (single[held], rankings.take(held).spelled_out())
    batches = batches_of(*trial, rng)
    candidates = []
    for size in sizes:
        model = annealed(
            started(*trial, size, None, start, rng), batches, TRIAL, learn_stretch=True
        )
        candidates += PrototypeSigns.for_each(WIDENINGS, model, *trial)
    best = min(candidates, key=lambda cells: _loss(cells, *unseen))
    batches = batches_of(features, rankings, rng)
    model = annealed(best.prototypes, batches, RESUMED, learn_stretch=True)
    (cells,) = PrototypeSigns.for_each([best.widening], model, features, rankings)
    return cells


def _loss(cells: PrototypeSigns, features: Array, rankings: Rankings) -> float:
    """Return the weight of the pairs that expected net wins get wrong.

    Net wins stand in for a Kemeny search, which would be much slower.
    """
    by_cell = margin_matrix(cells.signs, rankings.n_items).sum(axis=2)
    net_wins = cells.prototypes.memberships(features, cells.widening) @ by_cell
    utilities = net_wins[rankings.owners, rankings.listed]
    return float(pairs_wrong(rankings, utilities).wrong @ rankings.weights)
