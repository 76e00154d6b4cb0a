"""The MM-PL model of Grbovic, Djuric and Vucetic 2012, and its training.

    Pr(ranking | x) = Σ_p Pr(p | x) · PL(ranking | scores of p's cluster)
    Pr(p | x) ∝ exp(−‖x − m_p‖² / 2σ²)

Each prototype p has a position m_p in feature space, and belongs to one cluster. Training runs in
float32 and magnifies rounding errors, so reordering its arithmetic changes the results.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.distances import nearest
from rankwright.label_ranking.mmpl.adam import Adam
from rankwright.label_ranking.mmpl.batch_likelihoods import BatchLikelihood, batch_likelihood
from rankwright.label_ranking.mmpl.starts import STARTING_ROWS, STARTS
from rankwright.label_ranking.rough_means import residual
from rankwright.rankings.data import Rankings

BATCH_ROWS = 256
MOST_BATCHES = 1000
STRETCH_RATE = 0.03
FINISHING_STEPS = (30, 60)
# The learning rate of the finish times its number of steps: twice as far as a score can move.
FINISHING_REACH = 6.0
REASSIGNING_BATCHES = 10
# Keeps float32 clear of subnormal numbers, which are very slow.
LOWEST_LOG_ODDS = -30


@dataclass(frozen=True)
class Prototypes:
    """The parameters of MM-PL.

    Attributes:
        positions: Prototype × feature.
        clusters: Each prototype's cluster.
        scores: Label × cluster log-worths.
        stretch: What each feature is multiplied by before distances are taken; 1 as published.
        variance: σ².
    """

    positions: Array
    clusters: Array
    scores: Array
    stretch: Array
    variance: float

    def nearest_cluster(self, features: Array) -> Array:
        """The cluster of each row's nearest prototype."""
        prototype = nearest(features * self.stretch, self.positions * self.stretch)
        found: Array = self.clusters[prototype]
        return found

    def likeliest_cluster(self, features: Array) -> Array:
        """Return each row's most probable cluster, summing Pr(p | x) over its prototypes."""
        in_cluster = self.in_cluster().T
        runs = slices(len(features), len(self.positions))
        chances = (self.memberships(features[rows]) @ in_cluster for rows in runs)
        return np.concatenate([of_rows.argmax(axis=1) for of_rows in chances])

    def in_cluster(self) -> Array:
        """Return a cluster × prototype table, with 1 where the prototype belongs to the cluster."""
        belongs = self.clusters == np.arange(self.scores.shape[1])[:, None]
        return np.asarray(belongs, dtype=self.positions.dtype)

    def memberships(self, features: Array, widening: float = 1.0) -> Array:
        """Row × prototype Pr(p | x), with σ² multiplied by `widening`."""
        weighted = self.positions * (self.stretch**2 / (self.variance * widening))
        log_odds = weighted @ features.T  # prototype × row, so that sums add whole rows
        log_odds -= (weighted * self.positions).sum(axis=1, keepdims=True) / 2
        shares = _odds_against(log_odds, log_odds.max(axis=0))
        shares /= shares.sum(axis=0)
        return shares.T


def _odds_against(log_odds: Array, best: Array) -> Array:
    """exp(log_odds − best), in place."""
    log_odds -= best
    log_odds.clip(LOWEST_LOG_ODDS, 0, out=log_odds)  # three times as fast as with one bound
    return np.exp(log_odds, out=log_odds)


class Batch(NamedTuple):
    """Row × feature values, and the rows' weights and rankings."""

    features: Array
    weights: Array
    likelihood: BatchLikelihood

    @classmethod
    def of(cls, features: Array, rankings: Rankings, rows: Array) -> Batch:
        weights = rankings.weights[rows].astype(features.dtype)
        return cls(np.asfortranarray(features[rows]), weights, batch_likelihood(rankings, rows))


class BatchEvaluation(NamedTuple):
    """A batch's weighted log-likelihood, and its gradient by each kind of parameter."""

    value: float
    by_position: Array
    by_score: Array
    by_log_stretch: Array


def evaluate(model: Prototypes, batch: Batch) -> BatchEvaluation:
    """The log-likelihood Σ weight × log Pr(ranking | x), and its gradient.

    A row pulls a prototype by Pr(p | x, ranking) − Pr(p | x), and its ranking counts towards a
    cluster's scores by Σ Pr(p | x, ranking) over that cluster's prototypes.
    """
    features, weights, likelihood = batch
    by_cluster = likelihood(model.scores)
    best = by_cluster.log_likelihoods.max(axis=0)
    odds = _odds_against(by_cluster.log_likelihoods, best)
    prior = model.memberships(features).T
    n_clusters = len(odds)
    is_shared = not np.array_equal(model.clusters, np.arange(n_clusters))
    posterior = prior * (odds[model.clusters] if is_shared else odds)
    evidence = posterior.sum(axis=0)
    value = float(weights @ (np.log(evidence) + best))

    posterior *= weights / evidence
    if is_shared:
        by_score = by_cluster.gradient(model.in_cluster() @ posterior)
    else:
        by_score = by_cluster.gradient(posterior)

    pull = posterior - prior * weights
    pulled_to = pull @ features
    pulled_from = pull.sum(axis=1, keepdims=True) * model.positions
    metric = model.stretch**2 / model.variance
    by_position = (pulled_to - pulled_from) * metric
    by_log_stretch = (model.positions * (2 * pulled_to - pulled_from)).sum(axis=0) * metric
    return BatchEvaluation(value, by_position, by_score, by_log_stretch)


class Schedule(NamedTuple):
    """How long and how boldly to train.

    Attributes:
        epochs: Passes over the rows, within `fewest_steps` and `most_steps` batches.
        first_variance: σ² falls geometrically from this multiple of the model's own
        last_variance: to this one.
    """

    epochs: int
    fewest_steps: int
    most_steps: int
    first_variance: float
    last_variance: float
    position_rate: float
    score_rate: float


IN_ONE_GO = Schedule(30, 150, 1000, 8.0, 0.5, position_rate=0.03, score_rate=0.05)


def train_prototypes(
    features: Array,
    rankings: Rankings,
    n_prototypes: int,
    n_clusters: int | None,
    rng: np.random.Generator,
    *,
    learn_stretch: bool = False,
) -> Prototypes:
    """One model, started from the features and then annealed.

    Args:
        features: Row × feature, standardised.
        rankings: One for each row.
        n_prototypes: At most this many.
        n_clusters: At most this many. None gives each prototype a cluster of its own.
        rng: Draws the start and the batches.
        learn_stretch: Whether to learn a weight for each feature, which the paper does not.
    """
    model = started(features, rankings, n_prototypes, n_clusters, "features", rng)
    return annealed(model, batches_of(features, rankings, rng), IN_ONE_GO, learn_stretch)


def started(
    features: Array,
    rankings: Rankings,
    n_prototypes: int,
    n_clusters: int | None,
    start: str,
    rng: np.random.Generator,
) -> Prototypes:
    """By one of the `STARTS`, with σ² = √features × the variance around the nearest prototype."""
    sample = at_most(len(features), STARTING_ROWS, rng)
    points = features[sample].astype(np.float32)
    found = STARTS[start](points, rankings.take(sample), n_prototypes, n_clusters, rng)
    n_features = points.shape[1]
    variance = math.sqrt(n_features) * max(residual(points, found.positions), 1e-3)
    return Prototypes(*found, stretch=np.ones(n_features, dtype=np.float32), variance=variance)


def batches_of(features: Array, rankings: Rankings, rng: np.random.Generator) -> list[Batch]:
    rows = rng.permutation(len(features))[: BATCH_ROWS * MOST_BATCHES]
    parts = np.array_split(rows, math.ceil(len(rows) / BATCH_ROWS))
    single = features.astype(np.float32)
    return [Batch.of(single, rankings, part) for part in parts]


def annealed(
    model: Prototypes, batches: list[Batch], schedule: Schedule, learn_stretch: bool
) -> Prototypes:
    """Raise the likelihood by Adam, one batch a step, while σ² falls."""
    n_steps = min(max(schedule.epochs * len(batches), schedule.fewest_steps), schedule.most_steps)
    multiples = np.geomspace(schedule.first_variance, schedule.last_variance, n_steps)
    positions = Adam(model.positions.copy())
    scores = Adam(model.scores.copy())
    log_stretch = Adam(np.log(model.stretch))
    stretch = model.stretch
    for step, variance in enumerate((model.variance * multiples).tolist()):
        model = Prototypes(
            positions.parameters, model.clusters, scores.parameters, stretch, variance
        )
        slopes = evaluate(model, batches[step % len(batches)])
        pace = min(1.0, 2 * (1 - step / n_steps))  # falls to zero over the second half
        positions.ascend(slopes.by_position, schedule.position_rate * pace)
        scores.ascend(slopes.by_score, schedule.score_rate * pace)
        if learn_stretch:
            log_stretch.ascend(slopes.by_log_stretch, STRETCH_RATE * pace)
            # Only the features' relative weights are learnt; annealing sets their overall size.
            stretch = np.exp(log_stretch.parameters)
            stretch /= math.sqrt(stretch @ stretch / len(stretch))
    return model


def reassigned(model: Prototypes, batches: list[Batch]) -> Prototypes:
    """Move each prototype to the cluster that gives the highest likelihood, the others staying put.

    Gradient steps cannot do this, so without it a prototype keeps the cluster that it started in.
    """
    log_likelihoods = np.zeros(model.in_cluster().shape)
    for features, weights, likelihood in batches[:REASSIGNING_BATCHES]:
        by_cluster = likelihood(model.scores).log_likelihoods
        odds = _odds_against(by_cluster, by_cluster.max(axis=0))
        prior = model.memberships(features).T
        joint = prior * odds[model.clusters]
        from_the_others = np.maximum(joint.sum(axis=0) - joint, np.finfo(joint.dtype).tiny)
        for cluster, cluster_odds in enumerate(odds):
            log_likelihoods[cluster] += np.log(from_the_others + prior * cluster_odds) @ weights
    used, clusters = np.unique(log_likelihoods.argmax(axis=0), return_inverse=True)
    return replace(model, clusters=clusters, scores=model.scores[:, used])


def finished(model: Prototypes, batches: list[Batch]) -> Prototypes:
    """Refit each cluster's scores to the rows that `likeliest_cluster` sends to it.

    During training a row is shared among the clusters by its ranking as well as its features. The
    scores can then describe hidden tastes, and not the people who will be given their ranking.
    """
    n_steps = int(np.clip(len(batches), *FINISHING_STEPS))
    batches = batches[:n_steps]
    clusters = np.arange(model.scores.shape[1])[:, None]
    members = [(model.likeliest_cluster(one.features) == clusters) * one.weights for one in batches]
    scores = Adam(model.scores.copy())
    for step in range(n_steps):
        turn = step % len(batches)
        slopes = batches[turn].likelihood(scores.parameters).gradient(members[turn])
        scores.ascend(slopes, FINISHING_REACH / n_steps * (1 - step / n_steps))
    return replace(model, scores=scores.parameters)
