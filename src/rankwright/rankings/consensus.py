"""One order from many: by Thurstone's scale, or by Cohen's greedy search."""

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.rankings.borda import borda_points
from rankwright.rankings.pairs import smoothed_win_rate

# docs/adding-a-method.md imports `borda_points` from here.
__all__ = ["borda_points", "greedy_order", "probit_margin", "thurstone_sums"]


def probit_margin(wins: Array, losses: Array) -> Array:
    """Φ⁻¹(Pr[a ≻ b]), one term of Eq. 4 of Kamishima and Akaho 2007; 0 if never compared."""
    margin: Array = scipy.special.ndtri(smoothed_win_rate(wins, losses))
    return margin


def thurstone_sums(counts: Array) -> Array:
    """Thurstone's case V scale by least squares: Eq. 4 before it divides by the number of items.

    The last two axes of `counts` hold the wins of each item over each other.
    """
    n_items = counts.shape[-1]
    cells = np.flatnonzero(counts != 0)
    winner, below = np.divmod(cells, n_items)  # `winner` runs on through any further tables
    above = winner % n_items
    loser = winner - above + below
    losses = counts.take(loser * n_items + above)
    # A pair that has gone both ways stands in two cells.
    margins = probit_margin(counts.take(cells), losses) / (1 + (losses != 0))
    n_sums = counts.size // n_items
    sums = np.bincount(winner, margins, n_sums) - np.bincount(loser, margins, n_sums)
    return sums.reshape(counts.shape[:-1])


def greedy_order(preferences: Array) -> Array:
    """Cohen's greedy order (Table 2 of Kamishima and Akaho 2007).

    Each place goes to the item that is most preferred to those still left.

    Args:
        preferences: Matrix × a × b, how strongly a is preferred to b.

    Returns:
        Matrix × place item numbers.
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
