"""This module turns scores and their uncertainty into places, such as "2nd, likely 1st to 4th"."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates
from rankwright.rankings.data import ranks_of
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.gate import least_z

DRAWS = 4000


class PlaceInterval(NamedTuple):
    low: Array
    high: Array


def places_of(scores: Array, groups: Array | None = None) -> Array:
    """Return each item's place within its group, with 1 for the highest score.

    Scores that are equal to within the fit's precision share a place.
    """
    groups = np.zeros(len(scores)) if groups is None else groups
    places = np.empty(len(scores), dtype=int)
    for group in np.unique(groups):
        group_scores = scores[groups == group]
        n_not_above = np.searchsorted(np.sort(group_scores), group_scores + 1e-6, side="right")
        places[groups == group] = len(group_scores) + 1 - n_not_above
    return places


def middle_95(drawn_places: Array) -> PlaceInterval:
    """Return the interval that holds the middle 95% of the draws, which lie along axis 0."""
    low = np.quantile(drawn_places, 0.025, axis=0, method="lower")
    return PlaceInterval(low, np.quantile(drawn_places, 0.975, axis=0, method="higher"))


def place_intervals(
    estimates: Estimates, bounds: Bounds, rng: np.random.Generator
) -> PlaceInterval:
    """Return the range of places that each item takes in 95% of simulated draws of the scores.

    The range covers the draws under both the model's covariance and the robust one. An item
    could also be above any other from which no chain of wins leads to it, and likewise below.
    """
    scores, covariance = estimates.values, estimates.covariance
    groups = bounds.sets
    places = places_of(scores, groups)
    low = np.minimum(places, bounds.leads_to.sum(axis=0))
    high = np.maximum(places, 1 + (bounds.is_linked & ~bounds.leads_to).sum(axis=1))
    noise = rng.normal(size=(DRAWS, len(scores)))
    for matrix in (covariance.floor, covariance.robust):
        variances, axes = np.linalg.eigh(matrix)
        # The symmetric root does not depend on the signs that eigh gives the axes.
        root = (axes * np.sqrt(variances.clip(0))) @ axes.T
        draws = scores + noise @ root
        for group in np.unique(groups):
            members = groups == group
            drawn = middle_95(ranks_of(np.argsort(-draws[:, members])))
            low[members] = np.minimum(low[members], drawn.low)
            high[members] = np.maximum(high[members], drawn.high)
    return PlaceInterval(low, high)


@dataclass(frozen=True)
class Standing:
    """This lists the items that could be first or last. A list of one is a clear answer.

    Attributes:
        leaders: The item with the highest score, then all that are not clearly behind it.
        trailers: The item with the lowest score, then all that are not clearly ahead of it.
    """

    leaders: list[str]
    trailers: list[str]

    def widened_by(self, other: "Standing") -> "Standing":
        """Return the items that could be first, or last, in either standing."""
        leaders = dict.fromkeys([*self.leaders, *other.leaders])
        return Standing(list(leaders), list(dict.fromkeys([*self.trailers, *other.trailers])))


def standing_of(
    estimates: Estimates,
    is_judged: Array | None = None,
    among: int = 1,
    bounds: Bounds | None = None,
) -> Standing:
    """Test each estimate against the highest one, and against the lowest one.

    Two-sided tests at 5% allow for those two being picked by their values (Hung and Fithian 2019).

    Args:
        estimates: Items' scores, or the part-worths of one attribute's levels.
        is_judged: A mask of the estimates that take part. By default all do.
        among: How many such standings are searched for a clear leader.
        bounds: The chains of wins. A lead without such a chain is never clear.
    """
    values = estimates.values

    leads_to = np.ones((len(values),) * 2, dtype=bool)
    if bounds is not None:
        leads_to = bounds.leads_to | ~bounds.is_linked

    def level_with_first(order: Array, is_bounded: Array) -> list[str]:
        first = np.full(len(order), order[0])
        gaps = np.abs(values[first] - values[order])
        is_level = gaps <= least_z(among) * estimates.covariance.gap_errors(first, order)
        return list(estimates.names[order[is_level | ~is_bounded[first, order]]])

    best_first = np.argsort(-values, kind="stable")
    if is_judged is not None:
        best_first = best_first[is_judged[best_first]]
    leaders = level_with_first(best_first, leads_to)
    return Standing(leaders, level_with_first(best_first[::-1], leads_to.T))
