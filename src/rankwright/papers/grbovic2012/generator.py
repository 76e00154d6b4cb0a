"""This module generates the two synthetic sets of Grbovic, Djuric and Vucetic 2012."""

from collections.abc import Callable

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelData
from rankwright.rankings.mallows import sample_mallows

CENTRAL_ORDERS = np.array([[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [3, 1, 6, 2, 5, 4]]) - 1
# The concentration of the Mallows noise around each central order.
THETA = 0.61
RING_SIZES = (2000, 2000, 3000)
BOARD_SIZES = (2130, 2130, 2940)
BOARD = np.array([[2, 0, 1, 2], [0, 1, 2, 0], [1, 2, 0, 1], [2, 0, 1, 2]])
# The slides' text does not give the board. The smaller ones are corners of ours.
BOARDS = {"4x4": BOARD, "3x3": BOARD[:3, :3], "2x2": BOARD[:2, :2]}


def circles(rng: np.random.Generator) -> LabelData:
    """Generate three concentric rings, each with its own central order."""
    ring = np.repeat(np.arange(3), RING_SIZES)
    radius = ring + rng.uniform(0.2, 1.0, len(ring))
    angle = rng.uniform(0, 2 * np.pi, len(ring))
    features = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return LabelData(features, sample_mallows(CENTRAL_ORDERS[ring], THETA, rng))


def checker(rng: np.random.Generator, board: Array = BOARD) -> LabelData:
    """Generate a board whose squares alternate among three central orders."""
    colour = np.repeat(np.arange(3), BOARD_SIZES)
    corners = [
        rng.choice(np.argwhere(number == board), size) for number, size in enumerate(BOARD_SIZES)
    ]
    features = np.concatenate(corners) + rng.random((len(colour), 2))
    return LabelData(features, sample_mallows(CENTRAL_ORDERS[colour], THETA, rng))


GENERATORS: dict[str, Callable[..., LabelData]] = {"circles": circles, "checker": checker}


def load(request: Request) -> LabelData:
    """Generate the synthetic set that is asked for, from the request's seed."""
    rng = stream(request.seed, "generate", request.name)
    if request.reading in BOARDS:
        return checker(rng, BOARDS[request.reading])
    return GENERATORS[request.name](rng)
