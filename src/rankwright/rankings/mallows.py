"""The Mallows model: Pr(ranking) falls as exp(-θ × Kendall distance to a central ranking)."""

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.rankings.consensus import borda_points, count_below
from rankwright.rankings.data import order_by, ranks_of

MOST_EM_ROUNDS = 10


def sample_mallows(centres: Array, theta: float, rng: np.random.Generator) -> Array:
    """Ranks drawn around each row's central order, by repeated insertion (Doignon et al. 2004)."""
    places = np.zeros(centres.shape, dtype=np.intp)
    for step in range(1, centres.shape[1]):
        chances = np.exp(-theta * np.arange(step, -1, -1))
        slot = rng.choice(step + 1, size=len(centres), p=chances / chances.sum())
        places[:, :step] += places[:, :step] >= slot[:, None]
        places[:, step] = slot
    return np.take_along_axis(places, np.argsort(centres, axis=1), axis=1) + 1


def most_probable_extension(ranks: Array, centre: Array) -> Array:
    """Complete ranks by putting each absent item where it disagrees least with the central ranks.

    This is the expectation step of Cheng, Hühn and Hüllermeier 2009. Ties follow the centre.
    """
    places = _item_first(ranks)
    centres = _item_first(np.broadcast_to(centre, ranks.shape))
    return np.moveaxis(_extended(places, centres), 0, -1).astype(int)


def _item_first(ranks: Array) -> Array:
    """Whole-number ranks with the item as the first axis, 0 if absent, so that loops run wide."""
    narrow = np.int16 if ranks.shape[-1] < 180 else np.int32  # must hold the square
    return np.ascontiguousarray(np.moveaxis(np.fmax(ranks, 0).astype(narrow), -1, 0))


def _extended(places: Array, centre: Array) -> Array:
    base, absent = len(places) + 1, places == 0
    position = count_below((places + absent * places.dtype.type(base)) * base + centre) + 1
    position = position.astype(places.dtype) * ~absent
    cost, least, gap = np.zeros((3, *places.shape), dtype=places.dtype)
    for place in range(1, position.max() + 1):
        passed = ((position == place) * centre).max(axis=0)
        cost += np.sign(passed - centre) * (passed > 0)
        np.maximum(gap, (cost < least) * gap.dtype.type(place), out=gap)
        np.minimum(least, cost, out=least)
    return count_below(position * base + absent * (gap * base + centre)) + 1


def mallows_centres(ranks: Array, members: Array, weights: Array) -> Array:
    """Central ranks of each group: the weighted Borda count, by EM if rankings are incomplete.

    `members` is group × member row numbers of `ranks`, and `weights` is shaped alike.
    """
    points, places = borda_points(ranks), _item_first(ranks)
    n_absent, centres = np.isnan(ranks).sum(axis=1), []
    for groups in slices(len(members), members.shape[1] * len(places), 100_000):
        rows, weight = members[groups], weights[groups]
        centre = ranks_of(order_by((weight[:, None] @ points.take(rows, axis=0))[:, 0]))
        active = np.flatnonzero(n_absent[rows].any(axis=1))
        for _ in range(MOST_EM_ROUNDS):
            if not len(active):
                break
            spread = np.repeat(_item_first(centre[active]), rows.shape[1], axis=1)
            completed = _extended(places.take(rows[active].ravel(), axis=1), spread)
            totals = np.einsum(
                "igm,gm->gi", completed.reshape(len(places), len(active), -1), weight[active]
            )
            updated = ranks_of(order_by(-totals))
            changed = (updated != centre[active]).any(axis=1)
            centre[active], active = updated, active[changed]
        centres.append(centre)
    return np.concatenate(centres)
