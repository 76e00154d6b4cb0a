"""This module pads rankings to a common length, so that their stages are computed together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, slices
from rankwright.fitting.stages import Stages, TiedStages, Ties, running_sums
from rankwright.rankings.data import Rankings


class GradientParts(NamedTuple):
    """Holds each ranking's gradient as `listed` at its places minus `exposure` × every worth.

    This form avoids a pass over all items for each top-k ranking. For other rankings, `exposure` is
    None.
    """

    listed: Array
    exposure: Array | None


@dataclass(frozen=True, eq=False)
class Block:
    """Holds some rankings in arrays with one row per place and one column per ranking.

    Attributes:
        rows: The rankings' row numbers.
        items: The item at each place. The number `n_items` marks padding.
        chosen: 1 at each place that has some item below it, and otherwise 0.
        weights: The rankings' weights, times `portion`.
        ties: The ties that have some item below them, grouped by size.
        n_items: The number of items.
        top_k: Whether absent items take part in every choice.
        portion: The share of each ranking in this block. It is ½ for each direction of a draw.
    """

    rows: Array
    items: Array
    chosen: Array
    weights: Array
    ties: list[Ties]
    n_items: int
    top_k: bool
    portion: float = 1.0

    @classmethod
    def of(cls, rankings: Rankings, rows: Array) -> Block:
        items, places = rankings.padded(rows)
        top_k = rankings.unranked == "below"
        above_absent = top_k & (rankings.lengths[rows] < rankings.n_items)
        chosen = (places > 0) & ((places < places.max(axis=0)) | above_absent)
        ties = _ties_in(places, chosen)
        if ties and top_k:
            spelled_out = rankings.take(rows).spelled_out()
            return replace(cls.of(spelled_out, np.arange(len(rows))), rows=rows)
        weights = rankings.weights[rows]
        return cls(rows, items, chosen.astype(np.float32), weights, ties, rankings.n_items, top_k)

    @cached_property
    def _chosen_alone(self) -> Array:
        alone = self.chosen.copy() if self.ties else self.chosen
        for tie in self.ties:
            alone[tie.at_tied] = 0
        return alone

    def stages(self, worths: Array) -> Stages:
        """Return the stages for worths from `worths_of`, which may have a column per component."""
        listed = worths.take(self.items, axis=0)
        chosen = self._chosen_alone if worths.ndim == 1 else self._chosen_alone[..., None]
        if self.ties:
            return TiedStages(listed, chosen, self.ties)
        if not self.top_k:
            return Stages(listed, chosen, is_unweighted=True)
        rest = np.maximum(worths.sum(axis=0) - listed.sum(axis=0), 0)
        return Stages(listed, chosen, rest, is_unweighted=True)

    def by_item(self, values: Array) -> Array:
        """Sum values that are laid out like `items` into one total per item."""
        if values.ndim == 2:
            totals = np.zeros(self.n_items + 1)
            # On float64 alone, this takes two thirds of the time of `bincount`.
            np.add.at(totals, self.items.ravel(), values.ravel().astype(float, copy=False))
            return totals[:-1]
        return np.asarray(self._gather @ values.reshape(self.items.size, -1))[:-1]

    @cached_property
    def _gather(self) -> Any:
        size = self.items.size
        csc_arrays = (np.ones(size, dtype=np.float32), self.items.ravel(), np.arange(size + 1))
        return sparse.csc_array(csc_arrays, shape=(self.n_items + 1, size))

    def gradient_parts(self, stages: Stages) -> GradientParts:
        if not self.top_k:
            return GradientParts(stages.gradient(), None)
        exposure = (stages.chosen / stages.remaining).sum(axis=0)
        return GradientParts(stages.gradient() + stages.worths * exposure, exposure)

    def gradient(self, stages: Stages, worths: Array, weights: Array) -> Array:
        """Return the gradient of the weighted sum of log-likelihoods, by each item's score."""
        listed, exposure = self.gradient_parts(stages)
        listed *= weights
        slopes = self.by_item(listed)
        if exposure is not None:
            slopes -= worths[:-1] * (weights * exposure).sum(axis=0)
        return slopes

    def slopes(self, worths: Array) -> Array:
        """Return the `gradient` under the block's own weights, for one worth per item."""
        stages = self.stages(worths)
        if self.ties or self.top_k:
            return self.gradient(stages, worths, self.weights)
        # The wins are the same at every step, and an item's worth is common to all its entries.
        choices, wins = self._weighted_wins
        exposure = self.by_item(running_sums(choices / stages.remaining))
        return np.asarray(wins - worths[:-1] * exposure)

    @cached_property
    def _weighted_wins(self) -> tuple[Array, Array]:
        """The weight of the choice at each place, and the total weight that each item won."""
        choices = self.chosen * self.weights
        return choices, self.by_item(choices)


def blocks_of(rankings: Rankings) -> Iterator[Block]:
    """Yield blocks of all informative rankings. A draw is in two blocks, as half a win each way."""
    plain = rankings.informative
    if rankings.unranked == "below":
        # Top-k rankings with ties must list their absent items, so they go in smaller blocks.
        tied = np.flatnonzero(plain & rankings.tied_above_last)
        plain[tied] = False
        for chunk in slices(len(tied), rankings.n_items**2):
            yield Block.of(rankings, tied[chunk])
    for rows in rankings.batches(plain):
        yield Block.of(rankings, rows)
    for rows in rankings.batches(rankings.drawn):
        items = rankings.padded(rows).items
        first_wins = np.repeat(np.array([[1], [0]], dtype=np.float32), len(rows), axis=1)
        halves = rankings.weights[rows] / 2
        for order in (items, items[::-1]):
            yield Block(rows, order, first_wins, halves, [], rankings.n_items, False, portion=0.5)


def _ties_in(places: Array, chosen: Array) -> list[Ties]:
    continues_tie = chosen[1:] & (places[1:] == places[:-1])
    if not continues_tie.any():
        return []
    _, ranking = np.nonzero(continues_tie)
    first_place = places[1:][continues_tie] - 1
    n_rankings = places.shape[1]
    starts, further_items = np.unique(first_place * n_rankings + ranking, return_counts=True)
    ties = []
    for count in np.unique(further_items):
        first, rankings = np.divmod(starts[further_items == count], n_rankings)
        is_everywhere = len(rankings) == n_rankings and not np.ptp(first)
        ties.append(Ties(first + np.arange(count + 1)[:, None], rankings, is_everywhere))
    return ties
