"""This module measures how far each person moves the result, and whether one moves it too far."""

from dataclasses import dataclass, field

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.fitting.estimation import fit_scores, group_means, invert
from rankwright.fitting.likelihood import Likelihood
from rankwright.rankings.data import order_by
from rankwright.rankings.people import Respondents, Units, heads_of
from rankwright.survey.consensus.places import places_of, standing_of
from rankwright.survey.consensus.scores import fit_consensus
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part
from rankwright.survey.gate import least_z
from rankwright.survey.individuals.tastes import MOST_SCORES, says_one_pair_each

# Only someone with this share of all the answers, and this many, is singled out.
LEAST_SHARE = 0.1
FEWEST_RANKINGS = 20


@dataclass(frozen=True)
class Pull:
    """This describes one person whose answers clearly change an item's place.

    Attributes:
        share: The share of all the answers that this person gave.
        is_lifted: Whether the person raises the item's score, rather than lowers it.
        place: The item's place in the whole survey.
        place_without: Its place without that person.
        order: The items without that person, best first.
        leaders: The items that could be first without that person.
    """

    share: float
    item: str
    is_lifted: bool
    place: int
    place_without: int
    order: list[str]
    leaders: list[str]


@dataclass(frozen=True)
class Influence:
    """This holds each respondent's influence on the fit with one taste for everybody.

    Attributes:
        values: For each respondent, the most that a score or coefficient would move without them.
        pull: The person who moves the result too far, if there is one.
    """

    values: Array = field(default_factory=lambda: np.zeros(0))
    pull: Pull | None = None


def find_influence(survey: Survey, seed: int) -> Influence:
    """Estimate the effect of leaving out each person, by one Newton step from the full fit."""
    n_people = len(survey.people)
    size = survey.coding.size + survey.rankings.n_items
    if n_people == 1 or says_one_pair_each(survey) or n_people * size > MOST_SCORES:
        return Influence()
    tasks = survey.tasks
    coefficients, inverse = _pooled(survey, seed)
    summing = Units.of(survey.rankings).summing(survey.rankings.weights)
    steps = tasks.summed_gradients(coefficients, summing) @ inverse
    shares = summing.sum(axis=1) / survey.rankings.weights.sum()
    moves = steps[:, : tasks.n_scores] if tasks.by_item else steps
    values = np.abs(moves).max(axis=1) / (1 - np.minimum(shares, 0.9))
    n_rankings = np.bincount(Respondents.of(survey.rankings).of_ranking)
    is_heavy = (shares >= LEAST_SHARE) & (n_rankings >= FEWEST_RANKINGS)
    if (
        not tasks.by_item
        or n_people < 3
        or not is_heavy.any()
        or heads_of(survey.rankings).max() > 1
    ):
        return Influence(values)
    person = int(np.argmax(values * is_heavy))
    return Influence(values, _pull_of(survey, person, float(shares[person])))


def _pooled(survey: Survey, seed: int) -> tuple[Array, Array]:
    """Return the coefficients of one taste for everybody, and the inverse of their information."""
    rankings = survey.rankings
    if not survey.coding.size:
        fit = fit_scores(rankings)
        information = Likelihood(rankings).information(fit.scores)
        return fit.scores, invert(information, fit.penalty, group_means(fit.groups))
    sample = affordable_part(survey, 1 + survey.coding.size, stream(seed, "influence"))
    pooled = sample.tasks.pooled
    return (
        pooled.coefficients,
        pooled.inverse * sample.rankings.weights.sum() / rankings.weights.sum(),
    )


def _pull_of(survey: Survey, person: int, share: float) -> Pull | None:
    """Refit without one person, and describe the item that moves most, if it moves clearly."""
    others = survey.only(np.arange(len(survey.people)) != person)
    if not others.rankings.informative.any():
        return None
    fit, estimates = fit_consensus(others)
    scores = fit_consensus(survey).fit.scores
    shifts = (scores - fit.scores) / estimates.errors.clip(1e-9)
    places, places_without = places_of(scores), places_of(fit.scores)
    shifts *= (places != places_without) & others.is_well_seen
    item = int(np.abs(shifts).argmax())
    if np.ptp(fit.groups) or abs(shifts[item]) <= least_z():
        return None
    return Pull(
        share=share,
        item=survey.item_names[item],
        is_lifted=bool(shifts[item] > 0),
        place=int(places[item]),
        place_without=int(places_without[item]),
        order=[
            survey.item_names[number]
            for number in order_by(fit.scores)
            if others.is_well_seen[number]
        ],
        leaders=standing_of(estimates, others.is_contender).leaders,
    )
