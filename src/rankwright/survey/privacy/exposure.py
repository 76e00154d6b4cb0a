"""Could a reader add and subtract the published figures until only a few people are left?

Each figure is close to a weighted sum of people's answers. The total gives everybody weight 1, a
group gives its members 1 and the others 0, and a covariate's effect weights people by their value.
A *combination* multiplies each figure by a *factor* and adds them up, so it is such a sum too. For
example, the total minus all the shown groups leaves the people who are in none of them.

Scale a combination so that it gives some person weight 1. Its *size* is then the sum of all the
people's weights, without their signs. A group of five has size 5. A combination *exposes* that
person if it is smaller than the smallest group that may be shown.

The search works on *cells*. A cell is a set of rows, such as rankings, that have the same weight in
every figure.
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
# A combination uses a figure if that figure adds more than this to some cell's weight.
_LEAST_CONTRIBUTION = 0.01


class Exposure(NamedTuple):
    """A combination of figures that exposes someone.

    Attributes:
        figures: A mask of the figures that it uses.
        cells: A mask of the cells that it gives much weight to.
    """

    figures: Array
    cells: Array


class _Members(NamedTuple):
    """This lists the *memberships*: one for each person in each of their cells.

    Attributes:
        cell: The cell of each membership.
        person: The person of each membership.
        heads: How many people each person stands for. It is indexed by person, not by membership.
    """

    cell: Array
    person: Array
    heads: Array

    def by_person(self, values: Array) -> Array:
        """Return for each membership the sum of the values of all that person's memberships."""
        return np.asarray(np.bincount(self.person, values)[self.person])


def find_exposure(weights: Any, cell: Array, crowd: Crowd) -> Exposure | None:
    """Return a combination of the figures that exposes someone, or None if there is none.

    Args:
        weights: A sparse matrix of the weight of each cell (a row) in each figure (a column).
        cell: The cell of each row of the data. A row is a ranking or a respondent.
        crowd: Who gave each of those rows, and the size of the smallest group that may be shown.
    """
    pairs = pd.DataFrame({"cell": cell, "person": crowd.person}).drop_duplicates()
    members = _Members(pairs["cell"].to_numpy(), pairs["person"].to_numpy(), crowd.heads)
    heads = crowd.heads[members.person]
    small_cells = np.flatnonzero(np.bincount(members.cell, heads) < crowd.least)
    if not len(small_cells):
        return None
    # A person who is in several cells must count only once.
    cell_heads = np.bincount(members.cell, heads / members.by_person(np.ones(len(heads))))
    gram = weighted_gram(weights, cell_heads)
    needed = np.flatnonzero(independent_columns(gram))
    independent = weights[:, needed]
    inverse = np.linalg.inv(gram[np.ix_(needed, needed)])
    for target in _doubtful(independent, inverse, cell_heads, small_cells, crowd.least):
        factors = _exposing_factors(independent, members, target, crowd.least)
        if factors is not None:
            largest_weights = abs(independent).max(axis=0).toarray()
            used = needed[np.abs(factors) * largest_weights > _LEAST_CONTRIBUTION]
            by_cell = np.abs(independent @ factors)
            return Exposure(np.isin(np.arange(len(gram)), used), by_cell >= by_cell.max() / 2)
    return None


def _doubtful(
    weights: Any, inverse: Array, cell_heads: Array, cells: Array, least: int
) -> list[int]:
    """Return the `cells` that two quick checks cannot show to be safe, the riskiest first.

    Let nⱼ be the number of people in cell j, and H the hat matrix of a regression on the figures.
    The weights v of any combination satisfy vᵢ = Σⱼ nⱼ Hᵢⱼ vⱼ. If its largest weight is vᵢ = 1,
    that gives two lower bounds on its size:

        1 / Hᵢᵢ    and    nᵢ + (1 − nᵢ Hᵢᵢ) / (the largest |Hᵢⱼ| of any other cell j)

    Cell i is safe if either bound is above `least` − 1.
    """
    leverages = {}
    for run in slices(len(cells), weights.shape[1]):
        rows = weights[cells[run]].toarray()
        diagonal = (rows @ inverse * rows).sum(axis=1)
        for number in np.flatnonzero(diagonal * (least - 1) > 1 - _TRACE):
            target = int(cells[run][number])
            on_others = np.abs(weights @ (inverse @ rows[number]))
            on_others[target] = 0
            left_to_others = 1 - cell_heads[target] * diagonal[number]
            if left_to_others <= (least - 1 - cell_heads[target]) * on_others.max() + _TRACE:
                leverages[target] = diagonal[number]
    return sorted(leverages, key=lambda target: -leverages[target])


def _exposing_factors(weights: Any, members: _Members, target: int, least: int) -> Array | None:
    """Search for the smallest combination that gives a cell weight 1, and return its factors.

    The search is by iteratively reweighted least squares. Each step also gives a lower bound on
    the size. It returns None once that rules out any combination of fewer than `least` people.
    """
    of_target = weights[[target]].toarray()[0]
    heads = members.heads[members.person]
    # A person in several cells counts only with the largest of those cells' weights, which least
    # squares cannot express. So each person is split among their cells in `portions` that sum to 1,
    # and every step shifts the portions toward the cell with the largest weight.
    portions = np.ones(len(heads))
    person_weights = np.ones(len(members.heads))
    for _ in range(MOST_STEPS):
        portions /= members.by_person(portions)
        penalties = portions / np.maximum(person_weights, _TRACE)[members.person]
        gram = weighted_gram(weights, np.bincount(members.cell, heads * penalties))
        factors: Array = np.linalg.solve(gram, of_target)
        factors /= factors @ of_target
        by_membership = np.abs(weights @ factors)[members.cell]
        person_weights = np.zeros(len(members.heads))
        np.maximum.at(person_weights, members.person, by_membership)
        if members.heads @ person_weights < least - 0.5:
            break
        lower_bound = (
            heads
            @ (penalties * by_membership**2)
            / members.by_person(penalties * by_membership).max()
        )
        if lower_bound > (least - 1) * 1.001:
            return None
        portions = np.maximum(portions * by_membership, _TRACE**2)
    return factors
