"""This module runs the experiment of Sect. 4.2, on SUSHI's set B."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.learner import Learner
from rankwright.experiments.orders import OrderingProblem
from rankwright.experiments.protocol import LEAVE_ONE_OUT, REPEATS_FOR_UNSEEN_ITEMS, Protocol
from rankwright.experiments.run import Run
from rankwright.papers.kamishima2007.sushi_draws import draw_respondents
from rankwright.papers.sushi import ATTRIBUTES, FIRST_AUTHOR_ID, SAMPLES, Sushi
from rankwright.rankings.data import Rankings

DATASET = "sushi-b"
# The paper's results use the first five attributes of its Table 8.
PAPER_ATTRIBUTES = ATTRIBUTES[:5]
PROTOCOLS = {
    "leave-one-out": LEAVE_ONE_OUT,
    "10-fold": Protocol(repeats=1, folds=10),
    "unseen-items": Protocol(repeats=REPEATS_FOR_UNSEEN_ITEMS, split="unseen-items"),
}


def sushi_problem(
    sushi: Sushi, sample: str, attributes: Sequence[str] = PAPER_ATTRIBUTES
) -> OrderingProblem:
    """Return the orders of one sample of respondents, with the items' attributes.

    The file numbers its items by how often shops offer them. We shuffle the items, so that their
    numbers tell a method nothing.
    """
    items = sushi.items[list(attributes)]
    sequence = stream(0, "sushi items").permutation(len(items))
    orders = np.argsort(sequence)[sushi.sample(sample)]
    rankings = Rankings.from_order_array(orders, tuple(items.index[sequence]))
    return OrderingProblem(rankings, items.iloc[sequence], np.arange(len(orders)) + 1)


def rho_by_case(
    learner: Learner, problem: OrderingProblem, seed: int, protocol: Protocol = LEAVE_ONE_OUT
) -> Array:
    """Return ρ for each case that the protocol holds out: an order, a fold or a split."""
    run = Run(FoldMaker(DATASET, [problem], protocol, seed), learner)
    return np.array([scores.rho for scores in run.scores()])


def cases(learner: Learner, sushi: Sushi, protocols: Iterable[str], seed: int) -> pd.DataFrame:
    """Return `rho_by_case` on both samples, under each of the named `PROTOCOLS`."""
    tables = []
    for sample in SAMPLES:
        problem = sushi_problem(sushi, sample)
        for name in protocols:
            rho = pd.DataFrame({"rho": rho_by_case(learner, problem, seed, PROTOCOLS[name])})
            tables.append(rho.reset_index(names="case").assign(sample=sample, protocol=name))
    return pd.concat(tables)


def rho_in_draws(learner: Learner, sushi: Sushi, sample: str, seed: int) -> dict[str, Array]:
    """Run leave-one-out on each draw of the respondents, with a new seed for breaking ties.

    Returns:
        `rho`, as draw × respondent, and `first_author`, the ρ of the paper's first author in each
            draw that includes him.
    """
    problem = sushi_problem(sushi, sample)
    kept = draw_respondents(len(problem.rankings), seed)
    seeds = stream(seed, "sushi draws").integers(2**31, size=len(kept)).tolist()
    pairs = zip(kept, seeds, strict=True)
    rho = np.array(
        [rho_by_case(learner, problem.take(rows), draw_seed) for rows, draw_seed in pairs]
    )
    is_author = sushi.ids(sample)[kept] == FIRST_AUTHOR_ID
    return {"rho": rho, "first_author": rho[is_author]}


def search_subsets(learner: Learner, sushi: Sushi, sample: str, seed: int) -> pd.DataFrame:
    """Return the leave-one-out ρ of each of the 63 sets of attributes, in each draw.

    To save time, each subset is fitted once, and a draw only averages over its own respondents.
    """
    kept = draw_respondents(len(sushi.ids(sample)), seed)
    tables = []
    for size in range(1, len(ATTRIBUTES) + 1):
        for subset in combinations(ATTRIBUTES, size):
            rho = rho_by_case(learner, sushi_problem(sushi, sample, subset), seed)
            by_draw = pd.DataFrame({"attributes": " ".join(subset), "rho": rho[kept].mean(axis=1)})
            tables.append(by_draw.assign(draw=by_draw.index))
    return pd.concat(tables)
