"""This module measures a design by the information matrix of the model that will analyse it."""

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.data import Rankings


def _first_picked(tasks: Array, n_items: int) -> Rankings:
    """Return one choice in each task. A choice's information is the same whatever is picked."""
    n_tasks, shown = tasks.shape
    task, position = np.indices((n_tasks, shown)).reshape(2, -1)
    ranks = 1 + (position > 0)
    return Rankings.from_entries(task, tasks.ravel(), ranks, range(n_items), n_tasks)


def choice_information(columns: Array, coefficients: Array) -> Array:
    """Return the information of one choice in each task, given task × option × term `columns`."""
    n_tasks, shown, n_terms = columns.shape
    choices = _first_picked(np.tile(np.arange(shown), (n_tasks, 1)), shown)
    model = Tasks(choices, columns.reshape(-1, n_terms), by_item=False).regression
    return model.information(coefficients)


def d_error(information: Array) -> float:
    """Return det(information)^(−1/p): a typical coefficient's variance, or infinity if singular."""
    eigenvalues = np.linalg.eigvalsh(information)
    if eigenvalues[0] <= 1e-10 * eigenvalues[-1]:
        return np.inf
    return float(np.exp(-np.log(eigenvalues).mean()))


def item_efficiency(tasks: Array, n_items: int) -> float:
    """Return the D-efficiency at equal scores. It is 1 if every pair meets equally often."""
    information = Likelihood(_first_picked(tasks, n_items)).information(np.zeros(n_items))
    # A perfect design has the same trace, spread evenly over the n − 1 contrasts.
    even = np.trace(information) / (n_items - 1)
    return float(d_error(information / even + 1 / n_items) ** (-n_items / (n_items - 1)))
