"""This module checks and converts the lists, arrays and tables that callers pass to `Rankings`.

A pandas object with labels is matched by its labels, not by position.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.lazy import is_frame, is_series, pd


class LooseEntries(NamedTuple):
    """Holds unsorted entries, as the first five arguments of `Rankings.from_entries`."""

    ranking: Array
    item: Array
    rank: Array
    items: Sequence[Hashable]
    n_rankings: int


class NumberedRespondents(NamedTuple):
    """Holds each ranking's respondent number, and the name that belongs to each number."""

    numbers: Array
    names: tuple[str, ...]


def entries_of_orders(
    orders: Iterable[Iterable[Any]], items: Sequence[Hashable] | None
) -> LooseEntries:
    """Flatten lists of names into the ranking number, item index and rank of each name."""
    if is_frame(orders):
        orders = orders.to_numpy(object)
    index = {name: code for code, name in enumerate(() if items is None else items)}
    n_known = len(index)
    entries = []
    n_rankings = 0
    for order in orders:
        if isinstance(order, str):
            raise RankwrightError(f"An order is a list of names, not the text {order!r}.")
        for place, group in enumerate(() if _is_missing(order) else order):
            for name in _names_in(group):
                entries.append((n_rankings, index.setdefault(name, len(index)), place))
        n_rankings += 1
    if items is not None and len(index) > n_known:
        unknown = listing(list(index)[n_known:])
        raise RankwrightError(f"These names are ranked but not among items: {unknown}.")
    ranking, item, rank = np.array(entries, dtype=np.int64).reshape(-1, 3).T
    return LooseEntries(ranking, item, rank, tuple(index), n_rankings)


def _is_missing(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def _names_in(group: Any) -> list[Hashable]:
    tied = group if isinstance(group, list | tuple | set | frozenset) else [group]
    return sorted((name for name in tied if not _is_missing(name)), key=str)


def table_of_ranks(
    ranks: Any, items: Sequence[Hashable] | None
) -> tuple[Array, tuple[Hashable, ...]]:
    """Return the ranks as an array of floats, and the item name of each column."""
    if is_frame(ranks):
        if items is None:
            items = tuple(ranks.columns)
        elif set(items) == set(ranks.columns):
            ranks = ranks[list(items)]
        ranks = ranks.to_numpy(float, na_value=np.nan)
    table = np.asarray(ranks, dtype=float)
    if table.ndim != 2:
        raise RankwrightError("Ranks must be a table with a row per ranking and a column per item.")
    names = tuple(range(table.shape[1]) if items is None else items)
    if len(names) != table.shape[1]:
        raise RankwrightError(
            f"There are {len(names)} items for {table.shape[1]} columns of ranks."
        )
    return table, names


def by_row(values: Any, what: str, rows: Any) -> Any:
    """Align `values` with `rows`: by label if both have an index, and otherwise by position.

    `what` names the values in error messages, for example "weights".
    """
    if not (is_series(values) and isinstance(rows, pd.Series | pd.DataFrame)):
        return values
    if values.index.equals(rows.index):
        return values
    absent = rows.index[~rows.index.isin(values.index)]
    if absent.empty and values.index.is_unique:
        return values.reindex(rows.index)
    if _is_unlabelled(values) or _is_unlabelled(rows):
        return values
    if absent.empty:
        raise RankwrightError(f"The index of the {what} repeats a label, so it cannot be matched.")
    raise RankwrightError(f"The index of the {what} lacks the rows {listing(absent)}.")


def _is_unlabelled(table: pd.Series[Any] | pd.DataFrame) -> bool:
    return table.index.equals(pd.RangeIndex(len(table)))


def weights_by_row(weights: Any, orders: Any, respondents: Any) -> Any:
    """Align the weights as `by_row` does, but also accept a Series indexed by respondent."""
    if is_series(weights) and respondents is not None:
        people = pd.Index(list(by_row(respondents, "respondents", orders)))
        labels = weights.index
        names_people = labels.is_unique and people.isin(labels).all()
        # An index of row numbers could be mistaken for numeric respondent ids.
        may_be_rows = len(labels) == len(people) and pd.api.types.is_integer_dtype(labels)
        if names_people and not may_be_rows:
            return weights.reindex(people)
    labelled = isinstance(orders, pd.Series | pd.DataFrame)
    return by_row(weights, "weights", orders if labelled else respondents)


def numbered_respondents(respondents: Iterable[Hashable], n_rankings: int) -> NumberedRespondents:
    names = list(respondents)
    if len(names) != n_rankings:
        raise RankwrightError(f"There are {len(names)} respondents for {n_rankings} rankings.")
    numbers: dict[Hashable, int] = {}
    for row, name in enumerate(names):
        if _is_missing(name):
            raise RankwrightError(f"Ranking {row + 1} has no respondent.")
        numbers.setdefault(name, len(numbers))
    return NumberedRespondents(
        np.array([numbers[name] for name in names]), tuple(map(str, numbers))
    )


def checked_weights(weights: ArrayLike | None, n_rankings: int) -> Array:
    checked = np.ones(n_rankings) if weights is None else np.asarray(weights, dtype=float)
    if checked.shape != (n_rankings,) or not np.all(np.isfinite(checked) & (checked >= 0)):
        raise RankwrightError("Weights are one finite number, zero or more, for each ranking.")
    return checked
