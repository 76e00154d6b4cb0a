"""This module searches for D-efficient designs of choices among products.

Simulated annealing changes one level of a product, or swaps an attribute's levels between two
products of a task, so as to raise the determinant of the multinomial logit's information.

The levels of all the attributes are numbered in one sequence, and a product is a row of such
numbers. "None of these" has a further number of its own in place of each attribute's.
"""

# Compiled code draws from numba's own generator, which has the old interface.
# ruff: noqa: NPY002

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from rankwright.arrays import Array
from rankwright.compiled import compiled
from rankwright.planning.efficiency import choice_information

# Every level has a column, so the information is singular without this on its diagonal.
RIDGE = 1e-4
# A version is fitted to the others as if they weighed at most this many versions. It then still
# matters how good it is alone, which is all that one person's part-worths rest on.
MOST_WEIGHT_OF_OTHERS = 3
COOLING = np.geomspace(0.1, 0.01, 20)
MOVES_PER_LEVEL = 600
# The work of a move is about the squared number of levels that a task shows.
MOST_WORK = 10**10


class ProductSpace(NamedTuple):
    """This describes the products that a design may show.

    Attributes:
        starts: The number of each attribute's first level, and last the number of levels.
        priors: Each level's expected part-worth. "None of these" comes last, if it is offered.
        prohibited: A row for each prohibited combination, with a level or −1 for each attribute.
    """

    starts: Array
    priors: Array
    prohibited: Array

    @property
    def has_none(self) -> bool:
        return bool(len(self.priors) > self.starts[-1])

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Draw `count` products at random, and return the distinct ones that are allowed."""
        products = rng.integers(self.starts[:-1], self.starts[1:], (count, len(self.starts) - 1))
        for combination in self.prohibited:
            products = products[~((products == combination) | (combination < 0)).all(axis=1)]
        as_bytes = products.view(f"V{products.shape[1] * products.itemsize}").ravel()
        return np.asarray(products[np.unique(as_bytes, return_index=True)[1]])


def random_tasks(pool: Array, shown: int, count: int, rng: np.random.Generator) -> Array:
    """Return task × position × attribute, with different products of the pool in each task."""
    return np.asarray(pool[[rng.choice(len(pool), shown, replace=False) for _ in range(count)]])


def search_products(space: ProductSpace, start: Array, rng: np.random.Generator) -> Array:
    """Improve a design, given and returned as version × task × position × attribute."""
    n_versions, n_tasks, shown, n_attributes = start.shape
    n_levels = space.starts[-1]
    of_none = np.full((n_versions, n_tasks, int(space.has_none), n_attributes), n_levels)
    design = np.concatenate([start, of_none], axis=2)
    priors = space.priors.copy()
    priors[n_levels:] /= n_attributes

    affordable = MOST_WORK // (n_versions * n_tasks * design[0, 0].size ** 2)
    n_moves = max(min(MOVES_PER_LEVEL * shown * n_attributes, affordable) // len(COOLING), 10)
    weight = min(1, MOST_WEIGHT_OF_OTHERS / max(n_versions - 1, 1))
    n_compared = n_tasks * (design.shape[2] - 1) * (1 + weight * (n_versions - 1))
    # A move changes the log determinant by about this much.
    scale = (n_levels - n_attributes) / n_compared / n_attributes

    ridge = RIDGE * np.eye(len(priors))
    informations = np.array([_information(version, priors) for version in design])
    for temperature in scale * COOLING:
        total = informations.sum(axis=0)
        for version, own in zip(design, informations, strict=True):
            total -= own
            inverse = np.linalg.inv(own + weight * total + ridge)
            rules = (space.starts, space.prohibited, priors)
            seed = int(rng.integers(2**31))
            _anneal(version, shown, inverse, *rules, temperature, n_moves, seed)
            own[:] = _information(version, priors)
            total += own
    return _in_even_positions(design[:, :, :shown].copy(), n_levels)


def _information(version: Array, priors: Array) -> Array:
    """Return a version's information, with a column for each level."""
    return choice_information(np.eye(len(priors))[version].sum(axis=2), priors)


@compiled(fastmath=True)
def _anneal(
    version: Array,
    shown: int,
    inverse: Array,
    starts: Array,
    prohibited: Array,
    priors: Array,
    temperature: float,
    n_moves: int,
    seed: int,
) -> None:
    """Try `n_moves` on each task, in place. `inverse` is that of the whole information."""
    np.random.seed(seed)
    n_options, n_attributes = version.shape[1:]
    chances, scratch = np.empty(n_options), np.empty((n_options + 1, n_options))
    # The tasks depend on each other, so each is visited several times.
    n_visits = max(n_moves // (shown * n_attributes), 1)
    for visit in range(n_visits * len(version)):
        task = version[visit % len(version)]
        _add_task(inverse, task, _chances(task, priors, chances), -1.0)
        gain = _gain(inverse, task, chances, scratch)
        for _ in range(n_moves // n_visits):
            one, attribute = divmod(int(np.random.random() * shown * n_attributes), n_attributes)
            other = int(np.random.random() * shown)
            old, others_old = task[one, attribute], task[other, attribute]
            task[other, attribute], task[one, attribute] = old, others_old
            if old == others_old:
                first, count = starts[attribute], starts[attribute + 1] - starts[attribute]
                step = 1 + int(np.random.random() * (count - 1))
                task[one, attribute] = first + (old - first + step) % count
            if _is_allowed(task, one, prohibited) and _is_allowed(task, other, prohibited):
                new_gain = _gain(inverse, task, _chances(task, priors, chances), scratch)
                if new_gain > gain * np.random.random() ** temperature:
                    gain = new_gain
                    continue
            task[other, attribute], task[one, attribute] = others_old, old
        _add_task(inverse, task, _chances(task, priors, chances), 1.0)


@compiled(fastmath=True)
def _chances(task: Array, priors: Array, chances: Array) -> Array:
    """Fill in and return each option's chance of being picked."""
    total = 0.0
    for option in range(len(task)):
        utility = 0.0
        for level in task[option]:
            utility += priors[level]
        chances[option] = np.exp(utility)
        total += chances[option]
    for option in range(len(task)):
        chances[option] /= total
    return chances


@compiled(fastmath=True)
def _add_task(inverse: Array, task: Array, chances: Array, sign: float) -> None:
    """Update the inverse for a task that is added or taken away, by Sherman and Morrison."""
    size = len(inverse)
    row, moved = np.empty(size), np.empty(size)
    for option in range(len(task)):
        row[:] = 0
        for other in range(len(task)):
            for level in task[other]:
                row[level] += (other == option) - chances[other]
        leverage = 0.0
        for i in range(size):
            total = 0.0
            for j in range(size):
                total += inverse[i, j] * row[j]
            moved[i] = total
            leverage += total * row[i]
        factor = sign * chances[option] / (1 + sign * chances[option] * leverage)
        for i in range(size):
            for j in range(size):
                inverse[i, j] -= factor * moved[i] * moved[j]


@compiled(fastmath=True)
def _gain(inverse: Array, task: Array, chances: Array, scratch: Array) -> float:
    """Return the factor by which a task multiplies the determinant of the information.

    That is det(I + P K), where P holds the chances, and K the products x · inverse · x of the
    options' rows after centring.
    """
    n_options = len(task)
    for i in range(n_options):
        for j in range(i + 1):
            total = 0.0
            for first in range(task.shape[1]):
                for second in range(task.shape[1]):
                    total += inverse[task[i, first], task[j, second]]
            scratch[i, j] = scratch[j, i] = total
    means, grand_mean = scratch[n_options], 0.0
    for i in range(n_options):
        means[i] = 0
        for j in range(n_options):
            means[i] += chances[j] * scratch[i, j]
        grand_mean += chances[i] * means[i]
    for i in range(n_options):
        for j in range(n_options):
            centred = scratch[i, j] - means[i] - means[j] + grand_mean
            scratch[i, j] = (i == j) + chances[i] * centred
    determinant = 1.0
    for pivot in range(n_options):
        determinant *= scratch[pivot, pivot]
        for i in range(pivot + 1, n_options):
            ratio = scratch[i, pivot] / scratch[pivot, pivot]
            for j in range(pivot + 1, n_options):
                scratch[i, j] -= ratio * scratch[pivot, j]
    return determinant


@compiled()
def _is_allowed(task: Array, option: int, prohibited: Array) -> bool:
    """Return whether a product is neither prohibited nor the same as another in its task."""
    for other in range(len(task)):
        if other != option and _matches(task[option], task[other]):
            return False
    for combination in prohibited:  # noqa: SIM110, since numba compiles no generators
        if _matches(task[option], combination):
            return False
    return True


@compiled()
def _matches(product: Array, combination: Array) -> bool:
    for attribute in range(len(product)):
        if combination[attribute] >= 0 and combination[attribute] != product[attribute]:
            return False
    return True


def _in_even_positions(design: Array, n_levels: int) -> Array:
    """Order each task's products so that no level keeps to one position."""
    positions = np.arange(design.shape[2])[:, None]
    placed = np.zeros((n_levels, len(positions)))
    for task in design.reshape(-1, *design.shape[2:]):
        task[linear_sum_assignment(placed[task].sum(axis=1))[1]] = task.copy()
        placed[task, positions] += 1
    return design
