"""The Bayes point of linear scores, for orders that their items' attributes decide.

Orders without noise only fence the coefficients in. Maximum likelihood then picks a point by the
nearest fences, where the mean of all that is inside predicts better (Herbrich, Graepel and Campbell
2001). Expectation propagation finds that mean (Minka 2001).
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
# The sites settle for so many rounds before the priors follow them.
FIXED_ROUNDS = 4
STEP = 0.6


class BayesPoint(ScoringMethod):
    """Scores w · x, where w is the posterior mean given that neighbours are in their order.

    Each attribute has a normal prior, whose width is estimated.

    Args:
        noise: The standard deviation of the noise in a gap, if that of a coefficient is 1.

    Attributes:
        weights_: w, for the standardised quantities and the indicators of categories.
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
        is_told = gaps.any(axis=1)
        groups = np.array([self.columns_.index(term.column) for term in self.terms_])
        self.weights_ = _posterior_mean(gaps[is_told], counts[is_told], groups, self.noise)

    def _scores(self, items: pd.DataFrame) -> Array:
        return np.asarray(design_of(self.terms_, items) @ self.weights_)


def _posterior_mean(gaps: Array, counts: Array, groups: Array, noise: float) -> Array:
    """A normal site stands in for each pair's Φ(w · gap / noise). All are updated at once."""
    penalties = np.ones(len(groups))
    precisions = np.zeros(len(gaps))
    pulls = np.zeros(len(gaps))
    own_share = np.minimum(counts, 1)
    for number in range(ROUNDS):
        covariance = np.linalg.inv(np.diag(penalties) + gaps.T * (counts * precisions) @ gaps)
        mean: Array = covariance @ (counts * pulls @ gaps)
        variances = (gaps @ covariance * gaps).sum(axis=1)
        # What the other sites say of each gap.
        others = 1 / np.maximum(1 / variances - own_share * precisions, 1e-8)
        centres = others * (gaps @ mean / variances - own_share * pulls)
        spreads = np.sqrt(others + noise**2)
        z = centres / spreads
        hazards = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        narrowing = hazards * (hazards + z) / spreads**2
        matched = narrowing / np.maximum(1 - others * narrowing, 1e-8)
        pulls += STEP * (
            matched * (centres + others * hazards / spreads) + hazards / spreads - pulls
        )
        precisions += STEP * (matched - precisions)
        if number >= FIXED_ROUNDS:
            determined = 1 - penalties * covariance.diagonal()
            (penalties,) = best_penalties(mean[None], determined[None], groups)
            penalties = penalties * np.mean(1 / penalties)  # the noise sets the scale
    return mean
