"""`RankingEnsemble` ranks labels by stacking regressions of how each pair is ordered."""

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.label_ranking.base import LabelRanker, rankings_with_a_pair, ranks_table
from rankwright.label_ranking.ensemble.blend import Targets
from rankwright.label_ranking.ensemble.stack import Stack
from rankwright.rankings.borda import borda_points
from rankwright.rankings.buckets import tied_ranks
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.kemeny import kemeny_order
from rankwright.rankings.pairs import margin_matrix, pair_signs, pairs_known

# With more labels there are too many pairs, so each label's Borda points are predicted instead.
MOST_LABELS_BY_PAIRS = 20
MOST_LABELS_WITH_TIES = 30
MOST_LABELS_EXACTLY = 7


class RankingEnsemble(LabelRanker):
    """Blends several regressions into the most accurate label ranker of this library.

    It accepts complete, incomplete, tied and weighted rankings. Ridge regressions, logistic models
    and a forest each predict which label of every pair is preferred. A second forest and nearest
    neighbours predict the residuals of the smooth models. The blend is fitted to predictions for
    left-out rows, and the answer is the Kemeny ranking of the blended pairs.

    Args:
        n_estimators: The number of trees in each forest.
        random_state: Seeds the trees and the kernels' landmarks.
        ties: Whether to also learn each pair's chance of a tie, and predict ties where they raise
            the expected τₓ. Tied labels share the best of their places. This allows at most 30
            labels.
    """

    def __init__(
        self, n_estimators: int = 40, random_state: int | None = None, ties: bool = False
    ) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.ties = ties

    def _useful(self, rankings: Rankings) -> Array:
        return rankings_with_a_pair(rankings) if self.ties else rankings.informative

    def _fit(self, features: Array, rankings: Rankings) -> None:
        if self.ties and self.n_labels_ > MOST_LABELS_WITH_TIES:
            raise RankwrightError(
                f"Ties are predicted among at most {MOST_LABELS_WITH_TIES} labels, "
                f"and there are {self.n_labels_}."
            )
        rng = np.random.default_rng(self.random_state)
        weights = rankings.weights / rankings.weights.mean()
        ranks = ranks_table(rankings)

        def stack(targets: Targets, n_labels: int | None = None) -> Stack:
            return Stack(features, targets, weights, self.n_estimators, rng, n_labels)

        self.by_pairs_ = self.ties or self.n_labels_ <= MOST_LABELS_BY_PAIRS
        if not self.by_pairs_:
            self.points_ = stack(Targets(borda_points(ranks), ~np.isnan(ranks)))
            return
        signs = Targets(pair_signs(ranks), pairs_known(ranks))
        self.signs_ = stack(signs, self.n_labels_)
        tied = signs.known & (signs.values == 0)
        learns_ties = self.ties and tied.any()
        self.ties_ = stack(Targets(tied.astype(np.float32), signs.known)) if learns_ties else None

    def _predict(self, features: Array) -> Array:
        if not self.by_pairs_:
            return ranks_of(order_by(self.points_.predict(features)))
        margins = margin_matrix(self.signs_.predict(features), self.n_labels_)
        orders = kemeny_order(margins, exact_up_to=MOST_LABELS_EXACTLY)
        if self.ties_ is None:
            return ranks_of(orders)
        chances = np.abs(margin_matrix(self.ties_.predict(features).clip(0), self.n_labels_))
        return tied_ranks(orders, margins, chances)
