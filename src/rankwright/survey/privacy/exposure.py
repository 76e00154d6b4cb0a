"""Could a reader add and subtract the published figures until only a few people are left?

Each figure is close to a weighted sum of people's answers. The total gives everybody weight 1, a
group gives its members 1 and the others 0, and a covariate's effect weights people by their value.
Any combination of figures is such a sum too. For example, the total minus all the shown groups
leaves the people who are in none of them.

A combination *exposes* someone if their weight is more than 1 / k of all the weights together,
taken without their signs. In a group of k people it is exactly 1 / k. The combination that exposes
a person most is the solution of a linear program, which a cheap bound makes unnecessary for most.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from rankwright.arrays import Array, slices
from rankwright.survey.privacy.crowd import Crowd

_TOLERANCE = 1e-6
# Counting only so many times k people of a large cell keeps the program small, and errs on the
# safe side.
_MOST_GROUPS_IN_CELL = 20


class Exposure(NamedTuple):
    """A combination of figures that exposes someone.

    Attributes:
        figures: A mask of the figures that it uses.
        cells: A mask of the cells that it gives much weight to.
    """

    figures: Array
    cells: Array


def find_exposure(weights: Any, cell: Array, crowd: Crowd) -> Exposure | None:
    """Return a combination of the figures that exposes someone, or None if there is none.

    Args:
        weights: A sparse matrix of the weight of each cell (a row) in each figure (a column). A
            *cell* is a set of rankings that have the same weight in every figure.
        cell: The cell of each of the crowd's rows.
    """
    members = pd.DataFrame({"cell": cell, "person": crowd.person}).drop_duplicates()
    members["heads"] = crowd.heads[members["person"]]
    small_cells = np.flatnonzero(np.bincount(members["cell"], members["heads"]) < crowd.least)
    doubtful = _not_ruled_out(weights, members, small_cells, crowd.least)
    if not len(doubtful):
        return None
    program = _Program(weights, members.groupby("cell").head(_MOST_GROUPS_IN_CELL * crowd.least))
    for target in doubtful:
        total_weight, factors = program.sharpest_combination(target)
        if total_weight < crowd.least - _TOLERANCE:
            by_cell = np.abs(weights @ factors)
            return Exposure(np.abs(factors) > _TOLERANCE, by_cell >= by_cell.max() / 2)
    return None


def _not_ruled_out(weights: Any, members: pd.DataFrame, cells: Array, least: int) -> Array:
    """Return those of the cells that two lower bounds on the total weight fail to clear.

    Both come from the hat matrix H of a regression on the figures' weights. Every combination v
    has vᵢ = Σⱼ sizeⱼ Hᵢⱼ vⱼ, so it cannot be large in cell i and small everywhere else.
    """
    if not len(cells):
        return cells
    # A person who is in several cells must count only once.
    n_cells = members.groupby("person")["cell"].transform("size")
    sizes = np.bincount(members["cell"], members["heads"] / n_cells)
    inverse = np.linalg.pinv((weights.T * sizes @ weights).toarray(), rtol=1e-10, hermitian=True)
    doubtful = []
    for run in slices(len(cells), weights.shape[1]):
        rows = weights[cells[run]].toarray()
        leverages = (rows @ inverse * rows).sum(axis=1)
        for number in np.flatnonzero(leverages * least > 1 + _TOLERANCE):
            target = cells[run][number]
            on_others = np.abs(weights @ (inverse @ rows[number]))
            on_others[target] = 0
            left_to_others = 1 - sizes[target] * leverages[number]
            if left_to_others <= (least - sizes[target]) * on_others.max() + _TOLERANCE:
                doubtful.append((-leverages[number], target))
    return np.array([target for _, target in sorted(doubtful)], dtype=int)


class _Program:
    """The linear program. Its unknowns are a factor for each figure, and each person's weight.

    People who are in the same cells share one unknown. A person's weight is the largest, without
    its sign, of those that their cells get.
    """

    def __init__(self, weights: Any, members: pd.DataFrame) -> None:
        by_person = members.sort_values("cell").groupby("person")
        people = by_person.agg(cells=("cell", tuple), heads=("heads", "first"))
        kinds = people.groupby("cells", sort=False)["heads"].sum().reset_index()
        cells = kinds["cells"].explode()
        of_cells = weights[cells.to_numpy(int)]
        of_kinds = scipy.sparse.eye_array(len(kinds), format="csr")[cells.index.to_numpy()]
        self.weights = weights
        self.limits = scipy.sparse.block_array([[of_cells, -of_kinds], [-of_cells, -of_kinds]])
        self.costs = np.append(np.zeros(weights.shape[1]), kinds["heads"])

    def sharpest_combination(self, cell: int) -> tuple[float, Array]:
        """Return the least total weight of a combination that gives a cell 1, and its factors."""
        n_figures = self.weights.shape[1]
        gives_one = np.zeros((1, len(self.costs)))
        gives_one[:, :n_figures] = self.weights[[cell]].toarray()
        solution = scipy.optimize.linprog(
            self.costs, self.limits, np.zeros(self.limits.shape[0]), gives_one, [1], (None, None)
        )
        return solution.fun, solution.x[:n_figures]
