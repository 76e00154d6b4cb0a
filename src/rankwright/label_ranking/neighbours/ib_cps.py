"""IB-CPS aggregates neighbours by the coset-permutation stagewise model (Qin, Geng and Liu 2010).

With the Kendall distance, that model is

    Pr(label j takes the next place) ∝ exp(Σₘ θₘ × net wins of j in neighbour m)

Net wins are counted among the remaining labels, and neighbour m is the m-th nearest.
"""

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.fitting.optimiser import Evaluation, maximise
from rankwright.label_ranking.distances import Neighbours
from rankwright.label_ranking.neighbours.instance_based import InstanceBased
from rankwright.rankings.consensus import greedy_order
from rankwright.rankings.data import ranks_of
from rankwright.rankings.pairs import margin_matrix, pair_signs


class InstanceBasedCPS(InstanceBased):
    """Gives each place to its most probable label. θ is fitted to left-out training rows."""

    def _prepare(self) -> None:
        self.signs_ = pair_signs(self.ranks_)
        self.thetas_: dict[int, Array] = {}

    def _aggregate(self, neighbours: Neighbours) -> Array:
        n_queries, k = neighbours.rows.shape
        thetas = self._thetas(k).astype(np.float32)
        orders = []
        for queries in slices(n_queries, k * self.n_labels_**2):
            votes = thetas @ self.signs_[neighbours.rows[queries]]
            orders.append(greedy_order(margin_matrix(votes, self.n_labels_)))
        return ranks_of(np.concatenate(orders))

    def _thetas(self, k: int) -> Array:
        if k >= len(self.ranks_):  # no row can be left out
            return np.ones(k)
        if k not in self.thetas_:
            left_out = self._left_out(k)
            signs = self.signs_[left_out.neighbours.rows].astype(float)
            self.thetas_[k] = _most_likely_thetas(left_out.ranks, signs)
        return self.thetas_[k]


def _most_likely_thetas(ranks: Array, signs: Array) -> Array:
    """Return the most probable weight θₘ of each neighbour, under a standard normal prior.

    Args:
        ranks: The left-out rankings, with one row per ranking and one column per label.
        signs: Their neighbours' pair signs, indexed by ranking, neighbour and pair.
    """
    n_labels = ranks.shape[1]
    first, second = np.triu_indices(n_labels, 1)
    # is_remaining[row, a, b] says whether label b still remains when label a is chosen.
    is_remaining = ranks[:, :, None] <= ranks[:, None, :]
    remaining = is_remaining.astype(float)
    row, chosen = np.nonzero(is_remaining.sum(axis=2) > 1)
    is_offered = is_remaining[row, chosen].T
    choice = np.arange(len(row))

    def log_likelihood(thetas: Array) -> Evaluation:
        margins = margin_matrix(thetas @ signs, n_labels)
        log_odds = np.where(is_offered, (remaining @ margins.mT)[row, chosen].T, -np.inf)
        log_odds -= log_odds.max(axis=0)
        odds = np.exp(log_odds)
        totals = odds.sum(axis=0)
        residuals = np.zeros_like(remaining)
        residuals[row, chosen] = -(odds / totals).T
        residuals[row, chosen, chosen] += 1
        by_margin = residuals.mT @ remaining
        by_pair = by_margin[:, first, second] - by_margin[:, second, first]
        value = np.sum(log_odds[chosen, choice] - np.log(totals))
        return Evaluation(value, (signs @ by_pair[..., None]).sum(axis=0)[:, 0])

    start = np.zeros(signs.shape[1])
    return maximise(log_likelihood, start, len(row), penalty=1.0, tolerance=0.05)
