"""This module fits scores and effects by maximum likelihood, or with a weak prior if that fails."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.design import independent_columns
from rankwright.fitting.likelihood import Likelihood, PairLikelihood
from rankwright.fitting.optimiser import (
    Curved,
    Expansion,
    NoMaximumError,
    barzilai_borwein,
    maximise,
    newton_step,
)
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import components, links_of, pair_counts

# The standard deviation of a normal prior on the scores. The prior is used only if the likelihood
# has no finite maximum.
WEAK_PRIOR_SD = 2.5
WEAK_PENALTY = WEAK_PRIOR_SD**-2
# A first guess at the gap between an item that is always first and one that is always last.
STARTING_RANGE = 3.0
MOST_NEWTON_STEPS = 100


def appearances(rankings: Rankings) -> Array:
    """Return the total weight of the rankings that list each item, plus one mean weight.

    This is always positive, and serves as a rough measure of the information on the item's score.
    """
    weights = np.repeat(rankings.weights, rankings.lengths)
    counts: Array = np.bincount(rankings.listed, weights, rankings.n_items) + weights.mean()
    return counts


@dataclass(frozen=True)
class ScoreFit:
    """Holds a fitted Plackett-Luce score for each item.

    Attributes:
        scores: The log-worths, centred within each group.
        log_likelihood: The log-likelihood at those scores.
        groups: Each item's connected component in the comparison graph, numbered from 0.
        penalty: The precision of the prior, or 0 if no prior was needed.
        rankings: The rankings that were fitted.
    """

    scores: Array
    log_likelihood: float
    groups: Array
    penalty: float
    rankings: Rankings

    @cached_property
    def counts(self) -> Array:
        return pair_counts(self.rankings)


def fit_scores(rankings: Rankings) -> ScoreFit:
    """Fit the items' scores by maximum likelihood.

    If some items never lose to the rest, there is no finite maximum (Ford 1957), and the weak prior
    is added.
    """
    is_paired = (rankings.compared == 2).all()
    links = pair_counts(rankings) if is_paired else links_of(rankings)
    if not links.any():
        raise RankwrightError("No ranking puts one item above another.")
    linked_both_ways = components(links, strong=True)
    groups = components(links) if linked_both_ways.any() else linked_both_ways
    has_maximum = linked_both_ways.max() == groups.max()
    penalty = 0.0 if has_maximum else WEAK_PENALTY
    likelihood: Likelihood | PairLikelihood
    if is_paired:  # for paired comparisons, the win counts are sufficient statistics
        likelihood = PairLikelihood(links)
        wins, losses = links.sum(axis=1) + 0.5, links.sum(axis=0) + 0.5
        start, curvature = np.log(wins / losses), wins * losses / (wins + losses)
    else:
        likelihood = Likelihood(rankings)
        start = STARTING_RANGE * _total_heights(rankings) / appearances(rankings)
        curvature = _choices_won(rankings) + rankings.weights.mean()
    # The tolerance is in standard errors, and comes to about a millionth of a log-worth.
    tolerance = 1e-6 * np.clip(np.sqrt(curvature.min()), 1, 10)
    scores, converged = start, False
    if has_maximum:
        scores, converged = barzilai_borwein(likelihood.slopes, start, curvature, tolerance)
    if not converged:
        scores = maximise(likelihood, scores, curvature, penalty, tolerance)
    scores -= (np.bincount(groups, scores) / np.bincount(groups))[groups]
    return ScoreFit(scores, likelihood.value(scores), groups, penalty, rankings)


def _total_heights(rankings: Rankings) -> Array:
    """Return each item's weighted sum of places, on a scale from ½ (first) to −½ (last)."""
    steps = rankings.weights / (rankings.compared - 1).clip(1)
    tops = np.repeat(rankings.weights / 2 + steps, rankings.lengths)
    heights = tops - np.repeat(steps, rankings.lengths) * rankings.places
    return np.bincount(rankings.listed, heights, rankings.n_items)


def _choices_won(rankings: Rankings) -> Array:
    """Return the weight of the rankings in which each item beats at least one other.

    At the maximum, this is an upper bound on the information on the item's score.
    """
    bottoms = rankings.last_places + (rankings.lengths < rankings.compared)
    weights = np.repeat(rankings.weights, rankings.lengths)
    weights[rankings.places == np.repeat(bottoms, rankings.lengths)] = 0
    return np.bincount(rankings.listed, weights, rankings.n_items)


def group_means(groups: Array) -> Array:
    """Return the matrix that replaces each score by its group's mean, which is not identifiable."""
    means: Array = (groups[:, None] == groups) / np.bincount(groups)[groups]
    return means


def invert(information: Array, penalty: float, flat: Array) -> Array:
    """Invert the penalised information matrix, except in directions that are not identifiable.

    `flat` is the projection onto those directions, such as `group_means`.
    """
    # Any positive curvature in those directions makes the matrix invertible, and is removed below.
    regularised = information + flat * max(information.diagonal().mean(), 1e-9)
    regularised[np.diag_indices_from(regularised)] += penalty
    inverse = np.linalg.inv(regularised)
    centred: Array = inverse - flat @ inverse
    return centred


@dataclass(frozen=True)
class LinearFit:
    """Holds the fit of a linear model.

    Attributes:
        coefficients: The estimated coefficients.
        log_likelihood: The log-likelihood at those coefficients.
        inverse: The inverse of the penalised information matrix at the maximum.
        penalty: The precision of the prior, or 0 if no prior was needed.
    """

    coefficients: Array
    log_likelihood: float
    inverse: Array
    penalty: float


def fit_linear(model: Curved, flat: Array) -> LinearFit:
    """Maximise the likelihood by Newton's method. The terms should have about unit variance.

    If any coefficient is undetermined or diverges, all of them get the weak prior.

    Args:
        model: The log-likelihood as a function of the coefficients.
        flat: The projection onto the directions that do not affect the likelihood. The coefficients
            stay at zero in those directions.
    """
    at_zero = Expansion.of_one(model, np.zeros((1, len(flat))))
    (information,) = at_zero.information
    if independent_columns(information + flat * information.max()).all():
        try:
            return _fit_by_newton(model, at_zero, flat, 0.0)
        except (NoMaximumError, np.linalg.LinAlgError):
            pass
    return _fit_by_newton(model, at_zero, flat, WEAK_PENALTY)


def _fit_by_newton(model: Curved, expansion: Expansion, flat: Array, penalty: float) -> LinearFit:
    points = np.zeros((1, len(flat)))
    least_gain = 1e-10 * max(1, 1e-4 * abs(expansion.values[0]))
    inverse = invert(expansion.information[0], penalty, flat)
    # A diverging coefficient shows itself by a variance that grows without bound.
    most_variance = np.inf if penalty else 1e4 * inverse.diagonal() + 1e-9
    expand = partial(Expansion.of_one, model)
    for _ in range(MOST_NEWTON_STEPS):
        slopes = expansion.gradients[0] - penalty * points[0]
        if slopes @ inverse @ slopes < least_gain:
            return LinearFit(points[0], float(expansion.values[0]), inverse, penalty)
        points, expansion, _ = newton_step(
            expand, points, expansion, inverse[None], penalty, least_gain
        )
        inverse = invert(expansion.information[0], penalty, flat)
        if (np.abs(inverse.diagonal()) > most_variance).any():
            break
    raise NoMaximumError("The effects did not converge.")
