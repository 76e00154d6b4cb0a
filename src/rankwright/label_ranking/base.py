"""This module holds the label rankers' base classes, which check input and scale features."""

from __future__ import annotations

from typing import ClassVar, Self

from numpy.typing import ArrayLike

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.estimator import Estimator, Scaler
from rankwright.label_ranking.matching import (
    label_columns,
    labels_of,
    rankings_by_row,
    with_columns_as,
)
from rankwright.lazy import is_frame
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import kendall_losses
from rankwright.rankings.people import on_effective_scale


class LabelRanker(Estimator):
    """Learns to predict a respondent's ranking of a fixed set of labels from their features.

    Rows, features and labels are matched by name wherever both sides have names.

    Attributes:
        uses_features: False for a baseline that gives everybody the same ranking.
        labels_: The label of each column of a prediction, or None if y did not name the labels.
        n_labels_: The number of labels.
    """

    uses_features: ClassVar[bool] = True

    def fit(self, X: ArrayLike, y: ArrayLike | Rankings) -> Self:
        """Learn from one ranking for each row of features.

        Args:
            X: Numbers, with one row per respondent and one column per feature.
            y: A `Rankings`, or ranks with one row per respondent and one column per label. Rank 1
                is the best, NaN is unranked, and equal ranks are a tie.
        """
        features = self._features_to_fit(X)
        rankings = rankings_by_row(X, y, len(features))
        _require_a_pair(rankings)
        self.columns_ = X.columns if is_frame(X) else None
        self.labels_ = labels_of(y)
        self.n_labels_ = rankings.n_items
        self.scaler_ = Scaler.of(features)
        useful = self._useful(rankings)
        standardised = self.scaler_.transform(features[useful])
        self._fit(standardised, on_effective_scale(rankings.take(useful)))
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return complete ranks, with one row per row of X and one column per label.

        Rank 1 is the best. The labels are in the order that `fit` saw.
        """
        return self._predict(self._standardised(X))

    def score(self, X: ArrayLike, y: ArrayLike | Rankings) -> float:
        """Return Kendall's τ over the pairs that `y` orders: 1 − 2 × the share predicted wrongly.

        If `y` is a `Rankings`, each pair is weighted by its ranking's weight.
        """
        predicted = self.predict(X)
        rankings = rankings_by_row(X, y, len(predicted))
        _require_a_pair(rankings)
        labels = labels_of(y)
        by_position = labels is None or self.labels_ is None
        if by_position and rankings.n_items != self.n_labels_:
            raise RankwrightError(
                f"y has {rankings.n_items} labels for a model of {self.n_labels_} labels."
            )
        columns = label_columns(labels, rankings.n_items, self.labels_)
        pairs = kendall_losses(ranks_table(rankings), predicted[:, columns])
        loss = (rankings.weights @ pairs.wrong) / (rankings.weights @ pairs.ordered)
        return float(1 - 2 * loss)

    def _standardised(self, X: ArrayLike) -> Array:
        features = self._features_as_fitted(with_columns_as(X, getattr(self, "columns_", None)))
        return self.scaler_.transform(features)

    def _useful(self, rankings: Rankings) -> Array:
        """Return a mask of the rankings to learn from: those that order at least one pair."""
        return rankings.informative

    def _fit(self, features: Array, rankings: Rankings) -> None:
        """Learn from standardised features, and the `_useful` rankings."""
        raise NotImplementedError

    def _predict(self, features: Array) -> Array:
        """Return complete ranks for standardised features, with one column per label."""
        raise NotImplementedError


class RankingClusterer(LabelRanker):
    """Divides feature space into clusters, and predicts one central ranking for each cluster.

    Attributes:
        centres_: The central ranks, with one row per cluster and one column per label.
    """

    centres_: Array

    def predict_cluster(self, X: ArrayLike) -> Array:
        """Return each row's cluster, as a row number of `centres_`."""
        return self._assign(self._standardised(X))

    def _predict(self, features: Array) -> Array:
        ranks: Array = self.centres_[self._assign(features)]
        return ranks

    def _assign(self, features: Array) -> Array:
        """Return the cluster of each row of standardised features."""
        raise NotImplementedError


def ranks_table(rankings: Rankings) -> Array:
    """Return ranks with one row per ranking and one column per label.

    NaN always means "not known", because labels below a top-k ranking are listed as tied last.
    """
    return rankings.spelled_out().to_ranks()


def rankings_with_a_pair(rankings: Rankings) -> Array:
    """Return a mask of the rankings that compare two or more labels, even if all are tied."""
    has_a_pair: Array = (rankings.compared > 1) & (rankings.weights > 0)
    return has_a_pair


def _require_a_pair(rankings: Rankings) -> None:
    if not rankings.informative.any():
        raise RankwrightError("No ranking puts one label above another.")
