"""This module finds the Kemeny order, which agrees with the most pairwise comparisons."""

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.rankings.data import order_by

EXACT_KEMENY_ITEMS = 12


def kemeny_order(margins: Array, exact_up_to: int = EXACT_KEMENY_ITEMS) -> Array:
    """Return, for each matrix, the order that maximises Σ margins[a, b] over all a above b.

    Args:
        margins: A stack of antisymmetric item-by-item matrices.
        exact_up_to: The most items for which the search is exact. With more, the result is a local
            optimum: moving a single item cannot improve it.

    Returns:
        Item numbers, with one row per matrix and one column per place.
    """
    n_items = margins.shape[-1]
    wins = np.count_nonzero(margins > 1e-9, axis=2)
    orders = order_by(wins)
    # If the pairwise majorities are transitive, sorting by wins already gives the best order.
    transitive = (np.sort(wins, axis=1) == np.arange(n_items)).all(axis=1)
    cyclic = np.flatnonzero(~transitive)
    exact = n_items <= exact_up_to
    search = _search_subsets if exact else _search_insertions
    cells_each = n_items * (2**n_items if exact else n_items)
    for rows in slices(len(cyclic), cells_each):
        orders[cyclic[rows]] = search(margins[cyclic[rows]].astype(float))
    return orders


def _search_subsets(margins: Array) -> Array:
    """Find the exact optimum by dynamic programming over subsets of the items.

    The best order of a set is some first item, followed by the best order of the other items.
    """
    n_matrices, n_items, _ = margins.shape
    bits = 1 << np.arange(n_items)
    members = (np.arange(2**n_items)[:, None] & bits) > 0
    # Each item's total margin over each subset, indexed by item, subset and matrix.
    lead = members.astype(float) @ margins.transpose(1, 2, 0)
    best = np.full((2**n_items, n_matrices), -np.inf)
    best[0] = 0
    for size in range(1, n_items + 1):
        layer = np.flatnonzero(members.sum(axis=1) == size)
        for item in range(n_items):
            sets = layer[members[layer, item]]
            with_item_first = best[sets ^ bits[item]] + lead[item, sets]
            best[sets] = np.maximum(best[sets], with_item_first)

    batch = np.arange(n_matrices)
    remaining = np.full(n_matrices, 2**n_items - 1)
    orders = np.empty((n_matrices, n_items), dtype=np.intp)
    for place in range(n_items):
        totals = best[remaining ^ bits[:, None], batch] + lead[:, remaining, batch]
        orders[:, place] = np.where(members[remaining].T, np.round(totals, 9), -np.inf).argmax(
            axis=0
        )
        remaining ^= bits[orders[:, place]]
    return orders


def _search_insertions(margins: Array) -> Array:
    """Sort by total margin, then move each item in turn to its best place until none moves."""
    orders = order_by(margins.sum(axis=2))
    batch = np.arange(len(margins))
    positions = np.arange(margins.shape[1])
    least_gain = 1e-9 * max(1.0, np.abs(margins).max())
    moved = True
    while moved:
        moved = False
        for item in positions:
            current = (orders == item).argmax(axis=1)
            # The margin that the item would lose in each gap of the order, from the top down.
            costs = np.cumsum(margins[batch[:, None], item, orders], axis=1)
            costs = np.column_stack([np.zeros(len(batch)), costs])
            gap = costs.argmin(axis=1)
            better = costs[batch, gap] < costs[batch, current] - least_gain
            if better.any():
                keys = np.where(orders == item, gap[:, None] - 0.5, positions)[better]
                orders[better] = np.take_along_axis(orders[better], keys.argsort(axis=1), axis=1)
                moved = True
    return orders
