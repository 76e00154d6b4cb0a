"""Draws on SUSHI, where the paper's respondents are not quite ours.

We infer that the early sample is the paper's but for a few people. So a draw leaves out as many of
ours at random. From a sample that is larger than the paper's, it takes as many as the paper had.
"""

import numpy as np

from rankwright.arrays import Array, stream

PAPER_RESPONDENTS = 1025
N_DRAWS = 500


def draw_respondents(n_respondents: int, seed: int) -> Array:
    """Return draw × respondent: the row numbers that each draw keeps."""
    n_kept = max(n_respondents - abs(PAPER_RESPONDENTS - n_respondents), n_respondents // 2)
    everybody = np.tile(np.arange(n_respondents), (N_DRAWS, 1))
    shuffled = stream(seed, "unknown respondents").permuted(everybody, axis=1)
    return np.sort(shuffled[:, : min(n_kept, PAPER_RESPONDENTS)], axis=1)
