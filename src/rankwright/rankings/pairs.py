"""Rankings seen as comparisons of two items."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings


def pair_counts(rankings: Rankings) -> Array:
    """``counts[a, b]``: the weight of the rankings that put item a strictly above item b."""
    size = rankings.n_items + 1
    counts, together, listed = np.zeros(size * size), np.zeros(size * size), np.zeros(size)
    for rows in rankings.batches():
        items, places = rankings.padded(rows)
        weights = rankings.weights[rows]
        above, below = np.triu_indices(len(items), 1)
        keys = (items[above] * size + items[below]).ravel()
        np.add.at(counts, keys, ((places[above] < places[below]) * weights).ravel())
        if rankings.unranked == "below":
            np.add.at(together, keys, np.tile(weights, len(above)))
            np.add.at(listed, items.ravel(), np.tile(weights, len(items)))
    table = counts.reshape(size, size)
    if rankings.unranked == "below":
        both = together.reshape(size, size)
        over_absent = listed[:, None] - both - both.T
        # A difference of sums leaves rounding dust where the count is truly zero.
        table += np.where(over_absent > 1e-11 * listed[:, None], over_absent, 0)
        np.fill_diagonal(table, 0)
    return table[:-1, :-1]


def smoothed_win_rate(wins: Array, losses: Array) -> Array:
    """Pr[a ≻ b] with half a win added to each side (Kamishima and Akaho 2007, Sect. 3.1)."""
    rate: Array = (wins + 0.5) / (wins + losses + 1)
    return rate


def components(counts: Array, *, strong: bool = False) -> Array:
    """Number the groups of items linked by comparisons, or if `strong` by wins both ways."""
    labels: Array = connected_components(counts > 0, connection="strong" if strong else "weak")[1]
    return labels


def pair_signs(ranks: Array) -> Array:
    """For each pair i < j of the last axis: 1 if i is ranked above j, -1 if below, else 0."""
    first, second = np.triu_indices(ranks.shape[-1], 1)
    left, right = ranks[..., first], ranks[..., second]
    signs: Array = (left < right).astype(np.float32) - (left > right)
    return signs


def margin_matrix(pair_values: Array, n_items: int) -> Array:
    """Unfold values laid out as by `pair_signs` into antisymmetric item × item matrices."""
    first, second = np.triu_indices(n_items, 1)
    margins = np.zeros((*pair_values.shape[:-1], n_items, n_items), dtype=pair_values.dtype)
    margins[..., first, second] = pair_values
    margins[..., second, first] = -pair_values
    return margins
