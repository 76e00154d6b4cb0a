"""This module searches for balanced designs of items, for MaxDiff, pairs and partial rankings.

Each version starts with the items equally often, to within one. Swaps between tasks keep those
counts, and simulated annealing uses them to even out how often each pair meets.
"""

# Compiled code draws from numba's own generator, which has the old interface.
# ruff: noqa: NPY002

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

from rankwright.arrays import Array, turns_of
from rankwright.compiled import compiled

# A pair's cost is the square of its meetings in this version, plus these for each such meeting.
COST_OF_EARLIER_MEETING = 0.25
COST_OF_PROHIBITION = 1000.0
TEMPERATURES = np.geomspace(0.8, 0.05, 20)
SWAPS_PER_SLOT = 300
MOST_SWAPS = 100_000_000
# A perfect design is a rare state, which is best found by a long walk near freezing.
PERFECT_TEMPERATURES = np.tile(np.geomspace(0.8, 0.3, 20), 5)
SWAPS_FOR_PERFECT = 500_000
TRIES_TO_CONNECT = 2000
TRIES_FOR_VERSION = 5


def search_items(
    is_prohibited: Array, shown: int, tasks: int, versions: int, rng: np.random.Generator
) -> Array | None:
    """Return the item in each version × task × position, or None if no design was found.

    Args:
        is_prohibited: An item × item mask of the pairs that must not meet.
    """
    n_items = len(is_prohibited)
    perfect = None if is_prohibited.any() else _perfect(n_items, shown, tasks, rng)
    n_swaps = min(SWAPS_PER_SLOT * tasks * shown, MOST_SWAPS // versions // len(TEMPERATURES))
    met = np.zeros((n_items, n_items))
    placed = np.zeros((n_items, shown))
    found = []
    for _ in range(versions):
        version: Array | None
        if perfect is None:
            version = _version(met, is_prohibited, placed.sum(axis=1), (tasks, shown), n_swaps, rng)
        else:
            version = rng.permutation(n_items)[perfect]
        if version is None:
            return None
        version = _in_even_positions(rng.permutation(version), placed)
        met += meetings(version, n_items)
        np.add.at(placed, (version, np.arange(shown)), 1)
        found.append(version)
    return np.array(found)


def meetings(tasks: Array, n_items: int) -> Array:
    """Return how often each pair of items shares a task. The last axis holds a task's items."""
    cells = tasks[..., :, None] * n_items + tasks[..., None, :]
    counts = np.bincount(cells.ravel(), minlength=n_items**2).reshape(n_items, n_items)
    np.fill_diagonal(counts, 0)
    return counts


def linked_sets(tasks: Array, n_items: int) -> Array:
    """Number the items so that two have one number if a chain of tasks leads between them."""
    return np.asarray(connected_components(meetings(tasks, n_items))[1])


def _perfect(n_items: int, shown: int, tasks: int, rng: np.random.Generator) -> Array | None:
    """Return tasks in which every pair meets equally often, or None if none are found."""
    per_pair, left_over = divmod(tasks * shown * (shown - 1), n_items * (n_items - 1))
    # Fisher's inequality rules out fewer tasks than items.
    if left_over or tasks * shown % n_items or tasks < n_items:
        return None
    version = _dealt(np.zeros(n_items), (tasks, shown), rng)
    least = per_pair**2 * n_items * (n_items - 1) // 2
    met = meetings(version, n_items)
    no_costs = np.zeros(met.shape)
    _anneal(version, met, no_costs, PERFECT_TEMPERATURES, SWAPS_FOR_PERFECT, least, _seed(rng))
    return version if met.max() == per_pair else None


def _version(
    met_earlier: Array,
    is_prohibited: Array,
    seen_earlier: Array,
    shape: tuple[int, int],
    n_swaps: int,
    rng: np.random.Generator,
) -> Array | None:
    """Return one version's tasks, which favour the items and pairs that earlier ones neglected."""
    costs = np.where(is_prohibited, COST_OF_PROHIBITION, COST_OF_EARLIER_MEETING * met_earlier)
    for _ in range(TRIES_FOR_VERSION):
        version = _dealt(seen_earlier, shape, rng)
        met = meetings(version, len(costs))
        _anneal(version, met, costs, TEMPERATURES, n_swaps, -1, _seed(rng))
        linked = None if met[is_prohibited].any() else _linked(version, is_prohibited, rng)
        if linked is not None:
            return linked
        # Prohibitions may leave no room for those items to be the ones that are shown once more.
        seen_earlier = is_prohibited.sum(axis=1)
    return None


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def _dealt(seen_earlier: Array, shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Deal the items into tasks round after round, beginning with those that were seen least."""
    queue = np.lexsort((rng.random(len(seen_earlier)), seen_earlier))
    return np.resize(queue, shape)


@compiled()
def _anneal(
    version: Array,
    met: Array,
    costs: Array,
    temperatures: Array,
    n_swaps: int,
    least: int,
    seed: int,
) -> None:
    """Swap items between tasks in place, until the sum of squared meetings is down to `least`."""
    np.random.seed(seed)
    n_tasks, shown = version.shape
    is_in = np.zeros((n_tasks, len(met)), np.bool_)
    squares = 0
    for task in range(n_tasks):
        for slot in range(shown):
            is_in[task, version[task, slot]] = True
            for earlier in range(slot):
                squares += met[version[task, slot], version[task, earlier]]

    for temperature in temperatures:
        for _ in range(n_swaps):
            if squares == least:
                return
            task, slot = divmod(int(np.random.random() * version.size), shown)
            other_task, other_slot = divmod(int(np.random.random() * version.size), shown)
            item, other = version[task, slot], version[other_task, other_slot]
            if is_in[task, other] or is_in[other_task, item]:
                continue
            sides = ((task, other_task, item, other), (other_task, task, other, item))
            in_squares, in_costs = 0, 0.0
            for here, there, leaving, coming in sides:
                for mate in version[here]:
                    if mate != leaving and not is_in[there, mate]:
                        in_squares += 2 * (met[coming, mate] - met[leaving, mate] + 1)
                        in_costs += costs[coming, mate] - costs[leaving, mate]
            rise = in_squares + in_costs
            if rise > 0 and np.random.random() > np.exp(-rise / temperature):
                continue
            for here, _there, leaving, coming in sides:
                for mate in version[here]:
                    if mate != leaving:
                        met[leaving, mate] = met[mate, leaving] = met[leaving, mate] - 1
                        met[coming, mate] = met[mate, coming] = met[coming, mate] + 1
                is_in[here, leaving], is_in[here, coming] = False, True
            version[task, slot], version[other_task, other_slot] = other, item
            squares += in_squares


def _linked(version: Array, is_prohibited: Array, rng: np.random.Generator) -> Array | None:
    """Swap items between separate sets of tasks until all are linked, if there are tasks enough."""
    n_items = len(is_prohibited)
    n_tasks, shown = version.shape
    if n_tasks * (shown - 1) < n_items - 1:
        return version
    sets = linked_sets(version, n_items)
    for _ in range(TRIES_TO_CONNECT):
        if not sets.max():
            return version
        one = rng.integers(version.size)
        other = rng.choice(np.flatnonzero(sets[version] != sets[version.flat[one]]))
        swapped = version.copy()
        swapped.flat[[one, other]] = version.flat[[other, one]]
        new_sets = linked_sets(swapped, n_items)
        if new_sets.max() <= sets.max() and not meetings(swapped, n_items)[is_prohibited].any():
            version, sets = swapped, new_sets
    return None


def _in_even_positions(version: Array, placed_earlier: Array) -> Array:
    """Order each task so that every item is in each position equally often, to within one.

    An item's appearances are split into batches of at most one for each position. Each position
    then takes a matching of the tasks with the batches, which must use every batch that has as many
    appearances left as there are positions. König's theorem says that one always exists.
    """
    n_tasks, shown = version.shape
    item = version.ravel()
    task = np.repeat(np.arange(n_tasks), shown)
    turn = turns_of(item, np.arange(len(item)))
    _, batch = np.unique(turn // shown * len(placed_earlier) + item, return_inverse=True)
    item_of_batch = np.empty(batch.max() + 1, dtype=int)
    item_of_batch[batch] = item
    is_left = np.zeros((n_tasks, len(item_of_batch)), dtype=bool)
    is_left[task, batch] = True
    excess = placed_earlier - placed_earlier.mean(axis=1, keepdims=True)
    urgency = n_tasks * np.ptp(excess) + 1
    ordered = np.empty_like(version)
    for position in range(shown):
        is_due = is_left.sum(axis=0) == shown - position
        costs = excess[item_of_batch, position] - urgency * is_due
        rows, batches = linear_sum_assignment(np.where(is_left, costs, np.inf))
        ordered[:, position] = item_of_batch[batches]
        is_left[rows, batches] = False
    return ordered
