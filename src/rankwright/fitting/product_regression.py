"""A regression in which covariates change what the attributes of products are worth.

    utility of product j in task r = Σₜ features[r, t] · attributes[j] · B[t] + varying[j] · γ

This is the model of `regression`, with a product's attributes in place of an item's indicator.
Its design matrix would be dense and wide, so it is never formed.

An *entry* is one product in one task.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, slices
from rankwright.fitting.regression import Regression
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units


class ProductRegression(Regression):
    """The log-likelihood as a function of the coefficients: B row by row, and then γ.

    Args:
        rankings: The tasks, with every product listed.
        features: One row for each task and one column for each term, starting with ones.
        varying: One row for each product shown. Its columns have one effect for everybody.
        attributes: One row for each product shown. The features act on each of its columns.
    """

    def __init__(
        self, rankings: Rankings, features: Array, varying: Array, attributes: Array
    ) -> None:
        self.attributes = attributes
        super().__init__(rankings, features, varying)

    @property
    def n_targets(self) -> int:
        return int(self.attributes.shape[1])

    @property
    def targets(self) -> Any:
        return sparse.csr_array(self.attributes)

    @property
    def is_fully_crossed(self) -> bool:
        return True

    @cached_property
    def incidence(self) -> Any:
        highest, lowest = (
            extreme.reduceat(self.attributes, self.rankings.offsets[:-1])
            for extreme in (np.maximum, np.minimum)
        )
        return sparse.csr_array(1.0 * (highest > lowest))

    def share_seen(self, units: Units) -> float:
        return float(self._mean_targets_seen(units) / self.n_targets)

    def utilities(self, coefficients: Array) -> Array:
        of_attributes, of_varying = np.split(coefficients, [self.n_by_target])
        by_task = self.features @ of_attributes.reshape(-1, self.n_targets)
        from_attributes = np.einsum("ej,ej->e", by_task[self.rankings.owners], self.attributes)
        return np.asarray(from_attributes + self.varying @ of_varying)

    def transposed_times(self, by_entry: Array) -> Array:
        by_task = np.add.reduceat(by_entry[:, None] * self.attributes, self.rankings.offsets[:-1])
        return np.append(self.features.T @ by_task, by_entry @ self.varying)

    def times_design(self, by_entry: Any) -> Any:
        owners = self.rankings.owners
        blocks = [(by_entry * feature[owners]) @ self.attributes for feature in self.features.T]
        return sparse.csr_array(np.column_stack([*blocks, by_entry @ self.varying]))

    def flat(self, groups: Array) -> Array:
        return np.zeros((self.size, self.size))

    def information(self, coefficients: Array, factors: Array | None = None) -> Array:
        columns = np.column_stack([self.attributes, self.varying])
        n_features, n_columns = self.features.shape[1], columns.shape[1]
        total = np.zeros((n_features**2, n_columns**2))
        for block, entries, curvature in self._curvatures(coefficients, factors):
            features = self.features[block.rows]
            for run in slices(len(entries), n_features**2 + n_columns**2):
                shown = columns[entries[run]]
                by_task = (shown.mT @ curvature[run] @ shown).reshape(len(shown), -1)
                products = features[run, :, None] * features[run, None, :]
                total += products.reshape(len(shown), -1).T @ by_task
        total = total.reshape(n_features, n_features, n_columns, n_columns).transpose(0, 2, 1, 3)
        total = total.reshape(n_features * n_columns, -1)

        # That crossed every feature with every column, but a varying column has only the first.
        numbers = np.arange(len(total)).reshape(n_features, n_columns)
        kept = np.append(numbers[:, : self.n_targets], numbers[0, self.n_targets :])
        return np.asarray(total[np.ix_(kept, kept)])
