"""The type in which every fit ends: named estimates with their covariance."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.covariance import Z_95, Covariance
from rankwright.fitting.score_tests import TestResult, wald_test
from rankwright.lazy import pd


@dataclass(frozen=True)
class Estimates:
    """Some estimated numbers, such as items' scores or mean part-worths, and how sure they are.

    Attributes:
        terms: One row for each estimate. Its first column names the estimate.
        values: The estimates.
        covariance: Their covariance.
    """

    terms: pd.DataFrame
    values: Array
    covariance: Covariance

    @classmethod
    def unnamed(cls, values: Array, covariance: Covariance) -> Estimates:
        """Return estimates that are known by their numbers, as a model's coefficients are."""
        return cls(pd.DataFrame({"term": np.arange(len(values))}), values, covariance)

    def __repr__(self) -> str:
        return f"Estimates({listing(self.names)})"

    @property
    def names(self) -> Array:
        return self.terms.iloc[:, 0].to_numpy()

    @property
    def errors(self) -> Array:
        """The standard error of each estimate. The estimate ± 1.96 errors is a 95% interval."""
        return self.covariance.errors

    def contrast(
        self, weights: Mapping[Any, float] | Any, terms: pd.DataFrame | None = None
    ) -> Estimates:
        """Return weighted sums of the estimates, with their covariance.

        For example, `contrast({"Mango": 1, "Lemon": -1})` is the lead of Mango over Lemon.

        Args:
            weights: The weights of one sum, by the estimates' names. Or a dense or sparse matrix
                with one row for each sum and one column for each estimate.
            terms: One row that names each sum.
        """
        matrix = self._row_of(weights) if isinstance(weights, Mapping) else weights
        sums = Estimates.unnamed(matrix @ self.values, self.covariance.transformed(matrix))
        return sums if terms is None else Estimates(terms, sums.values, sums.covariance)

    def centred(self, sets: Array, is_counted: Array) -> Estimates:
        """Return each estimate minus the mean of the counted estimates in its set, if any."""
        return self.contrast(centring(sets, is_counted), self.terms)

    def moved(self, step: Array) -> Estimates:
        """Return the estimates plus a step, with its square added to their covariance."""
        bias = np.outer(step, step)
        old = self.covariance
        covariance = Covariance(old.model + bias, old.floor + bias, old.robust + bias)
        return Estimates(self.terms, self.values + step, covariance)

    def take(self, chosen: Array | slice) -> Estimates:
        """Return only the estimates that a mask, a slice or a list of numbers picks."""
        rows = np.arange(len(self.values))[chosen]
        terms = self.terms.iloc[rows].reset_index(drop=True)
        return Estimates(terms, self.values[rows], self.covariance.take(rows))

    def test(self) -> TestResult:
        """Return Wald's test of whether all the estimates are zero."""
        return wald_test(self.values, self.covariance.matrix())

    def summary(self) -> pd.DataFrame:
        """Return a table of the estimates, their errors, 95% intervals and tests against zero."""
        errors = self.errors
        return self.terms.assign(
            estimate=self.values,
            se=errors,
            se_model=self.covariance.model_errors,
            low=self.values - Z_95 * errors,
            high=self.values + Z_95 * errors,
            p=two_sided_p(self.values, errors),
        )

    def _row_of(self, weights: Mapping[Any, float]) -> Array:
        names = self.names.tolist()
        if unknown := [name for name in weights if name not in names]:
            raise RankwrightError(
                f"There is no estimate for {listing(unknown)}. There are {listing(names)}."
            )
        return np.array([[weights.get(name, 0.0) for name in names]], dtype=float)


def centring(sets: Array, is_counted: Array) -> Array:
    """Return the matrix that takes from each value the mean of the counted values in its set."""
    rivals = (sets[:, None] == sets) & is_counted
    return np.asarray(np.eye(len(sets)) - rivals / np.maximum(rivals.sum(axis=1, keepdims=True), 1))


def two_sided_p(values: Array, errors: Array) -> Array:
    """Return the p-value of each normal estimate against zero."""
    return np.asarray(2 * ndtr(-np.abs(values) / np.maximum(errors, 1e-150)))
