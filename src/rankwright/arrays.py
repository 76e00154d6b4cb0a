"""Array types, and random streams named by what they are for."""

import hashlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def stream(seed: int, *purpose: object) -> np.random.Generator:
    """A generator that depends on the seed and the purpose alone, never on the order of jobs."""
    digest = hashlib.sha256("/".join(map(str, purpose)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16], "big")])


def slices(n_rows: int, cells_per_row: int, cells: int = 2_000_000) -> list[slice]:
    """Split rows into runs whose working arrays hold about `cells` numbers."""
    step = max(1, cells // max(1, cells_per_row))
    return [slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step)]


def count_below(values: Array) -> Array:
    """How many values along the first axis are smaller than each; for few, faster than sorting."""
    counts = np.zeros(values.shape, dtype=np.int16)
    for row in values:
        counts += row < values
    return counts


def turns_of(owners: Array, queue: Array) -> Array:
    """How many things of the same owner come before each, when all line up in the order `queue`."""
    by_owner = queue[np.argsort(owners[queue], kind="stable")]
    counts = np.bincount(owners)
    turns = np.empty(len(owners), dtype=int)
    turns[by_owner] = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    return turns


def at_most(n_rows: int, limit: int, rng: np.random.Generator) -> Array:
    """All row numbers, or a random `limit` of them, in ascending order."""
    if n_rows <= limit:
        return np.arange(n_rows)
    return np.sort(rng.choice(n_rows, limit, replace=False))
