"""This module decides which items could be first or last, even where some always or never won.

The errors of such an item are too wide to show its lead: 8 wins in 8 duels would be no clear win.
So where one item won every comparison with another, an exact sign test may decide instead.
"""

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates
from rankwright.rankings.pairs import pair_counts
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.consensus.observed import observe_pairs, sign_test
from rankwright.survey.consensus.places import Standing, standing_of
from rankwright.survey.data import Survey
from rankwright.survey.gate import passes

MOST_RIVALS = 200


def item_standing(
    survey: Survey, scores: Estimates, bounds: Bounds, is_judged: Array, among: int = 1
) -> Standing:
    """Return the `standing_of` the survey's items, without those that an exact test rules out."""
    standing = standing_of(scores, is_judged, among, bounds)
    if survey.coding.size:  # a count does not allow for prices or places on the screen
        return standing
    number_of = {name: number for number, name in enumerate(scores.names)}
    is_one_sided = bounds.leads_to & ~bounds.leads_to.T

    def not_ruled_out(names: list[str], is_beyond: Array) -> list[str]:
        first, *others = (number_of[name] for name in names)
        rivals = [other for other in others if is_beyond[first, other]][:MOST_RIVALS]
        if not rivals:
            return names
        is_involved = np.isin(np.arange(len(number_of)), [first, *rivals])
        observed = observe_pairs(survey.rankings, pair_counts(survey.rankings), is_involved)
        p_values = sign_test(observed.share, observed.size)[is_involved[:first].sum()]
        ruled_out = set(np.flatnonzero(is_involved)[passes(p_values, among)]) & set(rivals)
        return [name for name in names if number_of[name] not in ruled_out]

    leaders = not_ruled_out(standing.leaders, is_one_sided)
    return Standing(leaders, not_ruled_out(standing.trailers, is_one_sided.T))
