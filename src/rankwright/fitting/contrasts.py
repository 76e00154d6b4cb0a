"""This module finds which contrasts of a regression the rankings can determine.

For example, if one wave never saw an item, nothing says how that item changed. The other items'
changes are then measured among themselves.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.design import independent_columns
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.estimation import group_means
from rankwright.fitting.regression import Regression


class Undetermined(NamedTuple):
    """This holds the directions in which a regression's likelihood is flat.

    Attributes:
        projection: The projection on those directions.
        sets: A number for each coefficient of an item. Two with the same number can be compared.
            It is None if only each term's mean over the items is undetermined, as is usual.
    """

    projection: Array
    sets: Array | None

    @classmethod
    def of(cls, model: Regression, groups: Array) -> "Undetermined":
        flat = model.flat(groups)
        if model.is_fully_crossed:
            return cls(flat, None)
        information = model.information(np.zeros(model.size))
        if independent_columns(information + flat * information.max()).all():
            return cls(flat, None)
        variances, axes = np.linalg.eigh(information)
        null = axes[:, variances < 1e-9 * variances.max()]
        # Two coefficients' difference is determined if no flat direction changes it.
        n_items = model.rankings.n_items
        direction = null[: model.n_by_target] @ np.random.default_rng(0).normal(size=null.shape[1])
        term = np.arange(model.n_by_target) // n_items
        order = np.lexsort((direction, term))
        starts_term = np.diff(term[order], prepend=-1) > 0
        starts = starts_term | (np.diff(direction[order], prepend=0) > 1e-6)
        sets = np.empty(model.n_by_target, dtype=int)
        sets[order] = np.cumsum(starts) - 1
        return cls(null @ null.T, sets)

    def determined(self, coefficients: Estimates) -> Estimates:
        """Return the coefficients centred within their sets. One that is alone in a set is NaN."""
        if self.sets is None:
            return coefficients
        size = len(coefficients.values)
        centring = np.eye(size) - np.pad(group_means(self.sets), (0, size - len(self.sets)))
        centred = coefficients.contrast(centring)
        centred.values[np.flatnonzero(np.bincount(self.sets)[self.sets] == 1)] = np.nan
        return centred
