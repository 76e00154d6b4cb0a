"""This module implements naive-Kmeans, a baseline of Grbovic, Djuric and Vucetic 2012."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.base import ranks_table
from rankwright.label_ranking.clustering.kmeans import KmeansClusterer
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of


class NaiveKmeans(KmeansClusterer):
    """Runs k-means on features and ranks together. New rows are assigned by features alone."""

    def _fit(self, features: Array, rankings: Rankings) -> None:
        # These are centred ranks that are not standardised. An absent label is in the middle.
        places = -borda_points(ranks_table(rankings)) * (rankings.n_items + 1)
        means = self._k_means(np.column_stack([features, places]))
        n_features = features.shape[1]
        self.means_ = means[:, :n_features]
        mean_places = means[:, n_features:]
        self.centres_ = ranks_of(order_by(-mean_places))
