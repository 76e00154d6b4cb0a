"""Noise in the order and noise in the attributes, for any rankings of items with attributes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from rankwright.arrays import Array
from rankwright.lazy import pd
from rankwright.rankings.data import Rankings

Noisy: TypeAlias = "tuple[Rankings, pd.DataFrame]"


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

    An occurrence that has changed becomes the item that has its new attributes. If there is no
    single such item, or if its ranking holds that one already, it becomes a further item.
    """
    whole = rankings.spelled_out()
    is_hit = rng.random((len(whole.listed), items.shape[1])) < level
    changed = np.flatnonzero(is_hit.any(axis=1))
    columns = {}
    for hits, (name, column) in zip(is_hit[changed].T, items.items(), strict=True):
        codes, values = pd.factorize(column)
        shifts = hits * rng.integers(1, max(len(values), 2), len(changed))
        new_codes = (codes[whole.listed[changed]] + shifts) % len(values)
        columns[name] = values.take(np.concatenate([codes, new_codes]))
    candidates = pd.DataFrame(columns)  # the items, and then each changed occurrence
    listed = whole.listed.astype(np.intp)
    listed[changed] = _first_alike(candidates, len(items))
    is_twin = _repeats_in_its_ranking(whole, listed, changed)
    listed[changed[is_twin]] = len(items) + np.flatnonzero(is_twin)
    is_kept = np.arange(len(candidates)) < len(items)
    is_kept[listed] = True
    table = candidates[is_kept].set_axis(_with_further_names(items.index, is_kept.sum()))
    return replace(whole, items=tuple(table.index), listed=is_kept.cumsum()[listed] - 1), table


def _first_alike(candidates: pd.DataFrame, n_items: int) -> Array:
    """For each row after the items, return the first row with the same attributes.

    Where several items have those attributes, only the later rows are searched.
    """
    kinds = candidates.groupby(list(candidates.columns), sort=False).ngroup().to_numpy()
    is_ambiguous = np.bincount(kinds[:n_items])[kinds[:n_items]] > 1
    rows = np.delete(np.arange(len(kinds)), np.flatnonzero(is_ambiguous))
    first_rows = np.full(kinds.max() + 1, len(kinds))
    np.minimum.at(first_rows, kinds[rows], rows)
    alike: Array = first_rows[kinds[n_items:]]
    return alike


def _repeats_in_its_ranking(rankings: Rankings, listed: Array, changed: Array) -> Array:
    """For each `changed` entry, tell whether an unchanged or an earlier one lists the same item."""
    keys = rankings.owners * (listed.max() + 1) + listed
    unchanged_first = np.concatenate([np.delete(keys, changed), keys[changed]])
    is_repeat: Array = pd.Index(unchanged_first).duplicated()
    return is_repeat[len(keys) - len(changed) :]


def _with_further_names(names: pd.Index, count: int) -> pd.Index:
    further = [f"changed item {number + 1}" for number in range(count - len(names))]
    return pd.Index([*names, *further])


NOISES: dict[str, Callable[[Rankings, pd.DataFrame, float, np.random.Generator], Noisy]] = {
    "swap": swap_neighbours,
    "attribute": change_attributes,
}
