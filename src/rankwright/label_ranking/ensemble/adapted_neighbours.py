"""This member of the ensemble averages nearest neighbours under a learnt distance."""

import numpy as np
from scipy.optimize import minimize
from scipy.spatial import KDTree

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.distances import Neighbours
from rankwright.label_ranking.ensemble.blend import EnsembleRows

N_NEIGHBOURS = 20
# In more dimensions, neighbours predict poorly and a k-d tree no longer finds them quickly.
MOST_FEATURES = 8
# The search is approximate, for speed: a result may be 1 + SLACK times as far as the true one.
SLACK = 1.0
# This is added to each relative squared distance. A smaller value favours the nearest neighbours.
SOFTENING = 0.1
MOST_ROWS_TO_LEARN_BY = 1000
ROUNDS = 2
STEPS_IN_A_ROUND = 6
# The most that a log stretch may change in a round, since the round's neighbours stay fixed.
LONGEST_MOVE = 2.5
# The strength of the penalty on the log stretches. See `LeftOutError`.
PRIOR = 4.0


class AdaptedNeighbours:
    """Averages the targets of the nearest rows, with each feature stretched to predict best.

    This is metric learning for kernel regression (Weinberger and Tesauro 2007), with a diagonal
    metric. It finds detail that is too fine for the other members, such as places on a map.

    Args:
        features: The training features, with one column per feature.
        scales: A starting multiplier for each feature. Only the features with the largest
            multipliers are used.
        guide: A few columns that summarise the targets. The distance is chosen to minimise their
            leave-one-out error.
        targets: The values to average, with one column per target.
        rows: The rows' weights, and the rows that need leave-one-out predictions.
        rng: Draws the rows on which the error is measured.

    Attributes:
        left_out: Leave-one-out predictions, with one row per checked row and one column per target.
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
        query_rows = at_most(len(points), MOST_ROWS_TO_LEARN_BY, rng)
        factors = _learnt_factors(points, guide, rows.weights, query_rows)
        self.scales = scales[self.kept] * factors
        self.search = KDTree(points * factors, balanced_tree=False)
        self.left_out = self._means(_nearest_others(self.search, rows.checked))

    def predict(self, features: Array) -> Array:
        """Return predictions, with one row per row of features and one column per target."""
        points = features[:, self.kept] * self.scales
        return self._means(_nearest(self.search, points, N_NEIGHBOURS))

    def _means(self, neighbours: Neighbours) -> Array:
        votes = self.weights[neighbours.rows] / _softened(neighbours.distances**2) ** 2
        shares = (votes / votes.sum(axis=1, keepdims=True)).astype(np.float32)
        chunks = slices(len(shares), N_NEIGHBOURS * self.targets.shape[1])
        means = [shares[chunk, None] @ self.targets[neighbours.rows[chunk]] for chunk in chunks]
        return np.concatenate(means)[:, 0]


def _nearest(search: KDTree, points: Array, count: int) -> Neighbours:
    places = np.arange(min(count, search.n)) + 1
    distances, rows = search.query(points, places, eps=SLACK)
    return Neighbours(rows, distances)


def _nearest_others(search: KDTree, query_rows: Array) -> Neighbours:
    """Return the neighbours of some training rows, without each row itself.

    A row that has duplicates may not be its own first match, so it is removed by its number.
    """
    neighbours = _nearest(search, search.data[query_rows], N_NEIGHBOURS + 1)
    itself_last = np.argsort(neighbours.rows == query_rows[:, None], axis=1, kind="stable")
    return neighbours.take(itself_last[:, :-1])


def _row_means(values: Array) -> Array:
    """Return the mean of each row, or 0 if there are no columns because there are no neighbours."""
    return np.asarray(values.sum(axis=1, keepdims=True) / max(1, values.shape[1]))


def _mean_square(squares: Array) -> Array:
    return _row_means(squares) + 1e-12


def _softened(squares: Array) -> Array:
    """Divide squared distances by their row's mean, and add `SOFTENING`.

    The division widens the kernel where the data are sparse.
    """
    return np.asarray(SOFTENING + squares / _mean_square(squares))


def _learnt_factors(points: Array, guide: Array, weights: Array, query_rows: Array) -> Array:
    """Return a multiplier for each feature, by alternately finding neighbours and optimising it."""
    log_stretches = np.zeros(points.shape[1])
    for _ in range(ROUNDS):
        search = KDTree(points * np.exp(log_stretches / 2), balanced_tree=False)
        neighbours = _nearest_others(search, query_rows).rows
        log_stretches = minimize(
            LeftOutError(points, guide, weights, query_rows, neighbours),
            log_stretches,
            jac=True,
            method="L-BFGS-B",
            bounds=log_stretches[:, None] + [-LONGEST_MOVE, LONGEST_MOVE],
            options={"maxiter": STEPS_IN_A_ROUND},
        ).x
    return np.exp(log_stretches / 2)


class LeftOutError:
    """Computes the objective for the log stretches t, and its gradient.

        number of rows × log Σ weight × ‖leave-one-out error‖² + PRIOR × Σ √(1 + t²)

    Each feature's squared differences are multiplied by eᵗ. The penalty keeps t near zero when the
    evidence is weak, but grows only linearly, so clear evidence can move t far.
    """

    def __init__(
        self, points: Array, guide: Array, weights: Array, query_rows: Array, neighbours: Array
    ) -> None:
        self.differences = (points[neighbours] - points[query_rows, None]) ** 2
        self.guide_gaps = guide[neighbours] - guide[query_rows, None]
        self.neighbour_weights = weights[neighbours]
        self.row_weights = weights[query_rows, None]

    def __call__(self, log_stretches: Array) -> tuple[float, Array]:
        stretches = np.exp(log_stretches)
        squares = self.differences @ stretches
        softened = _softened(squares)
        votes = self.neighbour_weights / softened**2
        shares = votes / votes.sum(axis=1, keepdims=True)
        errors = (shares[:, None] @ self.guide_gaps)[:, 0]
        squared_errors = (errors**2).sum(axis=1, keepdims=True)
        total = np.vdot(self.row_weights, squared_errors) + 1e-9

        along_error = (self.guide_gaps @ errors[..., None])[..., 0]
        by_log_vote = 2 * self.row_weights * shares * (along_error - squared_errors)
        by_softened = -2 * by_log_vote / softened
        through_mean = _row_means(by_softened * (softened - SOFTENING))
        by_square = (by_softened - through_mean) / _mean_square(squares)
        by_stretch = np.tensordot(by_square, self.differences, 2)

        n_rows = len(errors)
        penalties = np.hypot(1, log_stretches)
        value = n_rows * np.log(total) + PRIOR * penalties.sum()
        gradient = n_rows * by_stretch * stretches / total + PRIOR * log_stretches / penalties
        return float(value), gradient
