"""The Mallows model: Pr(ranking) falls as exp(-θ × Kendall distance to a central ranking)."""

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.consensus import borda_points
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
    n_items = ranks.shape[-1]
    centre = np.broadcast_to(centre, ranks.shape).astype(np.int16)
    orders = np.argsort(np.nan_to_num(ranks, nan=np.inf) + centre / (4.0 * n_items), axis=-1)
    n_ranked = np.count_nonzero(~np.isnan(ranks), axis=-1, keepdims=True)
    centre_in_order = np.take_along_axis(centre, orders, axis=-1)
    cost, least, gap = np.zeros((3, *ranks.shape), dtype=np.int16)
    for place in range(int(n_ranked.max())):
        cost += np.sign(centre_in_order[..., place, None] - centre) * (place < n_ranked)
        gap[cost < least] = place + 1
        np.minimum(least, cost, out=least)
    keys = np.where(np.isnan(ranks), gap + centre / (n_items + 1.0), ranks_of(orders))
    return ranks_of(np.argsort(keys, axis=-1))


def mallows_centres(ranks: Array, weights: Array, points: Array | None = None) -> Array:
    """Central ranks of each group (group × member × item): weighted Borda, by EM if incomplete.

    `points` are the members' `borda_points`, for a caller that has them already.
    """
    if points is None:
        points = borda_points(ranks.reshape(-1, ranks.shape[-1])).reshape(ranks.shape)
    centres = ranks_of(order_by(np.einsum("gm,gmi->gi", weights, points)))
    active = np.flatnonzero(np.isnan(ranks).any(axis=(1, 2)))
    for _ in range(MOST_EM_ROUNDS):
        if not len(active):
            break
        completed = most_probable_extension(ranks[active], centres[active, None])
        updated = ranks_of(order_by(-np.einsum("gm,gmi->gi", weights[active], completed)))
        changed = (updated != centres[active]).any(axis=1)
        centres[active] = updated
        active = active[changed]
    return centres
