"""The share of people of whom something is true, from their completions, with its interval."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.covariance import widening
from rankwright.rankings.people import effective_size
from rankwright.survey.completions import Completions
from rankwright.survey.observed import wilson_interval


class Estimate(NamedTuple):
    """A weighted mean over people, and the variance that gives its 95% interval."""

    value: float
    variance: float


class Proportion(NamedTuple):
    share: float
    low: float
    high: float


def by_person(completions: Completions, values: Array) -> Array:
    """Draw × person means of draw × case values."""
    person = completions.person
    sums = np.array([np.bincount(person, completions.weights * row) for row in values])
    means: Array = sums / np.bincount(person, completions.weights)
    return means


def person_shares(completions: Completions) -> Array:
    """The share of the whole weight that one copy of each person has."""
    weights = np.bincount(completions.person, completions.weights)
    shares: Array = weights / (completions.copies @ weights)
    return shares


def estimate(completions: Completions, values: Array) -> Estimate:
    """By Rubin's rules: the variance among people, plus that between the draws.

    Args:
        completions: Their weights and owners.
        values: Draw × case.
    """
    shares = person_shares(completions)
    copies = completions.copies
    means = by_person(completions, values)
    by_draw = means @ (copies * shares)
    squares = copies * shares**2
    n_people = effective_size(shares, copies)
    within = float(np.mean((means - by_draw[:, None]) ** 2 @ squares))
    within *= n_people / max(n_people - 1, 1)
    n_draws = len(values)
    between = float(by_draw.var(ddof=1)) if n_draws > 1 else 0.0
    total = within + between * (1 + 1 / n_draws)
    if (repeats := completions.repeats) > 1:
        # The repeats' own scatter is in both parts, and is not in the survey.
        scatter = values.reshape(n_draws, -1, repeats).var(axis=2, ddof=1) / repeats
        total = max(total - 2 * float(np.mean(scatter @ squares)), total / 4)
    roughness = between**2 / max(n_draws - 1, 1)
    if len(completions.person) > len(copies):
        roughness += min(within, total) ** 2 / max(n_people - 1, 1)
    if roughness > 0:
        total *= float(widening(max(total**2 / roughness, 1))) ** 2
    return Estimate(float(by_draw.mean()), total)


def proportion(completions: Completions, holds: Array) -> Proportion:
    """From a draw × case mask, with Wilson's interval at the effective number of people."""
    share, variance = estimate(completions, holds)
    share = min(round(share, 12), 1)
    size = effective_size(person_shares(completions), completions.copies)
    if 0 < share < 1 and variance > 0:
        by_variance = share * (1 - share) / variance
        size = min(by_variance, size * len(completions.person) / len(completions.copies))
    low, high = wilson_interval(np.array(share), np.array(size))
    return Proportion(share, float(low), float(high))
