"""This module samples from the Mallows model and estimates its central ranking.

Pr(ranking) ∝ exp(−θ × Kendall distance to the central ranking)
"""

import numpy as np

from rankwright.arrays import Array, count_below, slices
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import order_by, ranks_of

MOST_EM_ROUNDS = 10


def sample_mallows(centres: Array, theta: float, rng: np.random.Generator) -> Array:
    """Draw ranks around each row's central order, by repeated insertion (Doignon et al. 2004)."""
    places = np.zeros(centres.shape, dtype=np.intp)
    for step in range(1, centres.shape[1]):
        chances = np.exp(-theta * np.arange(step, -1, -1))
        slot = rng.choice(step + 1, size=len(centres), p=chances / chances.sum())
        places[:, :step] += places[:, :step] >= slot[:, None]
        places[:, step] = slot
    return np.take_along_axis(places, np.argsort(centres, axis=1), axis=1) + 1


def most_probable_extension(ranks: Array, centre: Array) -> Array:
    """Complete the ranks, putting each absent item where it disagrees least with `centre`.

    This is the expectation step of Cheng, Hühn and Hüllermeier 2009. Ties are broken as in the
    central ranks.
    """
    places = _item_first(ranks)
    centres = _item_first(np.broadcast_to(centre, ranks.shape))
    return np.moveaxis(_extended(places, centres), 0, -1).astype(int)


def _item_first(ranks: Array) -> Array:
    """Return the ranks as integers, 0 if absent, with the item as the first axis.

    A loop over the items then handles all rankings in each vectorised step.
    """
    int_type = np.int16 if ranks.shape[-1] < 180 else np.int32  # must hold n_items²
    return np.ascontiguousarray(np.moveaxis(np.fmax(ranks, 0).astype(int_type), -1, 0))


def _extended(places: Array, centre: Array) -> Array:
    """Compute `most_probable_extension` on arrays that come from `_item_first`."""
    int_type = places.dtype.type
    absent = places == 0
    # Sort keys are written in this base: the place first, then the central rank to break ties.
    base = len(places) + 1
    position = count_below((places + absent * int_type(base)) * base + centre) + 1
    position = position.astype(int_type) * ~absent
    # Move every absent item down the ranking, and remember the gap where it disagreed least.
    cost = np.zeros_like(places)
    least = np.zeros_like(places)
    gap = np.zeros_like(places)
    for place in range(1, position.max() + 1):
        passed = ((position == place) * centre).max(axis=0)
        cost += np.sign(passed - centre) * (passed > 0)
        np.maximum(gap, (cost < least) * int_type(place), out=gap)
        np.minimum(least, cost, out=least)
    return count_below(position * base + absent * (gap * base + centre)) + 1


def mallows_centres(ranks: Array, members: Array, weights: Array) -> Array:
    """Estimate each group's central ranks by a weighted Borda count, with EM for absent items.

    Args:
        ranks: A table with one row per ranking and one column per item.
        members: Row numbers of `ranks`, with one row per group and one column per member.
        weights: Each member's weight, in the same shape as `members`.

    Returns:
        Ranks, with one row per group and one column per item.
    """
    points = borda_points(ranks)
    places = _item_first(ranks)
    incomplete = np.count_nonzero(np.isnan(ranks), axis=1) > 0
    centres = []
    for groups in slices(len(members), members.shape[1] * len(places), 100_000):
        rows = members[groups]
        totals = weights[groups, None] @ points.take(rows, axis=0)
        centre = ranks_of(order_by(totals[:, 0]))
        unsettled = np.flatnonzero(incomplete[rows].any(axis=1))
        for _ in range(MOST_EM_ROUNDS):
            if not len(unsettled):
                break
            before = centre[unsettled]
            after = _em_round(places, rows[unsettled], weights[groups][unsettled], before)
            centre[unsettled] = after
            unsettled = unsettled[(after != before).any(axis=1)]
        centres.append(centre)
    return np.concatenate(centres)


def _em_round(places: Array, members: Array, weights: Array, centres: Array) -> Array:
    """Complete each ranking from its group's centre, then rank the items by their mean rank."""
    by_member = np.repeat(_item_first(centres), members.shape[1], axis=1)
    completed = _extended(places.take(members.ravel(), axis=1), by_member)
    totals = np.einsum("igm,gm->gi", completed.reshape(len(places), *members.shape), weights)
    return ranks_of(order_by(-totals))
