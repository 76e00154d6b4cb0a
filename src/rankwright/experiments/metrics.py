"""This module scores predictions by Kendall's τₓ, Spearman's ρ and the share of wrong pairs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.rankings.distances import kendall_losses, rho_of_shared, tau_x

MEASURES = ("tau", "loss", "rho")


@dataclass(frozen=True)
class Tally:
    """Holds each measure as a weighted sum and a total weight, so that tallies can be added up.

    Attributes:
        sums: A measure × row array. A row is one ranking, or several after `by_group`.
        weights: A measure × row array with the divisor of each sum.
    """

    sums: Array
    weights: Array

    @classmethod
    def of(cls, ranks: Array, predicted: Array, weights: Array | float = 1.0) -> Tally:
        """Compare two row × item arrays of ranks. A row is skipped where a measure is undefined."""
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
        """Return one of the `MEASURES` for each row, or NaN where it is undefined."""
        index = MEASURES.index(measure)
        means: Array = self.sums[index] / np.where(
            self.weights[index] > 0, self.weights[index], np.nan
        )
        return means

    def mean(self, measure: str) -> float:
        """Return one of the `MEASURES` over all the rows."""
        everything = self.by_group(np.zeros(self.sums.shape[1], dtype=int), 1)
        return float(everything.means(measure)[0])
