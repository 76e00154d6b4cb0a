"""The Borda count scores an item by its net wins: the items it beats minus those that beat it.

In the ranking a > b > c, the net wins of a, b and c are 2, 0 and −2.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, count_below, slices
from rankwright.rankings.data import Rankings, order_by, ranks_of


class NetWins(NamedTuple):
    """Holds the net wins of the items in some rankings.

    Attributes:
        listed: The net wins of each entry, that is, of one listed item in one ranking.
        absent: For each ranking, the net wins of any item that it leaves out.
    """

    listed: Array
    absent: Array


def net_wins(rankings: Rankings) -> NetWins:
    """Return the wins minus the losses of every item in every ranking.

    In a top-k ranking, an absent item loses to all listed items. In any other ranking it has
    neither wins nor losses.
    """
    beaten_by = rankings.places - 1
    beats = np.repeat(rankings.compared, rankings.lengths) - beaten_by - rankings.tie_sizes
    absent = -rankings.lengths if rankings.unranked == "below" else np.zeros(len(rankings))
    return NetWins(beats - beaten_by, absent)


def net_win_totals(rankings: Rankings, weights: Array, groups: Array | None = None) -> Array:
    """Return the weighted sums of net wins, with one row per group and one column per item.

    `groups` holds the group number of each ranking. By default all rankings form one group.
    """
    groups = np.zeros(len(rankings), dtype=int) if groups is None else groups
    wins = net_wins(rankings)
    owners = rankings.owners
    # Counting relative to an absent item avoids a loop over all items for each top-k ranking.
    above_absent = (wins.listed - wins.absent[owners]) * weights[owners]
    totals = sum_by_group(rankings, above_absent, groups, groups.max() + 1)
    return np.asarray(totals + np.bincount(groups, wins.absent * weights)[:, None])


def sum_by_group(rankings: Rankings, values: Array, groups: Array, n_groups: int) -> Array:
    """Sum the entries' values into a table with one row per group and one column per item.

    `groups` holds the group number of each ranking.
    """
    cells = groups[rankings.owners].astype(np.intp) * rankings.n_items + rankings.listed
    return np.bincount(cells, values, n_groups * rankings.n_items).reshape(n_groups, -1)


def point_scale(rankings: Rankings) -> Array:
    """Return the Borda points that one net win is worth in each ranking.

    The scale makes short and long rankings span the same range of points. This is the generalised
    Borda count of Cheng, Hühn and Hüllermeier 2009.
    """
    scale: Array = 1 / _net_wins_per_point(rankings.compared)
    return scale


def _net_wins_per_point(n_compared: Array) -> Array:
    span: Array = 2 * n_compared + 2
    return span


def points_above_absent(rankings: Rankings) -> Array:
    """Return each entry's Borda points minus the points of an item absent from its ranking.

    Borda points are `net_wins` × `point_scale`, computed here as ½ − mean place / (compared + 1).
    Another formula would round differently, and MM-PL's results on small data sets depend on exact
    ties between these points.
    """
    wins = net_wins(rankings)
    owners = rankings.owners
    n_steps = rankings.compared[owners] + 1
    mean_places = (n_steps - wins.listed) / 2
    absent_points = wins.absent * point_scale(rankings)
    points: Array = 0.5 - mean_places / n_steps - absent_points[owners]
    return points


def borda_points(ranks: Array) -> Array:
    """Convert a table of ranks to Borda points between −½ and ½. An unranked item gets 0.

    Both tables have one row per ranking and one column per item. The points equal `net_wins` ×
    `point_scale`, but counting in the table is ten times faster than building a `Rankings`.
    """
    points = np.empty(ranks.shape)
    for rows in slices(len(ranks), ranks.shape[1], 100_000):
        by_item = np.ascontiguousarray(ranks[rows].T, dtype=np.float32)
        wins = count_below(-by_item)
        losses = count_below(by_item)
        n_compared = np.count_nonzero(~np.isnan(by_item), axis=0)
        points[rows] = ((wins - losses) / _net_wins_per_point(n_compared)).T
    return points


def borda_ranks(rankings: Rankings) -> Array:
    """Rank the items by the sum of their `borda_points`, ignoring the rankings' weights."""
    (totals,) = net_win_totals(rankings, point_scale(rankings))
    return ranks_of(order_by(totals))


def borda_scores(rankings: Rankings) -> Array:
    """Return each item's net wins divided by its number of comparisons, ties included.

    One imaginary tie is added for each item, so that a rarely shown item gets no extreme score.
    """
    (totals,) = net_win_totals(rankings, rankings.weights)
    comparisons = sum_over_compared(rankings, rankings.weights * (rankings.compared - 1))
    scores: Array = totals / (comparisons + 1)
    return scores


def sum_over_compared(rankings: Rankings, values: Array) -> Array:
    """Return, for each item, the sum of `values` over the rankings that compare it."""
    if rankings.unranked == "below":
        return np.full(rankings.n_items, values.sum())
    return np.bincount(rankings.listed, np.repeat(values, rankings.lengths), rankings.n_items)
