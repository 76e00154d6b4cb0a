"""This module counts where people put each item: its mean rank, and how often first or last."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.borda import net_win_totals, sum_over_compared
from rankwright.rankings.data import Rankings


class Positions(NamedTuple):
    """This holds each item's mean rank, and its shares of first, top-three and last places.

    Each is a weighted mean over the rankings that compare the item. Tied items divide their places
    equally. The items absent from a top-k ranking share the places below it, but are in nobody's
    top three.
    """

    mean_rank: Array
    first: Array
    top3: Array
    last: Array


def positions_of(rankings: Rankings) -> Positions:
    """Return each item's mean rank, and how often it is first, in the top three and last."""
    weights = rankings.weights
    shown = sum_over_compared(rankings, weights)
    (net_wins,) = net_win_totals(rankings, weights)
    rank_totals = (sum_over_compared(rankings, weights * (rankings.compared + 1)) - net_wins) / 2
    owners = rankings.owners
    tie_sizes = rankings.tie_sizes

    def total(by_entry: Array) -> Array:
        return np.bincount(rankings.listed, by_entry * weights[owners], rankings.n_items)

    def within_top(count: int) -> Array:
        return total(np.clip((count + 1 - rankings.places) / tie_sizes, 0, 1))

    reaches_bottom = rankings.places + tie_sizes - 1 == rankings.compared[owners]
    n_absent = rankings.compared - rankings.lengths
    share_if_absent = (n_absent > 0) / np.maximum(n_absent, 1)
    last_if_absent = weights @ share_if_absent - total(share_if_absent[owners])
    last = total(reaches_bottom / tie_sizes) + last_if_absent.round(9)
    return Positions(*(sums / shown for sums in (rank_totals, within_top(1), within_top(3), last)))
