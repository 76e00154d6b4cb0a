"""These functions break rankings into pairwise comparisons."""

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings
from rankwright.rankings.entries import run_starts


def pair_counts(rankings: Rankings) -> Array:
    """Return `counts[a, b]`, the total weight of the rankings that put item a above item b.

    A drawn paired comparison is half a win for each item. A tie within a longer ranking counts for
    neither.
    """
    top_k = rankings.unranked == "below"
    if not top_k and (rankings.lengths == 2).all():
        return _counts_of_duels(rankings)
    size = rankings.n_items + 1  # the last row and column take the padding
    counts = np.zeros((size, size))
    listed_together = np.zeros((size, size))
    for rows in rankings.batches():
        items, places = rankings.padded(rows)
        weights = rankings.weights[rows]
        above, below = np.triu_indices(len(items), 1)
        cells = (items[above] * size + items[below]).ravel()
        wins = (places[above] < places[below]) * weights
        np.add.at(counts.ravel(), cells, wins.ravel())
        if top_k:
            np.add.at(listed_together.ravel(), cells, np.tile(weights, len(above)))
    counts = counts[:-1, :-1]
    if top_k:
        counts += _wins_over_absent(rankings, listed_together[:-1, :-1])
    draws = np.flatnonzero(rankings.drawn)
    first = rankings.listed[rankings.offsets[draws]]
    second = rankings.listed[rankings.offsets[draws] + 1]
    np.add.at(counts, (first, second), rankings.weights[draws] / 2)
    np.add.at(counts, (second, first), rankings.weights[draws] / 2)
    return counts


def links_of(rankings: Rankings) -> Array:
    """Return an item-by-item matrix in which b is reachable from a just as in `pair_counts`.

    Use it when only the connectivity of the comparison graph matters. For untied orders it links
    only adjacent items, which is much faster than counting all pairs.
    """
    is_next = np.diff(rankings.places) == 1
    is_plain = np.count_nonzero(is_next) == len(rankings.places) - len(rankings)
    is_plain &= rankings.lengths.min(initial=1) > 0 and rankings.weights.min(initial=1) > 0
    if rankings.unranked == "below" or not is_plain:
        return pair_counts(rankings)
    links = np.zeros((rankings.n_items, rankings.n_items))
    listed = rankings.listed.astype(np.intp, copy=False)
    cells = listed[:-1] * rankings.n_items + listed[1:]
    links.ravel()[cells[is_next]] = 1
    return links


def neighbour_counts(rankings: Rankings) -> tuple[Array, Array, Array]:
    """Return the upper item, the lower item and the weight of each pair of adjacent items.

    By transitivity, these pairs imply every other pair that a ranking orders.
    """
    spelled_out = rankings.spelled_out()
    sizes = spelled_out.tie_sizes
    next_tie = (
        np.repeat(spelled_out.offsets[:-1], spelled_out.lengths) + spelled_out.places - 1 + sizes
    )
    has_next = np.flatnonzero(next_tie < np.repeat(spelled_out.offsets[1:], spelled_out.lengths))
    upper = np.repeat(has_next, sizes[next_tie[has_next]])
    lower = next_tie[upper] + np.arange(len(upper)) - run_starts(upper)
    cells = (
        spelled_out.listed[upper].astype(np.int64) * spelled_out.n_items + spelled_out.listed[lower]
    )
    distinct, cell_of = np.unique(cells, return_inverse=True)
    above, below = np.divmod(distinct, spelled_out.n_items)
    return above, below, np.bincount(cell_of, spelled_out.weights[spelled_out.owners[upper]])


def _counts_of_duels(duels: Rankings) -> Array:
    """Compute `pair_counts` in one pass for paired comparisons, which may number millions."""
    size = duels.n_items
    cells = duels.listed[::2].astype(np.intp) * size + duels.listed[1::2]
    is_drawn = duels.places[::2] == duels.places[1::2]
    listed_first = np.bincount(cells, duels.weights, size**2).reshape(size, size)
    if not is_drawn.any():
        return listed_first
    draws = np.bincount(cells[is_drawn], duels.weights[is_drawn], size**2).reshape(size, size)
    counts: Array = listed_first + (draws.T - draws) / 2
    return counts


def _wins_over_absent(rankings: Rankings, listed_together: Array) -> Array:
    """Count the wins in top-k rankings that arise because item a is listed and item b is not."""
    weights = np.repeat(rankings.weights * rankings.informative, rankings.lengths)
    listed = np.bincount(rankings.listed, weights, rankings.n_items)[:, None]
    wins: Array = listed - listed_together - listed_together.T
    # The subtraction leaves small rounding errors where the count should be zero.
    wins[wins <= 1e-11 * listed] = 0
    np.fill_diagonal(wins, 0)
    return wins


def smoothed_win_rate(wins: Array, losses: Array) -> Array:
    """Return Pr[a ≻ b] with half a win added to each side (Kamishima and Akaho 2007, Sect. 3.1)."""
    rate: Array = (wins + 0.5) / (wins + losses + 1)
    return rate


def components(counts: Array, *, strong: bool = False) -> Array:
    """Return each item's connected component in the comparison graph, numbered from 0.

    With `strong`, two items share a component only if a chain of wins leads from each to the other.
    """
    has_won = counts > 0
    if _first_reaches_all(has_won) and _first_reaches_all(has_won.T):
        return np.zeros(len(counts), dtype=np.int32)
    graph = scipy.sparse.csr_array(counts, dtype=float)
    connection = "strong" if strong else "weak"
    _, labels = scipy.sparse.csgraph.connected_components(graph, connection=connection)
    return np.asarray(labels)


def _first_reaches_all(has_won: Array) -> bool:
    """Return whether the first item reaches all the others by a chain of two wins.

    This is usually true, and checking it is much faster than building a sparse graph.
    """
    beaten_by_first = has_won[:1].any(axis=0)
    return bool(has_won[beaten_by_first, 1:].any(axis=0).all())


def pair_signs(ranks: Array) -> Array:
    """Return the sign of each pair of items i < j along the last axis of `ranks`.

    The sign is 1 if i is ranked above j, −1 if below, and 0 if they tie or one is unranked. Three
    items give the pairs (0, 1), (0, 2) and (1, 2), in that order.
    """
    first, second = np.triu_indices(ranks.shape[-1], 1)
    left = ranks[..., first]
    right = ranks[..., second]
    signs: Array = (left < right).astype(np.float32) - (left > right)
    return signs


def margin_matrix(pair_values: Array, n_items: int) -> Array:
    """Unfold one value per pair, in the order of `pair_signs`, into antisymmetric matrices."""
    first, second = np.triu_indices(n_items, 1)
    margins = np.zeros((*pair_values.shape[:-1], n_items, n_items), dtype=pair_values.dtype)
    margins[..., first, second] = pair_values
    margins[..., second, first] = -pair_values
    return margins


def label_contrasts(n_items: int) -> Array:
    """Return a matrix with one row per pair, in the order of `pair_signs`, and a column per item.

    Each row holds 1 for the pair's first item and −1 for its second.
    """
    first, second = np.triu_indices(n_items, 1)
    items = np.eye(n_items, dtype=np.float32)
    contrasts: Array = items[first] - items[second]
    return contrasts


def pairs_known(ranks: Array) -> Array:
    """Return whether both items of each pair are ranked, in the order of `pair_signs`."""
    first, second = np.triu_indices(ranks.shape[-1], 1)
    ranked = ~np.isnan(ranks)
    known: Array = ranked[..., first] & ranked[..., second]
    return known
