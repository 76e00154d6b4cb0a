"""RankingEnsemble: stacked regressions of how each pair of labels is ordered."""

import numpy as np
from scipy.optimize import nnls

from rankwright.arrays import Array, slices
from rankwright.label_ranking.base import LabelRanker, ranks_table
from rankwright.label_ranking.smoothers import Forest, Ridge
from rankwright.rankings.consensus import borda_points, kemeny_order
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.pairs import margin_matrix, pair_signs

# With more labels, pairs are too many, and each label's Borda points are predicted in their place.
MOST_LABELS_BY_PAIRS = 20
KERNEL_WIDTHS = (None, 4.0, 1.0)
FOCUSED_WIDTHS = (1.0, 0.25)
# Even an idle feature gets splits, so this share of the least importance is taken off them all.
IDLE_SHARE = 0.8
GUIDE_DIMENSIONS = 8
OBLIQUE_AXES = 4
# Rows' worth of belief in equal weights, for each member.
BLEND_PRIOR = 0.3
# Damps a forest's mean where few of the neighbouring rows know the pair.
DAMPING = 0.3


class RankingEnsemble(LabelRanker):
    """The most accurate label ranker here, for complete, incomplete and tied rankings.

    A linear ridge, four kernel ridges and a forest of `n_estimators` extra-trees, read at four
    depths, each predict every pair's sign. Two of the kernels weigh the features as the forest
    does. The blend is fitted to predictions for rows that were left out, and the answer is the
    Kemeny ranking of the blended signs. Every ranking counts once, whatever its weight.
    """

    def __init__(self, n_estimators: int = 100, random_state: int | None = None) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _fit(self, features: Array, rankings: Rankings) -> None:
        rng, ranks = np.random.default_rng(self.random_state), ranks_table(rankings)
        self.by_pairs_ = self.n_labels_ <= MOST_LABELS_BY_PAIRS
        if self.by_pairs_:
            first, second = np.triu_indices(self.n_labels_, 1)
            values, known = pair_signs(ranks), ~np.isnan(ranks[:, first] + ranks[:, second])
        else:
            values, known = borda_points(ranks).astype(np.float32), ~np.isnan(ranks)
        # Members learn departures from the mean, so that an unknown value can stand as zero.
        self.means_ = self._steady_means(values, known)
        departures = ((values - self.means_) * known).astype(np.float32)
        self.coverage_ = float(known.mean())
        targets = departures / self.coverage_
        self.ridges_ = [Ridge(features, targets, rng, width) for width in KERNEL_WIDTHS]
        smooth = self._views([ridge.left_out for ridge in self.ridges_])
        smoothed = np.tensordot(_blend(smooth, departures, known), smooth, 1)
        filled = np.where(known, departures, smoothed)
        guide = filled @ _main_directions(filled, GUIDE_DIMENSIONS)
        slopes = self.ridges_[0].slopes
        self.oblique_ = slopes @ _main_directions(features @ slopes, OBLIQUE_AXES)
        averaged = departures if known.all() else np.column_stack([departures, known])
        extended = self._extended(features)
        self.forest_ = Forest(extended, guide, averaged, self.n_estimators, rng)
        self.focus_ = _focus(extended, self.forest_.importances())
        self.focused_ = [Ridge(extended * self.focus_, targets, rng, w) for w in FOCUSED_WIDTHS]
        members = smooth + self._forest_views(self.forest_.left_out)
        members += self._views([ridge.left_out for ridge in self.focused_])
        self.blend_ = _blend(members, departures, known)

    def _steady_means(self, values: Array, known: Array) -> Array:
        """Each target's mean, shrunk as in James-Stein towards what the other pairs imply."""
        counts = known.sum(axis=0) + 1
        means: Array = values.sum(axis=0) / counts
        if not self.by_pairs_ or self.n_labels_ < 3:
            return means
        pooled = self._pooled(means)
        noise = np.mean((1 - means**2) / counts) * (1 - (self.n_labels_ - 1) / len(means))
        trust = max(0.0, 1 - noise / (np.mean((means - pooled) ** 2) + 1e-12))
        return np.asarray(pooled + trust * (means - pooled))

    def _pooled(self, signs: Array) -> Array:
        """The nearest values that are differences of one score for each label."""
        pairs = np.eye(signs.shape[-1], dtype=np.float32)
        contrasts = margin_matrix(pairs, self.n_labels_).sum(axis=2)
        return np.asarray(signs @ contrasts @ (contrasts.T / self.n_labels_))

    def _views(self, members: list[Array]) -> list[Array]:
        """Each member as it is, and pooled: less exact, but steadier when few pairs are known."""
        return members + [self._pooled(member) for member in members if self.by_pairs_]

    def _forest_views(self, averages: list[Array]) -> list[Array]:
        """Means over the neighbouring rows that know a target, not over all of them."""
        if self.coverage_ < 1:
            halves = [np.split(average, 2, axis=1) for average in averages]
            averages = [
                total * (1 + DAMPING) / (seen + DAMPING * self.coverage_) for total, seen in halves
            ]
        return self._views(averages)

    def _extended(self, features: Array) -> Array:
        """Trees cut along one axis at a time, so give them the linear model's axes too."""
        return np.column_stack([features, features @ self.oblique_])

    def _predict(self, features: Array) -> Array:
        runs = slices(len(features), len(self.means_) * len(self.blend_), 10_000_000)
        return ranks_of(np.concatenate([self._orders(features[rows]) for rows in runs]))

    def _orders(self, features: Array) -> Array:
        members = self._views([ridge.predict(features) for ridge in self.ridges_])
        extended = self._extended(features)
        members += self._forest_views(self.forest_.predict(extended))
        members += self._views([ridge.predict(extended * self.focus_) for ridge in self.focused_])
        expected = self.means_ + np.tensordot(self.blend_, members, 1)
        if not self.by_pairs_:
            return order_by(expected)
        return kemeny_order(margin_matrix(expected, self.n_labels_), exact_up_to=7)


def _blend(predictions: list[Array], targets: Array, known: Array) -> Array:
    """Non-negative least-squares weights on the known values, shrunk towards equality."""
    columns = np.column_stack([member[known] for member in [*predictions, targets]]).astype(float)
    products, count = columns.T @ columns, len(predictions)
    prior = BLEND_PRIOR * count * products[-1, -1] / len(targets) + 1e-9
    root = np.linalg.cholesky(products[:-1, :-1] + prior * np.eye(count))
    weights: Array = nnls(root.T, np.linalg.solve(root, products[:-1, -1] + prior / count))[0]
    return weights


def _focus(features: Array, importances: Array) -> Array:
    """Scales under which each feature's variance follows its importance, and averages one."""
    useful = importances - IDLE_SHARE * importances.min() + 1e-9
    spread = features.std(axis=0)
    return np.asarray(np.sqrt(useful / useful.mean()) / np.where(spread > 1e-6, spread, np.inf))


def _main_directions(values: Array, count: int) -> Array:
    directions: Array = np.linalg.eigh(values.T @ values)[1][:, ::-1][:, :count]
    return directions
