"""Rankings seen as comparisons of two items."""

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings
from rankwright.rankings.entries import run_starts


def pair_counts(rankings: Rankings) -> Array:
    """`counts[a, b]`: the weight of the rankings that put item a above item b.

    A draw between the only two items compared is half a win each. Other ties count for neither.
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
    """Item × item, with the paths that `pair_counts` has. For plain orders it is far quicker."""
    is_next = np.diff(rankings.places) == 1
    is_plain = np.count_nonzero(is_next) == len(rankings.places) - len(rankings)
    is_plain &= rankings.lengths.min(initial=1) > 0 and rankings.weights.min(initial=1) > 0
    if rankings.unranked == "below" or not is_plain:
        return pair_counts(rankings)
    links = np.zeros((rankings.n_items, rankings.n_items))
    links[rankings.listed[:-1][is_next], rankings.listed[1:][is_next]] = 1
    return links


def neighbour_counts(rankings: Rankings) -> tuple[Array, Array, Array]:
    """The items above and below, and the weight, of the pairs that no third item stands between.

    These imply every other pair that a ranking orders.
    """
    whole = rankings.spelled_out()
    sizes = whole.tie_sizes
    next_tie = np.repeat(whole.offsets[:-1], whole.lengths) + whole.places - 1 + sizes
    has_next = np.flatnonzero(next_tie < np.repeat(whole.offsets[1:], whole.lengths))
    upper = np.repeat(has_next, sizes[next_tie[has_next]])
    lower = next_tie[upper] + np.arange(len(upper)) - run_starts(upper)
    cells = whole.listed[upper].astype(np.int64) * whole.n_items + whole.listed[lower]
    distinct, cell_of = np.unique(cells, return_inverse=True)
    above, below = np.divmod(distinct, whole.n_items)
    return above, below, np.bincount(cell_of, whole.weights[whole.owners[upper]])


def _counts_of_duels(duels: Rankings) -> Array:
    """The same in one pass, for a log that may hold millions."""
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
    """In top-k rankings, a beats b whenever a is listed and b is not."""
    weights = np.repeat(rankings.weights * rankings.informative, rankings.lengths)
    listed = np.bincount(rankings.listed, weights, rankings.n_items)[:, None]
    wins: Array = listed - listed_together - listed_together.T
    # A difference of sums leaves rounding dust where the count is truly zero.
    wins[wins <= 1e-11 * listed] = 0
    np.fill_diagonal(wins, 0)
    return wins


def smoothed_win_rate(wins: Array, losses: Array) -> Array:
    """Pr[a ≻ b] with half a win added to each side (Kamishima and Akaho 2007, Sect. 3.1)."""
    rate: Array = (wins + 0.5) / (wins + losses + 1)
    return rate


def components(counts: Array, *, strong: bool = False) -> Array:
    """Number the groups of items linked by comparisons, or if `strong` by wins both ways."""
    has_won = counts > 0
    if _first_reaches_all(has_won) and _first_reaches_all(has_won.T):
        return np.zeros(len(counts), dtype=np.int32)
    graph = scipy.sparse.csr_array(counts, dtype=float)
    connection = "strong" if strong else "weak"
    _, labels = scipy.sparse.csgraph.connected_components(graph, connection=connection)
    return np.asarray(labels)


def _first_reaches_all(has_won: Array) -> bool:
    """Within two steps. That is usual, and far quicker to see than a sparse graph is to build."""
    beaten_by_first = has_won[:1].any(axis=0)
    return bool(has_won[beaten_by_first, 1:].any(axis=0).all())


def pair_signs(ranks: Array) -> Array:
    """For each pair i < j of the last axis: 1 if i is ranked above j, -1 if below, else 0."""
    first, second = np.triu_indices(ranks.shape[-1], 1)
    left = ranks[..., first]
    right = ranks[..., second]
    signs: Array = (left < right).astype(np.float32) - (left > right)
    return signs


def margin_matrix(pair_values: Array, n_items: int) -> Array:
    """Unfold values laid out as by `pair_signs` into antisymmetric item × item matrices."""
    first, second = np.triu_indices(n_items, 1)
    margins = np.zeros((*pair_values.shape[:-1], n_items, n_items), dtype=pair_values.dtype)
    margins[..., first, second] = pair_values
    margins[..., second, first] = -pair_values
    return margins


def label_contrasts(n_items: int) -> Array:
    """Pair × item, laid out as by `pair_signs`: 1 for the pair's first item, −1 for its second."""
    first, second = np.triu_indices(n_items, 1)
    items = np.eye(n_items, dtype=np.float32)
    contrasts: Array = items[first] - items[second]
    return contrasts


def pairs_known(ranks: Array) -> Array:
    """For each pair, laid out as by `pair_signs`, whether both of its items are ranked."""
    first, second = np.triu_indices(ranks.shape[-1], 1)
    ranked = ~np.isnan(ranks)
    known: Array = ranked[..., first] & ranked[..., second]
    return known
