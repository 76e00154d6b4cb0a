"""This member of the ensemble is a forest, with out-of-bag predictions for its training rows."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.ensemble.blend import EnsembleRows
from rankwright.label_ranking.trees.growing import (
    Tree,
    add_gains,
    add_means,
    as_columns,
    grow,
    node_sums,
    with_weights,
)

# For each size, a tree predicts from the deepest node with at least that many rows. One forest thus
# gives predictions at several degrees of smoothing.
NODE_SIZES = np.array([64, 16, 4, 1])
SHARE_IN_BAG = 0.85
MOST_ROWS_IN_BAG = 20_000
# A split tries this share of the features, or this many if that is more.
SHARE_TRIED = 0.3
FEWEST_TRIED = 12
FEWEST_ROWS_TO_CUT = 4


class Forest:
    """Averages extremely randomised trees (Geurts, Ernst and Wehenkel 2006).

    Args:
        features: The training features, with one column per feature.
        guide: A few columns that summarise the targets. The splits reduce their variance.
        targets: The values that the nodes average, with one column per target.
        rows: The rows' weights, and the rows that need out-of-bag predictions.
        n_trees: The number of trees.
        rng: Draws each tree's rows and splits.

    Attributes:
        left_out: For each node size, the predictions of the trees that did not see the row, with
            one row per checked row and one column per target.
    """

    def __init__(
        self,
        features: Array,
        guide: Array,
        targets: Array,
        rows: EnsembleRows,
        n_trees: int,
        rng: np.random.Generator,
    ) -> None:
        n_rows, self.n_features = features.shape
        self.weighted = with_weights(targets, rows.weights)
        columns = as_columns(features)
        weighted_guide = with_weights(guide, rows.weights)
        bag_size = int(np.clip(SHARE_IN_BAG * n_rows, 1, MOST_ROWS_IN_BAG))
        n_tried = max(FEWEST_TRIED, int(SHARE_TRIED * self.n_features))
        self.trees: list[Tree] = []
        out_of_bag = []
        for _ in range(n_trees):
            bag = rng.permutation(n_rows)[:bag_size].astype(np.uint32)
            tree = grow(columns, weighted_guide, bag, n_tried, FEWEST_ROWS_TO_CUT, False, rng)
            self.trees.append(tree)
            in_bag = np.zeros(n_rows, dtype=bool)
            in_bag[bag] = True
            out_of_bag.append(np.flatnonzero(~in_bag[rows.checked]))
        self.left_out = self._means(features[rows.checked], out_of_bag)

    def predict(self, features: Array) -> list[Array]:
        """Return an array of predictions for each node size, with one column per target."""
        return self._means(features, [np.arange(len(features))] * len(self.trees))

    def importances(self) -> Array:
        """Return each feature's share of the variance that the splits removed."""
        removed = np.zeros(self.n_features)
        for tree in self.trees:
            add_gains(tree, removed)
        return np.asarray(removed / max(removed.sum(), 1e-30))

    def _means(self, features: Array, rows_by_tree: list[Array]) -> list[Array]:
        columns = as_columns(features)
        totals = np.zeros((len(NODE_SIZES), len(features), self.weighted.shape[1]), np.float32)
        for tree, rows in zip(self.trees, rows_by_tree, strict=True):
            add_means(tree, node_sums(tree, self.weighted), columns, rows, NODE_SIZES, totals)
        n_trees = totals[..., -1:]
        return list(totals[..., :-1] / np.maximum(n_trees, 1))
