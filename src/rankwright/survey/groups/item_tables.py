"""The rows of groups.csv: each group's places, scores and shares of the items."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.people import people_who_saw
from rankwright.survey.consensus.places import places_of
from rankwright.survey.consensus.positions import positions_of
from rankwright.survey.consensus.scale import share_columns, share_log_odds
from rankwright.survey.consensus.standing import item_standing
from rankwright.survey.data import Survey
from rankwright.survey.groups.estimates import GroupEstimates, GroupTables


def item_tables(survey: Survey, column: str, groups: Sequence[GroupEstimates]) -> GroupTables:
    """Describe each group by the items that it compared, best first."""
    is_common = np.all([group.is_fitted for group in groups], axis=0)
    notes = []
    if any((group.is_fitted != is_common).any() for group in groups):
        centre = "its own items"
        if is_common.sum() > 1:
            centre = f"the {is_common.sum()} items that all of them saw"
        notes.append(
            f"The groups by '{column}' saw different items, so each is centred on {centre}."
        )
    has_share = survey.is_well_seen & (is_common if is_common.sum() > 1 else True)
    tables = [
        _rows(group, is_common[group.is_fitted], has_share[group.is_fitted], len(groups))
        for group in groups
    ]
    are_duels = bool((survey.rankings.compared == 2).all())  # which have ratings too
    figures = [
        [_log_odds(group, has_share[group.is_fitted]), *([group] if are_duels else [])]
        for group in groups
    ]
    return GroupTables(tables, figures, notes)


def _log_odds(group: GroupEstimates, has_share: Array) -> GroupEstimates:
    """Return the log odds of a group's shares, on which they are tested."""
    values, slopes = share_log_odds(group.estimates.values, group.sets, has_share)
    return group.rescaled(values, slopes, has_share, group.bounds.of_shares(has_share))


def _rows(group: GroupEstimates, is_common: Array, has_share: Array, n_groups: int) -> pd.DataFrame:
    scores = group.estimates
    leaders = []
    if not np.ptp(group.sets) and is_common.sum() > 1:
        is_judged = group.is_well_seen & is_common
        is_judged = is_judged if is_judged.sum() > 1 else group.is_well_seen
        is_judged = is_judged & (scores.names != group.survey.opt_out)
        if is_judged.sum() > 1 or group.survey.opt_out is None:
            leaders = item_standing(group.survey, scores, group.bounds, is_judged, n_groups).leaders
    # The mean rank of an item that one member saw would be that member's answer.
    least = min(group.survey.min_group, group.survey.n_heads)
    is_anonymous = people_who_saw(group.survey.rankings) >= least
    rows = scores.terms.assign(
        place=places_of(scores.values, group.sets),
        score=scores.values,
        se=scores.errors,
        mean_rank=np.where(is_anonymous, positions_of(group.survey.rankings).mean_rank, np.nan),
        **share_columns(scores, group.sets, has_share, group.bounds),
        could_be_first=scores.terms["item"].isin(leaders),
        unbounded=group.ends.open_sides,
    )
    return rows.iloc[np.lexsort((-scores.values, group.sets))]
