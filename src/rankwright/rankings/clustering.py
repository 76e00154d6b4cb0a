"""This module says which rankings depend on each other, for every standard error and test.

Two rankings are dependent if one person gave both, or if both are about one prompt. Where judges
and prompts are crossed, a variance is measured three times: among the judges, among the prompts,
and among the cells of one judge and one prompt. The first two both include the third, so it is
subtracted from their sum (Cameron, Gelbach and Miller 2011).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units


@dataclass(frozen=True)
class Clustering:
    """Holds the divisions of the rankings into units, among which a variance is measured.

    Attributes:
        divisions: Either one division, or three: by respondent, by prompt, and by both.
    """

    divisions: tuple[Units, ...]

    @classmethod
    def of(cls, rankings: Rankings) -> Clustering:
        people = Units.of(rankings)
        prompt_numbers, prompt = np.unique(rankings.prompts, return_inverse=True)
        n_prompts = len(prompt_numbers)
        if n_prompts < 2:  # the results then describe that one prompt
            return cls((people,))
        prompts = Units(prompt, np.ones(n_prompts))
        cell_numbers, cell = np.unique(people.of_ranking * n_prompts + prompt, return_inverse=True)
        cells = Units(cell, people.copies[cell_numbers // n_prompts])
        # If one division lies within the other, the coarser one covers all the dependence.
        if len(cell_numbers) == len(people.copies):
            return cls((prompts,))
        if len(cell_numbers) == n_prompts and np.all(cells.copies == 1):
            return cls((people,))
        return cls((people, prompts, cells))

    @property
    def ways(self) -> tuple[Units, ...]:
        """The divisions that were sampled, which the cells were not."""
        return self.divisions[:2]

    def take(self, rows: Array) -> Clustering:
        """Select rankings by their numbers. Every unit keeps its number."""
        return Clustering(
            tuple(replace(units, of_ranking=units.of_ranking[rows]) for units in self.divisions)
        )


def joint_covariance(by_division: Sequence[Array]) -> Array:
    """Combine what was measured in each division of a `Clustering`."""
    if len(by_division) == 1:
        return by_division[0]
    by_respondent, by_prompt, by_cell = by_division
    return np.asarray(by_respondent + by_prompt - by_cell)


def joint_variances(by_division: Sequence[Array]) -> Array:
    """Combine variances in the same way. The difference is noisy, so none may fall by it."""
    return np.asarray(np.max([joint_covariance(by_division), *by_division[:2]], axis=0))
