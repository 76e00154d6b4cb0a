"""This module computes the Plackett-Luce likelihood of a ranking as a series of choices.

An item's *worth* is exp(score). At each place, or *stage*, one of the remaining items is chosen
with a chance proportional to its worth:

    Pr(order) = ∏ over places of (worth at the place) / (total worth from that place down)

Arrays have one row per place and one column per ranking, so that sums over places add whole rows. A
third axis, if there is one, holds the components of a mixture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.ties import (
    TieTerms,
    pair_gradients,
    pair_log_probabilities,
    tie_hessians,
    tie_terms,
)

# For each precision: the floor on a score relative to the best, and the far smaller worth of
# padding.
_LOWEST_SCORE = {np.float64: -280.0, np.float32: -35.0}
_PADDING_WORTH = {np.float64: 1e-150, np.float32: 1e-23}
_FURTHEST_SINGLE = 35.0
_LEAST_PRODUCT = 1e-290


def running_sums(values: Array) -> Array:
    """Return cumulative sums down the first axis, several times faster than cumsum on wide rows."""
    if values[0].size < 128:
        return values.cumsum(axis=0)
    sums = np.empty_like(values)
    sums[0] = values[0]
    for place in range(1, len(values)):
        np.add(sums[place - 1], values[place], out=sums[place])
    return sums


def worths_of(scores: Array) -> Array:
    """Return exp(score − highest score), with an extra last row of negligible worth for padding."""
    precision = scores.dtype.type
    worths = np.empty((len(scores) + 1, *scores.shape[1:]), dtype=precision)
    np.exp(np.maximum(scores - scores.max(axis=0), _LOWEST_SCORE[precision]), out=worths[:-1])
    worths[-1] = _PADDING_WORTH[precision]
    return worths


def single_worths(scores: Array) -> Array:
    """Return worths like `worths_of`, but faster, for float32 scores that lie around zero."""
    worths = np.empty((len(scores) + 1, *scores.shape[1:]), dtype=np.float32)
    np.clip(scores, -_FURTHEST_SINGLE, _FURTHEST_SINGLE, out=worths[:-1])
    np.exp(worths[:-1], out=worths[:-1])
    worths[-1] = _PADDING_WORTH[np.float32]
    return worths


def is_within_single(worths: Array) -> Array:
    """Return a mask of the `single_worths` that were not clipped, without the padding's row."""
    highest = np.exp(_FURTHEST_SINGLE - 1e-3)
    return np.asarray((worths[:-1] < highest) & (worths[:-1] > 1 / highest))


class Stages:
    """Computes the log-likelihood and its derivatives from the successive choices of some rankings.

    Args:
        worths: The worth of the item at each place.
        chosen: The weight of the choice made at each place. It is 0 at the last place and at
            padding.
        rest: For each top-k ranking, the total worth of its unlisted items, which are in every
            choice.
        is_unweighted: Whether `chosen` holds only 0 and 1.

    Attributes:
        remaining: The total worth from each place down.
        wins: How many choices the item at each place won. This is `chosen` unless there are ties.
        choices: How many choices were made among the items from each place down.
    """

    def __init__(
        self, worths: Array, chosen: Array, rest: Array | None = None, is_unweighted: bool = False
    ) -> None:
        self.is_unweighted = is_unweighted
        self.worths = worths
        self.chosen = chosen
        self.remaining = running_sums(worths[::-1])[::-1]
        if rest is not None:
            self.remaining += rest
        self.wins = chosen
        self.choices = chosen

    @cached_property
    def exposure(self) -> Array:
        """Return Σ choices / remaining, summed from the first place down to each place.

        An item's worth times its exposure is the number of choices that it is expected to win.
        """
        return running_sums(self.choices / self.remaining)

    def reach(self) -> Array:
        """Return Σ choices / remaining², summed from the first place down to each place.

        The Hessian's entry for two places i < j is reach[i] × worths[i] × worths[j].
        """
        return running_sums(self.choices / self.remaining / self.remaining)

    def log_likelihoods(self) -> Array:
        """Return the log-likelihood of each ranking."""
        chances = self.worths / self.remaining
        if self.is_unweighted and chances.dtype == np.float64:
            # One logarithm for each ranking is far quicker than one for each place.
            products = np.maximum(chances, 1 - self.chosen).prod(axis=0)
            if products.min(initial=1) > _LEAST_PRODUCT:
                return np.asarray(np.log(products))
        terms = np.log(chances)
        terms *= self.chosen
        total: Array = terms.sum(axis=0)
        return total

    def gradient(self) -> Array:
        """Return the derivative of each ranking's log-likelihood by the score at each place."""
        slopes: Array = self.wins - self.worths * self.exposure
        return slopes

    def information(self) -> Array:
        """Return minus the Hessian of each log-likelihood, indexed by ranking, place and place."""
        return self._from_reach(self.reach())

    def _from_reach(self, reach: Array) -> Array:
        place = np.arange(len(reach))
        worths = self.worths.T
        # Two places share the choices up to the earlier one.
        information: Array = reach.T[:, np.minimum.outer(place, place)]
        information *= -worths[:, :, None]
        information *= worths[:, None, :]
        information[:, place, place] += worths * self.exposure.T
        return information


@dataclass(frozen=True)
class Ties:
    """Locates ties of one size that have at least one item below them.

    Attributes:
        places: The row indexes of the tied items, with one row per tied item and one column per
            tie.
        rankings: The column index of each tie's ranking.
        is_everywhere: Whether every ranking has exactly one of these ties, and at the same places.
            That is usual in MaxDiff, and lets quick slices stand in for the indexes.
    """

    places: Array
    rankings: Array
    is_everywhere: bool

    @cached_property
    def at_tied(self) -> Any:
        """The index of the tied items, in an array with a row for each place."""
        if self.is_everywhere:
            return slice(self.places[0, 0], self.below[0])
        return self.places, self.rankings

    @cached_property
    def at_next(self) -> Any:
        """The index of the place that follows each tie, likewise."""
        return self.below[0] if self.is_everywhere else (self.below, self.rankings)

    @property
    def below(self) -> Array:
        """Return the place that follows each tie."""
        following: Array = self.places[-1] + 1
        return following


class TiedStages(Stages):
    """Extends `Stages` to ties, by summing the probability over all orders of the tied items.

    `chosen` is 0 within a tie. In the gradient, each tied item wins a fraction of a choice against
    the items below the tie.
    """

    def __init__(self, worths: Array, chosen: Array, ties: Sequence[Ties]) -> None:
        super().__init__(worths, chosen, is_unweighted=True)
        self.ties = ties
        self.wins = np.broadcast_to(chosen, worths.shape).astype(worths.dtype)
        self.choices = self.wins.copy()
        self._ratios_by_size: dict[int, Array] = {}
        self._terms_by_size: dict[int, TieTerms] = {}
        for tie in ties:
            is_pair = len(tie.places) == 2
            parts_won = pair_gradients(self._ratios(tie)) if is_pair else self._terms(tie).gradient
            self.wins[tie.at_tied] = parts_won
            self.choices[tie.at_next] += parts_won.sum(axis=0)

    def _ratios(self, tie: Ties) -> Array:
        """Return each tied item's worth divided by the total worth below its tie."""
        size = len(tie.places)
        if size not in self._ratios_by_size:
            below = self.remaining[tie.at_next]
            self._ratios_by_size[size] = self.worths[tie.at_tied] / below
        return self._ratios_by_size[size]

    def _terms(self, tie: Ties) -> TieTerms:
        """Return the ties' log-probabilities and gradients, computing them on first use."""
        size = len(tie.places)
        if size not in self._terms_by_size:
            ratios = self._ratios(tie).astype(float)
            log_probability, gradient = tie_terms(ratios.reshape(size, -1))
            self._terms_by_size[size] = TieTerms(
                log_probability.reshape(ratios.shape[1:]), gradient.reshape(ratios.shape)
            )
        return self._terms_by_size[size]

    def log_likelihoods(self) -> Array:
        total = super().log_likelihoods()
        for tie in self.ties:
            if len(tie.places) == 2:
                values = pair_log_probabilities(self._ratios(tie))
            else:
                values = self._terms(tie).log_probability
            if tie.is_everywhere:
                total += values
            else:
                np.add.at(total, tie.rankings, values.astype(total.dtype))
        return total

    def information(self) -> Array:
        """Return minus the Hessians, by the chain rule on log rᵢ = log wᵢ − log(worth below)."""
        hessians = [tie_hessians(self._ratios(tie)) for tie in self.ties]
        choices = self.choices.copy()
        for tie, hessian in zip(self.ties, hessians, strict=True):
            choices[tie.at_next] += hessian.sum(axis=(1, 2))
        information = self._from_reach(running_sums(choices / self.remaining / self.remaining))

        place = np.arange(len(self.worths))
        for tie, hessian in zip(self.ties, hessians, strict=True):
            tied = tie.places.T
            ranking = tie.rankings[:, None]
            information[ranking[:, None], tied[:, :, None], tied[:, None, :]] -= hessian
            worths_below = self.worths.T[tie.rankings] * (place >= tie.below[:, None])
            shares_below = worths_below / self.remaining[tie.at_next][:, None]
            across = hessian.sum(axis=2)[:, :, None] * shares_below[:, None, :]
            information[ranking, tied, :] += across
            information[ranking, :, tied] += across
        return information
