"""The paper's data, for experiments."""

from rankwright.experiments.datasets import Request
from rankwright.experiments.orders import OrderingProblem
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import PAPER_GRID
from rankwright.papers.kamishima2007.sushi_experiment import sushi_problem
from rankwright.papers.sushi import read_sushi


def example_sets(request: Request) -> list[OrderingProblem]:
    """The first draw that the replication makes from the same seed."""
    return generate_examples(request.seed, PAPER_GRID, draws=range(1))


def sushi_b(request: Request) -> list[OrderingProblem]:
    """All 5,000 orders, with the five attributes that the paper uses."""
    return [sushi_problem(read_sushi(request.path), "all")]
