"""This module defines and trains the MM-PL model of Grbovic, Djuric and Vucetic 2012.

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
# The final refit's first learning rate times its number of steps. A score can move half as far.
FINISHING_REACH = 6.0
REASSIGNING_BATCHES = 10
# This floor keeps float32 clear of subnormal numbers, which are very slow.
LOWEST_LOG_ODDS = -30


@dataclass(frozen=True)
class Prototypes:
    """Holds the parameters of MM-PL.

    Attributes:
        positions: The positions m_p, with one row per prototype and one column per feature.
        clusters: Each prototype's cluster.
        scores: The log-worths, with one row per label and one column per cluster.
        stretch: A multiplier for each feature in the distances. It is 1 in the published method.
        variance: The variance σ² of the prototypes' Gaussian kernels.
    """

    positions: Array
    clusters: Array
    scores: Array
    stretch: Array
    variance: float

    def nearest_cluster(self, features: Array) -> Array:
        """Return the cluster of each row's nearest prototype."""
        prototype = nearest(features * self.stretch, self.positions * self.stretch)
        cluster: Array = self.clusters[prototype]
        return cluster

    def likeliest_cluster(self, features: Array) -> Array:
        """Return each row's most probable cluster, summing Pr(p | x) over its prototypes."""
        in_cluster = self.in_cluster().T
        chunks = slices(len(features), len(self.positions))
        chances = (self.memberships(features[rows]) @ in_cluster for rows in chunks)
        return np.concatenate([chunk_chances.argmax(axis=1) for chunk_chances in chances])

    def in_cluster(self) -> Array:
        """Return a 0/1 membership table, with one row per cluster and one column per prototype."""
        belongs = self.clusters == np.arange(self.scores.shape[1])[:, None]
        return np.asarray(belongs, dtype=self.positions.dtype)

    def memberships(self, features: Array, widening: float = 1.0) -> Array:
        """Return Pr(p | x), with one column per prototype. σ² is multiplied by `widening`."""
        weighted = self.positions * (self.stretch**2 / (self.variance * widening))
        # With one row per prototype, the sums below add whole rows, which is faster.
        log_odds = weighted @ features.T
        log_odds -= (weighted * self.positions).sum(axis=1, keepdims=True) / 2
        shares = _odds_against(log_odds, log_odds.max(axis=0))
        shares /= shares.sum(axis=0)
        return shares.T


def _odds_against(log_odds: Array, best: Array) -> Array:
    """Compute exp(log_odds − best) in place."""
    log_odds -= best
    log_odds.clip(LOWEST_LOG_ODDS, 0, out=log_odds)  # three times as fast as with one bound
    return np.exp(log_odds, out=log_odds)


class Batch(NamedTuple):
    """Holds the features, the weights and the rankings' likelihood for one batch of rows."""

    features: Array
    weights: Array
    likelihood: BatchLikelihood

    @classmethod
    def of(cls, features: Array, rankings: Rankings, rows: Array) -> Batch:
        weights = rankings.weights[rows].astype(features.dtype)
        return cls(np.asfortranarray(features[rows]), weights, batch_likelihood(rankings, rows))


class BatchEvaluation(NamedTuple):
    """Holds a batch's weighted log-likelihood, and its gradient for each kind of parameter."""

    value: float
    by_position: Array
    by_score: Array
    by_log_stretch: Array


def evaluate(model: Prototypes, batch: Batch) -> BatchEvaluation:
    """Return the log-likelihood Σ weight × log Pr(ranking | x), and its gradient.

    A row pulls prototype p towards it in proportion to Pr(p | x, ranking) − Pr(p | x). In the
    gradient of a cluster's scores, the row has the weight Σ Pr(p | x, ranking) over that cluster's
    prototypes.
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
    """Sets the length, the annealing and the learning rates of one stage of training.

    Attributes:
        epochs: The number of passes over the rows, subject to the two limits below.
        fewest_steps: The smallest number of gradient steps. Each step uses one batch.
        most_steps: The largest number of gradient steps.
        first_variance: σ² at the first step, as a multiple of the model's `variance`.
        last_variance: σ² at the last step, in the same unit. It falls geometrically in between.
        position_rate: The learning rate of the prototypes' positions.
        score_rate: The learning rate of the clusters' scores.
    """

    epochs: int
    fewest_steps: int
    most_steps: int
    first_variance: float
    last_variance: float
    position_rate: float
    score_rate: float


SINGLE_STAGE = Schedule(30, 150, 1000, 8.0, 0.5, position_rate=0.03, score_rate=0.05)


def train_prototypes(
    features: Array,
    rankings: Rankings,
    n_prototypes: int,
    n_clusters: int | None,
    rng: np.random.Generator,
    *,
    learn_stretch: bool = False,
) -> Prototypes:
    """Train one model in a single stage, starting from k-means on the features.

    Args:
        features: The standardised training features, with one column per feature.
        rankings: One ranking for each row of features.
        n_prototypes: The largest number of prototypes.
        n_clusters: The largest number of clusters. None gives each prototype its own cluster.
        rng: Draws the start and the batches.
        learn_stretch: Whether to learn a weight for each feature, which the paper does not do.
    """
    model = started(features, rankings, n_prototypes, n_clusters, "features", rng)
    return anneal(model, batches_of(features, rankings, rng), SINGLE_STAGE, learn_stretch)


def started(
    features: Array,
    rankings: Rankings,
    n_prototypes: int,
    n_clusters: int | None,
    start: str,
    rng: np.random.Generator,
) -> Prototypes:
    """Return an untrained model, initialised by one of the `STARTS`.

    σ² starts at √(number of features) × the variance of the rows around their nearest prototype.
    """
    sample = at_most(len(features), STARTING_ROWS, rng)
    points = features[sample].astype(np.float32)
    initial = STARTS[start](points, rankings.take(sample), n_prototypes, n_clusters, rng)
    n_features = points.shape[1]
    variance = math.sqrt(n_features) * max(residual(points, initial.positions), 1e-3)
    return Prototypes(*initial, stretch=np.ones(n_features, dtype=np.float32), variance=variance)


def batches_of(features: Array, rankings: Rankings, rng: np.random.Generator) -> list[Batch]:
    """Shuffle the rows and cut them into at most `MOST_BATCHES` batches for training."""
    rows = rng.permutation(len(features))[: BATCH_ROWS * MOST_BATCHES]
    row_batches = np.array_split(rows, math.ceil(len(rows) / BATCH_ROWS))
    features32 = features.astype(np.float32)
    return [Batch.of(features32, rankings, batch_rows) for batch_rows in row_batches]


def anneal(
    model: Prototypes, batches: list[Batch], schedule: Schedule, learn_stretch: bool
) -> Prototypes:
    """Raise the likelihood with Adam, using one batch per step, while σ² falls."""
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
        decay = min(1.0, 2 * (1 - step / n_steps))  # falls to zero over the second half
        positions.ascend(slopes.by_position, schedule.position_rate * decay)
        scores.ascend(slopes.by_score, schedule.score_rate * decay)
        if learn_stretch:
            log_stretch.ascend(slopes.by_log_stretch, STRETCH_RATE * decay)
            # Only the features' relative weights are learnt; annealing sets their overall size.
            stretch = np.exp(log_stretch.parameters)
            stretch /= math.sqrt(stretch @ stretch / len(stretch))
    return model


def reassign_prototypes(model: Prototypes, batches: list[Batch]) -> Prototypes:
    """Move each prototype to the cluster with the highest likelihood, holding the others fixed.

    Gradient steps cannot change a prototype's cluster, so it would otherwise keep its first one.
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


def refit_cluster_scores(model: Prototypes, batches: list[Batch]) -> Prototypes:
    """Refit each cluster's scores to the rows that `likeliest_cluster` assigns to it.

    During training, a row's share in each cluster depends on its ranking as well as its features.
    The scores may then describe latent groups that the features cannot tell apart, rather than the
    people for whom the cluster's ranking will be predicted.
    """
    n_steps = int(np.clip(len(batches), *FINISHING_STEPS))
    batches = batches[:n_steps]
    clusters = np.arange(model.scores.shape[1])[:, None]
    members = [
        (model.likeliest_cluster(batch.features) == clusters) * batch.weights for batch in batches
    ]
    scores = Adam(model.scores.copy())
    for step in range(n_steps):
        batch_number = step % len(batches)
        slopes = batches[batch_number].likelihood(scores.parameters).gradient(members[batch_number])
        scores.ascend(slopes, FINISHING_REACH / n_steps * (1 - step / n_steps))
    return replace(model, scores=scores.parameters)
