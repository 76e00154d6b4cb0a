"""RankTree clusters respondents with a decision tree whose leaves share a few rankings."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import check_is_fitted

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.base import RankingClusterer, ranks_table
from rankwright.label_ranking.k_medians import k_medians, kemeny_ranks
from rankwright.label_ranking.trees.tree_rules import Scale, rules_text
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import Rankings
from rankwright.rankings.folds import hold_out
from rankwright.rankings.pairs import pair_signs

LEAF_COUNTS = (2, 4, 8, 16, 32, 64)
FEWEST_IN_LEAF = 3
MOST_ROUNDS = 4
MOST_LABELS = 100


class _TreeTrainingData(NamedTuple):
    """Holds each training row's features, Borda points, pair signs and weight."""

    features: Array
    points: Array
    signs: Array
    weights: Array

    def take(self, rows: Array) -> "_TreeTrainingData":
        return _TreeTrainingData(*(field[rows] for field in self))


class _ClusteredTree(NamedTuple):
    """Holds a tree whose leaves have been assigned to clusters.

    Attributes:
        tree: The fitted tree.
        centres: The central ranks, with one row per cluster and one column per label.
        cluster_of: The cluster of each leaf, by node number. Inner nodes have −1.
        agreement: The weight of the training pairs predicted rightly, minus those predicted
            wrongly.
    """

    tree: DecisionTreeRegressor
    centres: Array
    cluster_of: Array
    agreement: float


class RankTree(RankingClusterer):
    """Divides respondents into clusters by rules on their features. Each cluster has one ranking.

    A first tree is grown on the Borda points, and k-medians merges its leaves into K rankings. The
    next tree is grown on how well each of those rankings agrees with each row, and its leaves are
    merged again. This repeats as long as the Kendall loss falls.

    Args:
        n_clusters: The largest number of rankings, K. With None, every leaf has its own.
        n_leaves: The largest number of leaves. By default it is chosen on a held-out quarter of the
            rows.
        random_state: Seeds the held-out quarter and the starts of k-medians.

    Attributes:
        centres_: The central ranks, with one row per cluster and one column per label.
    """

    def __init__(
        self,
        n_clusters: int | None = 10,
        n_leaves: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_leaves = n_leaves
        self.random_state = random_state

    def rules(self) -> str:
        """Return the tree as nested rules in the features' units. `a > b` means a ranks above b."""
        check_is_fitted(self)
        features = range(self.n_features_in_) if self.columns_ is None else self.columns_
        names = [f"x{name}" if self.columns_ is None else str(name) for name in features]
        labels = np.array(range(self.n_labels_) if self.labels_ is None else self.labels_)
        outcomes = [
            f"cluster {number}: " + " > ".join(map(str, labels[ranks.argsort()]))
            for number, ranks in enumerate(self.centres_)
        ]
        scale = Scale(*self.scaler_, self.gaps_)
        return rules_text(self.tree_.tree_, self.cluster_of_, outcomes, names, scale)

    def _fit(self, features: Array, rankings: Rankings) -> None:
        if self.n_labels_ > MOST_LABELS:
            raise RankwrightError(
                f"RankTree takes at most {MOST_LABELS} labels, not {self.n_labels_}."
            )
        if self.n_leaves is not None and self.n_leaves < 2:
            raise RankwrightError(f"n_leaves is at least 2, not {self.n_leaves}.")
        rng = np.random.default_rng(self.random_state)
        ranks = ranks_table(rankings)
        rows = _TreeTrainingData(features, borda_points(ranks), pair_signs(ranks), rankings.weights)
        n_leaves = self.n_leaves or self._best_leaf_count(rows, rng)
        best = self._grow(rows, rows.points, n_leaves, self.n_clusters, rng)
        for _ in range(MOST_ROUNDS):
            agreements = rows.signs @ pair_signs(best.centres).T
            advantages = agreements - agreements.mean(axis=1, keepdims=True)
            fit = self._grow(rows, advantages, n_leaves, self.n_clusters, rng)
            if fit.agreement <= best.agreement:
                break
            best = fit
        self.tree_ = best.tree
        self.centres_ = best.centres
        self.cluster_of_ = best.cluster_of
        self.gaps_ = _gaps(best.tree, features)

    def _best_leaf_count(self, rows: _TreeTrainingData, rng: np.random.Generator) -> int:
        if len(rows.signs) < 4:
            return LEAF_COUNTS[0]
        held, kept = map(rows.take, hold_out(len(rows.signs), len(rows.signs) // 4, rng))

        def held_out_agreement(n_leaves: int) -> float:
            fit = self._grow(kept, kept.points, n_leaves, None, rng)
            predicted = pair_signs(fit.centres)[fit.cluster_of[fit.tree.apply(held.features)]]
            return float(held.weights @ (held.signs * predicted).sum(axis=1))

        return max(LEAF_COUNTS, key=held_out_agreement)

    def _grow(
        self,
        rows: _TreeTrainingData,
        targets: Array,
        n_leaves: int,
        k: int | None,
        rng: np.random.Generator,
    ) -> _ClusteredTree:
        """Grow a tree on the targets, and give each leaf the best of `k` rankings."""
        tree = DecisionTreeRegressor(
            max_leaf_nodes=n_leaves, min_samples_leaf=FEWEST_IN_LEAF, random_state=0
        )
        tree.fit(rows.features, targets, rows.weights)
        leaves, leaf_of = np.unique(tree.apply(rows.features), return_inverse=True)
        members = sparse.csr_array((rows.weights, (leaf_of, np.arange(len(leaf_of)))))
        sizes = members.sum(axis=1)
        signs = (members @ rows.signs) / sizes[:, None]
        if k is None or len(leaves) <= k:
            centres = np.unique(kemeny_ranks(signs, self.n_labels_), axis=0)
        else:
            centres = k_medians(signs, sizes, self.n_labels_, k, rng)
        agreements = signs @ pair_signs(centres).T
        used, cluster = np.unique(agreements.argmax(axis=1), return_inverse=True)
        cluster_of = np.full(tree.tree_.node_count, -1)
        cluster_of[leaves] = cluster
        return _ClusteredTree(
            tree, centres[used], cluster_of, float(sizes @ agreements.max(axis=1))
        )

    def _assign(self, features: Array) -> Array:
        clusters: Array = self.cluster_of_[self.tree_.apply(features)]
        return clusters


def _gaps(tree: DecisionTreeRegressor, features: Array) -> Array:
    """Return the distance from each node's threshold to the nearest of its training rows."""
    nodes = tree.tree_
    paths = tree.decision_path(features).tocoo()
    values = features[paths.row, nodes.feature[paths.col].clip(0)]
    gaps = np.full(nodes.node_count, np.inf)
    np.minimum.at(gaps, paths.col, np.abs(values - nodes.threshold[paths.col]))
    return gaps
