"""Is there any preference at all? Friedman's test, made general.

U holds each item's net wins. If people ordered the items at random, U would have mean zero and a
covariance V that follows from which items each ranking compares. Uᵀ V⁻ U is then χ². For complete
rankings this is Friedman's statistic, and for subsets that of Prentice (1979).
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.covariance import incidence_of, weighted_gram
from rankwright.fitting.estimation import group_means
from rankwright.fitting.score_tests import wald_test
from rankwright.rankings.borda import NetWins, net_win_totals, net_wins
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units
from rankwright.survey.consensus.scores import Fitted
from rankwright.survey.data import Survey


@dataclass(frozen=True)
class Preference:
    """The test. `kendall_w`, from 0 for no agreement to 1, needs one whole ranking from each."""

    statistic: float
    degrees: int
    p: float
    kendall_w: float | None


def find_preference(survey: Survey, fitted: Fitted) -> Preference:
    if survey.holds_positions:  # then wins may only show where an item stood
        centring = np.eye(survey.rankings.n_items) - group_means(fitted.fit.groups)
        spread = centring @ fitted.estimates.covariance.matrix() @ centring
        return Preference(*wald_test(fitted.fit.scores, spread), None)
    rankings = survey.rankings
    units = Units.of(rankings)
    wins = net_wins(rankings)
    (totals,) = net_win_totals(rankings, rankings.weights)
    n_absent = rankings.compared - rankings.lengths
    squares = np.bincount(rankings.owners, wins.listed**2.0, len(rankings))
    squares += n_absent * wins.absent**2.0

    weights = rankings.weights * units.per_copy(rankings.weights)
    if not units.one_ranking_each:
        weights *= _consistency(rankings, units, wins, squares)[units.of_ranking]
    covariance = _covariance(rankings, weights * squares / (rankings.compared - 1))

    kendall_w = None
    if units.one_ranking_each and (rankings.compared == rankings.n_items).all() and squares.any():
        unanimous = rankings.weights.sum() * (rankings.weights @ squares)
        kendall_w = float(totals @ totals / unanimous)
    return Preference(*wald_test(totals, covariance), kendall_w)


def _consistency(rankings: Rankings, units: Units, wins: NetWins, squares: Array) -> Array:
    """How much more each person's totals vary than if their rankings were independent."""
    above_absent = wins.listed - wins.absent[rankings.owners]
    by_ranking = sparse.csr_array((above_absent, rankings.listed, rankings.offsets), rankings.shape)
    summing = units.summing(rankings.weights)
    totals = summing @ by_ranking
    observed = (totals**2).sum(axis=1) - totals.sum(axis=1) ** 2 / rankings.n_items
    return np.asarray(observed.clip(0) / np.maximum(summing**2 @ squares, 1e-300))


def _covariance(rankings: Rankings, variances: Array) -> Array:
    """Shuffling m values of variance s² among a ranking's items gives them s² (I − 11ᵀ / m)."""
    if rankings.unranked == "below":
        return np.asarray(variances.sum() * (np.eye(rankings.n_items) - 1 / rankings.n_items))
    incidence = incidence_of(rankings)
    together = weighted_gram(incidence, variances / rankings.lengths)
    return np.asarray(np.diag(variances @ incidence) - together)
