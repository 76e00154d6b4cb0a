"""Kendall's τₓ, Spearman's ρ and the share of wrong pairs, over any number of rankings."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.rankings.distances import kendall_losses, spearman_rho, tau_x


@dataclass(frozen=True)
class Tally:
    """Weighted sums over some rankings, from which their scores follow."""

    taus: float = 0.0
    rankings: float = 0.0
    wrong: float = 0.0
    ordered: float = 0.0
    rhos: float = 0.0
    ordering_rankings: float = 0.0

    @classmethod
    def of(cls, ranks: Array, predicted: Array, weights: Array) -> "Tally":
        """From row × item ranks. A row with fewer than two ranked items does not count."""
        total = cls()
        for rows in slices(len(ranks), ranks.shape[1] ** 2):
            taus = tau_x(ranks[rows], predicted[rows])
            pairs = kendall_losses(ranks[rows], predicted[rows])
            by_row = [np.nan_to_num(taus), ~np.isnan(taus), pairs.wrong, pairs.ordered]
            total += cls(*(np.array(by_row, dtype=float) @ weights[rows]))
        return total

    def with_rho(self, ranks: Array, predicted: Array, weights: Array) -> "Tally":
        """From the same rows, if none has a gap or a predicted tie. One all tied does not count."""
        orders_some = np.ptp(ranks, axis=1) > 0
        mean_ranks = ranks + ((ranks[:, :, None] == ranks[:, None, :]).sum(axis=2) - 1) / 2
        rhos = spearman_rho(mean_ranks[orders_some], predicted[orders_some])
        counted = weights[orders_some]
        return replace(self, rhos=float(rhos @ counted), ordering_rankings=float(counted.sum()))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*np.add(astuple(self), astuple(other)))

    @property
    def rho(self) -> float:
        """The mean ρ of the rankings."""
        return self.rhos / self.ordering_rankings if self.ordering_rankings else np.nan

    @property
    def tau(self) -> float:
        """The mean τₓ of the rankings."""
        return self.taus / self.rankings if self.rankings else np.nan

    @property
    def loss(self) -> float:
        """The share of the ordered pairs that were predicted wrongly."""
        return self.wrong / self.ordered if self.ordered else np.nan
