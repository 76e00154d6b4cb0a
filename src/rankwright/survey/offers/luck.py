"""This module estimates the winner's curse: by how much the best menu's reach is overstated.

The best menu in a survey is partly the luckiest. We measure that luck by choosing a menu on half
the people and judging it on the other half.

A *completion* fills out a *case*, which is a ranking or a person, to an order of all the items. A
person's `copies` are the people who gave those same answers.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.survey.offers.picks import Picks

MOST_SPLITS = 10
MOST_ROWS_IN_ALL_SPLITS = 4_000_000
# Luck scales with the sampling error, and the whole sample's error is this share of a half's.
FROM_HALF_TO_WHOLE = 0.5**0.5


class WeightedPicks(NamedTuple):
    """This holds people's top items as rows, with a weight for each. The weights sum to 1."""

    items: Array
    weights: Array

    @classmethod
    def of(cls, picks: Picks, copies: Array | None = None) -> "WeightedPicks":
        """Make a row for each case in each draw. `copies`, if given, replaces `picks.copies`."""
        n_draws, _, top = picks.items.shape
        by_case = picks.weights * (picks.copies if copies is None else copies)[picks.person]
        weights = np.tile(by_case, n_draws)
        return cls(picks.items.reshape(-1, top), weights / max(weights.sum(), 1e-300))

    def reach(self, menu: list[int]) -> float:
        return float(self.weights @ np.isin(self.items, menu).any(axis=1))


def luck_of_the_best(picks: Picks, halves: list[Picks], size: int, allowed: Array) -> float:
    """Return by how much choosing the best menu of the `allowed` items overstates its reach.

    If the picks come from a model, each of the `halves` must have its own fit of that model.
    Otherwise both would share the errors of its estimates.
    """
    by_model = halves and picks.open_share > 0
    splits = [tuple(map(WeightedPicks.of, halves))] if by_model else _random_splits(picks)
    gaps = []
    for first, second in splits:
        for chosen_on, judged_on in ((first, second), (second, first)):
            menu = _greedy_menu(chosen_on, size, allowed)
            gaps.append(chosen_on.reach(menu) - judged_on.reach(menu))
    return max(FROM_HALF_TO_WHOLE * float(np.mean(gaps)), 0.0)


def _random_splits(picks: Picks) -> Iterator[tuple[WeightedPicks, ...]]:
    rng = stream(0, "luck")
    n_rows = picks.items[..., 0].size
    whole_copies = np.ceil(picks.copies).astype(np.int64)
    for _ in range(np.clip(MOST_ROWS_IN_ALL_SPLITS // n_rows, 1, MOST_SPLITS)):
        half = picks.copies * rng.binomial(whole_copies, 0.5) / whole_copies
        yield WeightedPicks.of(picks, half), WeightedPicks.of(picks, picks.copies - half)


def _greedy_menu(rows: WeightedPicks, size: int, allowed: Array) -> list[int]:
    """Build a menu by adding the item that gains the most reach, one at a time.

    It is seldom much worse than the best menu, and its reach is overstated by as much.
    """
    menu: list[int] = []
    items, weights = rows
    for _ in range(size):
        gains = np.bincount(items.ravel(), np.repeat(weights, items.shape[1]), allowed.max() + 1)
        gains[menu] = -1
        menu.append(int(allowed[gains[allowed].argmax()]))
        weights = weights * (items != menu[-1]).all(axis=1)
    return menu
