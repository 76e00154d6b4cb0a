"""This module adds noise to rankings of items: either to their order or to the attributes."""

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
    full = rankings.spelled_out()
    listed = full.listed.copy()
    for place in range(full.lengths.max() - 1):
        upper = full.offsets[:-1][(full.lengths > place + 1) & (rng.random(len(full)) < level)]
        listed[upper + place], listed[upper + place + 1] = (
            listed[upper + place + 1],
            listed[upper + place],
        )
    return replace(full, listed=listed), items


def change_attributes(
    rankings: Rankings, items: pd.DataFrame, level: float, rng: np.random.Generator
) -> Noisy:
    """Change each attribute of each ranked entry to another value, with probability `level`.

    An entry is one item's appearance in one ranking. A changed entry becomes the item that has its
    new attributes. If no single item has them, or if the ranking already holds that item, the entry
    becomes a new item.
    """
    full = rankings.spelled_out()
    is_changed = rng.random((len(full.listed), items.shape[1])) < level
    changed = np.flatnonzero(is_changed.any(axis=1))
    columns = {}
    combinations = np.zeros(len(items) + len(changed), dtype=int)
    for column_is_changed, (name, column) in zip(is_changed[changed].T, items.items(), strict=True):
        codes, values = pd.factorize(column)
        shifts = column_is_changed * rng.integers(1, max(len(values), 2), len(changed))
        new_codes = (codes[full.listed[changed]] + shifts) % len(values)
        codes = np.concatenate([codes, new_codes])
        columns[name] = values.take(codes)
        combinations, _ = pd.factorize(combinations * len(values) + codes)
    candidates = pd.DataFrame(columns)  # the items, and then each changed entry
    listed = full.listed.astype(np.intp)
    listed[changed] = _first_with_same_attributes(combinations, len(items))
    is_duplicate = _repeats_in_its_ranking(full, listed, changed)
    listed[changed[is_duplicate]] = len(items) + np.flatnonzero(is_duplicate)
    is_kept = np.arange(len(candidates)) < len(items)
    is_kept[listed] = True
    new_names = (f"changed item {number + 1}" for number in range(is_kept.sum() - len(items)))
    names = (*items.index.tolist(), *new_names)
    table = candidates[is_kept].set_axis(pd.Index(names, tupleize_cols=False))
    return replace(full, items=names, listed=is_kept.cumsum()[listed] - 1), table


def _first_with_same_attributes(combinations: Array, n_items: int) -> Array:
    """For each row after the items, return the first row with the same attributes.

    `combinations` numbers each row's set of attributes. Where several items have the same set, only
    the later rows are searched.
    """
    is_ambiguous = np.bincount(combinations[:n_items])[combinations[:n_items]] > 1
    rows = np.delete(np.arange(len(combinations)), np.flatnonzero(is_ambiguous))
    first_rows = np.full(combinations.max() + 1, len(combinations))
    np.minimum.at(first_rows, combinations[rows], rows)
    matches: Array = first_rows[combinations[n_items:]]
    return matches


def _repeats_in_its_ranking(rankings: Rankings, listed: Array, changed: Array) -> Array:
    """For each `changed` entry, tell whether an unchanged or an earlier one lists the same item."""
    keys = rankings.owners * (listed.max() + 1) + listed
    unchanged_first = np.concatenate([np.delete(keys, changed), keys[changed]])
    is_repeat: Array = pd.Index(unchanged_first).duplicated()
    return is_repeat[len(keys) - len(changed) :]


NOISES: dict[str, Callable[[Rankings, pd.DataFrame, float, np.random.Generator], Noisy]] = {
    "swap": swap_neighbours,
    "attribute": change_attributes,
}
