"""The artificial data of Sect. 4.1.1.

An object has one value of each attribute. Its score is the sum of those values' uniform weights,
each times its attribute's. A true order lists a random set of objects by falling score.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError
from rankwright.papers.kamishima2007.examples import ExampleSet, ExampleSets


def replicate_seed(master_seed: int, replicate: str = "0") -> int:
    return int(stream(master_seed, "replicate", replicate).integers(2**62))


def generate_examples(
    seed: int,
    n_attributes: Sequence[int],
    n_values: Sequence[int],
    n_weight_sets: int,
    lengths: Sequence[int],
    n_orders: Sequence[int],
    weighs_attributes: bool = True,
) -> ExampleSets:
    """An example set for every combination of a `Grid`; each has a random stream of its own."""
    sets = []
    for attributes, values, weight_set in product(n_attributes, n_values, range(n_weight_sets)):
        universe = (attributes, values, weight_set)
        rng = stream(seed, "weights", *universe)
        of_attributes, of_values = rng.random((attributes, 1)), rng.random((attributes, values))
        weights = of_attributes * of_values if weighs_attributes else of_values
        for length, count in product(lengths, n_orders):
            rng = stream(seed, "orders", *universe, length, count)
            sets.append(_sample(weights, length, count, rng))
    return ExampleSets(sets)


def _sample(weights: Array, length: int, n_orders: int, rng: np.random.Generator) -> ExampleSet:
    n_attributes, n_values = weights.shape
    n_objects = n_values**n_attributes
    if length > n_objects:
        raise RankwrightError(f"An order of {length} cannot be drawn from {n_objects} objects.")
    objects = np.array([rng.choice(n_objects, length, replace=False) for _ in range(n_orders)])
    # An object's values are the digits of its number, in base `n_values`.
    codes = objects[..., None] // n_values ** np.arange(n_attributes) % n_values
    scores = weights[np.arange(n_attributes), codes].sum(axis=-1)
    best_first = np.argsort(-scores)
    truth = np.take_along_axis(codes, best_first[..., None], axis=1).astype(np.int8)
    shuffles = rng.random((n_orders, length)).argsort(axis=1).astype(np.int8)
    return ExampleSet(n_values, truth=truth, training=truth, shuffles=shuffles)
