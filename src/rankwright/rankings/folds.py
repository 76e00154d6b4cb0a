"""These functions split rows or respondents for cross-validation."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array


def assign_folds(n_rows: int, n_folds: int, rng: np.random.Generator) -> Array:
    """Assign each row to a random fold. The folds' sizes differ by at most one."""
    folds: Array = rng.permutation(n_rows) % n_folds
    return folds


class HoldOut(NamedTuple):
    """Holds the row numbers that are `held` out for testing and those `kept` for training."""

    held: Array
    kept: Array


def hold_out(n_rows: int, n_held: int, rng: np.random.Generator) -> HoldOut:
    """Hold out `n_held` random rows and keep the rest. Both parts are in random order."""
    shuffled = rng.permutation(n_rows)
    return HoldOut(shuffled[:n_held], shuffled[n_held:])
