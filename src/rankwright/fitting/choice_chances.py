"""This module turns the utilities of the options in some tasks into chances of being chosen."""

import numpy as np
from scipy.special import softmax

from rankwright.arrays import Array


def first_choice_chances(utilities: Array, tasks: Array) -> Array:
    """Return each option's logit chance within its task, averaged over the draws.

    Args:
        utilities: One row for each option and one column for each draw of the tastes.
        tasks: The number of each option's task.
    """
    in_order = np.argsort(tasks, kind="stable")
    _, starts, sizes = np.unique(tasks[in_order], return_index=True, return_counts=True)
    chances = np.empty(len(tasks))
    for size in np.unique(sizes):
        options = in_order[starts[sizes == size] + np.arange(size)[:, None]]  # by place and task
        chances[options] = softmax(utilities[options], axis=0).mean(axis=2)
    return chances
