"""This module counts an instant runoff.

In each round the item with the fewest votes is eliminated, and its ballots pass to their next
choice.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings

COLUMNS = ["round", "item", "votes", "status"]
MOST_CANDIDATES = 200


@dataclass(frozen=True)
class Runoff:
    """This holds a finished count.

    Attributes:
        rounds: Each continuing item's votes in each round, and whether it was then "elected",
            "eliminated", "tied" at the end, or still "continuing".
        winners: The winning item, or the items that tied in the last round.
        exhausted: How many ballots name no item of the last round.
        by_lot: Whether a tie for elimination had to be broken arbitrarily, because the items had
            tied in every earlier round too.
    """

    rounds: pd.DataFrame
    winners: list[str]
    exhausted: float
    by_lot: bool


def instant_runoff(ballots: Rankings) -> Runoff | None:
    """Count until one item has a majority of the ballots left. Return None for too many items."""
    if ballots.n_items > MOST_CANDIDATES:
        return None
    names = np.array(ballots.items, dtype=object)
    continuing = np.ones(ballots.n_items, dtype=bool)
    history: list[Array] = []
    rounds = []
    by_lot = False
    while True:
        votes = _first_choices(ballots, continuing)
        history.append(votes)
        status = np.full(len(names), "continuing", dtype=object)
        leaders = continuing & (votes == votes.max())
        has_majority = 2 * votes.max() > votes.sum()
        is_dead_heat = np.count_nonzero(votes) == 2 and not has_majority
        if has_majority or is_dead_heat:
            status[leaders] = "elected" if has_majority else "tied"
        else:
            weakest = _weakest(continuing, history)
            # Items without a vote pass nothing on, so they can go together.
            if votes[weakest].any():
                by_lot |= len(weakest) > 1
                weakest = weakest[-1:]
            status[weakest] = "eliminated"
        table = pd.DataFrame(dict(zip(COLUMNS, (len(history), names, votes, status), strict=True)))
        rounds.append(table[continuing].sort_values("votes", ascending=False, kind="stable"))
        if has_majority or is_dead_heat:
            exhausted = round(float(ballots.weights.sum() - votes.sum()), 4)
            winners = names[leaders].tolist()
            return Runoff(pd.concat(rounds, ignore_index=True), winners, exhausted, by_lot)
        continuing &= status != "eliminated"


def _first_choices(ballots: Rankings, continuing: Array) -> Array:
    """Return each item's votes.

    A ballot counts for its best continuing item, or is split among several that it ties there.
    """
    live = continuing[ballots.listed]
    places = np.where(live, ballots.places, ballots.n_items + 1)
    best_places = np.minimum.reduceat(places, ballots.offsets[:-1])
    chosen = np.flatnonzero(live & (places == np.repeat(best_places, ballots.lengths)))
    ballot = np.searchsorted(ballots.offsets, chosen, side="right") - 1
    shares = ballots.weights[ballot] / np.bincount(ballot)[ballot]
    return np.bincount(ballots.listed[chosen], shares, ballots.n_items).round(6)


def _weakest(continuing: Array, history: list[Array]) -> Array:
    """Return the items with the fewest votes. Earlier rounds break a tie, the latest first."""
    weakest = np.flatnonzero(continuing)
    for votes in reversed(history):
        weakest = weakest[votes[weakest] == votes[weakest].min()]
    return weakest
