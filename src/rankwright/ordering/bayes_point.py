"""This module estimates the Bayes point of a linear score, for orders with almost no noise.

Noise-free orders only confine the coefficients to a region. Maximum likelihood picks a point that
depends on the nearest boundaries of that region, but the region's mean, the Bayes point, predicts
better (Herbrich, Graepel and Campbell 2001). Expectation propagation (EP) approximates that mean
(Minka 2001).
"""

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.design import design_of, terms_of
from rankwright.fitting.shrinkage import best_penalties
from rankwright.ordering.base import ScoringMethod
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import neighbour_counts

ROUNDS = 25
# The priors stay fixed for this many rounds, while the EP approximation settles.
FIXED_ROUNDS = 4
# The damping factor: each update moves this share of the way.
STEP = 0.6


class BayesPoint(ScoringMethod):
    """Scores an item as w · x, where w is the posterior mean given the adjacent pairs' order.

    Each attribute's coefficients have a normal prior, whose variance is estimated.

    Args:
        noise: The standard deviation of the noise in a difference of scores, relative to the prior
            standard deviation of a coefficient.

    Attributes:
        weights_: The coefficients w of the standardised quantities and the category indicators.
    """

    def __init__(self, noise: float = 0.02) -> None:
        self.noise = noise

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        self.terms_ = terms_of(table, with_reference=False)
        if not self.terms_:
            raise RankwrightError("BayesPoint needs at least one attribute of the items.")
        design = design_of(self.terms_, table)
        above, below, counts = neighbour_counts(rankings)
        gaps = design[above] - design[below]
        differs = gaps.any(axis=1)
        groups = np.array([self.columns_.index(term.column) for term in self.terms_])
        self.weights_ = _posterior_mean(gaps[differs], counts[differs], groups, self.noise)

    def _scores(self, items: pd.DataFrame) -> Array:
        return np.asarray(design_of(self.terms_, items) @ self.weights_)


def _posterior_mean(gaps: Array, counts: Array, groups: Array, noise: float) -> Array:
    """Return the posterior mean of w, by expectation propagation with parallel updates.

    Each pair's likelihood Φ(w · gap / noise) is approximated by a normal factor, its *site*.

    Args:
        gaps: The winner's design row minus the loser's, with one row per pair.
        counts: The weight of each pair.
        groups: Each term's attribute number. The terms of one attribute share a prior.
        noise: The standard deviation of the noise in w · gap.
    """
    penalties = np.ones(len(groups))
    site_precisions = np.zeros(len(gaps))
    site_shifts = np.zeros(len(gaps))
    removed_share = np.minimum(counts, 1)
    for round_number in range(ROUNDS):
        covariance = np.linalg.inv(np.diag(penalties) + gaps.T * (counts * site_precisions) @ gaps)
        mean: Array = covariance @ (counts * site_shifts @ gaps)
        variances = (gaps @ covariance * gaps).sum(axis=1)
        # The cavity distribution is the posterior of w · gap without the pair's own site.
        cavity_variances = 1 / np.maximum(1 / variances - removed_share * site_precisions, 1e-8)
        cavity_means = cavity_variances * (gaps @ mean / variances - removed_share * site_shifts)
        spreads = np.sqrt(cavity_variances + noise**2)
        z = cavity_means / spreads
        hazards = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        narrowing = hazards * (hazards + z) / spreads**2
        new_precisions = narrowing / np.maximum(1 - cavity_variances * narrowing, 1e-8)
        tilted_means = cavity_means + cavity_variances * hazards / spreads
        new_shifts = new_precisions * tilted_means + hazards / spreads
        site_shifts += STEP * (new_shifts - site_shifts)
        site_precisions += STEP * (new_precisions - site_precisions)
        if round_number >= FIXED_ROUNDS:
            determined = 1 - penalties * covariance.diagonal()
            (penalties,) = best_penalties(mean[None], determined[None], groups)
            penalties = penalties * np.mean(1 / penalties)  # keeps the mean prior variance at 1
    return mean
