"""Maximum likelihood for scores and effects, with a weak prior where there is no maximum."""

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
    approach,
    maximise,
    newton_step,
)
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import components, links_of, pair_counts

# Of a normal prior on log-worths, used only where the likelihood has no finite maximum.
WEAK_PRIOR_SD = 2.5
WEAK_PENALTY = WEAK_PRIOR_SD**-2
# A first guess at the gap between an item that is always first and one that is always last.
STARTING_RANGE = 3.0
MOST_NEWTON_STEPS = 100


def appearances(rankings: Rankings) -> Array:
    """The weight of the rankings that list each item, kept above zero: a rough information."""
    weights = np.repeat(rankings.weights, rankings.lengths)
    counts: Array = np.bincount(rankings.listed, weights, rankings.n_items) + weights.mean()
    return counts


@dataclass(frozen=True)
class ScoreFit:
    """A score for each item.

    Attributes:
        scores: Log-worths, centred within each group.
        groups: Each item's group, of the items that comparisons link, numbered from 0.
        penalty: The precision of the prior; 0 if none was needed.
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
    """Maximum likelihood, or the weak prior where some items never lose to the rest (Ford 1957)."""
    is_of_pairs = (rankings.compared == 2).all()
    links = pair_counts(rankings) if is_of_pairs else links_of(rankings)
    if not links.any():
        raise RankwrightError("No ranking puts one item above another.")
    linked_both_ways = components(links, strong=True)
    groups = components(links) if linked_both_ways.any() else linked_both_ways
    has_maximum = linked_both_ways.max() == groups.max()
    penalty = 0.0 if has_maximum else WEAK_PENALTY
    likelihood: Likelihood | PairLikelihood
    if is_of_pairs:  # a long log of pairs says no more of the scores than its counts do
        likelihood = PairLikelihood(links)
        wins, losses = links.sum(axis=1) + 0.5, links.sum(axis=0) + 0.5
        start, curvature = np.log(wins / losses), wins * losses / (wins + losses)
    else:
        likelihood = Likelihood(rankings)
        start = STARTING_RANGE * _total_heights(rankings) / appearances(rankings)
        curvature = _choices_won(rankings) + rankings.weights.mean()
    # In standard errors: about a millionth of a log-worth.
    tolerance = 1e-6 * np.clip(np.sqrt(curvature.min()), 1, 10)
    scores, has_arrived = start, False
    if has_maximum:
        scores, has_arrived = approach(likelihood.slopes, start, curvature, tolerance)
    if not has_arrived:
        scores = maximise(likelihood, scores, curvature, penalty, tolerance)
    scores -= (np.bincount(groups, scores) / np.bincount(groups))[groups]
    return ScoreFit(scores, likelihood(scores).value, groups, penalty, rankings)


def _total_heights(rankings: Rankings) -> Array:
    """For each item, the weighted sum of its places on a scale from ½ at the top to −½."""
    steps = rankings.weights / (rankings.compared - 1).clip(1)
    tops = np.repeat(rankings.weights / 2 + steps, rankings.lengths)
    heights = tops - np.repeat(steps, rankings.lengths) * rankings.places
    return np.bincount(rankings.listed, heights, rankings.n_items)


def _choices_won(rankings: Rankings) -> Array:
    """The weight of the rankings that put each item above another. It bounds the information."""
    bottoms = rankings.last_places + (rankings.lengths < rankings.compared)
    weights = np.repeat(rankings.weights, rankings.lengths)
    weights[rankings.places == np.repeat(bottoms, rankings.lengths)] = 0
    return np.bincount(rankings.listed, weights, rankings.n_items)


def group_means(groups: Array) -> Array:
    """The matrix that replaces each score by its group's mean, which no ranking can determine."""
    means: Array = (groups[:, None] == groups) / np.bincount(groups)[groups]
    return means


def invert(information: Array, penalty: float, flat: Array) -> Array:
    """The inverse of the penalised information, but for the directions that `flat` projects on."""
    # Any curvature will do in those directions, since it drops out again.
    curved = information + flat * max(information.diagonal().mean(), 1e-9)
    curved[np.diag_indices_from(curved)] += penalty
    inverse = np.linalg.inv(curved)
    centred: Array = inverse - flat @ inverse
    return centred


@dataclass(frozen=True)
class LinearFit:
    """The coefficients of a linear model.

    Attributes:
        inverse: Of the penalised information at the maximum.
        penalty: The precision of the prior; 0 if none was needed.
    """

    coefficients: Array
    log_likelihood: float
    inverse: Array
    penalty: float


def fit_linear(model: Curved, flat: Array) -> LinearFit:
    """Maximum likelihood by Newton's method, for terms of about unit spread.

    If a coefficient is undetermined or runs off to infinity, all get the weak prior instead.

    Args:
        model: The log-likelihood as a function of the coefficients.
        flat: Projects on the directions that cannot matter, where the coefficients stay at zero.
    """
    at_zero = Expansion.of_one(model, np.zeros((1, len(flat))))
    (information,) = at_zero.information
    if independent_columns(information + flat * information.max()).all():
        try:
            return _climb(model, at_zero, flat, 0.0)
        except (NoMaximumError, np.linalg.LinAlgError):
            pass
    return _climb(model, at_zero, flat, WEAK_PENALTY)


def _climb(model: Curved, here: Expansion, flat: Array, penalty: float) -> LinearFit:
    points = np.zeros((1, len(flat)))
    least_gain = 1e-10 * max(1, 1e-4 * abs(here.values[0]))
    inverse = invert(here.information[0], penalty, flat)
    # On the way to infinity the information fades, so variances grow without bound.
    most_variance = np.inf if penalty else 1e4 * inverse.diagonal() + 1e-9
    expand = partial(Expansion.of_one, model)
    for _ in range(MOST_NEWTON_STEPS):
        slopes = here.gradients[0] - penalty * points[0]
        if slopes @ inverse @ slopes < least_gain:
            return LinearFit(points[0], float(here.values[0]), inverse, penalty)
        points, here, _ = newton_step(expand, points, here, inverse[None], penalty, least_gain)
        inverse = invert(here.information[0], penalty, flat)
        if (np.abs(inverse.diagonal()) > most_variance).any():
            break
    raise NoMaximumError("The effects did not converge.")
