"""This module predicts ties, by cutting an order into buckets of tied items."""

import numpy as np

from rankwright.arrays import Array


def tied_ranks(orders: Array, margins: Array, tie_chances: Array) -> Array:
    """Tie adjacent items of each order wherever that raises the expected τₓ.

    A pair that stays in order earns its margin, and a tied pair earns its chance of a tie. Dynamic
    programming finds the best cuts: those of the first j places are the best cuts of the first i
    places, for some i, followed by one bucket from i to j.

    Args:
        orders: Item numbers, with one row per order and one column per place.
        margins: One item-by-item matrix per order, holding Pr[a ≻ b] − Pr[b ≻ a].
        tie_chances: One item-by-item matrix per order, holding the chance that a and b tie.

    Returns:
        Ranks, with one row per order and one column per item. Tied items share their best place.
    """
    n_rows, n_items = orders.shape
    rows = np.arange(n_rows)
    gains = (tie_chances - margins)[rows[:, None, None], orders[:, :, None], orders[:, None, :]]
    best = np.zeros((n_rows, n_items + 1))
    bucket_start = np.zeros((n_rows, n_items), dtype=int)
    # The gain from putting everything between each place and `last` into one bucket.
    bucket_gain = np.zeros((n_rows, n_items))
    for last in range(n_items):
        bucket_gain[:, :last] += np.cumsum(gains[:, :last, last][:, ::-1], axis=1)[:, ::-1]
        totals = best[:, : last + 1] + bucket_gain[:, : last + 1]
        # Among equally good buckets, take the shortest.
        bucket_start[:, last] = last - np.round(totals, 9)[:, ::-1].argmax(axis=1)
        best[:, last + 1] = totals.max(axis=1)

    ranks = np.empty_like(orders)
    start = bucket_start[:, -1]
    for place in reversed(range(n_items)):
        start = np.where(place < start, bucket_start[:, place], start)
        ranks[rows, orders[:, place]] = start + 1
    return ranks
