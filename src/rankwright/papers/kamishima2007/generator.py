"""This module generates the artificial data of Sect. 4.1.1.

An object has one value of each attribute. Each attribute and each value has a uniform random
weight. An object's score is the sum, over attributes, of the attribute's weight times its value's
weight. A true order lists a random set of objects, with the highest score first.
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
        grid: The sizes of the example sets.
        draws: The numbers of the draws.
        more_small_sets: Whether smaller shapes get further draws, as `draw_multiple` says.
        stride: Only one universe in this many is kept.
        weighs_attributes: If False, all attributes have the weight 1.
    """
    shapes = list(product(grid["lengths"], grid["n_orders"]))
    multiples = [draw_multiple(grid, *shape) if more_small_sets else 1 for shape in shapes]
    every_draw = range(draws.start, draws.start + len(draws) * max(multiples))
    n_universes = grid["n_weight_sets"]
    blocks = []
    for type_number, object_type in enumerate(product(grid["n_attributes"], grid["n_values"])):
        rngs = (stream(seed, "weights", draw, *object_type) for draw in every_draw)
        weights = np.concatenate(
            [_weights(n_universes, *object_type, weighs_attributes, rng) for rng in rngs]
        )
        universes = type_number * n_universes + np.arange(n_universes)
        first_set_numbers = np.add.outer(
            np.multiply(every_draw, count_sets(grid)), universes * len(shapes)
        )
        for shape_number, (length, n_orders) in enumerate(shapes):
            shape_draws = every_draw[: len(draws) * multiples[shape_number]]
            rngs = (
                stream(seed, "orders", draw, *object_type, length, n_orders) for draw in shape_draws
            )
            size = (n_universes, n_orders, length)
            objects = np.concatenate([_distinct_objects(*object_type, size, rng) for rng in rngs])
            kept = slice(0, len(objects), stride)
            blocks.append(
                _block(objects[kept], weights[kept], first_set_numbers.ravel()[kept] + shape_number)
            )
    return blocks


def _weights(
    count: int, n_attributes: int, n_values: int, weighs_attributes: bool, rng: np.random.Generator
) -> Array:
    """Return universe × attribute × value: what each value adds to an object's score."""
    attribute_weights = rng.random((count, n_attributes, 1))
    value_weights = rng.random((count, n_attributes, n_values))
    return attribute_weights * value_weights if weighs_attributes else value_weights


def _distinct_objects(
    n_attributes: int, n_values: int, shape: tuple[int, ...], rng: np.random.Generator
) -> Array:
    """Draw the numbers of objects, with no number twice along the last axis."""
    n_objects = n_values**n_attributes
    length = shape[-1]
    if length > n_objects:
        raise RankwrightError(f"An order of {length} cannot be drawn from {n_objects} objects.")
    # Draw each object as a position among those not yet drawn. Then decode the positions from the
    # back, shifting later ones past each earlier one (a Lehmer code).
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
    set_index = np.arange(n_sets)[:, None, None]
    scores = sum(
        weights[set_index, attribute, values[item_of]] for attribute, values in enumerate(codes)
    )
    orders = np.take_along_axis(item_of, np.argsort(-scores), axis=-1)
    levels = pd.CategoricalDtype([str(value) for value in range(n_values)])
    items = pd.DataFrame(
        {
            f"a{attribute}": pd.Categorical.from_codes(values, dtype=levels)
            for attribute, values in enumerate(codes)
        }
    )
    rankings = Rankings.from_order_array(orders.reshape(-1, orders.shape[-1]), range(len(items)))
    order_numbers = np.tile(np.arange(orders.shape[1]) + 1, n_sets)
    return OrderingProblem(rankings, items, order_numbers, parts=numbers)
