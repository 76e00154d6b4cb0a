"""This module tests whether there is any preference at all, by a generalised Friedman test.

Let U hold each item's net wins. If people ordered the items at random, U would have mean zero and a
covariance V that follows from which items each ranking compares. Uᵀ V⁻ U then has a χ²
distribution. For complete rankings this is Friedman's statistic, and for subsets it is that of
Prentice (1979).
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.covariance import incidence_of, weighted_gram
from rankwright.fitting.estimation import group_means
from rankwright.fitting.score_tests import wald_test
from rankwright.rankings.borda import NetWins, net_win_totals, net_wins
from rankwright.rankings.clustering import Clustering, joint_variances
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units
from rankwright.survey.consensus.scores import Fitted
from rankwright.survey.data import Survey


@dataclass(frozen=True)
class Preference:
    """This holds the result of the test.

    Attributes:
        kendall_w: Kendall's W, from 0 for no agreement to 1 for full agreement. It is None unless
            each person gave one ranking of all the items.
    """

    statistic: float
    degrees: int
    p: float
    kendall_w: float | None


def find_preference(survey: Survey, fitted: Fitted) -> Preference:
    """Test whether any items are preferred to others, and give Kendall's W where it applies."""
    if survey.holds_positions:
        # An item may have won only because of its place on the screen, so test the fitted scores.
        centring = np.eye(survey.rankings.n_items) - group_means(fitted.fit.groups)
        covariance_of_scores = centring @ fitted.estimates.covariance.matrix() @ centring
        return Preference(*wald_test(fitted.fit.scores, covariance_of_scores), None)
    rankings = survey.rankings
    wins = net_wins(rankings)
    (totals,) = net_win_totals(rankings, rankings.weights)
    n_absent = rankings.compared - rankings.lengths
    squares = np.bincount(rankings.owners, wins.listed**2.0, len(rankings))
    squares += n_absent * wins.absent**2.0

    def variances_among(units: Units) -> Array:
        """Return what each ranking adds to the variance of its items' net wins."""
        weights = rankings.weights * units.per_copy(rankings.weights)
        if not units.one_ranking_each:
            weights *= _design_effects(rankings, units, wins, squares)[units.of_ranking]
        return np.asarray(weights * squares / (rankings.compared - 1))

    by_division = [variances_among(units) for units in Clustering.of(rankings).divisions]
    # Subtracting ranking by ranking could leave a negative variance. So the respondents' and the
    # prompts' parts are added, and the sum is scaled down to the joint variance.
    variances = np.sum(by_division[:2], axis=0)
    variances *= joint_variances([each.sum() for each in by_division]) / max(
        variances.sum(), 1e-300
    )
    covariance = _covariance_at_random(rankings, variances)

    kendall_w = None
    compare_all = (rankings.compared == rankings.n_items).all()
    if Units.of(rankings).one_ranking_each and compare_all and squares.any():
        unanimous = rankings.weights.sum() * (rankings.weights @ squares)
        kendall_w = float(totals @ totals / unanimous)
    return Preference(*wald_test(totals, covariance), kendall_w)


def _design_effects(rankings: Rankings, units: Units, wins: NetWins, squares: Array) -> Array:
    """Return how much more each unit's totals vary than if their rankings were independent."""
    above_absent = wins.listed - wins.absent[rankings.owners]
    by_ranking = sparse.csr_array((above_absent, rankings.listed, rankings.offsets), rankings.shape)
    summing = units.summing(rankings.weights)
    totals = summing @ by_ranking
    observed = (totals**2).sum(axis=1) - totals.sum(axis=1) ** 2 / rankings.n_items
    return np.asarray(observed.clip(0) / np.maximum(summing**2 @ squares, 1e-300))


def _covariance_at_random(rankings: Rankings, variances: Array) -> Array:
    """Return the covariance of the net wins if every ranking is shuffled.

    Shuffling m values of variance s² among a ranking's items gives them the covariance s² (I − 11ᵀ
    / m).
    """
    if rankings.unranked == "below":
        return np.asarray(variances.sum() * (np.eye(rankings.n_items) - 1 / rankings.n_items))
    incidence = incidence_of(rankings)
    together = weighted_gram(incidence, variances / rankings.lengths)
    return np.asarray(np.diag(variances @ incidence) - together)
