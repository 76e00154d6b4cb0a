"""Kendall's τₓ, Spearman's ρ and the share of wrong pairs, over any number of rankings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.rankings.distances import kendall_losses, rho_of_shared, tau_x

MEASURES = ("tau", "loss", "rho")


@dataclass(frozen=True)
class Tally:
    """Each measure as a weighted sum and a total weight, so that tallies can be added up.

    Attributes:
        sums: Measure × row. A row is one ranking, or after `by_group` several.
        weights: Measure × row: what each sum is to be divided by.
    """

    sums: Array
    weights: Array

    @classmethod
    def of(cls, ranks: Array, predicted: Array, weights: Array | float = 1.0) -> Tally:
        """Compare row × item ranks. A row counts only for the measures that it defines."""
        sums = np.empty((len(MEASURES), len(ranks)))
        counts = np.empty_like(sums)
        for rows in slices(len(ranks), ranks.shape[1] ** 2, 500_000):
            taus = tau_x(ranks[rows], predicted[rows])
            pairs = kendall_losses(ranks[rows], predicted[rows])
            rhos = rho_of_shared(ranks[rows], predicted[rows])
            sums[:, rows] = np.nan_to_num([taus, pairs.wrong, rhos])
            counts[:, rows] = [~np.isnan(taus), pairs.ordered, ~np.isnan(rhos)]
        return cls(sums * weights, counts * weights)

    @classmethod
    def joined(cls, tallies: list[Tally]) -> Tally:
        """Put the rows of several tallies one after another."""
        sums = np.hstack([tally.sums for tally in tallies])
        return cls(sums, np.hstack([tally.weights for tally in tallies]))

    def by_group(self, groups: Array, n_groups: int) -> Tally:
        """Add up the rows of each group, given each row's group number."""

        def added(values: Array) -> Array:
            return np.array([np.bincount(groups, row, n_groups) for row in values])

        return Tally(added(self.sums), added(self.weights))

    def means(self, measure: str) -> Array:
        """Return one of the `MEASURES` for each row; NaN where nothing counted."""
        at = MEASURES.index(measure)
        means: Array = self.sums[at] / np.where(self.weights[at] > 0, self.weights[at], np.nan)
        return means

    def mean(self, measure: str) -> float:
        """Return one of the `MEASURES` over all the rows."""
        everything = self.by_group(np.zeros(self.sums.shape[1], dtype=int), 1)
        return float(everything.means(measure)[0])
