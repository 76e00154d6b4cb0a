"""The clustering baselines of Grbovic, Djuric and Vucetic 2012."""

import numpy as np
from sklearn.svm import SVC

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.base import RankingClusterer, ranks_table
from rankwright.label_ranking.kmeans import k_means
from rankwright.label_ranking.neighbours import nearest
from rankwright.rankings.consensus import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.distances import discordant_pairs
from rankwright.rankings.mallows import mallows_centres, most_probable_extension
from rankwright.rankings.pairs import pair_signs


def _borda_ranks(ranks: Array) -> Array:
    return ranks_of(order_by(borda_points(ranks).sum(axis=0)))


class OneRank(RankingClusterer):
    """1-Rank: the Borda consensus for everybody."""

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.centres_ = _borda_ranks(ranks_table(rankings))[None]

    def _assign(self, features: Array) -> Array:
        return np.zeros(len(features), dtype=np.intp)


class _KmeansClusterer(RankingClusterer):
    means_: Array

    def __init__(self, n_clusters: int = 10, random_state: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _k_means(self, points: Array) -> Array:
        return k_means(points, self.n_clusters, np.random.default_rng(self.random_state), n_init=3)

    def _assign(self, features: Array) -> Array:
        return nearest(features, self.means_)


class KmeansMallows(_KmeansClusterer):
    """K-means on the features alone, then a Mallows centre for each cluster."""

    def _fit(self, features: Array, rankings: Rankings) -> None:
        self.means_ = self._k_means(features)
        ranks, cluster = ranks_table(rankings), self._assign(features)
        groups = [np.flatnonzero(cluster == number)[None] for number in range(len(self.means_))]
        centres = [mallows_centres(ranks, rows, np.ones(rows.shape)) for rows in groups]
        self.centres_ = np.concatenate(centres)


class NaiveKmeans(_KmeansClusterer):
    """K-means on features and ranks side by side; new points go by the feature part."""

    def _fit(self, features: Array, rankings: Rankings) -> None:
        # Ranks on their own scale, an absent label in the middle.
        places = -borda_points(ranks_table(rankings)) * (rankings.n_items + 1)
        means = self._k_means(np.column_stack([features, places]))
        self.means_ = means[:, : features.shape[1]]
        self.centres_ = ranks_of(order_by(-means[:, features.shape[1] :]))


class NaiveSVM(RankingClusterer):
    """The most frequent rankings are the centres; an RBF SVM learns each row's nearest one.

    The SVM trains on at most `max_rows` rows, since its time grows with their square.
    """

    def __init__(
        self, n_clusters: int = 10, max_rows: int = 3000, random_state: int | None = None
    ) -> None:
        self.n_clusters = n_clusters
        self.max_rows = max_rows
        self.random_state = random_state

    def _fit(self, features: Array, rankings: Rankings) -> None:
        rng, ranks = np.random.default_rng(self.random_state), ranks_table(rankings)
        completed = most_probable_extension(ranks, _borda_ranks(ranks))
        modes, counts = self._modes(completed, rng)
        self.centres_ = modes[np.lexsort((rng.random(len(modes)), -counts))[: self.n_clusters]]
        rows = at_most(len(ranks), self.max_rows, rng)
        distances = discordant_pairs(pair_signs(ranks[rows]), pair_signs(self.centres_))
        # A partial ranking is often as near to several centres; the most frequent takes it.
        cluster = distances.argmin(axis=1)
        self.only_cluster_ = int(cluster[0])
        self.svm_ = SVC().fit(features[rows], cluster) if np.ptp(cluster) else None

    def _modes(self, ranks: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        return np.unique(ranks, axis=0, return_counts=True)

    def _assign(self, features: Array) -> Array:
        if self.svm_ is None:
            return np.full(len(features), self.only_cluster_)
        return np.asarray(self.svm_.predict(features))


class EbmsSVM(NaiveSVM):
    """Centres by exponential blurring mean shift (Meilă and Bao 2010), then the SVM.

    The kernel is the widest of a doubling series that leaves at least `n_clusters` modes.
    Mean shift, too, sees at most `max_rows` rankings.
    """

    def _modes(self, ranks: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        start = np.unique(
            ranks[at_most(len(ranks), self.max_rows, rng)], axis=0, return_counts=True
        )
        for theta in 2.0 ** np.arange(-2, 4):
            modes, counts = mean_shift(*start, theta)
            if len(modes) >= self.n_clusters:
                break
        return modes, counts


def mean_shift(ranks: Array, counts: Array, theta: float) -> tuple[Array, Array]:
    """Move each distinct ranking to the kernel-weighted consensus of all, until none moves."""
    for _ in range(50):
        signs, votes = pair_signs(ranks), (counts[:, None] * ranks).astype(np.float32)
        moved = np.empty_like(ranks)
        for rows in slices(len(ranks), len(ranks), 200_000):
            kernel = np.exp(
                np.maximum(np.float32(-theta) * discordant_pairs(signs[rows], signs), -60)
            )
            moved[rows] = ranks_of(order_by(-(kernel @ votes).astype(float)))
        if np.array_equal(moved, ranks):
            break
        ranks, merged_into = np.unique(moved, axis=0, return_inverse=True)
        counts = np.bincount(merged_into, counts)
    return ranks, counts
