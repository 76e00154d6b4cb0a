"""This module drops the rankings and items that cannot be used, and records why."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.errors import listing
from rankwright.rankings.data import Rankings
from rankwright.readers.account import Dropped
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries


class Screened(NamedTuple):
    """This holds the usable rankings, the mask that selected them, and what was left out."""

    rankings: Rankings
    kept: Array
    dropped: list[Dropped]
    notes: list[str]


def screen(everything: Rankings, entries: Entries) -> Screened:
    """Leave out the rankings that say nothing, and the items that no usable ranking covers."""
    kept = np.ones(len(everything), dtype=bool)
    dropped = []
    for reason, applies in _reasons(everything, entries).items():
        rows = entries.table.numbers[entries.first_rows[applies & kept]]
        if len(rows):
            dropped.append(Dropped(reason, len(rows), rows.tolist()))
            kept &= ~applies
    if not (kept & everything.informative).any():
        reasons = "; ".join(line.reason for line in dropped) or "all are draws"
        favourites = Advice("If people named only their favourite", {"unranked": "below"})
        are_lone = entries.kind == "ranking" and (everything.lengths == 1).any()
        message = f"no ranking puts one item above another ({reasons})."
        raise entries.table.error(message, advice=[favourites] if are_lone else [])
    rankings = everything if kept.all() else everything.take(kept)
    ranked = times_ranked(rankings) > 0
    if ranked.all():
        return Screened(rankings, kept, dropped, [])
    never = listing(entries.items[index] for index in np.flatnonzero(~ranked))
    if rankings.unranked == "below":
        return Screened(rankings, kept, dropped, [f"Nobody ranked {never}, which is read as last."])
    note = f"Left out {never}: in no usable ranking."
    return Screened(rankings.restrict(ranked), kept, dropped, [note])


def times_ranked(rankings: Rankings) -> Array:
    """Return the number of rankings that list each item.

    It counts in slices, because one call of `np.bincount` would copy every entry to 64 bits.
    """
    counts = np.zeros(rankings.n_items, dtype=np.int64)
    for run in slices(len(rankings.listed), 1, 100_000):
        counts += np.bincount(rankings.listed[run], minlength=rankings.n_items)
    return counts


def _reasons(rankings: Rankings, entries: Entries) -> dict[str, Array]:
    """Return a mask for each reason to drop a ranking. The first that applies is reported."""
    says_nothing = ~(rankings.informative | rankings.drawn)
    return {
        **entries.faults,
        "no item ranked": rankings.lengths == 0,
        "weight zero": rankings.weights == 0,
        "only one item ranked": says_nothing & (rankings.lengths == 1),
        "all items tied": says_nothing,
    }
