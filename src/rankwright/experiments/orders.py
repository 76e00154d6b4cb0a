"""A survey with item attributes in an experiment."""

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
    """Rankings, and the items' attributes. A prediction gives a rank to each entry.

    Attributes:
        rankings: As they were given, top-k or not.
        items: A row for each item of the rankings, in their sequence.
        numbers: Each ranking's number in the survey.
        parts: If these are many small problems, each to be fitted by itself, their numbers. They
            have equally many rankings, and one part's rankings follow each other.
    """

    rankings: Rankings
    items: pd.DataFrame
    numbers: Array
    parts: Array = field(default_factory=lambda: np.zeros(0, dtype=int))

    @property
    def units(self) -> Array:
        """If one respondent gave all the rankings, each stands alone."""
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
        whole = self.rankings.spelled_out()
        kept = rng.random(len(whole.listed)) >= rate
        entries = (whole.owners[kept], whole.listed[kept], whole.places[kept])
        thinned = Rankings.from_entries(*entries, whole.items, len(whole))
        rankings = replace(
            whole, offsets=thinned.offsets, listed=thinned.listed, places=thinned.places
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
        """As if there were only the items of a mask."""
        rankings = self.rankings.spelled_out().restrict(kept)
        rows = np.flatnonzero(rankings.lengths > 1)
        return OrderingProblem(rankings.take(rows), self.items[kept], self.numbers[rows])

    def with_noise(self, kind: str, level: float, rng: np.random.Generator) -> OrderingProblem:
        rankings, items = NOISES[kind](self.rankings, self.items, level, rng)
        return replace(self, rankings=rankings, items=items)

    def fit_predict(self, model: Any, asked: OrderingProblem, rng: np.random.Generator) -> Array:
        """The model gets the items that it is asked about in a sequence that tells nothing."""
        training = self.rankings.take(self.rankings.compared > 1)
        if not len(training):
            raise RankwrightError(NOTHING_TO_LEARN)
        model.fit(training, self.items.copy())
        whole = asked.rankings.spelled_out()
        turn_of = rng.permutation(whole.n_items)
        sort_sets = asked._sorter(model, turn_of)
        predicted = np.empty(len(whole.listed), dtype=int)
        for entries in _entries_by_length(whole):
            turns = turn_of[whole.listed[entries]].argsort(axis=1)
            shuffled = np.take_along_axis(entries, turns, axis=1)
            sets, set_of = np.unique(whole.listed[shuffled], axis=0, return_inverse=True)
            predicted[shuffled] = _ranks_in(sets, sort_sets(sets))[set_of]
        return predicted

    def leave_one_out(
        self, model: Any, clean: OrderingProblem, rng: np.random.Generator
    ) -> Array | None:
        """Predict each of the `clean` rankings by a fit to the others of these, within its part.

        None unless the model is one of ours, and each person gave one plain order.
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

    def _sorter(self, model: Any, turn_of: Array) -> Callable[[Array], Array]:
        """What sorts each row of item numbers, best first. Level items keep their turns."""
        if isinstance(model, OrderingMethod):
            return partial(model.order_sets, self.items)
        if hasattr(model, "order"):
            return lambda sets: np.array([self._order(model, items) for items in sets])
        handed = self.items.iloc[np.argsort(turn_of)]
        answer = model.predict(handed.copy())
        if isinstance(answer, pd.Series) and set(answer.index) == set(handed.index):
            # A Series that was numbered afresh says nothing by its index.
            is_renumbered = isinstance(answer.index, pd.RangeIndex)
            answer = answer if is_renumbered else answer[handed.index]
        scores = np.asarray(answer, dtype=float)
        if scores.shape != (len(handed),) or not np.isfinite(scores).all():
            raise RankwrightError("predict must give a finite score for each row of the table.")
        by_item = scores[turn_of]
        return lambda sets: np.take_along_axis(sets, np.argsort(-by_item[sets], kind="stable"), 1)

    def _order(self, model: Any, items: Array) -> Array:
        order = self.items.index.get_indexer(pd.Index(list(model.order(self.items.iloc[items]))))
        if sorted(order) != sorted(items):
            raise RankwrightError("order must give each name in the table's index exactly once.")
        return order

    def tally(self, predicted: Array) -> Tally:
        whole = self.rankings.spelled_out()
        owners = whole.owners
        tallies = []
        rows = []
        for entries in _entries_by_length(whole):
            rows.append(owners[entries[:, 0]])
            weights = whole.weights[rows[-1]]
            tallies.append(Tally.of(whole.places[entries], predicted[entries], weights))
        return Tally.joined(tallies).by_group(np.concatenate(rows), len(whole))

    def table(self, predicted: Array, keys: dict[str, Array]) -> pd.DataFrame:
        whole = self.rankings.spelled_out()
        return pd.DataFrame(
            {
                **{name: values[whole.owners] for name, values in keys.items()},
                "ranking": self.numbers[whole.owners],
                "item": self.items.index[whole.listed],
                "given": whole.places,
                "rank": predicted,
            }
        )


def on_unseen_items(
    split: Split, clean: OrderingProblem, damaged: OrderingProblem, rng: np.random.Generator
) -> list[Fold[OrderingProblem]]:
    """Half the people on half the items, and the others on the others.

    There is no fold if either part is left without a pair.
    """
    is_known = _random_half(len(clean.items), rng)
    stays_known = damaged.items.index.isin(clean.items.index[is_known])
    people, person_of = np.unique(clean.units, return_inverse=True)
    trains = _random_half(len(people), rng)[person_of]
    training = damaged.take(np.flatnonzero(trains)).among(stays_known)
    asked = clean.take(np.flatnonzero(~trains)).among(~is_known)
    have_pairs = training.rankings.informative.any() and asked.rankings.informative.any()
    return [Fold(split, training, asked)] if have_pairs else []


def _random_half(size: int, rng: np.random.Generator) -> Array:
    return rng.permutation(size) < size // 2


def _ranks_in(sets: Array, sorted_sets: Array) -> Array:
    """The place that each item of each set has in its sorted set."""
    ranks = np.empty_like(sets)
    np.put_along_axis(ranks, sets.argsort(axis=1), sorted_sets.argsort(axis=1) + 1, axis=1)
    return ranks


def _entries_by_length(rankings: Rankings) -> list[Array]:
    """For each length, the ranking × place entry numbers of the rankings that long."""
    lengths = rankings.lengths
    return [
        rankings.offsets[:-1][lengths == length, None] + np.arange(length)
        for length in np.unique(lengths[lengths > 0])
    ]
