"""This module finds the items that may not have been offered to some group.

When people list a top few, an item that a whole group never names may not have been on its list.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import head_counts
from rankwright.readers.cells import folded
from rankwright.readers.doubts import Advice, Doubt
from rankwright.survey.inputs.columns import MOST_LEVELS

# The user is asked only if chance would leave some item unnamed in some group less often than this.
_UNLIKELY = 1e-3


class Offered(NamedTuple):
    """This holds rankings of only the items that were offered.

    Attributes:
        kept: A mask of the entries of `spelled_out()` that remain, or None if the rankings are
            unchanged.
    """

    rankings: Rankings
    kept: Array | None
    notes: list[str]


def as_offered(rankings: Rankings, columns: pd.DataFrame, not_offered: str | None) -> Offered:
    """Apply `--not-offered`, or raise a `Doubt` if it seems to be needed and was not given.

    Args:
        columns: The covariates and `--by` columns, with a row for each ranking.
        not_offered: The value of the option: a column's name, "none" or None.
    """
    if not_offered == "none" or (rankings.unranked != "below" and not not_offered):
        return Offered(rankings, None, [])
    groupings = {
        str(name): column.factorize()[0]
        for name, column in columns.items()
        if column.nunique() <= MOST_LEVELS
    }
    if not_offered:
        named = [name for name in groupings if folded(name) == folded(not_offered)]
        if not named or rankings.unranked != "below":
            raise RankwrightError(
                "--not-offered needs --unranked below, and a covariate or a --by column with at "
                f"most {MOST_LEVELS} values. There are {listing(groupings) or 'none'}."
            )
        return _without_unnamed(rankings, groupings[named[0]], named[0])
    for name, groups in groupings.items():
        if (unnamed := _improbably_unnamed(rankings, groups, len(groupings))).any():
            group, _ = np.argwhere(unnamed)[0]
            value = columns[name].iloc[int(np.argmax(groups == group))]
            items = listing(
                rankings.items[item] for item in np.flatnonzero(unnamed[group]).tolist()
            )
            raise Doubt(
                f"Nobody whose '{name}' is '{value}' names {items}, though many others do.",
                [
                    Advice("If that was not on their list", {"not_offered": name}),
                    Advice("If it was, and they passed it over", {"not_offered": "none"}),
                ],
            )
    return Offered(rankings, None, [])


def _improbably_unnamed(rankings: Rankings, groups: Array, n_columns: int) -> Array:
    """Return a mask, by group and item, of the items that a group improbably never names.

    The test uses the hypergeometric chance that none of an item's mentions comes from the group.
    """
    known = groups >= 0
    counts = head_counts(rankings) * known
    named = np.zeros((groups.max() + 1, rankings.n_items))
    np.add.at(named, (groups[rankings.owners], rankings.listed), counts[rankings.owners])
    total = counts.sum()
    others = total - np.bincount(groups[known], counts[known])[:, None]
    mentions = named.sum(axis=0)
    log_chance = gammaln(others + 1) - gammaln(np.maximum(others - mentions, 0) + 1)
    log_chance -= gammaln(total + 1) - gammaln(total - mentions + 1)
    return np.asarray((named == 0) & (log_chance < np.log(_UNLIKELY / named.size / n_columns)))


def _without_unnamed(rankings: Rankings, groups: Array, column: str) -> Offered:
    """Return the rankings spelled out, without the items that their group never names."""
    unnamed = _improbably_unnamed(rankings, groups, n_columns=1)
    unnamed = np.vstack([unnamed, np.zeros(rankings.n_items, dtype=bool)])  # the row for group −1
    whole = rankings.spelled_out()
    kept = ~unnamed[groups[whole.owners], whole.listed]
    entries = (whole.owners[kept], whole.listed[kept], whole.places[kept])
    subset = Rankings.from_entries(*entries, whole.items, len(whole))
    items = listing(rankings.items[item] for item in np.flatnonzero(unnamed.any(axis=0)).tolist())
    note = (
        f"These items are taken as not offered to the groups by '{column}' that never name them: "
        f"{items or 'none'}."
    )
    return Offered(
        replace(whole, offsets=subset.offsets, listed=subset.listed, places=subset.places),
        kept,
        [note],
    )
