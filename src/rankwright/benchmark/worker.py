"""The peers' side of the benchmark. It runs in their own Python, so it imports nothing of ours.

Each line of standard input names a task, its options, and an .npz file of its arguments. The
answer replaces that file, and the CPU seconds that it took go to standard output.
"""

import json
import sys
import time
from importlib import import_module
from typing import Any

import numpy as np


def choix_scores(orders: Any, n_items: int) -> Any:
    import choix

    return choix.ilsr_rankings(n_items, orders.tolist())


def lightgbm_scores(
    features: Any, relevance: Any, lengths: Any, asked: Any, categorical: list[int]
) -> Any:
    """Gains linear in the place, since Spearman's ρ weighs the whole order."""
    import lightgbm

    gains = list(range(relevance.max() + 1))
    ranker = lightgbm.LGBMRanker(label_gain=gains, n_jobs=1, verbose=-1)
    ranker.fit(features, relevance, group=lengths, categorical_feature=categorical)
    return ranker.predict(asked)


def sklr_ranks(features: Any, ranks: Any, asked: Any, model: str, k: int = 0) -> Any:
    from sklr.neighbors import KNeighborsLabelRanker
    from sklr.tree import DecisionTreeLabelRanker

    ranker = (
        DecisionTreeLabelRanker(random_state=0)
        if model == "tree"
        else KNeighborsLabelRanker(min(k, len(ranks)), model=model, weights="dudani")
    )
    return ranker.fit(features, ranks).predict(asked)


TASKS: dict[str, Any] = {
    "choix": (choix_scores, ["choix"]),
    "lightgbm": (lightgbm_scores, ["lightgbm"]),
    "scikit-lr": (sklr_ranks, ["sklr.neighbors", "sklr.tree"]),
}

if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        peer, options, path = json.loads(line)
        task, modules = TASKS[peer]
        for module in modules:  # loading is not timed
            import_module(module)
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        started = time.process_time()
        answer = task(**arrays, **options)
        seconds = time.process_time() - started
        np.savez(path, answer=answer)
        print(seconds, file=answers, flush=True)
