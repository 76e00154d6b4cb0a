"""This module computes a batch's Plackett-Luce likelihood under all clusters' scores at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import DTypeLike

from rankwright.arrays import Array
from rankwright.fitting.blocks import Block
from rankwright.fitting.stages import worths_of
from rankwright.rankings.data import Rankings

# The table of `ByTable` grows with the square of the number of labels.
MOST_LABELS_IN_A_TABLE = 32
# Log-worths are kept this close to zero, so that a product of four totals fits in float32.
SCORE_REACH = 17.5
TOTALS_PER_LOGARITHM = 4


class ByCluster(NamedTuple):
    """Holds the likelihood of a batch of rankings under each cluster's scores.

    Attributes:
        log_likelihoods: The log-likelihoods, with one row per cluster and one column per ranking.
        gradient: A function that takes a weight for each of those log-likelihoods. It returns the
            gradient of their weighted sum with respect to the scores, with one row per label and
            one column per cluster.
    """

    log_likelihoods: Array
    gradient: Callable[[Array], Array]


class BatchLikelihood(Protocol):
    def __call__(self, scores: Array, /) -> ByCluster:
        """Evaluate the batch for scores with one row per label and one column per cluster."""


def batch_likelihood(rankings: Rankings, rows: Array) -> BatchLikelihood:
    """Return the likelihood of the given rows, using the faster `ByTable` where it applies."""
    block = Block.of(rankings, rows)
    if block.ties or block.n_items > MOST_LABELS_IN_A_TABLE:
        return ByStages(block)
    return ByTable.of(block)


@dataclass(frozen=True)
class ByStages:
    """Computes the likelihood of any rankings, with the general code in `fitting`."""

    block: Block

    def __call__(self, scores: Array) -> ByCluster:
        worths = worths_of(scores)
        stages = self.block.stages(worths)
        return ByCluster(
            stages.log_likelihoods().T,
            lambda weights: self.block.gradient(stages, worths, weights.T),
        )


@dataclass(frozen=True)
class ByTable:
    """Computes the likelihood of untied rankings of few labels by matrix products.

    It uses a 0/1 table of the labels on offer in each choice:

        log Pr(ranking) = Σ scores of the winners − Σ over choices of log(total worth on offer)

    Attributes:
        wins: 1 where the label won a choice, with one row per label and one column per ranking.
        offers: In how many of the ranking's choices the label was on offer, in the same shape.
        n_choices: The number of choices in each ranking.
    """

    wins: Array
    offers: Array
    n_choices: Array

    @classmethod
    def of(cls, block: Block) -> ByTable:
        n_places, n_rankings = block.items.shape
        n_choices = block.chosen.sum(axis=0).astype(np.int8)
        cells = (block.items, np.arange(n_rankings))
        wins = np.zeros((block.n_items + 1, n_rankings), dtype=np.float32)
        wins[cells] = block.chosen
        offers = np.zeros(wins.shape, dtype=np.int8)
        if block.top_k:
            offers[:] = n_choices
        offers[cells] = np.minimum(np.arange(1, n_places + 1)[:, None], n_choices)
        return cls(wins[:-1], offers[:-1], n_choices)

    def __call__(self, scores: Array) -> ByCluster:
        centred = np.maximum(scores - (scores.max(axis=0) - SCORE_REACH), -SCORE_REACH)
        worths = np.ones((len(scores) + 1, scores.shape[1]), dtype=scores.dtype)
        np.exp(centred, out=worths[:-1])
        on_offer = self._on_offer(scores.dtype)
        totals = worths.T @ on_offer  # indexed by choice, cluster and ranking
        log_likelihoods = centred.T @ self.wins
        for first in range(0, len(totals), TOTALS_PER_LOGARITHM):
            log_likelihoods -= np.log(totals[first : first + TOTALS_PER_LOGARITHM].prod(axis=0))

        def gradient(weights: Array) -> Array:
            exposure = (on_offer @ (weights / totals).transpose(0, 2, 1)).sum(axis=0)
            slopes: Array = self.wins @ weights.T - (worths * exposure)[:-1]
            return slopes

        return ByCluster(log_likelihoods, gradient)

    def _on_offer(self, precision: DTypeLike) -> Array:
        """Return 1 where a label is on offer, indexed by choice, label and ranking.

        After its last choice, a ranking offers only a dummy label of worth 1, which adds log 1 = 0.
        """
        choice = np.arange(self.n_choices.max(), dtype=np.int8)[:, None]
        n_labels, n_rankings = self.offers.shape
        on_offer = np.empty((len(choice), n_labels + 1, n_rankings), dtype=precision)
        on_offer[:, :-1] = choice[:, None] < self.offers
        on_offer[:, -1] = choice >= self.n_choices
        return on_offer
