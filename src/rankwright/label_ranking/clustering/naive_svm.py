"""This module implements naive-SVM, a baseline of Grbovic, Djuric and Vucetic 2012."""

import numpy as np

from rankwright.arrays import Array
from rankwright.label_ranking.clustering.svm_clusterer import Modes, SvmClusterer


class NaiveSVM(SvmClusterer):
    """Takes the most frequent rankings as the centres, then fits the SVM."""

    def _modes(self, ranks: Array, counts: Array, rng: np.random.Generator) -> Modes:
        return Modes.of(ranks, counts)
