"""This module gives the sizes of the artificial example sets of Sect. 4.1.1."""

from typing import TypedDict


class ExampleSetGrid(TypedDict):
    """Lists the sizes of the example sets. One draw has a set for every combination of them.

    An *example set* is one small training set of orders. A *type* of object is a number of
    attributes together with a number of values. A *universe* is a type with one set of random
    weights. Each universe gives an example set of every *shape*, which is a length together with a
    number of orders. Example sets are numbered by draw, then type, then universe, then shape.
    """

    n_attributes: list[int]
    n_values: list[int]
    n_weight_sets: int
    lengths: list[int]
    n_orders: list[int]


PAPER_GRID = ExampleSetGrid(
    n_attributes=[3, 5, 7],
    n_values=[3, 4, 5],
    n_weight_sets=10,
    lengths=[3, 5, 10],
    n_orders=[10, 30, 50],
)


NOISE_OF_TABLE = {"6": "swap", "7": "attribute"}


def count_types(grid: ExampleSetGrid) -> int:
    return len(grid["n_attributes"]) * len(grid["n_values"])


def count_shapes(grid: ExampleSetGrid) -> int:
    return len(grid["lengths"]) * len(grid["n_orders"])


def count_sets(grid: ExampleSetGrid) -> int:
    """Return the number of example sets in one draw."""
    return count_types(grid) * grid["n_weight_sets"] * count_shapes(grid)


def draw_multiple(grid: ExampleSetGrid, length: int, n_orders: int) -> int:
    """Return how many times as many draws a shape gets as the largest shape does.

    Small example sets vary most between draws and cost least, so further draws of them make a mean
    precise cheaply. Every shape gets about the same number of ranked objects.
    """
    return round(max(grid["lengths"]) * max(grid["n_orders"]) / (length * n_orders))
