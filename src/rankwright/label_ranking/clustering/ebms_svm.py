"""This module implements EBMS-SVM, a baseline of Grbovic, Djuric and Vucetic 2012."""

import numpy as np

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.clustering.svm_clusterer import Modes, SvmClusterer
from rankwright.rankings.data import order_by, ranks_of
from rankwright.rankings.pairs import pair_signs

# These values of θ run from the widest kernel to the narrowest.
THETAS = 2.0 ** np.arange(-2, 4)
MOST_SHIFTS = 50
# This floor keeps float32 clear of subnormal numbers, which are very slow.
LOWEST_LOG_KERNEL = -60


class EbmsSVM(SvmClusterer):
    """Finds centres by exponential blurring mean shift (Meilă and Bao 2010), then fits the SVM.

    It uses the widest kernel of `THETAS` that leaves at least `n_clusters` modes. Like the SVM, the
    mean shift uses at most `max_rows` rankings.
    """

    def _modes(self, ranks: Array, counts: Array, rng: np.random.Generator) -> Modes:
        rows = at_most(len(ranks), self.max_rows, rng)
        start = Modes.of(ranks[rows], counts[rows])
        for theta in THETAS:
            modes = mean_shift(start, float(theta))
            if len(modes.counts) >= self.n_clusters:
                break
        return modes


def mean_shift(modes: Modes, theta: float) -> Modes:
    """Move each mode to the consensus around it, merging those that meet, until none moves.

    In that consensus, each mode has the weight count × exp(−θ × Kendall distance).
    """
    for _ in range(MOST_SHIFTS):
        moved = _shifted(modes, theta)
        if np.array_equal(moved, modes.ranks):
            break
        modes = Modes.of(moved, modes.counts)
    return modes


def _shifted(modes: Modes, theta: float) -> Array:
    signs = pair_signs(modes.ranks)
    votes = (modes.counts[:, None] * modes.ranks).astype(np.float32)
    moved = np.empty_like(modes.ranks)
    for rows in slices(len(signs), len(signs), 200_000):
        # Between complete rankings, the distance is (pairs − signs · other signs) / 2.
        log_kernel = signs[rows] @ signs.T
        log_kernel -= signs.shape[1]
        log_kernel *= theta / 2
        kernel = np.exp(np.maximum(log_kernel, LOWEST_LOG_KERNEL, out=log_kernel), out=log_kernel)
        rank_sums = (kernel @ votes).astype(float)
        moved[rows] = ranks_of(order_by(-rank_sums))
    return moved
