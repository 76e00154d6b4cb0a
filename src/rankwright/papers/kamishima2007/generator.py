"""The artificial data of Sect. 4.1.1.

An object has one value of each attribute. Its score is the sum of those values' uniform weights,
each times its attribute's. A true order lists a random set of objects by falling score.
"""

from __future__ import annotations

from itertools import product

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError
from rankwright.experiments.orders import OrderingProblem
from rankwright.papers.kamishima2007.grid import ExampleSetGrid, count_sets, draw_multiple
from rankwright.rankings.data import Rankings


def generate_examples(
    seed: int,
    grid: ExampleSetGrid,
    draws: range,
    *,
    more_small_sets: bool = False,
    stride: int = 1,
    weighs_attributes: bool = True,
) -> list[OrderingProblem]:
    """Return a problem for each type of object and shape, whose parts are the example sets.

    Args:
        seed: The master seed. A draw depends on it and on its own number alone.
        grid: The sizes.
        draws: The numbers of the draws.
        more_small_sets: Whether each shape goes on to its `draw_multiple` of that many draws.
        stride: Only one universe in so many is kept.
        weighs_attributes: False gives all attributes the weight 1.
    """
    shapes = list(product(grid["lengths"], grid["n_orders"]))
    multiples = [draw_multiple(grid, *shape) if more_small_sets else 1 for shape in shapes]
    every_draw = range(draws.start, draws.start + len(draws) * max(multiples))
    n_universes = grid["n_weight_sets"]
    blocks = []
    for type_number, kind in enumerate(product(grid["n_attributes"], grid["n_values"])):
        rngs = (stream(seed, "weights", draw, *kind) for draw in every_draw)
        weights = np.concatenate([_weights(n_universes, *kind, weighs_attributes, r) for r in rngs])
        universes = type_number * n_universes + np.arange(n_universes)
        firsts = np.add.outer(np.multiply(every_draw, count_sets(grid)), universes * len(shapes))
        for shape_number, (length, n_orders) in enumerate(shapes):
            own_draws = every_draw[: len(draws) * multiples[shape_number]]
            rngs = (stream(seed, "orders", draw, *kind, length, n_orders) for draw in own_draws)
            size = (n_universes, n_orders, length)
            objects = np.concatenate([_distinct_objects(*kind, size, rng) for rng in rngs])
            kept = slice(0, len(objects), stride)
            blocks.append(_block(objects[kept], weights[kept], firsts.ravel()[kept] + shape_number))
    return blocks


def _weights(
    count: int, n_attributes: int, n_values: int, weighs_attributes: bool, rng: np.random.Generator
) -> Array:
    """Return universe × attribute × value: what each value adds to an object's score."""
    of_attributes = rng.random((count, n_attributes, 1))
    of_values = rng.random((count, n_attributes, n_values))
    return of_attributes * of_values if weighs_attributes else of_values


def _distinct_objects(
    n_attributes: int, n_values: int, shape: tuple[int, ...], rng: np.random.Generator
) -> Array:
    """Draw the numbers of objects, with no number twice along the last axis."""
    n_objects = n_values**n_attributes
    length = shape[-1]
    if length > n_objects:
        raise RankwrightError(f"An order of {length} cannot be drawn from {n_objects} objects.")
    # Each is first a position among the objects still left. Going backwards, later ones then skip
    # over each earlier one (Lehmer's code).
    objects = rng.integers(n_objects - np.arange(length), size=shape)
    for place in reversed(range(length - 1)):
        later = objects[..., place + 1 :]
        later += later >= objects[..., place, None]
    return objects


def _block(objects: Array, weights: Array, numbers: Array) -> OrderingProblem:
    """Put set × order × member objects into their true orders. Each distinct object is an item."""
    n_sets, n_attributes, n_values = weights.shape
    distinct, item_of = np.unique(objects, return_inverse=True)
    # An object's values are the digits of its number, in base `n_values`.
    codes = (distinct // n_values ** np.arange(n_attributes)[:, None] % n_values).astype(np.int8)
    own_set = np.arange(n_sets)[:, None, None]
    scores = sum(weights[own_set, at, values[item_of]] for at, values in enumerate(codes))
    orders = np.take_along_axis(item_of, np.argsort(-scores), axis=-1)
    levels = pd.CategoricalDtype([str(value) for value in range(n_values)])
    items = pd.DataFrame(
        {
            f"a{at}": pd.Categorical.from_codes(values, dtype=levels)
            for at, values in enumerate(codes)
        }
    )
    rankings = Rankings.from_order_array(orders.reshape(-1, orders.shape[-1]), range(len(items)))
    order_numbers = np.tile(np.arange(orders.shape[1]) + 1, n_sets)
    return OrderingProblem(rankings, items, order_numbers, parts=numbers)
