"""The best menu of a survey is partly the luckiest. By how much is found by choosing a menu on
half the people and judging it on the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.survey.offers.picks import Picks

MOST_SPLITS = 10
MOST_ROWS_IN_ALL_SPLITS = 4_000_000
# Luck is as large as sampling error, and that of everybody is this much of a half's.
FROM_HALF_TO_WHOLE = 0.5**0.5


class WeightedPicks(NamedTuple):
    """Row × pick, and each row's weight; these sum to 1."""

    items: Array
    weights: Array

    @classmethod
    def of(cls, picks: Picks, copies: Array | None = None) -> "WeightedPicks":
        """A row for each case in each draw. `copies` stand in for the people's own."""
        n_draws, _, top = picks.items.shape
        by_case = picks.weights * (picks.copies if copies is None else copies)[picks.person]
        weights = np.tile(by_case, n_draws)
        return cls(picks.items.reshape(-1, top), weights / max(weights.sum(), 1e-300))

    def reach(self, menu: list[int]) -> float:
        return float(self.weights @ np.isin(self.items, menu).any(axis=1))


def luck_of_the_best(picks: Picks, halves: list[Picks], size: int, allowed: Array) -> float:
    """By how much choosing the best menu of the `allowed` items overstates its reach.

    Where the picks come from a model, the `halves` need each their own fit of it. Otherwise both
    would share the luck of its estimates.
    """
    by_model = halves and picks.open_share > 0
    splits = [tuple(map(WeightedPicks.of, halves))] if by_model else _random_splits(picks)
    gaps = []
    for one, other in splits:
        own, others = (_greedy_menu(rows, size, allowed) for rows in (one, other))
        gaps += [one.reach(own) - other.reach(own), other.reach(others) - one.reach(others)]
    return max(FROM_HALF_TO_WHOLE * float(np.mean(gaps)), 0.0)


def _random_splits(picks: Picks) -> Iterator[tuple[WeightedPicks, ...]]:
    rng = stream(0, "luck")
    n_rows = picks.items[..., 0].size
    whole = np.ceil(picks.copies).astype(np.int64)
    for _ in range(np.clip(MOST_ROWS_IN_ALL_SPLITS // n_rows, 1, MOST_SPLITS)):
        half = picks.copies * rng.binomial(whole, 0.5) / whole
        yield WeightedPicks.of(picks, half), WeightedPicks.of(picks, picks.copies - half)


def _greedy_menu(rows: WeightedPicks, size: int, allowed: Array) -> list[int]:
    """It is seldom worse than the best by more than a trace, and is as lucky."""
    menu: list[int] = []
    items, weights = rows
    for _ in range(size):
        gains = np.bincount(items.ravel(), np.repeat(weights, items.shape[1]), allowed.max() + 1)
        gains[menu] = -1
        menu.append(int(allowed[gains[allowed].argmax()]))
        weights = weights * (items != menu[-1]).all(axis=1)
    return menu
