"""This module finds the items that many people put first and many put last.

That does not happen if everybody shares one taste.
"""

from dataclasses import dataclass

import numpy as np

from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units, effective_size
from rankwright.survey.consensus.positions import positions_of
from rankwright.survey.data import Survey
from rankwright.survey.gate import least_z


@dataclass(frozen=True)
class Divisive:
    """This holds an item, and the shares of the rankings that put it `first` and `last`.

    If people list only a top few, `left_out` is the share that do not list it.
    """

    item: str
    first: float
    last: float
    left_out: float | None


def divisive_items(survey: Survey) -> list[Divisive]:
    """Return the items that are clearly more often first, and last, than at a middle place.

    The most divisive comes first. None are returned if people saw subsets of the items, or if there
    are varying columns, since an item's place then also depends on what else was shown.
    """
    rankings = survey.rankings
    n_between = rankings.n_items - 2
    if n_between < 1 or (rankings.compared < rankings.n_items).any() or not survey.varying.empty:
        return []
    positions = positions_of(rankings)
    ends = np.array([positions.first, positions.last])
    between = (1 - ends.sum(axis=0)).clip(0) / n_between
    # This is the variance of an end's share minus a middle place's, if the two are truly equal.
    variances = (ends + between / n_between) / _effective_people(rankings)
    z = least_z(rankings.n_items / 2)  # the test is one-sided
    is_clear = (ends - between > z * np.sqrt(variances)).all(axis=0)
    strongest_first = np.argsort(-ends.min(axis=0), kind="stable")
    listed = np.bincount(rankings.listed, rankings.weights[rankings.owners], rankings.n_items)
    absent = (1 - listed / rankings.weights.sum()).round(9)
    return [
        Divisive(
            str(rankings.items[number]),
            float(ends[0, number]),
            float(ends[1, number]),
            float(absent[number]) or None,
        )
        for number in strongest_first[is_clear[strongest_first]]
    ]


def _effective_people(rankings: Rankings) -> float:
    units = Units.of(rankings)
    weights = np.bincount(units.of_ranking, units.per_copy(rankings.weights))
    return effective_size(weights, units.copies)
