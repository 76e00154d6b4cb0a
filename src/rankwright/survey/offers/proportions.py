"""This module estimates a share of people from their completions, with a 95% interval.

A *completion* fills out a *case*, which is a ranking or a person, to an order of all the items. A
person's `copies` are the people who gave those same answers.
"""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.covariance import widening
from rankwright.rankings.people import effective_size
from rankwright.survey.consensus.observed import wilson_interval
from rankwright.survey.offers.completions import Cases


class Estimate(NamedTuple):
    """This holds a weighted mean over people, and the variance that gives its 95% interval."""

    value: float
    variance: float


class Proportion(NamedTuple):
    share: float
    low: float
    high: float


def by_person(cases: Cases, values: Array) -> Array:
    """Return each person's mean (a column) in each draw (a row), from the values of the cases."""
    person = cases.person
    sums = np.array([np.bincount(person, cases.weights * row) for row in values])
    means: Array = sums / np.bincount(person, cases.weights)
    return means


def person_shares(cases: Cases) -> Array:
    """Return the share of the total weight that one copy of each person has."""
    weights = np.bincount(cases.person, cases.weights)
    shares: Array = weights / (cases.copies @ weights)
    return shares


def estimate(cases: Cases, values: Array) -> Estimate:
    """Return the mean of some values, and its variance by Rubin's rules.

    That variance is the variance among people, plus the variance between the draws. It is widened
    to give the interval of Student's t.

    Args:
        cases: The weight and the person of each case.
        values: One row for each draw and one column for each case.
    """
    shares = person_shares(cases)
    copies = cases.copies
    means = by_person(cases, values)
    by_draw = means @ (copies * shares)
    squared_shares = copies * shares**2
    n_people = effective_size(shares, copies)
    within = float(np.mean((means - by_draw[:, None]) ** 2 @ squared_shares))
    within *= n_people / max(n_people - 1, 1)
    n_draws = len(values)
    between = float(by_draw.var(ddof=1)) if n_draws > 1 else 0.0
    total = within + between * (1 + 1 / n_draws)
    if (repeats := cases.repeats) > 1:
        # The variance among a person's repeats is simulation noise, and both parts include it.
        repeat_variance = values.reshape(n_draws, -1, repeats).var(axis=2, ddof=1) / repeats
        total = max(total - 2 * float(np.mean(repeat_variance @ squared_shares)), total / 4)
    satterthwaite_denominator = between**2 / max(n_draws - 1, 1)
    if len(cases.person) > len(copies):
        satterthwaite_denominator += min(within, total) ** 2 / max(n_people - 1, 1)
    if satterthwaite_denominator > 0:
        total *= float(widening(max(total**2 / satterthwaite_denominator, 1))) ** 2
    return Estimate(float(by_draw.mean()), total)


def proportion(cases: Cases, holds: Array) -> Proportion:
    """Return the share of people for whom something holds, given a mask by draw and case.

    The interval is Wilson's, at the effective number of people.
    """
    share, variance = estimate(cases, holds)
    share = min(round(share, 12), 1)
    size = effective_size(person_shares(cases), cases.copies)
    if 0 < share < 1 and variance > 0:
        by_variance = share * (1 - share) / variance
        size = min(by_variance, size * len(cases.person) / len(cases.copies))
    low, high = wilson_interval(np.array(share), np.array(size))
    return Proportion(share, float(low), float(high))
