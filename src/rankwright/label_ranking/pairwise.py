"""This module ranks by pairwise comparison (Hüllermeier, Fürnkranz, Cheng and Brinker 2008)."""

from typing import Any, NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.base import LabelRanker, rankings_with_a_pair, ranks_table
from rankwright.rankings.buckets import tied_ranks
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.pairs import label_contrasts, margin_matrix, pair_signs, pairs_known

MOST_LABELS = 100


class _Classifiers(NamedTuple):
    """Holds the classifiers of all pairs of labels.

    Attributes:
        unanimous: Each pair's sign if all training rows agree on it, and otherwise 0.
        models: A fitted model for each pair on which the rows disagree, by the pair's number.
    """

    unanimous: Array
    models: dict[Any, Any]


class PairwiseRanker(LabelRanker):
    """Fits a classifier to each pair of labels, and scores a label by its summed chances to win.

    Each classifier learns from the rows that order its pair. If those rows all agree, their answer
    is always predicted. With `ties`, a second classifier learns whether the pair is tied, and the
    order is cut into the groups of tied labels that have the highest expected τₓ.
    """

    ties: bool

    def _useful(self, rankings: Rankings) -> Array:
        return rankings_with_a_pair(rankings) if self.ties else rankings.informative

    def _fit(self, features: Array, rankings: Rankings) -> None:
        if self.n_labels_ > MOST_LABELS:
            raise RankwrightError(
                f"The pairwise methods take at most {MOST_LABELS} labels, not {self.n_labels_}."
            )
        ranks = ranks_table(rankings)
        signs = pair_signs(ranks)
        inputs = self._inputs(features)
        self.orders_ = self._fit_pairs(inputs, signs, rankings.weights)
        if self.ties:
            is_tied = np.where(signs == 0, 1, -1) * pairs_known(ranks)
            self.ties_ = self._fit_pairs(inputs, is_tied, rankings.weights)

    def _predict(self, features: Array) -> Array:
        inputs = self._inputs(features)
        signs = self._signs_of_pairs(self.orders_, inputs, len(features))
        contrasts = label_contrasts(self.n_labels_)
        if not self.ties:
            return ranks_of(order_by(signs @ contrasts))
        chances = (1 + self._signs_of_pairs(self.ties_, inputs, len(features))) / 2
        margins = signs * (1 - chances)
        return tied_ranks(
            order_by(margins @ contrasts),
            margin_matrix(margins, self.n_labels_),
            np.abs(margin_matrix(chances, self.n_labels_)),
        )

    def _fit_pairs(self, inputs: Array, signs: Array, weights: Array) -> _Classifiers:
        unanimous = np.sign(signs.max(axis=0).clip(0) + signs.min(axis=0).clip(None, 0))
        disputed = np.flatnonzero((signs > 0).any(axis=0) & (signs < 0).any(axis=0))
        models = {pair: self._fit_pair(inputs, signs[:, pair], weights) for pair in disputed}
        return _Classifiers(unanimous, models)

    def _signs_of_pairs(self, classifiers: _Classifiers, inputs: Array, n_rows: int) -> Array:
        expected = np.tile(classifiers.unanimous.astype(float), (n_rows, 1))
        for pair, model in classifiers.models.items():
            expected[:, pair] = self._expected_signs(model, inputs)
        return expected

    def _inputs(self, features: Array) -> Array:
        """Return the features in the form that the classifiers take."""
        return features

    def _fit_pair(self, inputs: Array, signs: Array, weights: Array) -> Any:
        """Fit a classifier to one pair's signs. A sign of 0 means unknown or tied."""
        raise NotImplementedError

    def _expected_signs(self, model: Any, inputs: Array) -> Array:
        """Return 2 × Pr(the pair's first label wins) − 1 for each row."""
        raise NotImplementedError
