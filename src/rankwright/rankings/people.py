"""This module works out who gave the rankings, and how many independent people they represent."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings


@dataclass(frozen=True)
class Respondents:
    """Numbers the respondents of some rankings from 0, without gaps.

    Attributes:
        of_ranking: The number of each ranking's respondent.
        weights: The mean weight of each respondent's rankings.
    """

    of_ranking: Array
    weights: Array

    @classmethod
    def of(cls, rankings: Rankings) -> Respondents:
        _, of_ranking = np.unique(rankings.respondents, return_inverse=True)
        total_weights = np.bincount(of_ranking, rankings.weights)
        return cls(of_ranking, total_weights / np.bincount(of_ranking))


@dataclass(frozen=True)
class Units:
    """Holds a division of the rankings into sampling units, among which a variance is measured.

    `of` makes each respondent a unit. If one respondent gave all the rankings, each ranking is a
    unit, and the errors then describe only that respondent. `Clustering` adds the prompts.

    Attributes:
        of_ranking: The number of each ranking's unit.
        copies: Each unit's frequency weight: how many people gave these same answers.
    """

    of_ranking: Array
    copies: Array

    @classmethod
    def of(cls, rankings: Rankings) -> Units:
        respondents = Respondents.of(rankings)
        if len(respondents.weights) == 1:
            respondents = Respondents(np.arange(len(rankings)), rankings.weights)
        # Counts that differ within a respondent say how often that one person gave each answer.
        is_constant_within_respondent = np.allclose(
            rankings.weights, respondents.weights[respondents.of_ranking]
        )
        if rankings.weight_kind == "frequency" and is_constant_within_respondent:
            return cls(respondents.of_ranking, np.maximum(respondents.weights, 1e-300))
        return cls(respondents.of_ranking, np.ones(len(respondents.weights)))

    @property
    def one_ranking_each(self) -> bool:
        return len(self.copies) == len(self.of_ranking)

    def per_copy(self, weights: Array) -> Array:
        """Divide each ranking's weight by the number of copies of its unit."""
        shares: Array = weights / self.copies[self.of_ranking]
        return shares

    def summing(self, weights: Array) -> Any:
        """Return the sparse matrix that sums one copy of each unit's rankings with these weights.

        It has one row per unit and one column per ranking.
        """
        cells = (self.of_ranking, np.arange(len(weights)))
        return scipy.sparse.csr_array((self.per_copy(weights), cells))


def effective_size(weights: Array, copies: Array | float = 1.0) -> float:
    """Return Kish's (1965) effective sample size (Σw)² / Σw², counting each w `copies` times."""
    relative = weights / weights.max()
    of_all_copies = relative * copies
    return float(of_all_copies.sum() ** 2 / (of_all_copies @ relative))


def on_effective_scale(rankings: Rankings) -> Rankings:
    """Rescale sampling weights so that the respondents' weights sum to the effective sample size.

    A prior is then weighed against as much evidence as the sample really holds, whatever scale the
    user's weights had. Frequency weights are left unchanged.
    """
    if rankings.weight_kind == "frequency":
        return rankings
    weights = Respondents.of(rankings).weights
    scaled = rankings.weights * (effective_size(weights) / weights.sum())
    # Rounding to single precision removes the tiny differences that depend on the original scale.
    # The search for segments could otherwise magnify them.
    return rankings.reweighted(scaled.astype(np.float32).astype(float))


def head_counts(rankings: Rankings) -> Array:
    """Return how many answers each row represents: its frequency weight, or else 1."""
    return rankings.weights if rankings.weight_kind == "frequency" else np.ones(len(rankings))


def heads_of(rankings: Rankings) -> Array:
    """Return how many people each respondent represents: their frequency weight, or else 1."""
    n_respondents = len(np.unique(rankings.respondents))
    return Units.of(rankings).copies if n_respondents > 1 else np.ones(1)


def people_who_saw(rankings: Rankings) -> Array:
    """Return, for each item, how many people compared it with another item."""
    n_people = heads_of(rankings)
    if rankings.unranked == "below":
        return np.full(rankings.n_items, n_people.sum())
    person = Respondents.of(rankings).of_ranking[rankings.owners]
    seen = scipy.sparse.csr_array(
        (np.ones(len(person), dtype=bool), (person, rankings.listed)),
        (len(n_people), rankings.n_items),
    )
    return np.asarray(n_people @ seen)
