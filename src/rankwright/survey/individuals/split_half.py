"""This module tests whether people differ: do some of a person's answers predict their others?

The two parts share no ranking, or else no item. If everybody has one taste, the parts are
independent, whatever the noise in the answers is like. So a model that merely fits badly finds no
difference here.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rankwright.arrays import Array, turns_of
from rankwright.experiments.significance import paired_t
from rankwright.fitting.likelihood import Likelihood
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.gate import least_z

HIDDEN_SHARE = 0.4


class SplitHalf(NamedTuple):
    """This holds each person's answers in two parts.

    Both parts have a row, which may be empty, for each ranking.

    Attributes:
        shown: The answers to fit. Everybody has some.
        hidden: The answers to predict.
        shared: The coefficients of one taste for everybody, fitted to both parts together. It is
            None if there are no varying columns.
    """

    shown: Survey
    hidden: Survey
    shared: Array | None


@dataclass(frozen=True)
class SplitHalfTest:
    """This says how well people's own scores predict their hidden answers.

    Attributes:
        t: The t statistic of whether the hidden answers depart from the consensus in the same
            direction as each person's scores do.
    """

    t: float

    @property
    def p(self) -> float:
        """The p-value, doubled as for a two-sided test."""
        return min(2 * float(ndtr(-self.t)), 1.0)

    @property
    def is_shown(self) -> bool:
        """Whether people clearly differ."""
        return self.t > least_z()


def split_in_half(survey: Survey, rng: np.random.Generator) -> SplitHalf | None:
    """Hide some of each person's rankings, or if they gave only one, some of its items.

    Returns:
        None if too few people said enough for two parts.
    """
    whole = survey.rankings.spelled_out()
    person = Respondents.of(whole).of_ranking
    owners = whole.owners
    is_only_ranking = (np.bincount(person)[person] == 1)[owners]
    is_hidden = np.where(
        is_only_ranking, _random_share(owners, 2, rng), _random_share(person, 1, rng)[owners]
    )
    shown, hidden = (_with_entries(whole, kept) for kept in (~is_hidden, is_hidden))
    hidden = hidden.reweighted(hidden.weights * hidden.informative)
    # Two items that were tied among others are not a drawn pair.
    shown = shown.reweighted(shown.weights * np.where(shown.drawn & ~whole.drawn, 1e-9, 1))
    n_people = len(np.unique(person[hidden.informative]))
    has_enough = n_people >= FEWEST_TO_VALIDATE and shown.informative.any()
    if not has_enough:
        return None
    shown_survey, hidden_survey = (
        replace(survey, rankings=rankings, varying=_varying_in(survey, kept))
        for rankings, kept in ((shown, ~is_hidden), (hidden, is_hidden))
    )
    return SplitHalf(
        shown_survey, hidden_survey, survey.tasks.consensus() if survey.coding.size else None
    )


def split_half_test(halves: SplitHalf, person_scores: Array) -> SplitHalfTest:
    """Test the scores that were fitted to `halves.shown` alone, with a row for each person."""
    tasks = halves.hidden.tasks
    hidden = tasks.rankings
    respondents = Respondents.of(halves.shown.rankings)
    person = respondents.of_ranking
    departures = person_scores - np.average(person_scores, axis=0, weights=respondents.weights)
    shared = halves.shown.tasks.consensus() if halves.shared is None else halves.shared
    expected = tasks.utilities(shared)
    residuals = Likelihood(hidden.by_entry()).gradients(expected).listed.tocoo()
    agreement = hidden.weights[residuals.row] * residuals.data
    agreement *= tasks.person_utilities(departures, person)[residuals.col]
    by_person = np.bincount(person[residuals.row], agreement, len(person_scores))

    return SplitHalfTest(paired_t(by_person[np.unique(person[hidden.informative])]).t)


def _random_share(owners: Array, least: int, rng: np.random.Generator) -> Array:
    """Return a mask of a random `HIDDEN_SHARE` of each owner's elements.

    At least `least` are chosen and as many are left. If an owner has too few for that, none are.
    """
    counts = np.bincount(owners)
    wanted = np.maximum(least, np.floor(HIDDEN_SHARE * counts)) * (counts >= 2 * least)
    chosen: Array = turns_of(owners, queue=rng.random(len(owners)).argsort()) < wanted[owners]
    return chosen


def _varying_in(survey: Survey, kept: Array) -> pd.DataFrame:
    return survey.varying if survey.varying.empty else survey.varying[kept]


def _with_entries(rankings: Rankings, kept: Array) -> Rankings:
    entries = (rankings.owners[kept], rankings.listed[kept], rankings.places[kept])
    subset = Rankings.from_entries(*entries, rankings.items, len(rankings))
    return replace(rankings, offsets=subset.offsets, listed=subset.listed, places=subset.places)
