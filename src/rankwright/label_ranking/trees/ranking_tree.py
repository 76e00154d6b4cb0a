"""This module implements a label ranking tree, after Cheng, Hühn and Hüllermeier 2009."""

from sklearn.tree import DecisionTreeRegressor

from rankwright.arrays import Array
from rankwright.label_ranking.base import LabelRanker, ranks_table
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of


class LabelRankingTree(LabelRanker):
    """Grows one unpruned tree, whose leaves predict the Borda count of their rankings.

    Our cuts lower the variance of the Borda points, whereas the paper's cuts raise the
    concentration of a Mallows model.

    Args:
        min_samples_split: A node with fewer rows is a leaf. By default, twice the number of labels.
        random_state: The seed that breaks ties between equally good cuts.
    """

    def __init__(
        self, min_samples_split: int | None = None, random_state: int | None = None
    ) -> None:
        self.min_samples_split = min_samples_split
        self.random_state = random_state

    def _fit(self, features: Array, rankings: Rankings) -> None:
        fewest = self.min_samples_split or 2 * self.n_labels_
        self.tree_ = DecisionTreeRegressor(min_samples_split=fewest, random_state=self.random_state)
        self.tree_.fit(features, borda_points(ranks_table(rankings)), rankings.weights)

    def _predict(self, features: Array) -> Array:
        return ranks_of(order_by(self.tree_.predict(features)))
