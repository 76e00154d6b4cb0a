"""Does one part of a person's answers foretell the rest? Then people differ.

The two parts share no ranking, or else no item. If everybody has one taste they are independent,
whatever the noise in the answers is like. So a model that merely fits badly finds nothing here.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, turns_of
from rankwright.experiments.significance import paired_t
from rankwright.fitting.likelihood import Likelihood
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.people import Respondents
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.gate import least_z

HIDDEN_SHARE = 0.4


class SplitHalf(NamedTuple):
    """Everybody is in `shown`. Both parts have a row, perhaps empty, for each ranking.

    With varying columns, `shared` are the coefficients of one taste, fitted to both parts.
    """

    shown: Survey
    hidden: Survey
    shared: Array | None


@dataclass(frozen=True)
class SplitHalfTest:
    """How well people's own scores predict their hidden answers.

    Attributes:
        t: Of how far those answers lean from the consensus in the way that the own scores do.
        own_wrong: The share of hidden pairs that the own scores order wrongly.
        consensus_wrong: The same for the consensus.
        pairs: How many pairs were hidden.
    """

    t: float
    own_wrong: float
    consensus_wrong: float
    pairs: int

    @property
    def is_shown(self) -> bool:
        return self.t > least_z()


def split_in_half(survey: Survey, rng: np.random.Generator) -> SplitHalf | None:
    """Hide some of each person's rankings, or if they gave only one, some of its items.

    Returns:
        None if too few people said enough for two parts.
    """
    whole = survey.rankings.spelled_out()
    person = Respondents.of(whole).of_ranking
    owners = whole.owners
    is_only = (np.bincount(person)[person] == 1)[owners]
    is_hidden = np.where(is_only, _some_of(owners, 2, rng), _some_of(person, 1, rng)[owners])
    shown, hidden = (_with_entries(whole, part) for part in (~is_hidden, is_hidden))
    hidden = hidden.reweighted(hidden.weights * hidden.informative)
    # Two items that were tied among others are not a drawn pair.
    shown = shown.reweighted(shown.weights * np.where(shown.drawn & ~whole.drawn, 1e-9, 1))
    n_people = len(np.unique(person[hidden.informative]))
    has_enough = n_people >= FEWEST_TO_VALIDATE and shown.informative.any()
    if not has_enough:
        return None
    first, second = (
        replace(survey, rankings=rankings, varying=_varying_in(survey, kept))
        for rankings, kept in ((shown, ~is_hidden), (hidden, is_hidden))
    )
    return SplitHalf(first, second, survey.tasks.consensus() if survey.coding.size else None)


def split_half_test(halves: SplitHalf, own_scores: Array) -> SplitHalfTest:
    """From person × coefficient scores that were fitted to `halves.shown` alone."""
    tasks = halves.hidden.tasks
    hidden = tasks.rankings
    respondents = Respondents.of(halves.shown.rankings)
    person = respondents.of_ranking
    consensus = tasks.utilities(halves.shown.tasks.consensus())
    leanings = own_scores - np.average(own_scores, axis=0, weights=respondents.weights)
    expected = consensus if halves.shared is None else tasks.utilities(halves.shared)
    surprises = Likelihood(hidden.by_entry()).gradients(expected).listed.tocoo()
    along = hidden.weights[surprises.row] * surprises.data
    along *= tasks.own_utilities(leanings, person)[surprises.col]
    by_person = np.bincount(person[surprises.row], along, len(own_scores))

    def share_wrong(utilities: Array) -> float:
        pairs = pairs_wrong(hidden, utilities)
        return float(hidden.weights @ pairs.wrong / (hidden.weights @ pairs.ordered))

    return SplitHalfTest(
        t=paired_t(by_person[np.unique(person[hidden.informative])]).t,
        own_wrong=share_wrong(tasks.own_utilities(own_scores, person)),
        consensus_wrong=share_wrong(consensus),
        pairs=int(pairs_wrong(hidden, expected).ordered[hidden.weights > 0].sum()),
    )


def _some_of(owners: Array, least: int, rng: np.random.Generator) -> Array:
    """A mask of a share of each owner's things: at least `least`, and leaving as many, or none."""
    counts = np.bincount(owners)
    wanted = np.maximum(least, np.floor(HIDDEN_SHARE * counts)) * (counts >= 2 * least)
    chosen: Array = turns_of(owners, queue=rng.random(len(owners)).argsort()) < wanted[owners]
    return chosen


def _varying_in(survey: Survey, kept: Array) -> pd.DataFrame:
    return survey.varying if survey.varying.empty else survey.varying[kept]


def _with_entries(rankings: Rankings, kept: Array) -> Rankings:
    entries = (rankings.owners[kept], rankings.listed[kept], rankings.places[kept])
    part = Rankings.from_entries(*entries, rankings.items, len(rankings))
    return replace(rankings, offsets=part.offsets, listed=part.listed, places=part.places)
