"""What every label ranker shares: scikit-learn's protocol, checks and feature scaling."""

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
    """Learns how a respondent's features decide their ranking of a fixed set of labels.

    Rows, features and labels are matched by name wherever both sides have names.

    Attributes:
        uses_features: False for a baseline that gives everybody the same ranking.
        labels_: The label of each column of a prediction, or None if y did not name them.
        n_labels_: How many labels there are.
    """

    uses_features: ClassVar[bool] = True

    def fit(self, X: ArrayLike, y: ArrayLike | Rankings) -> Self:
        """Learn from one ranking for each row of features.

        Args:
            X: Row × feature numbers.
            y: Row × label ranks (1 first, NaN unranked, equal when tied), or a `Rankings`.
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
        """Row × label complete ranks, 1 first, with the labels in the sequence that `fit` saw."""
        return self._predict(self._standardised(X))

    def score(self, X: ArrayLike, y: ArrayLike | Rankings) -> float:
        """Kendall's τ over the pairs that `y` orders: 1 − 2 × the share predicted wrongly.

        The pairs of a `Rankings` count by their ranking's weight.
        """
        predicted = self.predict(X)
        rankings = rankings_by_row(X, y, len(predicted))
        _require_a_pair(rankings)
        labels = labels_of(y)
        by_position = labels is None or self.labels_ is None
        if by_position and rankings.n_items != self.n_labels_:
            raise RankwrightError(f"{rankings.n_items} labels for a model of {self.n_labels_}.")
        columns = label_columns(labels, rankings.n_items, self.labels_)
        pairs = kendall_losses(ranks_table(rankings), predicted[:, columns])
        loss = (rankings.weights @ pairs.wrong) / (rankings.weights @ pairs.ordered)
        return float(1 - 2 * loss)

    def _standardised(self, X: ArrayLike) -> Array:
        features = self._features_as_fitted(with_columns_as(X, getattr(self, "columns_", None)))
        return self.scaler_.transform(features)

    def _useful(self, rankings: Rankings) -> Array:
        """Which rankings to learn from: those that order at least one pair."""
        return rankings.informative

    def _fit(self, features: Array, rankings: Rankings) -> None:
        """Learn from standardised features, and the `_useful` rankings."""
        raise NotImplementedError

    def _predict(self, features: Array) -> Array:
        """Row × label complete ranks, from standardised features."""
        raise NotImplementedError


class RankingClusterer(LabelRanker):
    """A label ranker that divides feature space into clusters, each with central ranks.

    Attributes:
        centres_: Cluster × label ranks.
    """

    centres_: Array

    def predict_cluster(self, X: ArrayLike) -> Array:
        """Each row's cluster, as a row number of `centres_`."""
        return self._assign(self._standardised(X))

    def _predict(self, features: Array) -> Array:
        ranks: Array = self.centres_[self._assign(features)]
        return ranks

    def _assign(self, features: Array) -> Array:
        """Each row's cluster, from standardised features."""
        raise NotImplementedError


def ranks_table(rankings: Rankings) -> Array:
    """Ranking × label ranks in which NaN always means "not known"."""
    return rankings.spelled_out().to_ranks()


def rankings_with_a_pair(rankings: Rankings) -> Array:
    """A mask that includes those whose labels are all tied."""
    has_a_pair: Array = (rankings.compared > 1) & (rankings.weights > 0)
    return has_a_pair


def _require_a_pair(rankings: Rankings) -> None:
    if not rankings.informative.any():
        raise RankwrightError("No ranking puts one label above another.")
