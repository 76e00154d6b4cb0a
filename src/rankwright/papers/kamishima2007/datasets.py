"""The paper's data, for experiments."""

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.experiments.datasets import Request
from rankwright.experiments.orders import OrderingProblem
from rankwright.papers.kamishima2007.generator import generate_examples, replicate_seed
from rankwright.papers.kamishima2007.grid import PAPER_GRID
from rankwright.papers.kamishima2007.sushi_experiment import PAPER_ATTRIBUTES
from rankwright.papers.sushi import read_sushi
from rankwright.rankings.data import Rankings


def example_sets(request: Request) -> OrderingProblem:
    """The sets that the replication generates from the same seed, each as a part."""
    examples = generate_examples(replicate_seed(request.seed), **PAPER_GRID)
    problems = [example.problem() for example in examples]
    starts = np.cumsum([0, *(len(own.items) for own in problems)])
    lengths = np.concatenate([own.rankings.lengths for own in problems])
    rankings = Rankings(
        items=range(starts[-1]),
        offsets=np.append(0, np.cumsum(lengths)),
        listed=np.concatenate(
            [own.rankings.listed + at for own, at in zip(problems, starts, strict=False)]
        ),
        places=np.concatenate([own.rankings.places for own in problems]),
        weights=np.ones(len(lengths)),
        respondents=np.arange(len(lengths)),
    )
    items = pd.concat([own.items.astype(str) for own in problems], ignore_index=True)
    parts = np.repeat(np.arange(len(problems)), [len(own.rankings) for own in problems])
    return OrderingProblem(rankings, items, np.arange(len(rankings)) + 1, parts)


def sushi_b(request: Request) -> OrderingProblem:
    """All 5,000 orders, with the five attributes that the paper uses.

    The file numbers its items by how often shops offer them, so they are put in another sequence.
    """
    sushi = read_sushi(request.path)
    items = sushi.items[PAPER_ATTRIBUTES]
    sequence = stream(0, "sushi items").permutation(len(items))
    orders = np.argsort(sequence)[sushi.orders_b]
    rankings = Rankings.from_order_array(orders, tuple(items.index[sequence]))
    return OrderingProblem(rankings, items.iloc[sequence], np.arange(len(orders)) + 1)
