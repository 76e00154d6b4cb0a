"""How far two rankings agree."""

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import pair_signs


def discordant_pairs(signs: Array, other_signs: Array) -> Array:
    """Kendall distance from each row of `pair_signs` to each other row, on pairs both order."""
    flipped = np.swapaxes(other_signs, -1, -2)
    distances: Array = (np.abs(signs) @ np.abs(flipped) - signs @ flipped) / 2
    return distances


def kendall_losses(ranks: Array, predicted: Array) -> tuple[Array, Array]:
    """Per row: the pairs predicted wrongly (a tie counts half), and the pairs ranked."""
    truth, guess = pair_signs(ranks), pair_signs(predicted)
    wrong = discordant_pairs(truth[:, None], guess[:, None])[:, 0, 0]
    undecided = np.count_nonzero((guess == 0) & (truth != 0), axis=1)
    return wrong + undecided / 2, np.count_nonzero(truth, axis=1)


def kendall_loss(ranks: Array, predicted: Array) -> float:
    """The share of the ranked pairs that the prediction orders the wrong way round."""
    wrong, pairs = kendall_losses(ranks, predicted)
    return float(wrong.sum() / max(1, pairs.sum()))


def entry_losses(rankings: Rankings, utilities: Array) -> tuple[Array, Array]:
    """`kendall_losses` for a utility at each listed entry, without a rankings × items table."""
    wrong, pairs = np.zeros(len(rankings)), np.zeros(len(rankings))
    for rows in rankings.batches():
        places = rankings.padded(rows)[1].T
        entries = rankings.offsets[rows, None] + np.arange(places.shape[1])
        predicted = -utilities.take(entries, mode="clip")
        wrong[rows], pairs[rows] = kendall_losses(np.where(places > 0, places, np.nan), predicted)
    return wrong, pairs


def spearman_rho(ranks: Array, other_ranks: Array) -> Array:
    """The correlation of ranks along the last axis; tied items should hold their mean rank."""
    left = ranks - ranks.mean(axis=-1, keepdims=True)
    right = other_ranks - other_ranks.mean(axis=-1, keepdims=True)
    rho: Array = (left * right).sum(-1) / np.sqrt((left**2).sum(-1) * (right**2).sum(-1))
    return rho
