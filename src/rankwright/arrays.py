"""This module holds the `Array` type, small array helpers and reproducible random streams."""

import hashlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# glibc hands each large temporary array back to the system, so that the next one is slow to fill.
# It keeps those up to the size of the largest block freed so far, at most 32 MiB (see mallopt(3)).
# This block is never written to, and freeing it makes the fits up to twice as fast.
np.empty(31 * 2**20, dtype=np.uint8)


def stream(seed: int, *purpose: object) -> np.random.Generator:
    """Return a generator that depends on the seed and the purpose, not on the order of jobs."""
    digest = hashlib.sha256("/".join(map(str, purpose)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16], "big")])


def slices(n_rows: int, cells_per_row: int, cells: int = 2_000_000) -> list[slice]:
    """Split the rows into chunks whose working arrays hold about `cells` numbers each."""
    step = max(1, cells // max(1, cells_per_row))
    return [slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step)]


def count_below(values: Array) -> Array:
    """Return, for each value, how many values along the first axis are smaller.

    This is faster than sorting when that axis is short.
    """
    counts = np.zeros(values.shape, dtype=np.int16)
    for row in values:
        counts += row < values
    return counts


def turns_of(owners: Array, queue: Array) -> Array:
    """Number the elements of each owner 0, 1, 2, ..., in the order in which `queue` lists them.

    For example, the owners [7, 3, 7] and the queue [2, 1, 0] give [1, 0, 0].
    """
    by_owner = queue[np.argsort(owners[queue], kind="stable")]
    counts = np.bincount(owners)
    turns = np.empty(len(owners), dtype=int)
    turns[by_owner] = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    return turns


def at_most(n_rows: int, limit: int, rng: np.random.Generator) -> Array:
    """Return all row numbers, or a random sample of `limit` of them, in ascending order."""
    if n_rows <= limit:
        return np.arange(n_rows)
    return np.sort(rng.choice(n_rows, limit, replace=False))
