"""This module orders items by gradient boosting of a listwise likelihood, as in ListMLE."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.design import design_of, terms_of
from rankwright.fitting.estimation import appearances
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.links import BothEndsLikelihood
from rankwright.ordering.base import ScoringMethod
from rankwright.rankings.data import Rankings

# A rough upper bound on the Fisher information about an item's score in one ranking.
_INFORMATION = 0.5


class BoostedTrees(ScoringMethod):
    """Scores items by a sum of regression trees, each raising the Plackett-Luce likelihood.

    Args:
        n_estimators: The number of trees.
        learning_rate: The factor by which each tree's prediction is shrunk.
        max_depth: The greatest depth of a tree. With 1, attributes do not interact.
        random_state: The seed that breaks ties between equally good splits.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int = 3,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.random_state = random_state

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.terms_ = terms_of(table, with_reference=False)
        if not self.terms_:
            raise RankwrightError("BoostedTrees needs at least one attribute of the items.")
        design = design_of(self.terms_, table)[: rankings.n_items].astype(np.float32)
        is_top_k = rankings.unranked == "below"
        likelihood = Likelihood(rankings) if is_top_k else BothEndsLikelihood(rankings)
        information = _INFORMATION * appearances(rankings.spelled_out())
        scores = np.zeros(rankings.n_items)
        self.trees_ = []
        for _ in range(self.n_estimators):
            tree = DecisionTreeRegressor(max_depth=self.max_depth, random_state=self.random_state)
            steps = likelihood(scores).gradient / information
            self.trees_.append(tree.fit(design, steps, information, check_input=False))
            scores += self.learning_rate * tree.predict(design, check_input=False)

    def _scores(self, items: pd.DataFrame) -> Array:
        design = design_of(self.terms_, items).astype(np.float32)
        steps = [tree.predict(design, check_input=False) for tree in self.trees_]
        return np.asarray(self.learning_rate * np.sum(steps, axis=0))
