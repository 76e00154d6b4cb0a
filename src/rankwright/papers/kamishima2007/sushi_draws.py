"""This module draws samples of SUSHI's respondents, since we do not know the paper's exactly.

We infer that the early sample differs from the paper's by only a few people. To see how much those
few could matter, each draw leaves out that many of ours at random. From a sample that is larger
than the paper's, a draw takes as many people as the paper had.
"""

import numpy as np

from rankwright.arrays import Array, stream

PAPER_RESPONDENTS = 1025
N_DRAWS = 2000


def draw_respondents(n_respondents: int, seed: int) -> Array:
    """Return the row numbers that each draw keeps, as draw × respondent."""
    n_kept = max(n_respondents - abs(PAPER_RESPONDENTS - n_respondents), n_respondents // 2)
    everybody = np.tile(np.arange(n_respondents), (N_DRAWS, 1))
    shuffled = stream(seed, "unknown respondents").permuted(everybody, axis=1)
    return np.sort(shuffled[:, : min(n_kept, PAPER_RESPONDENTS)], axis=1)
