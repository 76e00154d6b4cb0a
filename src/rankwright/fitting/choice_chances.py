"""This module turns the utilities of the options in some tasks into chances of being chosen."""

import numpy as np

from rankwright.arrays import Array


def first_choice_chances(utilities: Array, tasks: Array) -> Array:
    """Return each option's logit chance within its task, averaged over the draws.

    Args:
        utilities: One row for each option and one column for each draw of the tastes.
        tasks: The number of each option's task.
    """
    in_order = np.argsort(tasks, kind="stable")
    _, starts, task = np.unique(tasks[in_order], return_index=True, return_inverse=True)
    by_task = utilities[in_order]
    worths = np.exp(by_task - np.maximum.reduceat(by_task, starts)[task])
    chances = np.empty(len(tasks))
    chances[in_order] = (worths / np.add.reduceat(worths, starts)[task]).mean(axis=1)
    return chances
