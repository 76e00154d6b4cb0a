"""This module implements a one-versus-one support vector machine with an RBF kernel.

The kernel is k(x, x′) = exp(−γ‖x − x′‖²). The classifier of two classes, with signs y = ±1, decides
by Σ αᵢ yᵢ (k(xᵢ, x) + 1), where the 1 provides the intercept. Dual coordinate descent (Hsieh et al.
2008) finds the α that minimises

    ½ Σ αᵢ αⱼ yᵢ yⱼ (k(xᵢ, xⱼ) + 1) − Σ αᵢ    subject to 0 ≤ αᵢ ≤ C.

Unlike LIBSVM, this shares one kernel matrix among all pairs of classes and all values of C, and
starts each C from the previous solution. That makes tuning affordable.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.compiled import compiled

# The descent stops when no row's margin violates the optimality conditions by more than this.
TOLERANCE = 0.1
MOST_SWEEPS = 30
# This floor keeps float32 clear of subnormal numbers, which are very slow.
LOWEST_LOG_KERNEL = -40


def kernel(points: Array, others: Array, gamma: float) -> Array:
    """Return exp(−γ‖point − other‖²) + 1 in single precision, with one row per point."""
    left = np.column_stack([2 * points, -(points**2).sum(axis=1), -np.ones(len(points))])
    right = np.column_stack([others, np.ones(len(others)), (others**2).sum(axis=1)])
    values: Array = (gamma * left).astype(np.float32) @ right.T.astype(np.float32)
    np.clip(values, LOWEST_LOG_KERNEL, 0, out=values)
    np.exp(values, out=values)
    values += 1
    return values


@dataclass(frozen=True)
class Machine:
    """Holds a fitted SVM. It predicts the class that wins most one-versus-one decisions.

    Attributes:
        gamma: The kernel's γ.
        points: The training rows, sorted by class.
        classes: The classes, in the same order.
        bounds: Class number c has the rows `bounds[c]:bounds[c + 1]`.
        alphas: `alphas[c, i]` is the α of row i in the classifier of its class against class c.
    """

    gamma: float
    points: Array
    classes: Array
    bounds: Array
    alphas: Array

    def predict(self, features: Array) -> Array:
        """Return each row's class."""
        chunks = slices(len(features), len(self.points), 250_000)
        predicted = [
            self.winners(kernel(self.points, features[rows], self.gamma)) for rows in chunks
        ]
        return np.concatenate(predicted)

    def winners(self, similarities: Array) -> Array:
        """Return each row's class, given the `kernel` between `points` and the rows."""
        spans = map(slice, self.bounds[:-1], self.bounds[1:])
        # support[c, r, i] is what the points of class c give row i in the decision against r.
        support = np.array([self.alphas[:, span] @ similarities[span] for span in spans])
        wins = np.count_nonzero(support > support.transpose(1, 0, 2), axis=1)
        predicted: Array = self.classes[wins.argmax(axis=0)]
        return predicted


def fit_machines(
    features: Array, labels: Array, gamma: float, costs: Iterable[float], rng: np.random.Generator
) -> Iterator[Machine]:
    """Yield a fitted SVM for each value of C.

    Args:
        features: The training features, with one column per feature.
        labels: Each row's class.
        gamma: The kernel's γ.
        costs: The values of C, smallest first.
        rng: Draws the order in which the rows are visited.
    """
    classes, sizes = np.unique(labels, return_counts=True)
    points = features[np.argsort(labels, kind="stable")]
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    gram = kernel(points, points, gamma)
    visits = rng.permutation(len(points))
    class_of = np.repeat(np.arange(len(classes)), sizes)
    alphas = np.zeros((len(classes), len(points)), dtype=np.float32)
    margins = np.zeros_like(alphas)
    for cost in costs:
        _descend(gram, class_of, bounds, visits, np.float32(cost), alphas, margins)
        yield Machine(gamma, points, classes, bounds, alphas.copy())


@compiled(fastmath=True)
def _descend(
    gram: Array,
    class_of: Array,
    bounds: Array,
    visits: Array,
    cost: np.float32,
    alphas: Array,
    margins: Array,
) -> None:
    """Update `alphas` and `margins` in place until each pair of classes is solved.

    `margins` holds each row's y × decision value, in the same layout as `alphas`.
    """
    pair_rows = np.empty_like(visits)
    for first in range(len(alphas)):
        for second in range(first):
            count = 0
            for row in visits:
                if class_of[row] == first or class_of[row] == second:
                    pair_rows[count] = row
                    count += 1
            for _ in range(MOST_SWEEPS):
                converged = True
                for row in pair_rows[:count]:
                    row_class = class_of[row]
                    rival = first + second - row_class
                    shortfall = 1 - margins[rival, row]
                    alpha = alphas[rival, row]
                    can_move = alpha < cost if shortfall > 0 else alpha > 0
                    if abs(shortfall) < TOLERANCE or not can_move:
                        continue
                    converged = False
                    alphas[rival, row] = min(max(alpha + shortfall / gram[row, row], 0), cost)
                    step = alphas[rival, row] - alpha
                    _add(margins[rival], step, gram[row], bounds[row_class], bounds[row_class + 1])
                    _add(margins[row_class], -step, gram[row], bounds[rival], bounds[rival + 1])
                if converged:
                    break


@compiled(fastmath=True)
def _add(totals: Array, factor: np.float32, values: Array, start: int, stop: int) -> None:
    # The index is unsigned, since a check for negative indexes would keep the loop from being
    # vectorised.
    for index in range(np.uint64(start), np.uint64(stop)):
        totals[index] += factor * values[index]
