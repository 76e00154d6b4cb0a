"""This module clusters a whole data set, to get the central orders and the slides' spread Λ."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.experiments.labels import LabelProblem
from rankwright.papers.grbovic2012.protocol import RankerTasks
from rankwright.rankings.distances import kendall_loss

CENTRE_COLUMNS = ["dataset", "missing", "method", "orders", "spread", "repeat"]


class Clusters(NamedTuple):
    """Holds one method's clusters of one data set.

    Attributes:
        centres: A row of `CENTRE_COLUMNS` for each missing rate and repeat.
        members: Each respondent's cluster, at the first missing rate and in the first repeat.
    """

    centres: list[tuple[str, float, str, str, float, int]]
    members: Array


def fit_clusters(tasks: RankerTasks) -> Clusters:
    """Cluster all the rows in each draw and condition, and return the centres and spreads."""
    fold_maker = tasks.fold_maker
    (data,) = fold_maker.blocks
    assert isinstance(data, LabelProblem)
    rows = []
    members = []
    for step in (step for step in fold_maker.steps() if step.fold == 0):
        model = tasks.run("clustering").fitted_to_all(step)
        members.append(model.predict_cluster(data.features))
        orders = " ".join(order_text(order) for order in model.centres_.argsort())
        within = spread(data.ranks, members[-1], model.centres_)
        keys = (fold_maker.dataset, step.condition.missing, tasks.method)
        rows.append((*keys, orders, within, step.repeat))
    return Clusters(rows, members[0])


def order_text(order: Array) -> str:
    """Write an order as the slides do, with labels numbered from 1, such as `3-1-2`."""
    return "-".join(str(label + 1) for label in order)


def spread(ranks: Array, members: Array, centres: Array) -> float:
    """Return Λ: twice the mean, over clusters, of the members' Kendall loss from their centre.

    `members` gives each row of `ranks` its cluster, as a row number of the central ranks `centres`.
    """
    central = centres[members]
    in_cluster = [members == cluster for cluster in np.unique(members)]
    return 2 * float(np.mean([kendall_loss(ranks[rows], central[rows]) for rows in in_cluster]))
