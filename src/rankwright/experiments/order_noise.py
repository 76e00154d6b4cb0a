"""Noise in the order and noise in the attributes, for any rankings of items with attributes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from rankwright.rankings.data import Rankings

Noisy = tuple[Rankings, pd.DataFrame]


def swap_neighbours(
    rankings: Rankings, items: pd.DataFrame, level: float, rng: np.random.Generator
) -> Noisy:
    """Exchange each adjacent pair with probability `level`, from the top down."""
    whole = rankings.spelled_out()
    listed = whole.listed.copy()
    for place in range(whole.lengths.max() - 1):
        upper = whole.offsets[:-1][(whole.lengths > place + 1) & (rng.random(len(whole)) < level)]
        listed[upper + place], listed[upper + place + 1] = (
            listed[upper + place + 1],
            listed[upper + place],
        )
    return replace(whole, listed=listed), items


def change_attributes(
    rankings: Rankings, items: pd.DataFrame, level: float, rng: np.random.Generator
) -> Noisy:
    """Give each attribute of each occurrence another of its values with probability `level`.

    An occurrence that has changed is a further item, after the others.
    """
    whole = rankings.spelled_out()
    is_hit = rng.random((len(whole.listed), items.shape[1])) < level
    changed = np.flatnonzero(is_hit.any(axis=1))
    further = {}
    for hits, (name, column) in zip(is_hit[changed].T, items.items(), strict=True):
        codes, values = pd.factorize(column)
        shifts = hits * rng.integers(1, max(len(values), 2), len(changed))
        further[name] = values.take((codes[whole.listed[changed]] + shifts) % len(values))
    names = [f"changed item {number + 1}" for number in range(len(changed))]
    table = pd.concat([items, pd.DataFrame(further, names)]) if names else items
    listed = whole.listed.copy()
    listed[changed] = len(items) + np.arange(len(changed))
    return replace(whole, items=tuple(table.index), listed=listed), table


NOISES: dict[str, Callable[[Rankings, pd.DataFrame, float, np.random.Generator], Noisy]] = {
    "swap": swap_neighbours,
    "attribute": change_attributes,
}
