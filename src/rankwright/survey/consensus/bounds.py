"""This module says which figures the rankings bound, when some items always or never win.

If Lemon never beat another item, the rankings show that its score is low, but not how low. The
weak prior still gives it a finite score and error. One end of that interval comes from the answers,
but the other comes from the prior alone. So that end is left open, and no test may rest on it.

In general, item a's lead over item b has a lower bound only if a chain of wins leads from a to b.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.estimation import ScoreFit
from rankwright.rankings.pairs import components


class Ends(NamedTuple):
    """This holds masks of the figures that the rankings bound from below, and from above."""

    has_floor: Array
    has_ceiling: Array

    @property
    def open_sides(self) -> Array:
        """The column `unbounded`: "below", "above", "both", or missing."""
        sides = np.array(["both", "above", "below", np.nan], dtype=object)
        return np.asarray(sides[self.has_floor + 2 * self.has_ceiling])


@dataclass(frozen=True)
class Bounds:
    """This holds the chains of wins between the items.

    Attributes:
        sets: The number of each item's set of linked items.
        leads_to: Whether a chain of wins leads from the row's item to the column's, or they are
            the same item.
    """

    sets: Array
    leads_to: Array

    @classmethod
    def of(cls, fit: ScoreFit) -> Bounds:
        return cls.of_counts(fit.counts) if fit.penalty else cls.closed(fit.groups)

    @classmethod
    def of_counts(cls, counts: Array) -> Bounds:
        """Return the bounds, given the rankings' `pair_counts`."""
        # Items that lead to each other both ways are merged first, which leaves a small graph.
        merged = components(counts, strong=True)
        winner, loser = np.nonzero(counts)
        has_won = np.zeros((merged.max() + 1,) * 2, dtype=bool)
        has_won[merged[winner], merged[loser]] = True
        steps = sparse.csgraph.shortest_path(sparse.csr_array(has_won), unweighted=True)
        return cls(components(counts), np.isfinite(steps)[np.ix_(merged, merged)])

    @classmethod
    def closed(cls, sets: Array) -> Bounds:
        """Return the bounds of a fit in which every gap within a set is bounded."""
        return cls(sets, sets[:, None] == sets)

    @property
    def is_linked(self) -> Array:
        return np.asarray(self.sets[:, None] == self.sets)

    @property
    def centre(self) -> Array:
        """A mask of the items on which the scores are centred.

        They are each set's largest class of items whose gaps are all bounded, so an item that never
        won moves no other score. If no class is the largest, they are the whole set.
        """
        class_sizes = (self.leads_to & self.leads_to.T).sum(axis=1)
        largest = np.zeros(self.sets.max() + 1, dtype=int)
        np.maximum.at(largest, self.sets, class_sizes)
        is_in_largest = class_sizes == largest[self.sets]
        is_tied = np.bincount(self.sets, is_in_largest) > largest
        return np.asarray(is_in_largest | is_tied[self.sets])

    def of_scores(self, centre: Array | None = None) -> Ends:
        """Return the ends of the scores, if they are centred on the items of a mask."""
        is_rival = self.is_linked & (self.centre if centre is None else centre)
        return Ends(
            _leads_to_all(self.leads_to, is_rival), _leads_to_all(self.leads_to.T, is_rival)
        )

    def of_shares(self, counted: Array) -> Ends:
        """Return the ends of the shares among the `counted` items.

        A share could be 0 if any rival might be endlessly better, and 100 if none is bound to win
        sometimes.
        """
        is_rival = self.is_linked & counted & ~np.eye(len(counted), dtype=bool)
        has_ceiling = (self.leads_to.T & is_rival).any(axis=1) | ~is_rival.any(axis=1)
        return Ends(_leads_to_all(self.leads_to, is_rival), np.asarray(has_ceiling))


def _leads_to_all(leads_to: Array, is_rival: Array) -> Array:
    return np.asarray((leads_to | ~is_rival).all(axis=1))
