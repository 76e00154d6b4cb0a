"""This module wraps MM-PL as an estimator, either as published or with our `refinement`."""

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
# The larger model has one prototype for this many rows, within the limits below.
ROWS_PER_PROTOTYPE = 8
MANY_PROTOTYPES = (20, 100)
# The "merged" start fits scores to every prototype, which needs at least this many rows in all.
FEWEST_ROWS_TO_MERGE = 2500
FINISHES = ("nearest", "overlapping")


class PrototypeMixture(RankingClusterer):
    """MM-PL divides feature space into clusters whose members rank alike.

    Args:
        n_clusters: The largest number of central rankings. None predicts without that limit.
        n_prototypes: The number of prototypes. None chooses it on held-out training rows. The
            published method may then use a single cluster, if the features predict nothing.
        refine: False is the method as published: a new row gets the Plackett-Luce order of its most
            probable cluster. True fits scores for every prototype, learns a weight for each
            feature, and then minimises the Kendall loss directly: k-medians finds Kemeny rankings
            as centres, and a row gets the centre with the least expected loss. Above 40 labels the
            published method is always used.
        random_state: Seeds the start, the batches and the held-out rows.
        start: Whether the first clusters are formed from the "features" or from the "rankings". The
            published method also allows "merged", which trains each prototype as its own cluster
            and then merges them. None chooses on the held-out rows.
        finish: How the published method ends. "nearest", the default, refits each cluster's scores
            to the rows assigned to it. "overlapping" keeps the mixture's scores.

    Attributes:
        centres_: The central ranks, with one row per cluster and one column per label.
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
        """Return the model that `n_clusters=None` would fit, or None if that needs a new fit."""
        if not self.refined_ or (self.n_clusters or 1) > FEW_PROTOTYPES:
            return None
        free = copy(self)
        free.n_clusters = None
        free.centres_ = kemeny_ranks(self.prototype_signs_.signs, self.n_labels_)
        return free

    def _recipes(self, n_rows: int) -> list[Recipe]:
        """List the ways to train the published method that the settings leave open."""
        sizes = self._sizes(n_rows)
        if self.n_clusters:
            # Only the larger size is tried: stopped early, its borders are just as smooth.
            sizes = sizes[-1:]
        recipes = [
            Recipe(size, self.n_clusters, start)
            for size in sizes
            for start in self._starts(size, n_rows)
        ]
        return recipes if self.n_prototypes else [ONE_CLUSTER, *recipes]

    def _starts(self, n_prototypes: int, n_rows: int) -> list[str]:
        """List the starts to try. They only differ if there are more prototypes than clusters."""
        shares_clusters = self.n_clusters is not None and n_prototypes > self.n_clusters
        if self.start and (shares_clusters or self.start != MERGED):
            return [self.start]
        if not shares_clusters:
            return ["features"]
        return [*STARTS, MERGED] if n_rows >= FEWEST_ROWS_TO_MERGE else list(STARTS)

    def _sizes(self, n_rows: int) -> list[int]:
        """List the numbers of prototypes to try. Every cluster needs at least one prototype."""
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
