"""These two likelihoods, unlike Plackett-Luce, treat the top and the bottom of a ranking alike."""

import numpy as np
from scipy.special import log_ndtr

from rankwright.arrays import Array
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.optimiser import Evaluation
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import pair_counts


class BothEndsLikelihood:
    """Averages two Plackett-Luce log-likelihoods: choosing best first, and choosing worst first."""

    def __init__(self, rankings: Rankings) -> None:
        self.down = Likelihood(rankings)
        self.up = Likelihood(rankings.reversed())

    def __call__(self, scores: Array) -> Evaluation:
        down = self.down(scores)
        up = self.up(-scores)
        return Evaluation((down.value + up.value) / 2, (down.gradient - up.gradient) / 2)

    def information(self, scores: Array) -> Array:
        total: Array = self.down.information(scores) + self.up.information(-scores)
        return total / 2


class ProbitLikelihood:
    """Computes a composite likelihood of pairs under Thurstone's model.

        Pr[a ≻ b] = Φ(a's score − b's score)

    The pairs of one ranking are far from independent: a ranking of m items holds m − 1 choices, not
    m(m − 1)/2. So each pair has the weight 2/m.
    """

    def __init__(self, rankings: Rankings) -> None:
        weights = rankings.weights * 2 / np.maximum(rankings.compared, 2)
        counts = pair_counts(rankings.reweighted(weights))
        self.above, self.below = np.nonzero(counts)
        self.counts = counts[self.above, self.below]

    def __call__(self, scores: Array) -> Evaluation:
        gaps = scores[self.above] - scores[self.below]
        pair_slopes = self.counts * _hazards(gaps)
        upwards = np.bincount(self.above, pair_slopes, len(scores))
        downwards = np.bincount(self.below, pair_slopes, len(scores))
        return Evaluation(float(self.counts @ log_ndtr(gaps)), upwards - downwards)

    def information(self, scores: Array) -> Array:
        gaps = scores[self.above] - scores[self.below]
        hazards = _hazards(gaps)
        pair_information = np.zeros((len(scores), len(scores)))
        pair_information[self.above, self.below] = self.counts * hazards * (gaps + hazards)
        laplacian: Array = (
            np.diag(pair_information.sum(axis=0) + pair_information.sum(axis=1))
            - pair_information
            - pair_information.T
        )
        return laplacian


def _hazards(gaps: Array) -> Array:
    """Return the inverse Mills ratio φ / Φ, which is the derivative of log Φ."""
    hazards: Array = np.exp(-(gaps**2) / 2 - log_ndtr(gaps)) / np.sqrt(2 * np.pi)
    return hazards
