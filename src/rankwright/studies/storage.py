"""This module saves a prepared data set to a file, and loads it again."""

from collections.abc import Sequence
from dataclasses import dataclass

from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.orders import OrderingProblem
from rankwright.files import Location
from rankwright.survey.storage import load_result, save_result


@dataclass(frozen=True)
class _OrderingBlocks:
    blocks: list[OrderingProblem]


def save_blocks(path: Location, blocks: Sequence[LabelProblem | OrderingProblem]) -> None:
    if isinstance(blocks[0], LabelProblem):
        blocks[0].save(path)
    else:
        problems = [block for block in blocks if isinstance(block, OrderingProblem)]
        save_result(path, _OrderingBlocks(problems))


def load_blocks(path: Location, ordering: bool) -> Sequence[LabelProblem | OrderingProblem]:
    return load_result(path, _OrderingBlocks).blocks if ordering else [LabelProblem.load(path)]
