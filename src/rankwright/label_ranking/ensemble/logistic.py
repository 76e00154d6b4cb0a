"""These members of the ensemble are logistic models, suited to labels with smooth utilities."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.lapack import dpotri

from rankwright.arrays import Array
from rankwright.label_ranking.ensemble.blend import EnsembleRows, Targets
from rankwright.rankings.pairs import label_contrasts

PENALTIES = np.geomspace(1e3, 1e-3, 7)
MOST_STEPS = 8
# Newton's method stops once a step's expected gain is below this share of the objective.
TOLERANCE = 0.01
# The value of the constant column. The larger it is, the less the intercepts are penalised.
CONSTANT = 3.0
# The Hessian is summed in single precision. Adding this share of its diagonal keeps it positive
# definite.
ROUNDING = 1e-5
MOST_SLOPES = 700
MOST_PRODUCTS = 16_000_000


def affordable(n_rows: int, n_features: int, n_labels: int, degree: int) -> bool:
    """Return whether `LogisticUtilities` of this size fits within the limits on time and memory."""
    n_columns = degree * n_features + 1
    return n_columns * n_labels <= MOST_SLOPES and n_rows * n_columns**2 / 2 <= MOST_PRODUCTS


class LogisticUtilities:
    """Fits a Bradley-Terry regression, in which the expected sign of a pair is tanh(uₐ − uᵦ).

    Each label's utility u is a function of the features. The slopes minimise the log loss plus a
    ridge penalty, and the penalty is lowered as long as the leave-one-out error falls.

    Args:
        features: The training features, with one column per feature.
        signs: The pair signs, with one column per pair of labels.
        rows: The rows' weights, and the checked rows. The model learns only from the checked rows.
        n_labels: The number of labels.
        degree: 1 for utilities that are linear in the features, or 2 to add each feature's square.

    Attributes:
        left_out: Approximate leave-one-out expected signs, with one row per checked row and one
            column per pair.
    """

    def __init__(
        self, features: Array, signs: Targets, rows: EnsembleRows, n_labels: int, degree: int
    ) -> None:
        self.degree = degree
        self.contrasts = label_contrasts(n_labels).astype(float)
        self.square_means = (features**2).mean(axis=0)
        # A feature with two values has a square that hardly varies, which must not be magnified.
        self.square_spreads = np.maximum((features**2).std(axis=0), 0.1)
        basis = self._basis(features[rows.checked])
        values = signs.values[rows.checked]
        weights = signs.known[rows.checked] * rows.weights[rows.checked, None]
        loss = _LogLoss(basis, values, weights, self.contrasts)
        slopes = np.zeros((n_labels, basis.shape[1]))
        least_error = np.inf
        for penalty in PENALTIES:
            minimum = loss.minimum(slopes, penalty)
            slopes = minimum.point.slopes
            left_out = loss.left_out(minimum)
            error = float(np.vdot(weights, (values - left_out) ** 2))
            if error >= least_error:
                break
            least_error = error
            self.slopes = slopes
            self.left_out = left_out

    def predict(self, features: Array) -> Array:
        """Return the expected signs, with one row per row of features and one column per pair."""
        return np.asarray(np.tanh(self._basis(features) @ self.slopes.T @ self.contrasts.T))

    def _basis(self, features: Array) -> Array:
        squares = (features**2 - self.square_means) / self.square_spreads
        powers = [features, squares][: self.degree]
        return np.column_stack([*powers, np.full(len(features), CONSTANT)])


class _Point(NamedTuple):
    """Holds one iterate of Newton's method.

    Attributes:
        slopes: The coefficients, with one row per label and one column per column of the basis.
        gaps: The differences in utility, with one row per training row and one column per pair.
        expected: The expected signs, tanh(gaps).
        objective: The penalised loss.
    """

    slopes: Array
    gaps: Array
    expected: Array
    objective: float


class _Minimum(NamedTuple):
    """Holds the last iterate, and the second derivatives of the Newton step that reached it.

    Attributes:
        point: The last iterate.
        curvatures: The second derivative of the loss with respect to each of the `gaps`.
        upper_factor: The upper Cholesky factor of the Hessian.
    """

    point: _Point
    curvatures: Array
    upper_factor: Array


class _LogLoss:
    """Computes and minimises the penalised log loss, summed over rows and pairs.

    Σ weight × (log 2cosh(gap) − sign × gap) + penalty × ‖slopes‖² / 2
    """

    def __init__(self, basis: Array, signs: Array, weights: Array, contrasts: Array) -> None:
        self.basis = basis
        self.signs = signs
        self.weights = weights
        self.contrasts = contrasts
        self.n_labels = contrasts.shape[1]
        self.n_columns = basis.shape[1]
        # Storing the products of every two columns makes each Hessian a single matrix product.
        self.first, self.second = np.triu_indices(self.n_columns)
        single = basis.astype(np.float32)
        self.products = single[:, self.first] * single[:, self.second]
        self.label_products = np.einsum("pa,pb->pab", contrasts, contrasts).reshape(
            len(contrasts), -1
        )

    def minimum(self, slopes: Array, penalty: float) -> _Minimum:
        """Run Newton's method from the given slopes, halving any step that raises the objective."""
        point = self._evaluate(slopes, penalty)
        for _ in range(MOST_STEPS):
            gradient = self._utility_gradients(point).T @ self.basis + penalty * point.slopes
            curvatures = self.weights * (1 - point.expected**2)
            factor = cho_factor(self._hessian(curvatures, penalty), check_finite=False)
            step = cho_solve(factor, gradient.ravel(), check_finite=False).reshape(slopes.shape)
            expected_gain = np.vdot(step, gradient)
            trial = self._evaluate(point.slopes - step, penalty)
            while trial.objective > point.objective + 1e-9:
                step /= 2
                trial = self._evaluate(point.slopes - step, penalty)
            point = trial
            if expected_gain < TOLERANCE * point.objective:
                break
        return _Minimum(point, curvatures, factor[0])

    def left_out(self, minimum: _Minimum) -> Array:
        """Return each row's expected signs after one Newton step on the objective without it.

        The row's utilities move by (I − K D)⁻¹ K g. Here K is their covariance under the inverse
        Hessian, and g and D are the gradient and Hessian of the row's own loss with respect to
        them.
        """
        by_row = (-1, self.n_labels, self.n_labels)
        upper = np.triu(dpotri(minimum.upper_factor)[0])
        inverse = (upper + np.triu(upper, 1).T).reshape(2 * (self.n_labels, self.n_columns))
        blocks = inverse[:, self.first, :, self.second] + inverse[:, self.second, :, self.first]
        blocks[self.first == self.second] /= 2
        # Centre the utilities. A common shift changes no pair, and its large variance would cost
        # too many digits in single precision.
        blocks -= blocks.mean(axis=1, keepdims=True)
        blocks -= blocks.mean(axis=2, keepdims=True)
        flat = blocks.reshape(len(blocks), -1).astype(np.float32)
        covariances = (self.products @ flat).reshape(by_row)
        curvatures = (minimum.curvatures @ self.label_products).reshape(by_row)
        scaled_gradients = covariances @ self._utility_gradients(minimum.point)[..., None]
        moves = np.linalg.solve(np.eye(self.n_labels) - covariances @ curvatures, scaled_gradients)
        return np.asarray(np.tanh(minimum.point.gaps + moves[..., 0] @ self.contrasts.T))

    def _evaluate(self, slopes: Array, penalty: float) -> _Point:
        gaps = self.basis @ slopes.T @ self.contrasts.T
        expected = np.tanh(gaps)
        log_2cosh = np.abs(gaps) + np.log(2 / (1 + np.abs(expected)))
        loss = np.vdot(self.weights, log_2cosh - self.signs * gaps)
        return _Point(slopes, gaps, expected, float(loss + penalty * np.vdot(slopes, slopes) / 2))

    def _utility_gradients(self, point: _Point) -> Array:
        """Return the loss's derivatives with respect to the utilities, one column per label."""
        return np.asarray((self.weights * (point.expected - self.signs)) @ self.contrasts)

    def _hessian(self, curvatures: Array, penalty: float) -> Array:
        by_labels = (self.products.T @ curvatures.astype(np.float32)) @ self.label_products
        blocks = by_labels.reshape(-1, self.n_labels, self.n_labels)
        hessian = np.empty(2 * (self.n_labels, self.n_columns))
        hessian[:, self.first, :, self.second] = hessian[:, self.second, :, self.first] = blocks
        size = self.n_labels * self.n_columns
        square = hessian.reshape(size, size)
        square[np.diag_indices(size)] += penalty + ROUNDING * square.diagonal()
        return square
