"""The Plackett-Luce probability of a tie: that its items, in any order, precede those below.

With rᵢ each tied item's worth over the total worth below the tie, the sum over the orders is

    f(r) = ∫₀^∞ ∏ᵢ (1 − exp(−rᵢ t)) exp(−t) dt.

Arrays of ratios are tied item × tie. Derivatives are by log r.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices

# Up to this size a recursion over subsets is faster than the integral.
LARGEST_BY_SUBSETS = 6
NODES = 56
# The integral stops where the integrand has fallen this far below its peak, on the log scale.
DEPTH = 19.0
# Beyond these the probability is 1, or proportional to the ratio, to every digit.
RATIO_RANGE = (1e-40, 1e40)


class TieTerms(NamedTuple):
    """log f for each tie, and its gradient as tied item × tie."""

    log_probability: Array
    gradient: Array


def tie_terms(ratios: Array) -> TieTerms:
    """log f and its gradient, for ties of one size."""
    clipped = np.clip(ratios, *RATIO_RANGE)
    method = _by_subsets if len(ratios) <= LARGEST_BY_SUBSETS else _by_integral
    parts = [method(clipped[:, ties]) for ties in _runs(ratios)]
    log_probability = np.concatenate([part.log_probability for part in parts])
    log_probability += np.log(np.minimum(ratios / clipped, 1)).sum(axis=0)
    return TieTerms(log_probability, np.concatenate([part.gradient for part in parts], axis=1))


def pair_gradients(ratios: Array) -> Array:
    """The gradient for ties of two, in the precision of the ratios: the middle of a MaxDiff task.

    f = r₁ r₂ (2 + r₁ + r₂) / ((1 + r₁) (1 + r₂) (1 + r₁ + r₂))
    """
    total = 1 + ratios[0] + ratios[1]
    gradient: Array = 1 / (1 + ratios) - ratios / total / (1 + total)
    return gradient


def tie_hessians(ratios: Array) -> Array:
    """Tie × item × item second derivatives of log f."""
    clipped = np.clip(ratios, *RATIO_RANGE)
    method = _hessians_by_subsets if len(ratios) <= LARGEST_BY_SUBSETS else _hessians_by_integral
    return np.concatenate([method(clipped[:, ties]) for ties in _runs(ratios)])


def _runs(ratios: Array) -> list[slice]:
    size, n_ties = ratios.shape
    return slices(n_ties, size * NODES, 400_000)


def _by_subsets(ratios: Array) -> TieTerms:
    """f(S) = Σᵢ rᵢ f(S − i) / (1 + Σ r over S): one of the set S comes first, then the others."""
    size = len(ratios)
    whole = 2**size - 1
    members = [[item for item in range(size) if subset >> item & 1] for subset in range(whole + 1)]
    totals = np.ones((whole + 1, *ratios.shape[1:]), dtype=ratios.dtype)
    chances = np.ones_like(totals)
    for subset in range(1, whole + 1):
        lowest = members[subset][0]
        totals[subset] = totals[subset ^ 1 << lowest] + ratios[lowest]
        ways = sum(ratios[item] * chances[subset ^ 1 << item] for item in members[subset])
        chances[subset] = ways / totals[subset]

    # Backwards: the chance of getting down to each subset. Every stay there exposes its items.
    reached = np.zeros_like(totals)
    reached[whole] = 1
    exposure = np.zeros_like(ratios)
    for subset in range(whole, 0, -1):
        leaving = reached[subset] / totals[subset]
        stay = leaving * chances[subset]
        for item in members[subset]:
            reached[subset ^ 1 << item] += leaving * ratios[item]
            exposure[item] += stay
    return TieTerms(np.log(chances[whole]), 1 - ratios * exposure / chances[whole])


def _hessians_by_subsets(ratios: Array) -> Array:
    """An imaginary step differentiates the gradient, and loses no digits in doing so."""
    step = 1e-20
    stepped = ratios[:, None] * (1 + 1j * step * np.eye(len(ratios)))[:, :, None]
    hessians: Array = _by_subsets(stepped).gradient.imag.transpose(2, 0, 1) / step
    return hessians


class _Integrand(NamedTuple):
    """At some values of u = log t.

    Attributes:
        times: t.
        height: h(u), the log of the integrand over u.
        rates: xᵢ = rᵢ t, for each tied item.
        pulls: xᵢ / (exp(xᵢ) − 1), the derivative of h by log rᵢ.
    """

    times: Array
    height: Array
    rates: Array
    pulls: Array

    @property
    def slope(self) -> Array:
        """The derivative of h by u."""
        slope: Array = 1 + self.pulls.sum(axis=0) - self.times
        return slope

    @property
    def bends(self) -> Array:
        """The second derivative of h by each log rᵢ."""
        bends: Array = self.pulls * (1 - self.rates - self.pulls)
        return bends


def _integrand(ratios: Array, log_times: Array) -> _Integrand:
    times = np.exp(log_times)
    # Past 40 an item has surely been chosen, and exp would soon overflow.
    rates = np.minimum(ratios * times, 40)
    grown = np.expm1(rates)
    height = log_times - times - np.log1p(1 / grown).sum(axis=0)
    return _Integrand(times, height, rates, rates / grown)


def _peak(ratios: Array) -> Array:
    """The u at which h is highest. There t = 1 + Σ pulls, which bounds it for bisection."""
    step = np.log(len(ratios) + 1) / 2
    log_times = np.full(ratios.shape[1], step)
    for _ in range(10):
        step /= 2
        log_times += step * np.sign(_integrand(ratios, log_times).slope)
    return log_times


def _edge(ratios: Array, log_times: Array, level: Array) -> Array:
    """Towards the u at which h has fallen to `level`. As h is concave, it never stops short."""
    for _ in range(3):
        here = _integrand(ratios, log_times)
        log_times = log_times + (level - here.height) / here.slope
    return log_times


class _Quadrature(NamedTuple):
    """The trapezoid rule in u: log f, and each node × tie's share of the integral."""

    log_integral: Array
    shares: Array
    nodes: _Integrand


def _quadrature(ratios: Array) -> _Quadrature:
    peak = _peak(ratios)
    top = _integrand(ratios, peak)
    width = (top.times - top.bends.sum(axis=0)) ** -0.5
    low = _edge(ratios, peak - 6 * width, top.height - DEPTH)
    high = _edge(ratios, peak + 3 * width, top.height - DEPTH)
    nodes = _integrand(ratios[:, None], np.linspace(low, high, NODES))
    masses = np.exp(nodes.height - top.height)
    total = masses.sum(axis=0)
    spacing = (high - low) / (NODES - 1)
    return _Quadrature(top.height + np.log(total * spacing), masses / total, nodes)


def _by_integral(ratios: Array) -> TieTerms:
    rule = _quadrature(ratios)
    return TieTerms(rule.log_integral, (rule.shares * rule.nodes.pulls).sum(axis=1))


def _hessians_by_integral(ratios: Array) -> Array:
    """The mean of the integrand's second derivatives plus the covariance of its first."""
    rule = _quadrature(ratios)
    pulls = rule.nodes.pulls
    mean_pulls = (rule.shares * pulls).sum(axis=1, keepdims=True)
    spread = ((pulls - mean_pulls) * np.sqrt(rule.shares)).transpose(2, 0, 1)
    hessians: Array = spread @ spread.transpose(0, 2, 1)
    item = np.arange(len(ratios))
    hessians[:, item, item] += (rule.shares * rule.nodes.bends).sum(axis=1).T
    return hessians
