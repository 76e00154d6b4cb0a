"""What every label ranker shares: scikit-learn's protocol, checks and feature scaling."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import kendall_loss


class LabelRanker(BaseEstimator):  # type: ignore[misc]
    """Learns how a respondent's features decide their ranking of a fixed set of labels.

    Subclasses see standardised features, and only the rankings that compare two labels.
    """

    def fit(self, X: ArrayLike, y: ArrayLike | Rankings) -> Self:
        """`y` holds ranks (1 first, NaN unranked, equal when tied), or is a `Rankings`."""
        features = validate_data(self, X, dtype=float)
        rankings = y if isinstance(y, Rankings) else Rankings.from_ranks(y)
        if len(rankings) != len(features):
            raise RankwrightError(f"{len(features)} rows of features for {len(rankings)} rankings.")
        useful = rankings.informative
        if not useful.any():
            raise RankwrightError("No ranking puts one label above another.")
        self.n_labels_ = rankings.n_items
        self.scaler_ = StandardScaler().fit(features)
        self._fit(self.scaler_.transform(features[useful]), rankings.take(useful))
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Complete ranks for each row: column j is label j's place, 1 first."""
        return self._predict(self._standardised(X))

    def score(self, X: ArrayLike, y: ArrayLike | Rankings) -> float:
        """Kendall's τ over the pairs that `y` ranks, which is 1 − 2 × loss."""
        ranks = y.spelled_out().to_ranks() if isinstance(y, Rankings) else np.asarray(y, float)
        return 1 - 2 * kendall_loss(ranks, self.predict(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags

    def _standardised(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        scaled: Array = self.scaler_.transform(validate_data(self, X, dtype=float, reset=False))
        return scaled

    def _fit(self, features: Array, rankings: Rankings) -> None:
        raise NotImplementedError

    def _predict(self, features: Array) -> Array:
        raise NotImplementedError


class RankingClusterer(LabelRanker):
    """A label ranker that divides feature space into clusters, each with central ranks."""

    centres_: Array

    def predict_cluster(self, X: ArrayLike) -> Array:
        """Each row's cluster, as a row number of `centres_`."""
        return self._assign(self._standardised(X))

    def _predict(self, features: Array) -> Array:
        ranks: Array = self.centres_[self._assign(features)]
        return ranks

    def _assign(self, features: Array) -> Array:
        raise NotImplementedError


def ranks_table(rankings: Rankings) -> Array:
    """Ranks in which NaN always means "not known"."""
    return rankings.spelled_out().to_ranks()
