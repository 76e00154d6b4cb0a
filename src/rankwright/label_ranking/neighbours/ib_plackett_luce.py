"""This module implements IB-PL (Cheng, Dembczyński and Hüllermeier 2010)."""

import numpy as np

from rankwright.arrays import Array
from rankwright.compiled import compiled
from rankwright.fitting.blocks import Block
from rankwright.label_ranking.distances import Neighbours
from rankwright.label_ranking.neighbours.instance_based import InstanceBased, dudani_weights
from rankwright.rankings.data import Rankings, order_by, ranks_of

# If the neighbours all agree, the worths never converge, but their order settles in a few rounds.
MM_ROUNDS = 12
# Each update of a log-worth is multiplied by this, which saves about half the rounds.
OVER_RELAXATION = 1.6
# This is added to all wins and exposures, so that a label no neighbour ranks lands in the middle.
PSEUDO_COUNT = 1e-3


class InstanceBasedPlackettLuce(InstanceBased):
    """Orders labels by Plackett-Luce worths fitted to the neighbours, weighted by nearness."""

    def _prepare(self) -> None:
        block = Block.of(Rankings.from_ranks(self.ranks_), np.arange(len(self.ranks_)))
        self.orders_ = np.ascontiguousarray(block.items.T, dtype=np.uint32)
        self.lengths_ = np.count_nonzero(self.orders_ < self.n_labels_, axis=1)
        self.n_choices_ = np.count_nonzero(block.chosen, axis=0)

    def _aggregate(self, neighbours: Neighbours) -> Array:
        rows = np.ascontiguousarray(neighbours.rows)
        weights = dudani_weights(neighbours.distances)
        worths = np.ones((len(rows), self.n_labels_))
        _fit_worths(self.orders_, self.lengths_, self.n_choices_, rows, weights, worths)
        return ranks_of(order_by(np.log(worths)))


@compiled(error_model="numpy")
def _fit_worths(
    orders: Array, lengths: Array, n_choices: Array, rows: Array, weights: Array, worths: Array
) -> None:
    """Fit `worths` in place by Hunter's (2004) MM algorithm: worth ← wins / exposure.

    A label's exposure is Σ 1 / (total worth remaining), over the choices that it took part in.
    `worths` has one row per query and one column per label. `rows` and `weights` have one row per
    query and one column per neighbour.
    """
    n_queries, n_labels = worths.shape
    wins, exposure, remaining = np.empty(n_labels), np.empty(n_labels), np.empty(n_labels)
    for query in range(n_queries):
        wins[:] = PSEUDO_COUNT
        for neighbour, row in enumerate(rows[query]):
            for place in range(n_choices[row]):
                wins[orders[row, place]] += weights[query, neighbour]
        for _ in range(MM_ROUNDS):
            exposure[:] = PSEUDO_COUNT
            for neighbour, row in enumerate(rows[query]):
                total = 0.0
                for place in range(lengths[row] - 1, -1, -1):
                    total += worths[query, orders[row, place]]
                    remaining[place] = total
                exposed = 0.0
                for place in range(lengths[row]):
                    if place < n_choices[row]:
                        exposed += weights[query, neighbour] / remaining[place]
                    exposure[orders[row, place]] += exposed
            for label in range(n_labels):
                growth = wins[label] / (exposure[label] * worths[query, label])
                worths[query, label] *= growth**OVER_RELAXATION
