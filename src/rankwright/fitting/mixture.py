"""This module fits a mixture of Plackett-Luce models. Each respondent is in one hidden segment."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from rankwright.arrays import Array
from rankwright.fitting.likelihood import ByRanking
from rankwright.fitting.optimiser import Evaluation, maximise
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.people import Respondents

# The standard deviation of the normal prior on how far a segment's scores lie from the consensus.
DEPARTURE_SD = 1.5
# The share of an answer's information that remains when its segment is not known.
KNOWN_SHARE = 0.5
STARTS = 3
PRIOR_ROUNDS = 3


class Components(NamedTuple):
    """This holds a fitted mixture.

    Attributes:
        scores: One row for each coefficient and one column for each segment.
        log_sizes: The log of each segment's share of the respondents.
    """

    scores: Array
    log_sizes: Array


class Posterior(NamedTuple):
    """This holds each respondent's log-likelihood, and their chance of being in each segment."""

    log_likelihoods: Array
    chances: Array


class Mixture:
    """This evaluates and fits mixtures. Respondents are in the order of their numbers."""

    def __init__(self, tasks: Tasks) -> None:
        rankings = tasks.rankings
        self.tasks = tasks
        self.respondents = Respondents.of(rankings)
        person = self.respondents.of_ranking
        relative_weights = rankings.weights / self.respondents.weights[person]
        self._by_person = sparse.csr_array((relative_weights, (person, np.arange(len(rankings)))))
        # Where people saw only some items, a segment's score can rest on a few of them. The prior's
        # width then matters, and is estimated.
        is_sparse = tasks.by_item and (rankings.compared < rankings.n_items).any()
        self._prior_rounds = PRIOR_ROUNDS if is_sparse else 0

    def by_segment(self, scores: Array) -> Array:
        """Return each respondent's log-likelihood (a row) under each column of `scores`."""
        return self._by_respondent([self.tasks.by_ranking(column) for column in scores.T])

    def posterior(self, components: Components) -> Posterior:
        return _posterior(self.by_segment(components.scores) + components.log_sizes)

    def _by_respondent(self, segments: list[ByRanking]) -> Array:
        return np.column_stack([self._by_person @ segment.values for segment in segments])

    def covariances(self, components: Components) -> Array:
        """Return a covariance matrix for each segment, from the outer products of gradients."""
        chances = self.posterior(components).chances
        by_segment = [
            chance[:, None] * self.tasks.summed_gradients(scores, self._by_person)
            for chance, scores in zip(chances.T, components.scores.T, strict=True)
        ]
        gradients = np.column_stack([*by_segment, chances - np.exp(components.log_sizes)])
        information = gradients.T * self.respondents.weights @ gradients
        inverse = np.linalg.inv(information + np.eye(len(information)) / DEPARTURE_SD**2)
        indices = np.arange(components.scores.size).reshape(components.scores.T.shape)
        return np.asarray(inverse[indices[:, :, None], indices[:, None, :]])

    def fit_known(self, consensus: Array, shares: Array) -> Array:
        """Return a column of scores for each segment, when the rankings' segments are known.

        `shares` says how much of each ranking (a row) belongs to each segment (a column).
        """
        start = np.zeros((len(consensus), shares.shape[1]))
        curvature = self.tasks.rough_information()[:, None] * (shares.mean(axis=0) + 1e-6)

        def objective(departures: Array) -> Evaluation:
            return self.tasks(consensus[:, None] + departures, shares)

        penalty = DEPARTURE_SD**-2
        departures = maximise(objective, start, curvature, penalty, 1e-3)
        for _ in range(self._prior_rounds):
            penalty = _best_penalty(departures, curvature, penalty)
            departures = maximise(objective, departures, curvature, penalty, 1e-3)
        scores: Array = consensus[:, None] + departures
        return scores

    def fit(self, consensus: Array, n_segments: int, rng: np.random.Generator) -> Components:
        """Make a few rough fits from random starts, and refine the best of them."""
        weights = self.respondents.weights
        penalty = DEPARTURE_SD**-2

        def components_at(point: Array) -> Components:
            """Unpack a point: the departures from the consensus, and a last row for the sizes."""
            return Components(consensus[:, None] + point[:-1], log_softmax(point[-1]))

        def objective(point: Array) -> Evaluation:
            components = components_at(point)
            # One segment at a time, since NumPy is slow along a short last axis.
            segments = [self.tasks.by_ranking(column) for column in components.scores.T]
            joint = self._by_respondent(segments) + components.log_sizes
            log_likelihoods, chances = _posterior(joint)
            shares = chances.T[:, self.respondents.of_ranking]
            by_score = np.column_stack(
                [segment.gradient(share) for segment, share in zip(segments, shares, strict=True)]
            )
            by_size = weights @ (chances - np.exp(components.log_sizes))
            return Evaluation(float(weights @ log_likelihoods), np.vstack([by_score, by_size]))

        def log_posterior(point: Array) -> float:
            return objective(point).value - penalty * float(np.sum(point**2)) / 2

        curvature = np.append(self.tasks.rough_information(), weights.sum())[:, None] / n_segments
        starts = rng.normal(0, 0.7, (STARTS, len(consensus) + 1, n_segments))
        starts[:, -1] = 0
        rough = [maximise(objective, start, curvature, penalty, 0.3) for start in starts]
        best = max(rough, key=log_posterior)
        for _ in range(self._prior_rounds):
            penalty = _best_penalty(best[:-1], curvature[:-1] * KNOWN_SHARE, penalty)
            best = maximise(objective, best, curvature, penalty, 0.3)
        return components_at(maximise(objective, best, curvature, penalty, 0.02))


def _posterior(joint: Array) -> Posterior:
    most = joint.max(axis=1)
    odds = np.exp(joint - most[:, None])
    totals = odds.sum(axis=1)
    return Posterior(most + np.log(totals), odds / totals[:, None])


def _best_penalty(departures: Array, information: Array, penalty: float) -> float:
    """Update the prior's precision as MacKay (1992) does, but never to below the default."""
    shares = np.broadcast_to(information / (information + penalty), departures.shape)
    return float(np.clip(shares.sum() / (np.sum(departures**2) + 1e-9), DEPARTURE_SD**-2, 25))
