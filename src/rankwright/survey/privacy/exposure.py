"""Could a reader add and subtract the published figures until only a few people are left?

Each figure is close to a weighted sum of people's answers. The total gives everybody weight 1, a
group gives its members 1 and the others 0, and a covariate's effect weights people by their value.
Any combination of figures is such a sum too. For example, the total minus all the shown groups
leaves the people who are in none of them.

Scale a combination so that it gives some person weight 1. Its *size* is then the sum of all the
people's weights, without their signs. A group of five has size 5. A combination *exposes* that
person if it is smaller than the smallest group that may be shown.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices
from rankwright.fitting.covariance import weighted_gram
from rankwright.fitting.design import independent_columns
from rankwright.survey.privacy.crowd import Crowd

MOST_STEPS = 60
# A weight below this counts as none.
_TRACE = 1e-7
_LEAST_FACTOR = 0.01


class Exposure(NamedTuple):
    """A combination of figures that exposes someone.

    Attributes:
        figures: A mask of the figures that it uses.
        cells: A mask of the cells that it gives much weight to.
    """

    figures: Array
    cells: Array


class _Members(NamedTuple):
    """This lists each person in each of their cells. A person stands for `heads` people."""

    cell: Array
    person: Array
    heads: Array

    def by_person(self, values: Array) -> Array:
        """Return for each entry the sum of the values of that person's entries."""
        return np.asarray(np.bincount(self.person, values)[self.person])


def find_exposure(weights: Any, cell: Array, crowd: Crowd) -> Exposure | None:
    """Return a combination of the figures that exposes someone, or None if there is none.

    Args:
        weights: A sparse matrix of the weight of each cell (a row) in each figure (a column). A
            *cell* is a set of rankings that have the same weight in every figure.
        cell: The cell of each of the crowd's rows.
    """
    pairs = pd.DataFrame({"cell": cell, "person": crowd.person}).drop_duplicates()
    members = _Members(pairs["cell"].to_numpy(), pairs["person"].to_numpy(), crowd.heads)
    heads = crowd.heads[members.person]
    small_cells = np.flatnonzero(np.bincount(members.cell, heads) < crowd.least)
    if not len(small_cells):
        return None
    # A person who is in several cells must count only once.
    sizes = np.bincount(members.cell, heads / members.by_person(np.ones(len(heads))))
    gram = weighted_gram(weights, sizes)
    needed = np.flatnonzero(independent_columns(gram))
    independent = weights[:, needed]
    inverse = np.linalg.inv(gram[np.ix_(needed, needed)])
    for target in _doubtful(independent, inverse, sizes, small_cells, crowd.least):
        factors = _exposing_factors(independent, members, target, crowd.least)
        if factors is not None:
            largest_weights = abs(independent).max(axis=0).toarray()
            used = needed[np.abs(factors) * largest_weights > _LEAST_FACTOR]
            by_cell = np.abs(independent @ factors)
            return Exposure(np.isin(np.arange(len(gram)), used), by_cell >= by_cell.max() / 2)
    return None


def _doubtful(weights: Any, inverse: Array, sizes: Array, cells: Array, least: int) -> list[int]:
    """Return those of the cells that two quick lower bounds on the size fail to clear.

    Both use the hat matrix H of a regression on the figures. Every combination v has
    vᵢ = Σⱼ sizeⱼ Hᵢⱼ vⱼ, so it cannot be large in cell i and small everywhere else.
    """
    leverages = {}
    for run in slices(len(cells), weights.shape[1]):
        rows = weights[cells[run]].toarray()
        diagonal = (rows @ inverse * rows).sum(axis=1)
        for number in np.flatnonzero(diagonal * (least - 1) > 1 - _TRACE):
            target = int(cells[run][number])
            on_others = np.abs(weights @ (inverse @ rows[number]))
            on_others[target] = 0
            left_to_others = 1 - sizes[target] * diagonal[number]
            if left_to_others <= (least - 1 - sizes[target]) * on_others.max() + _TRACE:
                leverages[target] = diagonal[number]
    return sorted(leverages, key=lambda target: -leverages[target])


def _exposing_factors(weights: Any, members: _Members, target: int, least: int) -> Array | None:
    """Search for the smallest combination that gives a cell weight 1, and return its factors.

    The search is by iteratively reweighted least squares. Each step also gives a lower bound on
    the size. It returns None once that rules out any combination of fewer than `least` people.
    """
    of_target = weights[[target]].toarray()[0]
    heads = members.heads[members.person]
    # A person's weight is the largest that any of their cells has, so the focus moves to that one.
    focus = np.ones(len(heads))
    person_weights = np.ones(len(members.heads))
    for _ in range(MOST_STEPS):
        focus /= members.by_person(focus)
        penalties = focus / np.maximum(person_weights, _TRACE)[members.person]
        gram = weighted_gram(weights, np.bincount(members.cell, heads * penalties))
        factors: Array = np.linalg.solve(gram, of_target)
        factors /= factors @ of_target
        by_entry = np.abs(weights @ factors)[members.cell]
        person_weights = np.zeros(len(members.heads))
        np.maximum.at(person_weights, members.person, by_entry)
        if members.heads @ person_weights < least - 0.5:
            break
        lower_bound = (
            heads @ (penalties * by_entry**2) / members.by_person(penalties * by_entry).max()
        )
        if lower_bound > (least - 1) * 1.001:
            return None
        focus = np.maximum(focus * by_entry, _TRACE**2)
    return factors
