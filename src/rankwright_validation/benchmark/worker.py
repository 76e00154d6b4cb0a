"""This script runs the peers' tasks. It runs in their Python, so it imports nothing of ours.

Each line of standard input names a task, its options, and an .npz file of its arguments. The result
replaces that file, and the CPU seconds that it took go to standard output.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

# Our fits stop at about this precision in the scores. The default of choix is finer, and slower.
CHOIX_TOLERANCE = 1e-6


def choix_scores(orders: Any, n_items: int) -> Any:
    import choix

    return choix.ilsr_rankings(n_items, orders.tolist(), tol=CHOIX_TOLERANCE)


def choix_pair_scores(orders: Any, n_items: int) -> Any:
    """Fit from a matrix of counts, which is choix's fastest way for many pairs."""
    import choix

    counts = np.bincount(orders[:, 0] * n_items + orders[:, 1], minlength=n_items**2)
    wins = counts.reshape(n_items, n_items).astype(float)
    return choix.ilsr_pairwise_dense(wins, tol=CHOIX_TOLERANCE)


def choix_listed_pair_scores(orders: Any, n_items: int) -> Any:
    """Fit from the list of pairs, which is choix's usual way."""
    import choix

    return choix.ilsr_pairwise(n_items, orders.tolist(), tol=CHOIX_TOLERANCE)


def evalica_pair_scores(orders: Any, n_items: int) -> Any:
    import evalica
    import pandas as pd

    winners, losers = orders.T.tolist()
    outcomes = [evalica.Winner.X] * len(orders)
    fit = evalica.bradley_terry(winners, losers, outcomes, pd.RangeIndex(n_items), limit=1000)
    return np.log(fit.scores.sort_index().to_numpy())


def lightgbm_scores(
    features: Any, relevance: Any, lengths: Any, asked: Any, categorical: list[int]
) -> Any:
    """Fit with gains that are linear in the place, since Spearman's ρ weighs the whole order."""
    import lightgbm

    gains = list(range(relevance.max() + 1))
    ranker = lightgbm.LGBMRanker(label_gain=gains, n_jobs=1, verbose=-1)
    ranker.fit(features, relevance, group=lengths, categorical_feature=categorical)
    return ranker.predict(asked)


def sklr_ranks(features: Any, ranks: Any, asked: Any, model: str, k: int = 0) -> Any:
    from sklr.neighbors import KNeighborsLabelRanker
    from sklr.tree import DecisionTreeLabelRanker

    if model == "tree":
        ranker = DecisionTreeLabelRanker(random_state=0)
    else:
        ranker = KNeighborsLabelRanker(min(k, len(ranks)), model=model, weights="dudani")
    return ranker.fit(features, ranks).predict(asked)


def xlogit_population(rows: Any, n_shown: int, n_draws: int) -> Any:
    """Return the coefficients' means and standard deviations. No errors are computed."""
    person, is_chosen, design = rows[:, 0], rows[:, 1], rows[:, 2:]
    task, option = np.divmod(np.arange(len(rows)), n_shown)
    names = [f"x{number}" for number in range(design.shape[1])]
    model = import_module("xlogit").MixedLogit()
    model.fit(
        design,
        is_chosen,
        names,
        alts=option,
        ids=task,
        randvars=dict.fromkeys(names, "n"),
        panels=person,
        n_draws=n_draws,
        skip_std_errs=True,
        verbose=0,
    )
    return model.coeff_.reshape(2, -1)


class PeerTask(NamedTuple):
    """Holds a peer's function, and the modules to import first, since imports are not timed."""

    work: Callable[..., Any]
    modules: list[str]


TASKS = {
    "choix": PeerTask(choix_scores, ["choix"]),
    "choix on a list of pairs": PeerTask(choix_listed_pair_scores, ["choix"]),
    "choix on counts of pairs": PeerTask(choix_pair_scores, ["choix"]),
    "evalica on a list of pairs": PeerTask(evalica_pair_scores, ["evalica"]),
    "lightgbm": PeerTask(lightgbm_scores, ["lightgbm"]),
    "xlogit": PeerTask(xlogit_population, ["xlogit"]),
    "scikit-lr": PeerTask(sklr_ranks, ["sklr.neighbors", "sklr.tree"]),
}


def serve() -> None:
    """Run the task named on each line of input, save its answer, and print its CPU seconds."""
    answers = sys.stdout
    # What a peer prints must not be mistaken for our reply.
    sys.stdout = sys.stderr
    for line in sys.stdin:
        peer, options, path = json.loads(line)
        task = TASKS[peer]
        for module in task.modules:
            import_module(module)
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        started = time.process_time()
        answer = task.work(**arrays, **options)
        seconds = time.process_time() - started
        np.savez(path, answer=answer)
        print(seconds, file=answers, flush=True)


if __name__ == "__main__":
    serve()
