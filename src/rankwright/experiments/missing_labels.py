"""This module makes incomplete rankings from complete ones."""

import numpy as np

from rankwright.arrays import Array, count_below


def delete_labels(ranks: Array, rate: float, rng: np.random.Generator) -> Array:
    """Drop each label with probability `rate`, and renumber the rest so that no gap is left.

    Returns row × label ranks, with NaN for the dropped labels. Tied labels stay tied, and share the
    best of their places.
    """
    dropped = rng.random(ranks.shape) < rate
    kept = np.where(dropped, np.nan, ranks)
    closed = count_below(kept.T).T + 1.0
    return np.where(np.isnan(kept), np.nan, closed)
