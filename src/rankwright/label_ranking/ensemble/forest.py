"""The ensemble's forest, which gives honest predictions for its own training rows too."""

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

# A tree is read at the deepest node with at least this many rows: one forest, several smoothings.
NODE_SIZES = np.array([64, 16, 4, 1])
SHARE_IN_BAG = 0.85
MOST_ROWS_IN_BAG = 20_000
# A split tries this share of the features, or this many if that is more.
SHARE_TRIED = 0.3
FEWEST_TRIED = 12
FEWEST_ROWS_TO_CUT = 4


class Forest:
    """Extremely randomised trees (Geurts, Ernst and Wehenkel 2006).

    Args:
        features: Row × feature.
        guide: Row × a few values, whose variance the splits reduce.
        targets: Row × target, which the nodes average.
        rows: The rows' weights, and those to predict as left out.
        n_trees: How many.
        rng: Draws each tree's rows and splits.

    Attributes:
        left_out: For each node size, checked row × target, by the trees without that row.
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
        unseen = []
        for _ in range(n_trees):
            bag = rng.permutation(n_rows)[:bag_size].astype(np.uint32)
            tree = grow(columns, weighted_guide, bag, n_tried, FEWEST_ROWS_TO_CUT, False, rng)
            self.trees.append(tree)
            in_bag = np.zeros(n_rows, dtype=bool)
            in_bag[bag] = True
            unseen.append(np.flatnonzero(~in_bag[rows.checked]))
        self.left_out = self._means(features[rows.checked], unseen)

    def predict(self, features: Array) -> list[Array]:
        """For each node size, row × target."""
        return self._means(features, [np.arange(len(features))] * len(self.trees))

    def importances(self) -> Array:
        """Each feature's share of the variance that the splits removed."""
        removed = np.zeros(self.n_features)
        for tree in self.trees:
            add_gains(tree, removed)
        return np.asarray(removed / max(removed.sum(), 1e-30))

    def _means(self, features: Array, asked_of_each: list[Array]) -> list[Array]:
        columns = as_columns(features)
        totals = np.zeros((len(NODE_SIZES), len(features), self.weighted.shape[1]), np.float32)
        for tree, asked in zip(self.trees, asked_of_each, strict=True):
            add_means(tree, node_sums(tree, self.weighted), columns, asked, NODE_SIZES, totals)
        votes = totals[..., -1:]
        return list(totals[..., :-1] / np.maximum(votes, 1))
