"""This module counts how often one item was put above another, with model-free intervals.

A *unit* is a respondent or a prompt, and its `copies` are the people who gave those same answers.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import betainc

from rankwright.arrays import Array, slices
from rankwright.fitting.covariance import Z_95, Support, dispersion_with_draws, widening
from rankwright.rankings.clustering import Clustering, joint_variances
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import pair_counts
from rankwright.rankings.people import Units, head_counts


class Observed(NamedTuple):
    """This holds the head-to-head counts, as matrices with a row and a column for each item.

    Attributes:
        share: The weighted share of the comparisons that put the row's item above the column's. It
            is NaN if the two were never compared.
        compared: How many rankings put one of the two above the other, or were a draw between just
            these two.
        size: The effective sample size: how many independent, unweighted comparisons would be as
            informative.
    """

    share: Array
    compared: Array
    size: Array


class Interval(NamedTuple):
    low: Array
    high: Array


class _Moments(NamedTuple):
    """For each pair of items, this holds two sums over the respondents.

    Attributes:
        squares: The sum of each respondent's wins squared.
        products: The sum of each respondent's wins times their losses.
    """

    squares: Array
    products: Array


def observe_pairs(rankings: Rankings, counts: Array, among: Array) -> Observed:
    """Count the head-to-heads between the items of the mask `among`.

    `counts` must be the rankings' `pair_counts`.
    """

    def counted(weights: Array) -> Array:
        return np.asarray(pair_counts(rankings.reweighted(weights))[np.ix_(among, among)])

    wins = counts[np.ix_(among, among)]
    total = np.where(wins + wins.T > 0, wins + wins.T, np.nan)
    share = wins / total
    dispersion = np.ones_like(share)
    if rankings.drawn.any():
        draws = 2 * counted(rankings.weights * rankings.drawn)
        dispersion = dispersion_with_draws(total * share * (1 - share), draws)
    if rankings.weight_kind == "frequency":
        compared = np.nan_to_num(total)
        size_if_independent = total / dispersion
    else:
        heads = counted(head_counts(rankings))
        compared = heads + heads.T
        squares = counted(rankings.weights**2)
        size_if_independent = total**2 / np.maximum(squares + squares.T, 1e-300) / dispersion

    def size_among(units: Units) -> Array:
        weights = units.per_copy(rankings.weights)
        if not units.one_ranking_each:
            moments = _moments_by_respondent(rankings.restrict(among), units)
        elif rankings.weight_kind == "frequency" and weights.max() <= 1:
            return np.asarray(size_if_independent)
        else:
            moments = _Moments(counted(rankings.weights * weights), np.zeros_like(share))
        return _effective_size(share, total, size_if_independent, moments)

    # A share's variance is in proportion to the inverse of its effective size.
    inverses = [1 / size_among(units) for units in Clustering.of(rankings).divisions]
    return Observed(share, compared, 1 / joint_variances(inverses))


def _effective_size(
    share: Array, total: Array, size_if_independent: Array, moments: _Moments
) -> Array:
    """Return p(1 − p) divided by the share's variance, as measured among some units.

    The result is never more than `size_if_independent`, which treats all rankings as independent.
    """
    squares, products = moments
    people = total**2 / np.maximum(squares + squares.T + 2 * products, 1e-300)
    people = np.minimum(people, size_if_independent)
    residual_squares = (
        squares * (1 - share) ** 2 + squares.T * share**2 - 2 * products * share * (1 - share)
    )
    degrees = Support(people, size_if_independent / people).degrees
    variance = (
        residual_squares / total**2 * people / np.maximum(people - 1, 1) * widening(degrees) ** 2
    )
    size = np.minimum(size_if_independent, share * (1 - share) / np.maximum(variance, 1e-300))
    # Unanimous answers, or one person's, show nothing of how people vary.
    has_no_variance = (people < 2) | (share * (1 - share) == 0)
    return np.asarray(np.where(has_no_variance, people, size))


def _moments_by_respondent(rankings: Rankings, units: Units) -> _Moments:
    n_items = rankings.n_items
    mirrored = np.arange(n_items**2).reshape(n_items, n_items).T.ravel()
    rankings = rankings.reweighted(units.per_copy(rankings.weights))
    by_unit = np.argsort(units.of_ranking, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(units.of_ranking))])
    cells_each = int(np.sum(rankings.compared**2.0) / len(units.copies))
    squares = np.zeros(n_items**2)
    products = np.zeros(n_items**2)
    for chunk in slices(len(units.copies), cells_each):
        rows = by_unit[starts[chunk.start] : starts[chunk.stop]]
        wins = _wins_by_unit(rankings.take(rows), units.of_ranking[rows] - chunk.start)
        squares += units.copies[chunk] @ wins**2
        products += units.copies[chunk] @ (wins * wins[:, mirrored])
    return _Moments(squares.reshape(n_items, -1), products.reshape(n_items, -1))


def _wins_by_unit(rankings: Rankings, unit: Array) -> Any:
    """Return a sparse matrix in which each row is one unit's `pair_counts`, flattened."""
    whole = rankings.spelled_out()
    shape = (unit.max() + 1, whole.n_items**2)
    wins = sparse.csr_array(shape)
    drawn = whole.drawn
    for rows in whole.batches(whole.informative | drawn):
        items, places = whole.padded(rows)
        is_real = places > 0
        is_above = (places[:, None] < places) & is_real[:, None] & is_real
        is_drawn = drawn[rows] & is_real[:, None] & is_real & (items[:, None] != items)
        upper, lower, ranking = np.nonzero(is_above | is_drawn)
        cells = items[upper, ranking] * whole.n_items + items[lower, ranking]
        values = whole.weights[rows][ranking] / (1 + drawn[rows][ranking])
        wins += sparse.csr_array((values, (unit[rows][ranking], cells)), shape)
    return wins


def wilson_interval(share: Array, size: Array) -> Interval:
    """Return Wilson's (1927) 95% interval for a share that was observed in `size` trials."""
    shrinkage = Z_95**2 / size
    centre = (share + shrinkage / 2) / (1 + shrinkage)
    margin = np.sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4) / (1 + shrinkage)
    return Interval((centre - margin).clip(0, 1), (centre + margin).clip(0, 1))


def sign_test(share: Array, size: Array) -> Array:
    """Return the two-sided binomial p-value of a share against one half."""
    majority = np.maximum(share, 1 - share) * size
    return np.asarray(np.minimum(2 * betainc(majority, size - majority + 1, 0.5), 1))
