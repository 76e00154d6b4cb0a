"""MM-PL as an estimator: as published (see `prototypes`), or with our `refinement`."""

from __future__ import annotations

from copy import copy
from typing import Literal

import numpy as np

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.base import RankingClusterer
from rankwright.label_ranking.k_medians import k_medians, kemeny_ranks
from rankwright.label_ranking.mmpl.recipes import MERGED, ONE_CLUSTER, Recipe
from rankwright.label_ranking.mmpl.refinement import fit_refined
from rankwright.label_ranking.mmpl.selection import (
    FEWEST_ROWS_TO_TUNE,
    JUDGING_ROWS,
    fit_published,
)
from rankwright.label_ranking.mmpl.starts import STARTS
from rankwright.label_ranking.settings import require_one_of, require_positive
from rankwright.rankings.data import Rankings, order_by, ranks_of

# The refinement keeps a number for every pair of labels.
MOST_LABELS_TO_REFINE = 40
FEW_PROTOTYPES = 10
# "Many" prototypes are one for so many rows, within these limits.
ROWS_PER_PROTOTYPE = 8
MANY_PROTOTYPES = (20, 100)
# With fewer rows, a prototype has too few to learn scores of its own from.
FEWEST_ROWS_TO_MERGE = 2500
FINISHES = ("nearest", "overlapping")


class PrototypeMixture(RankingClusterer):
    """MM-PL: clusters of feature space whose members rank alike.

    Args:
        n_clusters: At most this many central rankings. None predicts without that constraint.
        n_prototypes: None chooses their number on held-out training rows. The published method
            may then settle for one cluster, if the features predict nothing.
        refine: False is the method as published: a new point takes the Plackett-Luce order of
            its most probable cluster. True fits a cluster for every prototype, learns a
            weight for each feature, and then aims at the Kendall loss itself: centres are Kemeny
            rankings found by k-medians, and a point takes the centre of least expected loss.
            Above 40 labels the published method is used.
        random_state: Seeds the start, the batches and the held-out rows.
        start: Whether clusters first form from the "features" or from the "rankings". The
            published method can also train each prototype alone, before they are "merged" into
            clusters. None chooses on the held-out rows.
        finish: Whether the published method ends by refitting each cluster's scores to the rows
            that are "nearest" to it, as it does by default, or leaves the clusters "overlapping".

    Attributes:
        centres_: Cluster × label ranks.
        prototypes_: The fitted model.
    """

    def __init__(
        self,
        n_clusters: int | None = 10,
        n_prototypes: int | None = None,
        refine: bool = True,
        random_state: int | None = None,
        start: Literal["features", "rankings", "merged"] | None = None,
        finish: Literal["nearest", "overlapping"] | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_prototypes = n_prototypes
        self.refine = refine
        self.random_state = random_state
        self.start = start
        self.finish = finish

    def _fit(self, features: Array, rankings: Rankings) -> None:
        require_positive("n_clusters", self.n_clusters)
        require_positive("n_prototypes", self.n_prototypes)
        require_one_of("start", self.start, *STARTS, MERGED, None)
        require_one_of("finish", self.finish, *FINISHES, None)
        rng = np.random.default_rng(self.random_state)
        self.refined_ = self.refine and rankings.n_items <= MOST_LABELS_TO_REFINE
        if self.refined_:
            self._fit_refined(features, rankings, rng)
            return
        recipes = self._recipes(len(features))
        refit_scores = self.finish != "overlapping"
        self.prototypes_ = fit_published(recipes, features, rankings, refit_scores, rng)
        self.centres_ = ranks_of(order_by(self.prototypes_.scores.T))

    def _fit_refined(self, features: Array, rankings: Rankings, rng: np.random.Generator) -> None:
        start = "rankings" if self.start == "rankings" else "features"
        self.prototype_signs_ = fit_refined(
            self._sizes(len(features)), start, features, rankings, rng
        )
        self.prototypes_ = self.prototype_signs_.prototypes
        if self.n_clusters is None:
            self.centres_ = kemeny_ranks(self.prototype_signs_.signs, self.n_labels_)
            return
        rows = at_most(len(features), JUDGING_ROWS, rng)
        signs = self.prototype_signs_.expected_signs(features[rows])
        weights = rankings.weights[rows]
        self.centres_ = k_medians(signs, weights, self.n_labels_, self.n_clusters, rng)

    def unconstrained(self) -> PrototypeMixture | None:
        """What `n_clusters=None` would have fitted, if this fit already holds it."""
        if not self.refined_ or (self.n_clusters or 1) > FEW_PROTOTYPES:
            return None
        free = copy(self)
        free.n_clusters = None
        free.centres_ = kemeny_ranks(self.prototype_signs_.signs, self.n_labels_)
        return free

    def _recipes(self, n_rows: int) -> list[Recipe]:
        """List the ways to train the published method that the settings leave open."""
        sizes = self._sizes(n_rows)
        if self.n_clusters:  # many prototypes that stop early draw borders as smooth as a few do
            sizes = sizes[-1:]
        recipes = [
            Recipe(size, self.n_clusters, start)
            for size in sizes
            for start in self._starts(size, n_rows)
        ]
        return recipes if self.n_prototypes else [ONE_CLUSTER, *recipes]

    def _starts(self, n_prototypes: int, n_rows: int) -> list[str]:
        """The starts differ in how prototypes share clusters, so they need more prototypes."""
        shares_clusters = self.n_clusters is not None and n_prototypes > self.n_clusters
        if self.start and (shares_clusters or self.start != MERGED):
            return [self.start]
        if not shares_clusters:
            return ["features"]
        return [*STARTS, MERGED] if n_rows >= FEWEST_ROWS_TO_MERGE else list(STARTS)

    def _sizes(self, n_rows: int) -> list[int]:
        """The numbers of prototypes to choose between. Every cluster needs one."""
        if self.n_prototypes:
            return [self.n_prototypes]
        many = int(np.clip(n_rows // ROWS_PER_PROTOTYPE, *MANY_PROTOTYPES))
        least = self.n_clusters or 1
        sizes = sorted({max(FEW_PROTOTYPES, least), max(many, least)})
        return sizes if n_rows >= FEWEST_ROWS_TO_TUNE else sizes[:1]

    def _assign(self, features: Array) -> Array:
        if not self.refined_:
            return self.prototypes_.likeliest_cluster(features)
        if self.n_clusters is not None:
            return self.prototype_signs_.best_centres(features, self.centres_)
        return self.prototypes_.nearest_cluster(features)

    def _predict(self, features: Array) -> Array:
        if not self.refined_ or self.n_clusters is not None:
            return super()._predict(features)
        ranks = []
        for rows in slices(len(features), self.n_labels_**2 + len(self.prototypes_.positions)):
            signs = self.prototype_signs_.expected_signs(features[rows])
            ranks.append(kemeny_ranks(signs, self.n_labels_))
        return np.concatenate(ranks)
