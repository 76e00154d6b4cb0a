"""The ensemble's nearest neighbours, under a distance that is learnt from the targets."""

import numpy as np
from scipy.optimize import minimize
from scipy.spatial import KDTree

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.distances import Neighbours
from rankwright.label_ranking.ensemble.blend import EnsembleRows

N_NEIGHBOURS = 20
# Neighbours tell little in more dimensions, and a k-d tree no longer finds them quickly.
MOST_FEATURES = 8
# A neighbour may be this share farther away than the true one, which makes the search much faster.
SLACK = 1.0
# Added to a neighbour's relative squared distance. The smaller, the more the nearest ones count.
SOFTENING = 0.1
MOST_ROWS_TO_LEARN_BY = 1000
ROUNDS = 2
STEPS_IN_A_ROUND = 6
# Neighbours that were found under one distance say little about a very different one.
LONGEST_MOVE = 2.5
# The cost, in rows' worth of log error, of moving a feature's log stretch by one.
PRIOR = 4.0


class AdaptedNeighbours:
    """A mean over the nearest rows, with each feature stretched as predicts best.

    This is metric learning for kernel regression (Weinberger and Tesauro 2007), with a diagonal
    metric. It finds detail that is too fine for the other members, such as places on a map.

    Args:
        features: Row × feature.
        scales: A first guess at what to multiply each feature by. The largest few are kept.
        guide: Row × a few values, whose leave-one-out error the distance reduces.
        targets: Row × target, which are averaged.
        rows: The rows' weights, and those to predict as left out.
        rng: Draws the rows on which the error is measured.

    Attributes:
        left_out: Checked row × target, each predicted from the other rows.
    """

    def __init__(
        self,
        features: Array,
        scales: Array,
        guide: Array,
        targets: Array,
        rows: EnsembleRows,
        rng: np.random.Generator,
    ) -> None:
        self.kept = np.argsort(-scales, kind="stable")[:MOST_FEATURES]
        self.targets = targets.astype(np.float32)
        self.weights = rows.weights
        points = features[:, self.kept] * scales[self.kept]
        asked = at_most(len(points), MOST_ROWS_TO_LEARN_BY, rng)
        factors = _learnt_factors(points, guide, rows.weights, asked)
        self.scales = scales[self.kept] * factors
        self.search = KDTree(points * factors, balanced_tree=False)
        self.left_out = self._means(_nearest_others(self.search, rows.checked))

    def predict(self, features: Array) -> Array:
        """Row × target."""
        points = features[:, self.kept] * self.scales
        return self._means(_nearest(self.search, points, N_NEIGHBOURS))

    def _means(self, near: Neighbours) -> Array:
        votes = self.weights[near.rows] / _softened(near.distances**2) ** 2
        shares = (votes / votes.sum(axis=1, keepdims=True)).astype(np.float32)
        runs = slices(len(shares), N_NEIGHBOURS * self.targets.shape[1])
        means = [shares[run, None] @ self.targets[near.rows[run]] for run in runs]
        return np.concatenate(means)[:, 0]


def _nearest(search: KDTree, points: Array, count: int) -> Neighbours:
    places = np.arange(min(count, search.n)) + 1
    distances, rows = search.query(points, places, eps=SLACK)
    return Neighbours(rows, distances)


def _nearest_others(search: KDTree, asked: Array) -> Neighbours:
    """The neighbours of the search's own rows. Among equal rows, a row need not come first."""
    near = _nearest(search, search.data[asked], N_NEIGHBOURS + 1)
    itself_last = np.argsort(near.rows == asked[:, None], axis=1, kind="stable")
    return near.take(itself_last[:, :-1])


def _row_means(values: Array) -> Array:
    """A lone training row has no neighbours, and gets zero."""
    return np.asarray(values.sum(axis=1, keepdims=True) / max(1, values.shape[1]))


def _reach(squares: Array) -> Array:
    return _row_means(squares) + 1e-12


def _softened(squares: Array) -> Array:
    """Squared distances relative to their row's mean, so that sparse regions reach farther."""
    return np.asarray(SOFTENING + squares / _reach(squares))


def _learnt_factors(points: Array, guide: Array, weights: Array, asked: Array) -> Array:
    """Alternately find the neighbours, and stretch the features so that they predict better."""
    log_stretches = np.zeros(points.shape[1])
    for _ in range(ROUNDS):
        search = KDTree(points * np.exp(log_stretches / 2), balanced_tree=False)
        neighbours = _nearest_others(search, asked).rows
        log_stretches = minimize(
            LeftOutError(points, guide, weights, asked, neighbours),
            log_stretches,
            jac=True,
            method="L-BFGS-B",
            bounds=log_stretches[:, None] + [-LONGEST_MOVE, LONGEST_MOVE],
            options={"maxiter": STEPS_IN_A_ROUND},
        ).x
    return np.exp(log_stretches / 2)


class LeftOutError:
    """rows × log Σ weight × ‖error‖² + prior × Σ √(1 + t²), and its gradient by t.

    eᵗ multiplies each feature's squared differences. The prior keeps t near zero unless the
    evidence is clear, and then lets it go far.
    """

    def __init__(
        self, points: Array, guide: Array, weights: Array, asked: Array, neighbours: Array
    ) -> None:
        self.differences = (points[neighbours] - points[asked, None]) ** 2
        self.misses = guide[neighbours] - guide[asked, None]
        self.neighbour_weights = weights[neighbours]
        self.row_weights = weights[asked, None]

    def __call__(self, log_stretches: Array) -> tuple[float, Array]:
        stretches = np.exp(log_stretches)
        squares = self.differences @ stretches
        softened = _softened(squares)
        votes = self.neighbour_weights / softened**2
        shares = votes / votes.sum(axis=1, keepdims=True)
        errors = (shares[:, None] @ self.misses)[:, 0]
        squared_errors = (errors**2).sum(axis=1, keepdims=True)
        total = np.vdot(self.row_weights, squared_errors) + 1e-9

        along_error = (self.misses @ errors[..., None])[..., 0]
        by_log_vote = 2 * self.row_weights * shares * (along_error - squared_errors)
        by_softened = -2 * by_log_vote / softened
        through_mean = _row_means(by_softened * (softened - SOFTENING))
        by_square = (by_softened - through_mean) / _reach(squares)
        by_stretch = np.tensordot(by_square, self.differences, 2)

        n_rows = len(errors)
        moved = np.hypot(1, log_stretches)
        value = n_rows * np.log(total) + PRIOR * moved.sum()
        gradient = n_rows * by_stretch * stretches / total + PRIOR * log_stretches / moved
        return float(value), gradient
