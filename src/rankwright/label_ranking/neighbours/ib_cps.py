"""IB-CPS: the coset-permutation stagewise model (Qin, Geng and Liu 2010), Kendall distance.

    Pr(label j takes the next place) ∝ exp(Σₘ θₘ × net wins of j in neighbour m)

Net wins are counted over the labels still left, and neighbour m is the m-th nearest.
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
    """Each place goes to its most probable label. θ is fitted to left-out training rows."""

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
    """A weight for each neighbour, under a standard normal prior.

    Args:
        ranks: Row × label.
        signs: Row × neighbour × pair.
    """
    n_labels = ranks.shape[1]
    first, second = np.triu_indices(n_labels, 1)
    # Row × label chosen × label still left.
    is_left = ranks[:, :, None] <= ranks[:, None, :]
    left = is_left.astype(float)
    row, chosen = np.nonzero(is_left.sum(axis=2) > 1)
    is_offered = is_left[row, chosen].T
    choice = np.arange(len(row))

    def log_likelihood(thetas: Array) -> Evaluation:
        margins = margin_matrix(thetas @ signs, n_labels)
        log_odds = np.where(is_offered, (left @ margins.mT)[row, chosen].T, -np.inf)
        log_odds -= log_odds.max(axis=0)
        odds = np.exp(log_odds)
        totals = odds.sum(axis=0)
        surprises = np.zeros_like(left)
        surprises[row, chosen] = -(odds / totals).T
        surprises[row, chosen, chosen] += 1
        by_margin = surprises.mT @ left
        by_pair = by_margin[:, first, second] - by_margin[:, second, first]
        value = np.sum(log_odds[chosen, choice] - np.log(totals))
        return Evaluation(value, (signs @ by_pair[..., None]).sum(axis=0)[:, 0])

    start = np.zeros(signs.shape[1])
    return maximise(log_likelihood, start, len(row), penalty=1.0, tolerance=0.05)
