"""This module implements Breiman's (2001) random forest for one target, on binned features."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.trees.growing import (
    N_BINS,
    CompactTree,
    add_prediction,
    as_columns,
    compact_tree,
    grow,
    with_weights,
)


class Bins:
    """Cuts each feature into at most 256 bins that hold about equally many rows."""

    def __init__(self, features: Array) -> None:
        self.edges = [_edges(column) for column in features.T]

    def columns(self, features: Array) -> Array:
        """Return the bin numbers, with one row per feature and one column per data row."""
        numbers = map(np.searchsorted, self.edges, features.T)
        return as_columns(np.column_stack(list(numbers)))


def _edges(values: Array) -> Array:
    """Return one feature's bin edges, each halfway between two adjacent values."""
    distinct = np.unique(values)
    edges: Array = (distinct[:-1] + distinct[1:]) / 2
    if len(edges) < N_BINS:
        return edges
    quantiles = np.quantile(values, np.arange(1, N_BINS) / N_BINS, method="lower")
    above = np.minimum(np.searchsorted(edges, quantiles), len(edges) - 1)
    return np.unique(edges[above])


class RandomForest:
    """Averages regression trees that are each grown on a bootstrap sample.

    If the target codes two classes, the average estimates their probability.

    Args:
        columns: The binned features, from `Bins.columns`.
        target: Each row's target value.
        weights: Each row's weight. Rows with weight 0 are never drawn.
        n_trees: The number of trees.
        n_tried: How many random features a node chooses among.
        fewest_to_cut: A node with fewer distinct rows than this is a leaf.
        rng: Draws the samples and the features.
    """

    def __init__(
        self,
        columns: Array,
        target: Array,
        weights: Array,
        n_trees: int,
        n_tried: int,
        fewest_to_cut: int,
        rng: np.random.Generator,
    ) -> None:
        usable = np.flatnonzero(weights)
        weighted_once = with_weights(target[:, None], weights)
        self.trees: list[CompactTree] = []
        for _ in range(n_trees):
            drawn = usable[rng.integers(len(usable), size=len(usable))]
            times_drawn = np.bincount(drawn, minlength=len(target)).astype(np.float32)
            weighted = weighted_once * times_drawn[:, None]
            rows = np.flatnonzero(times_drawn > 0).astype(np.uint32)
            tree = grow(columns, weighted, rows, n_tried, fewest_to_cut, True, rng)
            self.trees.append(compact_tree(tree, weighted))

    def predict(self, columns: Array) -> Array:
        """Return the mean of the trees' predictions for each row."""
        total = np.zeros(columns.shape[1])
        for tree in self.trees:
            add_prediction(tree, columns, total)
        return total / len(self.trees)
