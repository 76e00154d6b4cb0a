"""Thurstone's scale and Cohen's greedy search both merge pairwise preferences into one order."""

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.rankings.borda import borda_points
from rankwright.rankings.pairs import smoothed_win_rate

# docs/adding-a-method.md imports `borda_points` from here.
__all__ = ["borda_points", "greedy_order", "probit_margin", "thurstone_sums"]


def probit_margin(wins: Array, losses: Array) -> Array:
    """Return Φ⁻¹(Pr[a ≻ b]), which is 0 for two items that were never compared.

    This is one term of Eq. 4 of Kamishima and Akaho 2007.
    """
    margin: Array = scipy.special.ndtri(smoothed_win_rate(wins, losses))
    return margin


def thurstone_sums(counts: Array) -> Array:
    """Return Σₓ Φ⁻¹(Pr[j ≻ x]) for each item j.

    Divided by the number of items, this is the least-squares fit of Thurstone's case V model (Eq. 4
    of Kamishima and Akaho 2007). `counts[..., a, b]` holds the wins of item a over item b.
    """
    n_items = counts.shape[-1]
    cells = np.flatnonzero(counts != 0)
    # `winner` and `loser` number the items of all stacked matrices, `above` and `below` of one.
    winner, below = np.divmod(cells, n_items)
    above = winner % n_items
    loser = winner - above + below
    losses = counts.take(loser * n_items + above)
    # If both items of a pair have won, the pair appears in two cells, so each counts half.
    margins = probit_margin(counts.take(cells), losses) / (1 + (losses != 0))
    n_sums = counts.size // n_items
    sums = np.bincount(winner, margins, n_sums) - np.bincount(loser, margins, n_sums)
    return sums.reshape(counts.shape[:-1])


def greedy_order(preferences: Array) -> Array:
    """Order the items by Cohen's greedy algorithm (Table 2 of Kamishima and Akaho 2007).

    Each place goes to the item that is most preferred to the remaining items.

    Args:
        preferences: A stack of square matrices. Cell (a, b) says how strongly a is preferred to b.

    Returns:
        Item numbers, with one row per matrix and one column per place.
    """
    batch = np.arange(len(preferences))
    scores = preferences.sum(axis=2, dtype=float)
    orders = np.empty(scores.shape, dtype=np.intp)
    for place in range(orders.shape[1]):
        top = np.round(scores, 9).argmax(axis=1)
        orders[:, place] = top
        scores -= preferences[batch, :, top]
        scores[batch, top] = -np.inf
    return orders
