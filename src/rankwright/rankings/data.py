"""This module defines `Rankings`, the type in which every method receives its data.

An *order* lists items best first, such as [c, a, b]. *Ranks* give each item's place: the same
ranking has the ranks a = 2, b = 3 and c = 1.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.rankings import given
from rankwright.rankings.entries import (
    RepeatedItemError,
    SortedEntries,
    run_starts,
    sorted_entries,
    sorted_table,
)

__all__ = ["Rankings", "RepeatedItemError", "Unranked", "WeightKind", "order_by", "ranks_of"]

Unranked: TypeAlias = Literal["not-shown", "below"]
WeightKind: TypeAlias = Literal["frequency", "sampling"]


def ranks_of(orders: Array) -> Array:
    """Convert complete orders along the last axis to ranks, where 1 is the best."""
    return np.argsort(orders, axis=-1) + 1


def order_by(scores: Array) -> Array:
    """Order the items by descending score. Scores equal to nine decimals keep their given order."""
    return np.argsort(-np.round(scores, 9), axis=-1, kind="stable")


class Padded(NamedTuple):
    """Holds rankings of unequal length in arrays with one row per place and one column per ranking.

    Short rankings are padded with the item number `n_items` and the place 0.
    """

    items: Array
    places: Array


@dataclass(frozen=True, eq=False, repr=False)
class Rankings:
    """Holds weighted rankings of named items. They may contain ties and may leave items out.

    An *entry* is one item in one ranking. Only the entries are stored, so short rankings of many
    items take little memory.

    Attributes:
        items: The items' names.
        offsets: Ranking r consists of the entries `offsets[r]:offsets[r + 1]`, best first.
        listed: Each entry's index in `items`.
        places: Each entry's place. Tied items share the best of their places.
        weights: Each ranking's weight.
        respondents: The number of the respondent who gave each ranking.
        unranked: Whether an absent item was "not-shown", or ranks "below" those listed (top-k).
        respondent_names: The respondents' names, indexed by their numbers, or empty if unnamed.
        weight_kind: With "frequency", a weight of 2 means two people. "sampling" weights say how
            much each person counts relative to the others, and their scale does not matter.
        prompts: The number of the prompt, such as a question to two chatbots, that each ranking
            was about. Rankings on one prompt are not independent. It is empty if there are none.
    """

    items: Sequence[Hashable]
    offsets: Array
    listed: Array
    places: Array
    weights: Array
    respondents: Array
    unranked: Unranked = "not-shown"
    respondent_names: tuple[str, ...] = ()
    weight_kind: WeightKind = "frequency"
    prompts: Array = field(default_factory=lambda: np.zeros(0, dtype=int))

    @classmethod
    def from_orders(
        cls,
        orders: Iterable[Iterable[Any]],
        *,
        items: Sequence[Hashable] | None = None,
        weights: ArrayLike | None = None,
        respondents: Sequence[Hashable] | None = None,
        unranked: Unranked = "not-shown",
        weight_kind: WeightKind | None = None,
    ) -> Rankings:
        """Build rankings from lists of names, best first, or a table with one column per place.

        A nested list, tuple or set is a tie: ["a", ["b", "c"]] puts a first and ties b with c. None
        and NaN are empty places. A Series of weights or respondents is matched to the orders by its
        index. By default, weights are frequencies if they are whole numbers and no respondents are
        named.
        """
        entries = given.entries_of_orders(orders, items)
        people = given.by_row(respondents, "respondents", orders)
        row_weights = given.weights_by_row(weights, orders, respondents)
        built = cls.from_entries(*entries, row_weights, unranked)
        if people is not None:
            numbered = given.numbered_respondents(people, len(built))
            built = replace(built, respondents=numbered.numbers, respondent_names=numbered.names)
        return built._with_weight_kind(weight_kind)

    @classmethod
    def from_ranks(
        cls,
        ranks: ArrayLike,
        *,
        items: Sequence[Hashable] | None = None,
        weights: ArrayLike | None = None,
        unranked: Unranked = "not-shown",
        weight_kind: WeightKind | None = None,
    ) -> Rankings:
        """Build rankings from a table of ranks, with one row per ranking and one column per item.

        Rank 1 is the best, NaN is unranked, and equal ranks are a tie. A DataFrame's columns are
        matched to `items` by name, and a Series of weights is matched to its rows by index. By
        default, weights are frequencies if they are whole numbers.
        """
        table, names = given.table_of_ranks(ranks, items)
        row_weights = given.by_row(weights, "weights", ranks)
        built = cls._from_sorted(sorted_table(table), names, row_weights, unranked)
        return built._with_weight_kind(weight_kind)

    @classmethod
    def from_entries(
        cls,
        ranking: Array,
        item: Array,
        rank: Array,
        items: Sequence[Hashable],
        n_rankings: int,
        weights: ArrayLike | None = None,
        unranked: Unranked = "not-shown",
    ) -> Rankings:
        """Build rankings from each entry's ranking number, item index and rank, in any order."""
        entries = sorted_entries(ranking, item, rank, items, n_rankings)
        return cls._from_sorted(entries, items, weights, unranked)

    @classmethod
    def _from_sorted(
        cls,
        entries: SortedEntries,
        items: Sequence[Hashable],
        weights: ArrayLike | None,
        unranked: Unranked,
    ) -> Rankings:
        if unranked not in ("not-shown", "below"):
            raise RankwrightError(f"unranked is 'below' or 'not-shown', not {unranked!r}.")
        n_rankings = len(entries.offsets) - 1
        checked = given.checked_weights(weights, n_rankings)
        return cls(items, *entries, checked, np.arange(n_rankings), unranked)

    @classmethod
    def from_order_array(cls, orders: Array, items: Sequence[Hashable]) -> Rankings:
        """Build rankings from item indexes, with one row per order and one column per place.

        The orders must be equally long and free of ties and repeats. This is not checked.
        """
        count, length = orders.shape
        places = np.tile(np.arange(1, length + 1, dtype=np.int32), count)
        offsets = np.arange(count + 1) * length
        return cls(items, offsets, orders.ravel(), places, np.ones(count), np.arange(count))

    def _with_weight_kind(self, kind: WeightKind | None) -> Rankings:
        if kind not in (None, "frequency", "sampling"):
            raise RankwrightError(f"weight_kind is 'frequency' or 'sampling', not {kind!r}.")
        fractional = (self.weights % 1).any()
        has_weighted_respondents = bool(self.respondent_names) and (self.weights != 1).any()
        default: WeightKind = "sampling" if fractional or has_weighted_respondents else "frequency"
        return replace(self, weight_kind=kind or default)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"Rankings({len(self)} rankings of {self.n_items} items)"

    def __getitem__(self, rows: Any) -> Rankings:
        """Select rankings by row. Together with `shape`, this lets scikit-learn split them."""
        if isinstance(rows, tuple) and rows[1:] == (Ellipsis,):
            rows = rows[0]
        return self.take(np.atleast_1d(np.arange(len(self))[rows]))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.spelled_out().to_ranks(), dtype=dtype)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.n_items

    @property
    def n_items(self) -> int:
        return len(self.items)

    @cached_property
    def lengths(self) -> Array:
        """Return how many items each ranking lists."""
        return np.diff(self.offsets)

    @property
    def compared(self) -> Array:
        """Return how many items each ranking compares, including those below a top-k ranking."""
        return np.full(len(self), self.n_items) if self.unranked == "below" else self.lengths

    @property
    def owners(self) -> Array:
        """Return the number of the ranking that each entry belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def tie_sizes(self) -> Array:
        """Return, for each entry, how many entries share its place, itself included."""
        first = np.repeat(self.offsets[:-1], self.lengths) + self.places - 1
        sizes: Array = np.bincount(first, minlength=len(first))[first]
        return sizes

    @property
    def informative(self) -> Array:
        """Return whether each ranking has a positive weight and puts some item above another."""
        above_absent = self.lengths < self.compared
        orders_some = (self.last_places > 1) | above_absent
        useful: Array = (self.lengths > 0) & orders_some & (self.weights > 0)
        return useful

    @property
    def drawn(self) -> Array:
        """Return whether each ranking is a drawn paired comparison with a positive weight."""
        is_pair = (self.lengths == 2) & (self.compared == 2)
        draws: Array = is_pair & (self.last_places == 1) & (self.weights > 0)
        return draws

    @property
    def tied_above_last(self) -> Array:
        """Return whether each ranking has a tie with at least one item below it."""
        repeats = np.flatnonzero(run_starts(self.places) < np.arange(len(self.places)))
        owners = np.searchsorted(self.offsets, repeats, side="right") - 1
        within_ranking = repeats > self.offsets[owners]
        above_listed = self.places[repeats] < self.last_places[owners]
        above_absent = (self.lengths < self.compared)[owners]
        tied = np.zeros(len(self), dtype=bool)
        tied[owners[within_ranking & (above_listed | above_absent)]] = True
        return tied

    @property
    def last_places(self) -> Array:
        """Return the place of each ranking's last entry. It is arbitrary for an empty ranking."""
        return self.places[self.offsets[1:] - 1] if len(self.places) else self.lengths

    def entries_of(self, rows: Array) -> Array:
        """Return the entry numbers of the given rankings, one ranking after another."""
        lengths = self.lengths[rows]
        shifts = self.offsets[rows] - (np.cumsum(lengths) - lengths)
        entries: Array = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        return entries

    def take(self, rows: ArrayLike) -> Rankings:
        """Select rankings by row numbers or by a mask. The list of items stays the same."""
        chosen = np.arange(len(self))[np.asarray(rows)]
        entries = self.entries_of(chosen)
        return replace(
            self,
            offsets=np.concatenate([[0], np.cumsum(self.lengths[chosen])]),
            listed=self.listed[entries],
            places=self.places[entries],
            weights=self.weights[chosen],
            respondents=self.respondents[chosen],
            prompts=self.prompts[chosen] if len(self.prompts) else self.prompts,
        )

    def reweighted(self, weights: Array) -> Rankings:
        return replace(self, weights=weights)

    def restrict(self, kept: Array) -> Rankings:
        """Return the same rankings with only the items for which `kept` is true."""
        stays = kept[self.listed]
        items = tuple(name for name, keep in zip(self.items, kept, strict=True) if keep)
        codes = (np.cumsum(kept) - 1)[self.listed[stays]]
        return self._relisted(self.owners[stays], codes, self.places[stays], items, self.unranked)

    def spelled_out(self) -> Rankings:
        """Convert top-k rankings to complete ones, by listing the absent items as tied last.

        The result has an entry for every item in every ranking, so it can be large. Other rankings
        are returned unchanged.
        """
        if self.unranked == "not-shown":
            return self
        ranking, item = np.indices(self.shape).reshape(2, -1)
        rank = np.nan_to_num(self.to_ranks(), nan=self.n_items + 1).ravel()
        return self._relisted(ranking, item, rank, self.items, "not-shown")

    def reversed(self) -> Rankings:
        """Return the same rankings with the worst item first."""
        full = self.spelled_out()
        return self._relisted(full.owners, full.listed, -full.places, self.items, "not-shown")

    def by_entry(self) -> Rankings:
        """Make each appearance of an item a separate item, so that it can have its own score."""
        count = len(self.listed)
        return replace(self, items=range(count), listed=np.arange(count), unranked="not-shown")

    def _relisted(
        self, ranking: Array, item: Array, rank: Array, items: Sequence[Hashable], rule: Unranked
    ) -> Rankings:
        offsets, listed, places = sorted_entries(ranking, item, rank, items, len(self))
        return replace(
            self, items=items, offsets=offsets, listed=listed, places=places, unranked=rule
        )

    def to_ranks(self) -> Array:
        """Return the ranks, with one row per ranking and one column per item, NaN if absent."""
        table = np.full(self.shape, np.nan)
        table[self.owners, self.listed] = self.places
        return table

    def order(self, row: int) -> list[Any]:
        """Return one ranking as a list of names, in the form that `from_orders` takes."""
        groups: dict[int, list[Hashable]] = {}
        for entry in range(self.offsets[row], self.offsets[row + 1]):
            groups.setdefault(self.places[entry], []).append(self.items[self.listed[entry]])
        return [tied if len(tied) > 1 else tied[0] for tied in groups.values()]

    def padded(self, rows: Array) -> Padded:
        """Return the given rankings, padded to the length of the longest."""
        lengths = self.lengths[rows]
        position = np.arange(max(1, lengths.max()))[:, None]
        is_listed = position < lengths
        entries = self.offsets[rows] + position
        if is_listed.all():
            items = self.listed.take(entries).astype(np.intp, copy=False)
            return Padded(items, self.places.take(entries).astype(np.int32, copy=False))
        entries = entries[is_listed]
        items = np.full(is_listed.shape, self.n_items, dtype=np.intp)
        items[is_listed] = self.listed[entries]
        places = np.zeros(is_listed.shape, dtype=np.int32)
        places[is_listed] = self.places[entries]
        return Padded(items, places)

    def batches(
        self, chosen: Array | None = None, entries: int = 60_000, pairs: int = 2_000_000
    ) -> Iterator[Array]:
        """Yield row numbers in batches of similarly long rankings that fit the processor's cache.

        Args:
            chosen: A mask of the rankings to include. The default is the `informative` ones.
            entries: The most entries in a batch, including padding.
            pairs: The limit on a batch's number of rankings times their squared length.
        """
        rows = np.flatnonzero(self.informative if chosen is None else chosen)
        rows = rows[np.argsort(-self.lengths[rows], kind="stable")]
        while len(rows):
            longest = int(self.lengths[rows[0]])
            size = max(1, min(entries // longest, pairs // longest**2))
            size = int(np.count_nonzero(2 * self.lengths[rows[:size]] >= longest))
            yield rows[:size]
            rows = rows[size:]
