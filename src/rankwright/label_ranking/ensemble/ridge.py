"""These members of the ensemble are ridge regressions, with exact leave-one-out predictions."""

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
# This keeps the kernel matrix positive definite when two landmarks nearly coincide.
JITTER = 1e-6
CELLS_AT_ONCE = 200_000


def gaussian(mean_squares: Array) -> Array:
    """Compute exp(−d² / width) in place, where d² is the mean squared difference per feature."""
    mean_squares *= -1 / GAUSSIAN_WIDTH
    return np.exp(mean_squares, out=mean_squares)


def laplacian(mean_squares: Array) -> Array:
    """Compute exp(−√(d² / width)) in place. Its sharp peak follows finer detail than `gaussian`."""
    mean_squares *= 1 / LAPLACIAN_WIDTH
    np.sqrt(np.abs(mean_squares, out=mean_squares), out=mean_squares)
    return np.exp(np.negative(mean_squares, out=mean_squares), out=mean_squares)


class _CrossProducts(NamedTuple):
    """Holds the weighted sums of a regression on the centred basis X.

    Attributes:
        mean: The weighted mean of each column of the basis.
        gram: XᵀWX, where W holds the rows' weights.
        moments: XᵀWY, where Y holds the centred targets.
    """

    mean: Array
    gram: Array
    moments: Array


class Ridge:
    """Fits a weighted ridge regression, choosing the penalty with the least leave-one-out error.

    Args:
        features: The training features, with one column per feature.
        targets: The values to predict, with one column per target.
        rows: The rows' weights, and the rows on which the error is measured.
        rng: Draws the landmarks, the training rows on which the kernel is centred.
        kernel: With None, the basis is the features. Otherwise it is this kernel's value at each
            landmark (the Nyström method).

    Attributes:
        slopes: The coefficients, with one row per column of the basis and one column per target.
        left_out: Leave-one-out predictions, with one row per checked row and one column per target.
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
        """Return predictions, with one row per row of features and one column per target."""
        intercepts = self.target_mean - self.basis_mean @ self.slopes
        chunks = slices(len(features), len(self.slopes), CELLS_AT_ONCE)
        products = [self._basis(features[chunk]) @ self.slopes for chunk in chunks]
        return np.asarray(np.concatenate(products) + intercepts)

    def _cross_products(self, features: Array, centred: Array, weights: Array) -> _CrossProducts:
        """Sum the cross-products a chunk of rows at a time, so the whole basis is never stored."""
        n_columns = features.shape[1] if self.kernel is None else len(self.landmarks)
        total = np.zeros(n_columns)
        gram = np.zeros((n_columns, n_columns))
        moments = np.zeros((n_columns, centred.shape[1]))
        for chunk in slices(len(features), n_columns, CELLS_AT_ONCE):
            roots = np.sqrt(weights[chunk])
            basis = self._basis(features[chunk])
            basis *= roots[:, None]
            total += roots @ basis
            gram += basis.T @ basis
            moments += basis.T @ (centred[chunk] * roots[:, None])
        mean = total / weights.sum()
        return _CrossProducts(mean, gram - np.outer(mean, total), moments)

    def _fit(self, features: Array, centred: Array, rows: EnsembleRows) -> None:
        """Try every penalty, and keep the one with the least leave-one-out error.

        After one eigendecomposition, solving for a penalty takes only a division. A row's
        leave-one-out error is its residual / (1 − its leverage).
        """
        self.basis_mean, gram, moments = self._cross_products(features, centred, rows.weights)
        spectrum, rotation = eigh(gram, self._penalty_matrix(len(gram)), check_finite=False)
        moments = rotation.T @ moments
        basis = self._basis(features[rows.checked])
        basis -= self.basis_mean
        rotated = (basis @ rotation).astype(np.float32)
        squares = rotated**2
        observed = centred[rows.checked].astype(np.float32)
        weights = rows.weights[rows.checked, None].astype(np.float32)
        intercept_leverage = float(1 / rows.weights.sum())
        least_error = np.inf
        for penalty in PENALTIES:
            shrink = 1 / (np.maximum(spectrum, 0) + penalty)[:, None]
            coefficients = shrink * moments
            leverage = np.minimum(
                weights * (squares @ shrink.astype(np.float32) + intercept_leverage), 0.9999
            )
            errors = (observed - rotated @ coefficients.astype(np.float32)) / (1 - leverage)
            squared_error = float(np.vdot(errors * weights, errors))
            if squared_error < least_error:
                least_error = squared_error
                self.slopes = rotation @ coefficients
                self.left_out = self.target_mean + observed - errors

    def _penalty_matrix(self, n_columns: int) -> Array:
        """Return P of the penalty βᵀPβ. With a kernel, this is the fitted function's norm."""
        if self.kernel is None:
            return np.eye(n_columns)
        return np.asarray(self._basis(self.landmarks) + JITTER * np.eye(n_columns))

    def _basis(self, features: Array) -> Array:
        if self.kernel is None:
            return features.copy()
        # One matrix product gives all distances, since (x, ‖x‖², 1) · (−2m, 1, ‖m‖²) = ‖x − m‖².
        landmarks = self.landmarks
        probes = np.column_stack([features, (features**2).sum(axis=1), np.ones(len(features))])
        lifted = np.column_stack(
            [-2 * landmarks, np.ones(len(landmarks)), (landmarks**2).sum(axis=1)]
        )
        return self.kernel(probes @ (lifted.T / features.shape[1]))
