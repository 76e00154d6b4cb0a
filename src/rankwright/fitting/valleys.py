"""This module fits the distribution of people along a line, with one peak or with any shape.

The line runs through two segments. Each person's answers give a likelihood at each of its `PLACES`,
and a distribution is a share for each place. Fitting it by likelihood allows for the noise in the
answers, which could otherwise fill a valley in, or pile people up at the ends.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array

# One segment stands at 0, and the other at 1.
PLACES = np.linspace(-1, 2, 25)
EM_ROUNDS = 300


class LineEvidence(NamedTuple):
    """This holds what people's answers say of their place on a line.

    Attributes:
        on_line: Each person's likelihood (a row) at each place, times the line's share of people.
        elsewhere: What the rest of the population adds to each person's likelihood.
        weights: Each person's weight.
    """

    on_line: Array
    elsewhere: Array
    weights: Array

    def log_likelihoods(self, shares: Array) -> Array:
        """Return the log-likelihood of each distribution, which is a column of `shares`."""
        return np.asarray(self.weights @ np.log(self._likelihoods(shares)))

    def slopes(self, shares: Array) -> Array:
        """Return the gradient of each distribution's log-likelihood, in the shape of `shares`."""
        return np.asarray(self.on_line.T @ (self.weights[:, None] / self._likelihoods(shares)))

    def _likelihoods(self, shares: Array) -> Array:
        return np.asarray(self.on_line @ shares + self.elsewhere[:, None])


def gain_from_a_valley(training: LineEvidence, held_out: LineEvidence) -> float:
    """Return the held-out log-likelihood that any shape gains over the best with one peak.

    It is 0 unless that shape has fewer people halfway between the segments than around each.
    """
    any_shape = _likeliest(training, np.eye(len(PLACES))[None])
    first, halfway, second = (any_shape @ _nearness_to(place) for place in (0, 0.5, 1))
    if halfway >= min(first, second):
        return 0.0
    one_peak = _likeliest(training, _with_one_peak())
    with_valley, without = held_out.log_likelihoods(np.column_stack([any_shape, one_peak]))
    return float(with_valley - without)


def _nearness_to(place: float) -> Array:
    return np.asarray(np.maximum(0.5 - np.abs(PLACES - place), 0))


def _with_one_peak() -> Array:
    """Return the distributions to mix, indexed by the peak, the distribution and the place.

    Every distribution with one peak is a mixture of uniform ones that end at its peak (Khintchine
    1938). That includes the normal distribution, and skewed, flat and heavy-tailed ones. The line's
    two ends stand for all that lies beyond them, so they may hold any share.
    """
    size = len(PLACES)
    peak, end, place = np.indices((size,) * 3)
    is_between = (np.minimum(peak, end) <= place) & (place <= np.maximum(peak, end))
    ends = np.broadcast_to(np.eye(size)[[0, -1]], (size, 2, size))
    return np.concatenate([is_between / is_between.sum(axis=2, keepdims=True), ends], axis=1)


def _likeliest(evidence: LineEvidence, families: Array) -> Array:
    """Fit a mixture of each family's distributions by EM, and return the likeliest.

    `families` is indexed by family, distribution and place.
    """
    mixing = np.full(families.shape[:2], 1 / families.shape[1])
    for _ in range(EM_ROUNDS):
        shares = np.einsum("fd,fdp->pf", mixing, families)
        mixing *= np.einsum("pf,fdp->fd", evidence.slopes(shares), families) + 1e-300
        mixing /= mixing.sum(axis=1, keepdims=True)
    return np.asarray(shares[:, evidence.log_likelihoods(shares).argmax()])
