"""These loaders make the paper's data available to users' experiments."""

from rankwright.experiments.datasets import Request
from rankwright.experiments.orders import OrderingProblem
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import PAPER_GRID
from rankwright.papers.kamishima2007.sushi_experiment import sushi_problem
from rankwright.papers.sushi import read_sushi


def example_sets(request: Request) -> list[OrderingProblem]:
    """Return the first draw of example sets that the replication makes from the same seed."""
    return generate_examples(request.seed, PAPER_GRID, draws=range(1))


def sushi_b(request: Request) -> list[OrderingProblem]:
    """Return all 5,000 orders of SUSHI's set B, with the five attributes that the paper uses."""
    return [sushi_problem(read_sushi(request.path), "all")]
