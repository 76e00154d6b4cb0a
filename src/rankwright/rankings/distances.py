"""These functions measure how closely two rankings agree."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, count_below
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import pair_signs, pairs_known


def discordant_pairs(signs: Array, other_signs: Array) -> Array:
    """Return the Kendall distance between each row of `signs` and each row of `other_signs`.

    Both come from `pair_signs`. Only the pairs that both rankings order are counted.
    """
    transposed = np.swapaxes(other_signs, -1, -2)
    distances: Array = (np.abs(signs) @ np.abs(transposed) - signs @ transposed) / 2
    return distances


class PairsWrong(NamedTuple):
    """Counts the pairs of each ranking that a prediction got wrong.

    Attributes:
        wrong: How many pairs of each ranking were predicted wrongly.
        ordered: How many pairs each ranking orders.
    """

    wrong: Array
    ordered: Array


def kendall_losses(ranks: Array, predicted: Array) -> PairsWrong:
    """Count the wrongly predicted pairs in each row of ranks. A predicted tie is half wrong."""
    truth = pair_signs(ranks)
    guess = pair_signs(predicted)
    reversed_pairs = np.count_nonzero(truth * guess < 0, axis=1)
    undecided = np.count_nonzero((guess == 0) & (truth != 0), axis=1)
    return PairsWrong(reversed_pairs + undecided / 2, np.count_nonzero(truth, axis=1))


def kendall_loss(ranks: Array, predicted: Array) -> float:
    """Return the share of the ranked pairs that the prediction puts the wrong way round."""
    pairs = kendall_losses(ranks, predicted)
    return float(pairs.wrong.sum() / max(1, pairs.ordered.sum()))


def tau_x(ranks: Array, predicted: Array) -> Array:
    """Return Emond and Mason's (2002) τₓ of each row, over the pairs of labels known in `ranks`.

    A pair scores 1 if both rows order it the same way or both tie it, −1 if they order it in
    opposite ways, and 0 if only one ties it. Without ties this is Kendall's τ. A row with no known
    pair gets NaN.
    """
    truth = pair_signs(ranks)
    guess = pair_signs(predicted)
    known = pairs_known(ranks)
    scores = truth * guess + (known & (truth == 0) & (guess == 0))
    n_known = known.sum(axis=1)
    taus: Array = scores.sum(axis=1) / np.where(n_known > 0, n_known, np.nan)
    return taus


def pairs_wrong(rankings: Rankings, utilities: Array) -> PairsWrong:
    """Count the wrong pairs as `kendall_losses` does, given a predicted utility for each entry.

    This avoids building a table with a cell for every ranking and item.
    """
    wrong = np.zeros(len(rankings))
    ordered = np.zeros(len(rankings))
    for rows in rankings.batches():
        places = rankings.padded(rows).places.T
        entries = rankings.offsets[rows, None] + np.arange(places.shape[1])
        predicted = -utilities.take(entries, mode="clip")
        wrong[rows], ordered[rows] = kendall_losses(np.where(places > 0, places, np.nan), predicted)
    return PairsWrong(wrong, ordered)


def rho_of_shared(ranks: Array, other_ranks: Array) -> Array:
    """Return Spearman's ρ of each row, over the items that both tables rank.

    Tied items get their mean rank. A row gets NaN if `ranks` orders none of those items, and 0 if
    only `other_ranks` ties them all.
    """
    is_unshared = np.isnan(ranks) | np.isnan(other_ranks)
    left = _centred_ranks(np.where(is_unshared, np.nan, ranks))
    right = _centred_ranks(np.where(is_unshared, np.nan, other_ranks))
    left_squares = (left**2).sum(axis=0)
    spreads = np.sqrt(left_squares * np.maximum((right**2).sum(axis=0), 1))
    rho: Array = (left * right).sum(axis=0) / np.where(left_squares > 0, spreads, np.nan)
    return rho


def _centred_ranks(values: Array) -> Array:
    """Return 2 × (rank − middle rank) within each row of `values`, and 0 for NaN.

    Tied values get their mean rank. The result is transposed: it has one row per item.
    """
    by_item = np.ascontiguousarray(values.T)
    return (count_below(by_item) - count_below(-by_item)).astype(float)
