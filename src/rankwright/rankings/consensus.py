"""One order from many: Borda, Thurstone, Cohen's greedy order and the Kemeny search."""

import numpy as np
from scipy.special import ndtri

from rankwright.arrays import Array, slices
from rankwright.rankings.data import order_by
from rankwright.rankings.pairs import smoothed_win_rate

EXACT_KEMENY_ITEMS = 12


def count_below(values: Array) -> Array:
    """How many values along the first axis are smaller than each; for few, faster than sorting."""
    counts = np.zeros(values.shape, dtype=np.int16)
    for row in values:
        counts += row < values
    return counts


def borda_points(ranks: Array) -> Array:
    """Generalised Borda votes (Cheng, Hühn and Hüllermeier 2009), centred: unranked items get 0."""
    points = np.empty(ranks.shape)
    for rows in slices(len(ranks), ranks.shape[1], 100_000):
        by_item = np.ascontiguousarray(ranks[rows].T, dtype=np.float32)
        net_wins = count_below(-by_item) - count_below(by_item)
        points[rows] = (net_wins / (2 * np.count_nonzero(~np.isnan(by_item), axis=0) + 2)).T
    return points


def borda_scores(counts: Array) -> Array:
    """Each item's share of its comparisons won: the Borda count when rankings are complete."""
    return smoothed_win_rate(counts.sum(axis=1), counts.sum(axis=0))


def probit_margin(wins: Array, losses: Array) -> Array:
    """One term of Eq. 4 of Kamishima and Akaho 2007; zero for a pair never compared."""
    margin: Array = ndtri(smoothed_win_rate(wins, losses))
    return margin


def thurstone_sums(counts: Array) -> Array:
    """Thurstone's case V scale by least squares: Eq. 4 before it divides by the number of items."""
    above, below = np.nonzero(counts + counts.T)
    margins = probit_margin(counts[above, below], counts[below, above])
    return np.bincount(above, margins, minlength=len(counts))


def greedy_order(preferences: Array) -> Array:
    """Cohen's greedy order (Table 2 of Kamishima and Akaho 2007) for a batch of matrices."""
    batch = np.arange(len(preferences))
    scores = preferences.sum(axis=2, dtype=float)
    orders = np.empty(scores.shape, dtype=np.intp)
    for place in range(orders.shape[1]):
        top = orders[:, place] = np.round(scores, 9).argmax(axis=1)
        scores -= preferences[batch, :, top]
        scores[batch, top] = -np.inf
    return orders


def kemeny_order(margins: Array, exact_up_to: int = EXACT_KEMENY_ITEMS) -> Array:
    """For each antisymmetric matrix, the order with the largest sum of margins[above, below].

    Exact up to `exact_up_to` items; beyond, no move of a single item improves the answer.
    """
    n_items = margins.shape[-1]
    wins = np.count_nonzero(margins > 1e-9, axis=2)
    orders = order_by(wins)
    # Where majorities are already transitive, they are the answer.
    cyclic = np.flatnonzero((np.sort(wins, axis=1) != np.arange(n_items)).any(axis=1))
    exact = n_items <= exact_up_to
    search = _search_subsets if exact else _search_insertions
    for rows in slices(len(cyclic), n_items * (2**n_items if exact else n_items)):
        orders[cyclic[rows]] = search(margins[cyclic[rows]].astype(float))
    return orders


def _search_subsets(margins: Array) -> Array:
    """The best order of a set is its best first item, then the best order of the others."""
    n_matrices, n_items, _ = margins.shape
    bits = 1 << np.arange(n_items)
    members = (np.arange(2**n_items)[:, None] & bits) > 0
    lead = members.astype(float) @ margins.transpose(1, 2, 0)  # item × subset × matrix
    best = np.full((2**n_items, n_matrices), -np.inf)
    best[0] = 0
    for size in range(1, n_items + 1):
        layer = np.flatnonzero(members.sum(axis=1) == size)
        for item in range(n_items):
            sets = layer[members[layer, item]]
            best[sets] = np.maximum(best[sets], best[sets ^ bits[item]] + lead[item, sets])
    batch, left = np.arange(n_matrices), np.full(n_matrices, 2**n_items - 1)
    orders = np.empty((n_matrices, n_items), dtype=np.intp)
    for place in range(n_items):
        totals = best[left ^ bits[:, None], batch] + lead[:, left, batch]
        orders[:, place] = np.where(members[left].T, np.round(totals, 9), -np.inf).argmax(axis=0)
        left ^= bits[orders[:, place]]
    return orders


def _search_insertions(margins: Array) -> Array:
    """From the Borda order, move each item in turn to its best place until none moves."""
    orders = order_by(margins.sum(axis=2))
    batch, positions = np.arange(len(margins)), np.arange(margins.shape[1])
    least_gain = 1e-9 * max(1.0, np.abs(margins).max())
    moved = True
    while moved:
        moved = False
        for item in positions:
            now = (orders == item).argmax(axis=1)
            given_up = np.cumsum(margins[batch[:, None], item, orders], axis=1)
            given_up = np.column_stack([np.zeros(len(batch)), given_up])
            gap = given_up.argmin(axis=1)
            better = given_up[batch, gap] < given_up[batch, now] - least_gain
            if better.any():
                keys = np.where(orders == item, gap[:, None] - 0.5, positions)[better]
                orders[better] = np.take_along_axis(orders[better], keys.argsort(axis=1), axis=1)
                moved = True
    return orders
