"""This module finds the columns of the task, item and respondent, where a task spans rows."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.guess.proposal import Scene
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import holds_amounts, holds_dates, holds_numbers
from rankwright.readers.words import (
    DISPLAY_ORDER,
    ITEM,
    LABEL,
    RANK,
    RESPONDENT,
    TASK,
    THING,
    tokens,
)

_PROBED_ROWS = 3_000
_MOST_COLUMNS = 30


def task_keys(columns: list[Column], signs: Array) -> list[Column]:
    """Return the fewest columns that split the rows into tasks with one best item each.

    Columns with a usual header for a task or a respondent are tried first.
    """
    varying = [column for column in columns if 1 < len(column.values) <= len(signs) / 2]
    varying = [column for column in varying if not ITEM.match(column.header)]
    varying.sort(
        key=lambda column: (not (RESPONDENT | TASK).occur_in(column.header), "" in column.values)
    )
    named = [column for column in varying if (RESPONDENT | TASK).occur_in(column.header)]
    return _keys_among(named, signs, least=0.95) or _keys_among(varying, signs, least=0.8)


def _keys_among(columns: list[Column], signs: Array, least: float) -> list[Column]:
    shares: dict[tuple[Column, ...], float] = {}
    for size, most in ((1, _MOST_COLUMNS), (2, _MOST_COLUMNS), (3, 6)):
        for keys in combinations(columns[:most], size):
            rows = _probed_rows(keys)
            groups = groups_of([replace(key, codes=key.codes[rows]) for key in keys], exact=True)
            shares[keys] = share_well_marked(groups, signs[rows])
            if shares[keys] == 1:
                return list(keys)
    best = max(shares, key=shares.__getitem__, default=())
    return list(best) if best and shares[best] >= least else []


def _probed_rows(keys: tuple[Column, ...]) -> Array:
    """Return a sample of whole tasks: the rows with the first values of the most detailed key."""
    finest = max(keys, key=lambda key: len(key.values))
    n_values = 1 + _PROBED_ROWS * len(finest.values) // len(finest.codes)
    return np.flatnonzero(finest.codes < n_values)


def share_well_marked(groups: Array, signs: Array) -> float:
    """Return the share of tasks that have several items, one best, and at most one worst.

    A task with no mark at all gets little weight, because people skip tasks or choose none.
    """
    if not (signs > 0).any():  # only the worst was asked for
        signs = -signs
    sizes = np.bincount(groups)
    n_best = np.bincount(groups, signs > 0)
    n_worst = np.bincount(groups, signs < 0)
    is_good = (sizes > 1) & (n_best == 1) & (n_worst <= 1)
    is_skipped = (sizes > 1) & (n_best == 0) & (n_worst == 0)
    return float(is_good.sum() / (len(sizes) - 0.9 * is_skipped.sum()))


def are_regular(tasks: Array) -> bool:
    """Return whether each task's rows are consecutive, or nearly all tasks have one size."""
    sizes = np.bincount(tasks)
    if np.count_nonzero(np.diff(tasks)) < len(sizes):
        return True
    return len(sizes) >= 5 and bool(np.mean(sizes == np.median(sizes)) >= 0.9)


def share_distinct(column: Column, groups: Array) -> float:
    """Return the share of rows whose value is in no earlier row of their group."""
    return len(pd.unique(groups.astype(np.int64) * len(column.values) + column.codes)) / len(groups)


def likeliest_items(columns: list[Column], tasks: Array) -> list[Column]:
    """Return the likeliest item columns among those that differ within each task."""
    size = np.bincount(tasks).max()

    def likeness(column: Column) -> tuple[bool, ...]:
        is_text = not holds_amounts(column)
        # With as many values as a task has rows, it may be only the position on the screen.
        has_names = len(column.values) > size or max(map(len, column.values)) > 1
        is_named = THING.occur_in(column.header)
        return is_text and has_names, is_named, len(column.values) > size, is_text

    candidates = [
        column
        for column in columns
        if len(column.values) <= 2 * limits.ITEMS
        if len(column.values) < len(tasks) or THING.match(column.header)
        if not (RANK | DISPLAY_ORDER | TASK | RESPONDENT).match(column.header)
        if not holds_dates(column) and share_distinct(column, tasks) >= 0.98
    ]
    top = max(map(likeness, candidates), default=None)
    return without_codes([column for column in candidates if likeness(column) == top])


def without_codes(columns: list[Column]) -> list[Column]:
    """Drop each column of codes whose label is also listed, since both give the same rankings."""
    return [column for column in columns if label_of(column, columns) is None]


def label_of(item: Column, others: list[Column]) -> Column | None:
    """Return the text column that matches the item one to one and is headed as its label.

    Beside `wine`, that is `label` or `wine_name`, but not `grower_name`.
    """
    if LABEL.occur_in(item.header):
        return None
    for column in others:
        rest = [word for word in tokens(column.header) if word not in tokens(item.header)]
        is_headed = any(map(LABEL.match, rest)) and all(map((LABEL | ITEM).match, rest))
        if is_headed and not holds_numbers(column) and _match_one_to_one(item, column):
            return column
    return None


def _match_one_to_one(first: Column, second: Column) -> bool:
    return np.array_equal(groups_of([first]), groups_of([second]))


def respondent_of(scene: Scene, keys: list[Column], tasks: Array) -> Column | None:
    """Return the respondents' column: one named so, or else the key that changes least often."""
    changing = [column for column in scene.table.columns if RESPONDENT.match(column.header)]
    changing = [column for column in changing if not is_constant(column, tasks)]
    people = [key for key in keys if not TASK.occur_in(key.header)] if len(keys) > 1 else []
    # A person's tasks are consecutive, so the person's key is the one that changes least often.
    by_runs = min(people, key=lambda key: np.count_nonzero(np.diff(key.codes)), default=None)
    return scene.respondent(changing) or by_runs


def is_constant(column: Column, tasks: Array) -> bool:
    """Return whether the column has one value within each task, given each row's task."""
    value_of_task = np.empty(tasks.max() + 1, dtype=column.codes.dtype)
    value_of_task[tasks] = column.codes
    return bool(np.all(value_of_task[tasks] == column.codes))
