"""This module holds the base class of naive-SVM and EBMS-SVM."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import gammaln

from rankwright.arrays import Array, at_most
from rankwright.label_ranking.base import RankingClusterer, ranks_table
from rankwright.label_ranking.clustering.svm_tuning import tuned_machine, untuned_machine
from rankwright.label_ranking.settings import require_one_of
from rankwright.rankings.borda import borda_ranks
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import discordant_pairs
from rankwright.rankings.mallows import most_probable_extension
from rankwright.rankings.pairs import pair_signs

# A smaller count would be lost to rounding in the mean shift.
LEAST_COUNT = 1e-5


class Modes(NamedTuple):
    """Holds distinct complete rankings, the candidates for cluster centres.

    Attributes:
        ranks: The ranks, with one row per mode and one column per label.
        counts: How many training rows each mode represents.
    """

    ranks: Array
    counts: Array

    @classmethod
    def of(cls, ranks: Array, counts: Array) -> Modes:
        """Merge equal rankings and add up their counts."""
        sort_order = np.lexsort(ranks.T[::-1])
        ordered = ranks[sort_order]
        is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
        return cls(ordered[is_new], np.bincount(is_new.cumsum() - 1, counts[sort_order]))


class SvmClusterer(RankingClusterer):
    """Takes the most frequent `_modes` as centres, and trains an SVM to predict the nearest one.

    Args:
        n_clusters: The largest number of centres.
        max_rows: The SVM trains on at most this many rows, since its time grows with their square.
        random_state: Seeds that sample, and the choice between equally frequent rankings.
        ties: Which centre gets a row that is equally near to several, as a partial ranking often
            is: a "random" one, or the most "frequent". When many labels are missing, "frequent"
            teaches the SVM to give that centre to nearly everybody.
        tune: Whether to choose C and γ by the Kendall loss on inner splits.
        discount: Whether a partial ranking counts less than a complete one. Partial rankings are
            completed from the consensus before they are counted. If true, each is weighted by the
            chance that a random completion would be right. If false, the centres crowd around the
            consensus when many labels are missing.
    """

    def __init__(
        self,
        n_clusters: int = 10,
        max_rows: int = 3000,
        random_state: int | None = None,
        ties: Literal["random", "frequent"] = "random",
        tune: bool = True,
        discount: bool = True,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_rows = max_rows
        self.random_state = random_state
        self.ties = ties
        self.tune = tune
        self.discount = discount

    def _fit(self, features: Array, rankings: Rankings) -> None:
        require_one_of("ties", self.ties, "random", "frequent")
        rng = np.random.default_rng(self.random_state)
        ranks = ranks_table(rankings)
        completed = most_probable_extension(ranks, borda_ranks(rankings))
        counts = _chances_of_right_completion(ranks) if self.discount else np.ones(len(ranks))
        modes = self._modes(completed, counts, rng)
        tie_breaks = rng.random(len(modes.counts))
        most_frequent_first = np.lexsort((tie_breaks, -modes.counts))
        self.centres_ = modes.ranks[most_frequent_first[: self.n_clusters]]
        rows = at_most(len(ranks), self.max_rows, rng)
        self._fit_classifier(features[rows], ranks[rows], rng)

    def _modes(self, ranks: Array, counts: Array, rng: np.random.Generator) -> Modes:
        """Return the candidate centres, given complete ranks and the weight of each row."""
        raise NotImplementedError

    def _fit_classifier(self, features: Array, ranks: Array, rng: np.random.Generator) -> None:
        distances = discordant_pairs(pair_signs(ranks), pair_signs(self.centres_))
        # Distances are whole numbers, so noise below ½ only breaks ties.
        tie_breaks = rng.random(distances.shape) / 2 if self.ties == "random" else 0
        cluster = (distances + tie_breaks).argmin(axis=1)
        if self.tune:
            self.svm_ = tuned_machine(features, cluster, distances, rng)
        else:
            self.svm_ = untuned_machine(features, cluster, rng)

    def _assign(self, features: Array) -> Array:
        return self.svm_.predict(features)


def _chances_of_right_completion(ranks: Array) -> Array:
    """Return the chance that a random completion is right, relative to the longest ranking's.

    A ranking of m out of L labels has L! / m! completions.
    """
    log_chances = gammaln(np.count_nonzero(~np.isnan(ranks), axis=1) + 1)
    chances: Array = np.maximum(np.exp(log_chances - log_chances.max()), LEAST_COUNT)
    return chances
