"""This module holds rankings of items with attributes, and fits and scores a method on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.experiments.metrics import Tally
from rankwright.experiments.order_noise import NOISES
from rankwright.experiments.problems import NOTHING_TO_LEARN
from rankwright.experiments.splits import Fold, Split
from rankwright.lazy import pd
from rankwright.ordering.base import OrderingMethod, plain_orders
from rankwright.rankings.data import Rankings


@dataclass(frozen=True)
class OrderingProblem:
    """Holds rankings and the attributes of their items.

    A prediction is a flat array with a rank for each entry, that is, for each item of each ranking.

    Attributes:
        rankings: The rankings as they were given, whether top-k or not.
        items: A row of attributes for each item, in the same order as `rankings.items`.
        numbers: Each ranking's number in the survey.
        parts: Empty, unless the rankings form many small problems that are fitted separately. Then
            it holds the number of each such part. All parts have equally many rankings, and a
            part's rankings are consecutive.
    """

    rankings: Rankings
    items: pd.DataFrame
    numbers: Array
    parts: Array = field(default_factory=lambda: np.zeros(0, dtype=int))

    @property
    def units(self) -> Array:
        """Each ranking's respondent. If one person gave them all, each counts as its own."""
        respondents = self.rankings.respondents
        return respondents if np.ptp(respondents) else self.numbers

    @property
    def has_ties(self) -> bool:
        return bool((self.rankings.spelled_out().tie_sizes > 1).any())

    def take(self, rows: Array) -> OrderingProblem:
        return OrderingProblem(self.rankings.take(rows), self.items, self.numbers[rows])

    def with_missing(self, rate: float, rng: np.random.Generator) -> OrderingProblem:
        if rate == 0:
            return self
        full = self.rankings.spelled_out()
        kept = rng.random(len(full.listed)) >= rate
        entries = (full.owners[kept], full.listed[kept], full.places[kept])
        thinned = Rankings.from_entries(*entries, full.items, len(full))
        rankings = replace(
            full, offsets=thinned.offsets, listed=thinned.listed, places=thinned.places
        )
        return replace(self, rankings=rankings)

    def part(self, position: int) -> OrderingProblem:
        """Return one of the `parts` by itself, with only the items that it ranks."""
        size = len(self.rankings) // len(self.parts)
        rows = np.arange(size) + position * size
        rankings = self.rankings.take(rows)
        used, listed = np.unique(rankings.listed, return_inverse=True)
        items = self.items.take(used)
        rankings = replace(rankings, items=tuple(items.index), listed=listed)
        return OrderingProblem(rankings, items, self.numbers[rows])

    def among(self, kept: Array) -> OrderingProblem:
        """Return the problem restricted to the items for which the mask `kept` is true."""
        rankings = self.rankings.spelled_out().restrict(kept)
        rows = np.flatnonzero(rankings.lengths > 1)
        return OrderingProblem(rankings.take(rows), self.items[kept], self.numbers[rows])

    def with_noise(self, kind: str, level: float, rng: np.random.Generator) -> OrderingProblem:
        rankings, items = NOISES[kind](self.rankings, self.items, level, rng)
        return replace(self, rankings=rankings, items=items)

    def fit_predict(self, model: Any, held_out: OrderingProblem, rng: np.random.Generator) -> Array:
        """Fit the model to these rankings, and return its rank for each held-out entry.

        The model gets the held-out items in random order, so that their order cannot leak the
        answer.
        """
        training = self.rankings.take(self.rankings.compared > 1)
        if not len(training):
            raise RankwrightError(NOTHING_TO_LEARN)
        model.fit(training, self.items.copy())
        full = held_out.rankings.spelled_out()
        shuffled_position = rng.permutation(full.n_items)
        sort_sets = held_out._sorter(model, shuffled_position)
        predicted = np.empty(len(full.listed), dtype=int)
        for entries in _entries_by_length(full):
            shuffle = shuffled_position[full.listed[entries]].argsort(axis=1)
            shuffled = np.take_along_axis(entries, shuffle, axis=1)
            sets, set_of_ranking = np.unique(full.listed[shuffled], axis=0, return_inverse=True)
            predicted[shuffled] = _ranks_in(sets, sort_sets(sets))[set_of_ranking]
        return predicted

    def leave_one_out(
        self, model: Any, clean: OrderingProblem, rng: np.random.Generator
    ) -> Array | None:
        """Predict each `clean` ranking from a fit to all the other rankings of its part.

        This uses the model's fast leave-one-out, which needs a model of ours and one order without
        ties from each person. Otherwise it returns None.
        """
        orders = plain_orders(clean.rankings)
        is_one_each = len(np.unique(self.units)) == len(self.rankings)
        if orders is None or not is_one_each or not isinstance(model, OrderingMethod):
            return None
        sets = rng.permuted(orders, axis=1)
        if not len(self.parts):
            sorted_sets = model.leave_one_out(self.rankings, self.items, sets)
        elif (training := plain_orders(self.rankings)) is not None:
            by_part = (len(self.parts), -1, orders.shape[1])
            training, sets = training.reshape(by_part), sets.reshape(by_part)
            sorted_sets = model.leave_one_out_in_parts(training, self.items, sets)
        else:
            return None
        return _ranks_in(orders, sorted_sets.reshape(orders.shape)).ravel()

    def _sorter(self, model: Any, shuffled_position: Array) -> Callable[[Array], Array]:
        """Return a function that sorts rows of item numbers, best first. Ties stay shuffled."""
        if isinstance(model, OrderingMethod):
            return partial(model.order_sets, self.items)
        if hasattr(model, "order"):
            return lambda sets: np.array([self._order(model, items) for items in sets])
        shuffled_items = self.items.iloc[np.argsort(shuffled_position)]
        returned = model.predict(shuffled_items.copy())
        if isinstance(returned, pd.Series) and set(returned.index) == set(shuffled_items.index):
            # A fresh RangeIndex only counts the rows, and does not name the items.
            is_renumbered = isinstance(returned.index, pd.RangeIndex)
            returned = returned if is_renumbered else returned[shuffled_items.index]
        scores = np.asarray(returned, dtype=float)
        if scores.shape != (len(shuffled_items),) or not np.isfinite(scores).all():
            raise RankwrightError("predict must give a finite score for each row of the table.")
        by_item = scores[shuffled_position]
        return lambda sets: np.take_along_axis(sets, np.argsort(-by_item[sets], kind="stable"), 1)

    def _order(self, model: Any, items: Array) -> Array:
        order = self.items.index.get_indexer(pd.Index(list(model.order(self.items.iloc[items]))))
        if sorted(order) != sorted(items):
            raise RankwrightError("order must give each name in the table's index exactly once.")
        return order

    def tally(self, predicted: Array) -> Tally:
        full = self.rankings.spelled_out()
        owners = full.owners
        tallies = []
        rows = []
        for entries in _entries_by_length(full):
            rows.append(owners[entries[:, 0]])
            weights = full.weights[rows[-1]]
            tallies.append(Tally.of(full.places[entries], predicted[entries], weights))
        return Tally.joined(tallies).by_group(np.concatenate(rows), len(full))

    def table(self, predicted: Array, keys: dict[str, Array]) -> pd.DataFrame:
        full = self.rankings.spelled_out()
        return pd.DataFrame(
            {
                **{name: values[full.owners] for name, values in keys.items()},
                "ranking": self.numbers[full.owners],
                "item": self.items.index[full.listed],
                "given": full.places,
                "rank": predicted,
            }
        )


def on_unseen_items(
    split: Split, clean: OrderingProblem, damaged: OrderingProblem, rng: np.random.Generator
) -> list[Fold[OrderingProblem]]:
    """Return a fold that trains on half the people and items, and holds out the other halves.

    The list is empty if either side is left without a pair of items to compare.
    """
    is_known = _random_half(len(clean.items), rng)
    is_known_in_damaged = damaged.items.index.isin(clean.items.index[is_known])
    people, person_of = np.unique(clean.units, return_inverse=True)
    is_training = _random_half(len(people), rng)[person_of]
    training = damaged.take(np.flatnonzero(is_training)).among(is_known_in_damaged)
    held_out = clean.take(np.flatnonzero(~is_training)).among(~is_known)
    have_pairs = training.rankings.informative.any() and held_out.rankings.informative.any()
    return [Fold(split, training, held_out)] if have_pairs else []


def _random_half(size: int, rng: np.random.Generator) -> Array:
    return rng.permutation(size) < size // 2


def _ranks_in(sets: Array, sorted_sets: Array) -> Array:
    """Return the place of each item of each set in the sorted version of that set."""
    ranks = np.empty_like(sets)
    np.put_along_axis(ranks, sets.argsort(axis=1), sorted_sets.argsort(axis=1) + 1, axis=1)
    return ranks


def _entries_by_length(rankings: Rankings) -> list[Array]:
    """Group the rankings by length, and return each group's ranking × place entry numbers."""
    lengths = rankings.lengths
    return [
        rankings.offsets[:-1][lengths == length, None] + np.arange(length)
        for length in np.unique(lengths[lengths > 0])
    ]
