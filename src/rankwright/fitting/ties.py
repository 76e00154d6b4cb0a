"""This module computes the Plackett-Luce probability of a tie, and its derivatives.

That is the probability that the tied items, in any order, precede all items below the tie. Let rᵢ
be the worth of tied item i divided by the total worth below the tie. The sum over all orders is

    f(r) = ∫₀^∞ ∏ᵢ (1 − exp(−rᵢ t)) exp(−t) dt.

Arrays of these ratios have one row per tied item and one column per tie. All derivatives are with
respect to log r.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, slices

# Up to this size a recursion over subsets is faster than the integral.
LARGEST_BY_SUBSETS = 6
NODES = 56
# The integral stops where the integrand has fallen this far below its peak, on the log scale.
DEPTH = 19.0
# To machine precision, f is proportional to a ratio below this range and constant above it.
RATIO_RANGE = (1e-40, 1e40)


class TieTerms(NamedTuple):
    """Holds log f for each tie, and its gradient in the same shape as the ratios."""

    log_probability: Array
    gradient: Array


def tie_terms(ratios: Array) -> TieTerms:
    """Return log f and its gradient, for ties of one size."""
    clipped = np.clip(ratios, *RATIO_RANGE)
    method = _by_subsets if len(ratios) <= LARGEST_BY_SUBSETS else _by_integral
    parts = [method(clipped[:, ties]) for ties in _chunks(ratios)]
    log_probability = np.concatenate([part.log_probability for part in parts])
    log_probability += np.log(np.minimum(ratios / clipped, 1)).sum(axis=0)
    return TieTerms(log_probability, np.concatenate([part.gradient for part in parts], axis=1))


def pair_gradients(ratios: Array) -> Array:
    """Return the gradient for ties of two items, in closed form and in the ratios' precision.

    Such a tie is, for example, the middle of a MaxDiff task with four items.

    f = r₁ r₂ (2 + r₁ + r₂) / ((1 + r₁) (1 + r₂) (1 + r₁ + r₂))
    """
    total = 1 + ratios[0] + ratios[1]
    gradient: Array = 1 / (1 + ratios) - ratios / total / (1 + total)
    return gradient


def pair_log_probabilities(ratios: Array) -> Array:
    """Return log f for ties of two items, by the same closed form."""
    first, second = ratios.astype(float, copy=False).clip(max=RATIO_RANGE[1])
    either_order = 1 + 1 / (1 + first + second)
    return np.asarray(np.log(first / (1 + first) * (second / (1 + second)) * either_order))


def tie_hessians(ratios: Array) -> Array:
    """Return the Hessian of log f for each tie, indexed by tie, item and item."""
    clipped = np.clip(ratios, *RATIO_RANGE)
    method = _hessians_by_subsets if len(ratios) <= LARGEST_BY_SUBSETS else _hessians_by_integral
    return np.concatenate([method(clipped[:, ties]) for ties in _chunks(ratios)])


def _chunks(ratios: Array) -> list[slice]:
    size, n_ties = ratios.shape
    return slices(n_ties, size * NODES, 400_000)


def _by_subsets(ratios: Array) -> TieTerms:
    """Compute log f and its gradient by a recursion over the subsets S of the tied items.

    One item i of S comes first, and then the others:

        f(S) = Σᵢ rᵢ f(S − i) / (1 + Σ r over S)
    """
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

    # The gradient needs a backward pass. `reached` is the chance that exactly this subset remains
    # at some point, and each such subset adds to the exposure of its items.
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
    """Differentiate the gradient by the complex-step method, which has no cancellation error."""
    step = 1e-20
    stepped = ratios[:, None] * (1 + 1j * step * np.eye(len(ratios)))[:, :, None]
    hessians: Array = _by_subsets(stepped).gradient.imag.transpose(2, 0, 1) / step
    return hessians


class _Integrand(NamedTuple):
    """Holds the logarithm h(u) of the integrand, after the substitution u = log t.

    Attributes:
        times: The values of t.
        height: The values of h(u).
        rates: xᵢ = rᵢ t, for each tied item.
        item_slopes: xᵢ / (exp(xᵢ) − 1), the derivative of h with respect to log rᵢ.
    """

    times: Array
    height: Array
    rates: Array
    item_slopes: Array

    @property
    def slope(self) -> Array:
        """Return the derivative of h with respect to u."""
        slope: Array = 1 + self.item_slopes.sum(axis=0) - self.times
        return slope

    @property
    def item_curvatures(self) -> Array:
        """Return the second derivative of h with respect to each log rᵢ."""
        item_curvatures: Array = self.item_slopes * (1 - self.rates - self.item_slopes)
        return item_curvatures


def _integrand(ratios: Array, log_times: Array) -> _Integrand:
    times = np.exp(log_times)
    # Above 40, 1 − exp(−x) is 1 to machine precision, and exp(x) could overflow.
    rates = np.minimum(ratios * times, 40)
    expm1_rates = np.expm1(rates)
    height = log_times - times - np.log1p(1 / expm1_rates).sum(axis=0)
    return _Integrand(times, height, rates, rates / expm1_rates)


def _peak(ratios: Array) -> Array:
    """Find the u that maximises h, by bisection.

    At the peak t = 1 + Σ item_slopes, so t lies between 1 and the size of the tie plus 1.
    """
    step = np.log(len(ratios) + 1) / 2
    log_times = np.full(ratios.shape[1], step)
    for _ in range(10):
        step /= 2
        log_times += step * np.sign(_integrand(ratios, log_times).slope)
    return log_times


def _edge(ratios: Array, log_times: Array, level: Array) -> Array:
    """Take Newton steps towards the u at which h has fallen to `level`.

    Since h is concave, the result is never nearer to the peak than that u.
    """
    for _ in range(3):
        integrand = _integrand(ratios, log_times)
        log_times = log_times + (level - integrand.height) / integrand.slope
    return log_times


class _Quadrature(NamedTuple):
    """Holds the result of the trapezoid rule in u.

    Attributes:
        log_integral: log f for each tie.
        shares: Each node's share of the integral, with one row per node and one column per tie.
        nodes: The integrand at the nodes.
    """

    log_integral: Array
    shares: Array
    nodes: _Integrand


def _quadrature(ratios: Array) -> _Quadrature:
    peak = _peak(ratios)
    top = _integrand(ratios, peak)
    width = (top.times - top.item_curvatures.sum(axis=0)) ** -0.5
    low = _edge(ratios, peak - 6 * width, top.height - DEPTH)
    high = _edge(ratios, peak + 3 * width, top.height - DEPTH)
    nodes = _integrand(ratios[:, None], np.linspace(low, high, NODES))
    masses = np.exp(nodes.height - top.height)
    total = masses.sum(axis=0)
    spacing = (high - low) / (NODES - 1)
    return _Quadrature(top.height + np.log(total * spacing), masses / total, nodes)


def _by_integral(ratios: Array) -> TieTerms:
    rule = _quadrature(ratios)
    return TieTerms(rule.log_integral, (rule.shares * rule.nodes.item_slopes).sum(axis=1))


def _hessians_by_integral(ratios: Array) -> Array:
    """Return the mean of h's second derivatives plus the covariance of its first derivatives."""
    rule = _quadrature(ratios)
    item_slopes = rule.nodes.item_slopes
    mean_slopes = (rule.shares * item_slopes).sum(axis=1, keepdims=True)
    spread = ((item_slopes - mean_slopes) * np.sqrt(rule.shares)).transpose(2, 0, 1)
    hessians: Array = spread @ spread.transpose(0, 2, 1)
    item = np.arange(len(ratios))
    hessians[:, item, item] += (rule.shares * rule.nodes.item_curvatures).sum(axis=1).T
    return hessians
