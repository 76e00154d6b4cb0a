"""Breiman's (2001) random forest for one target, on features cut into bins."""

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
    """Each feature's values, in at most 256 bins that hold about equally many rows."""

    def __init__(self, features: Array) -> None:
        self.edges = [_edges(column) for column in features.T]

    def columns(self, features: Array) -> Array:
        """Feature × row bin numbers."""
        numbers = map(np.searchsorted, self.edges, features.T)
        return as_columns(np.column_stack(list(numbers)))


def _edges(values: Array) -> Array:
    """Halfway between neighbouring values."""
    distinct = np.unique(values)
    edges: Array = (distinct[:-1] + distinct[1:]) / 2
    if len(edges) < N_BINS:
        return edges
    quantiles = np.quantile(values, np.arange(1, N_BINS) / N_BINS, method="lower")
    above = np.minimum(np.searchsorted(edges, quantiles), len(edges) - 1)
    return np.unique(edges[above])


class RandomForest:
    """The mean of trees, each grown on a bootstrap sample. For two classes, their probability.

    Args:
        columns: From `Bins.columns`.
        target: Each row's value.
        weights: Each row's weight. Rows without weight are not drawn.
        n_trees: How many.
        n_tried: How many random features a node chooses among.
        fewest_to_cut: A node with fewer different rows is a leaf.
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
        once = with_weights(target[:, None], weights)
        self.trees: list[CompactTree] = []
        for _ in range(n_trees):
            drawn = usable[rng.integers(len(usable), size=len(usable))]
            times = np.bincount(drawn, minlength=len(target)).astype(np.float32)
            weighted = once * times[:, None]
            rows = np.flatnonzero(times > 0).astype(np.uint32)
            tree = grow(columns, weighted, rows, n_tried, fewest_to_cut, True, rng)
            self.trees.append(compact_tree(tree, weighted))

    def predict(self, columns: Array) -> Array:
        """Each row's value."""
        total = np.zeros(columns.shape[1])
        for tree in self.trees:
            add_prediction(tree, columns, total)
        return total / len(self.trees)
