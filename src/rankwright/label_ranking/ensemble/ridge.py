"""The ensemble's ridge regressions, which give honest predictions for their own rows too."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.ensemble.blend import EnsembleRows

LANDMARKS = 250
GAUSSIAN_WIDTH = 4.0
LAPLACIAN_WIDTH = 4.0
PENALTIES = np.geomspace(1e4, 1e-2, 7)
# Keeps the kernel of landmarks that nearly coincide positive definite.
JITTER = 1e-6
CELLS_AT_ONCE = 200_000


def gaussian(mean_squares: Array) -> Array:
    """exp(−d² / width), in place, where d² is the mean over the features of the squared gap."""
    mean_squares *= -1 / GAUSSIAN_WIDTH
    return np.exp(mean_squares, out=mean_squares)


def laplacian(mean_squares: Array) -> Array:
    """exp(−√(d² / width)), in place. Its peak lets it follow finer detail."""
    mean_squares *= 1 / LAPLACIAN_WIDTH
    np.sqrt(np.abs(mean_squares, out=mean_squares), out=mean_squares)
    return np.exp(np.negative(mean_squares, out=mean_squares), out=mean_squares)


class _CrossProducts(NamedTuple):
    """The basis' weighted mean, and its centred products with itself and with the targets."""

    mean: Array
    gram: Array
    moments: Array


class Ridge:
    """Weighted ridge regression whose penalty has the least leave-one-out error.

    Args:
        features: Row × feature.
        targets: Row × target.
        rows: The rows' weights, and those on which the error is measured.
        rng: Draws the landmark rows.
        kernel: None regresses on the features. Otherwise each landmark row gives a bump of this
            shape to regress on.

    Attributes:
        slopes: Feature (or bump) × target.
        left_out: Checked row × target, each predicted from the other rows.
    """

    def __init__(
        self,
        features: Array,
        targets: Array,
        rows: EnsembleRows,
        rng: np.random.Generator,
        kernel: Callable[[Array], Array] | None = None,
    ) -> None:
        self.kernel = kernel
        self.landmarks = features[at_most(len(features), LANDMARKS, rng)]
        self.target_mean = np.average(targets, axis=0, weights=rows.weights)
        self._fit(features, targets - self.target_mean, rows)

    def predict(self, features: Array) -> Array:
        """Row × target."""
        intercepts = self.target_mean - self.basis_mean @ self.slopes
        runs = slices(len(features), len(self.slopes), CELLS_AT_ONCE)
        products = [self._basis(features[run]) @ self.slopes for run in runs]
        return np.asarray(np.concatenate(products) + intercepts)

    def _cross_products(self, features: Array, centred: Array, weights: Array) -> _CrossProducts:
        """A run of rows at a time, so that the whole basis is never held."""
        n_columns = features.shape[1] if self.kernel is None else len(self.landmarks)
        total = np.zeros(n_columns)
        gram = np.zeros((n_columns, n_columns))
        moments = np.zeros((n_columns, centred.shape[1]))
        for run in slices(len(features), n_columns, CELLS_AT_ONCE):
            roots = np.sqrt(weights[run])
            basis = self._basis(features[run])
            basis *= roots[:, None]
            total += roots @ basis
            gram += basis.T @ basis
            moments += basis.T @ (centred[run] * roots[:, None])
        mean = total / weights.sum()
        return _CrossProducts(mean, gram - np.outer(mean, total), moments)

    def _fit(self, features: Array, centred: Array, rows: EnsembleRows) -> None:
        """Rotated to uncorrelated columns, every penalty is solved by a division.

        A row's leave-one-out error is its residual / (1 − its leverage).
        """
        self.basis_mean, gram, moments = self._cross_products(features, centred, rows.weights)
        spectrum, rotation = eigh(gram, self._norm(len(gram)), check_finite=False)
        moments = rotation.T @ moments
        basis = self._basis(features[rows.checked])
        basis -= self.basis_mean
        rotated = (basis @ rotation).astype(np.float32)
        squares = rotated**2
        wanted = centred[rows.checked].astype(np.float32)
        weights = rows.weights[rows.checked, None].astype(np.float32)
        by_mean = float(1 / rows.weights.sum())
        least_error = np.inf
        for penalty in PENALTIES:
            shrink = 1 / (np.maximum(spectrum, 0) + penalty)[:, None]
            coefficients = shrink * moments
            leverage = np.minimum(weights * (squares @ shrink.astype(np.float32) + by_mean), 0.9999)
            errors = (wanted - rotated @ coefficients.astype(np.float32)) / (1 - leverage)
            squared_error = float(np.vdot(errors * weights, errors))
            if squared_error < least_error:
                least_error = squared_error
                self.slopes = rotation @ coefficients
                self.left_out = self.target_mean + wanted - errors

    def _norm(self, n_columns: int) -> Array:
        """What is penalised: with bumps, the function's norm and not their heights (Nyström)."""
        if self.kernel is None:
            return np.eye(n_columns)
        return np.asarray(self._basis(self.landmarks) + JITTER * np.eye(n_columns))

    def _basis(self, features: Array) -> Array:
        if self.kernel is None:
            return features.copy()
        # (x, ‖x‖², 1) · (−2m, 1, ‖m‖²) = ‖x − m‖²
        marks = self.landmarks
        probes = np.column_stack([features, (features**2).sum(axis=1), np.ones(len(features))])
        lifted = np.column_stack([-2 * marks, np.ones(len(marks)), (marks**2).sum(axis=1)])
        return self.kernel(probes @ (lifted.T / features.shape[1]))
