"""Cross-validation of a label ranker: partial rankings to train on, complete ones to test."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.evaluation.methods import build
from rankwright.rankings.distances import kendall_loss

CENTRE_COLUMNS = ["dataset", "missing", "method", "orders", "spread"]


def assign_folds(n_rows: int, n_folds: int, seed: int, dataset: str) -> Array:
    """The same for every method, rate and reading, so that comparisons are paired."""
    folds: Array = stream(seed, "folds", dataset).permutation(n_rows) % n_folds
    return folds


@dataclass(frozen=True)
class Trial:
    """One registered method on one data set.

    `arrays` holds `features`, the true `ranks`, `folds`, and training ranks as `missing-RATE`.
    """

    dataset: str
    arrays: dict[str, Array]
    method: dict[str, Any]
    offered: dict[str, Any]
    seed: int

    @property
    def rates(self) -> list[float]:
        return [float(key.partition("-")[2]) for key in self.arrays if key.startswith("missing-")]

    def splits(self) -> list[tuple[float, int]]:
        return list(product(self.rates, np.unique(self.arrays["folds"]).tolist()))

    def run(self, splits: Iterable[tuple[float, int]]) -> pd.DataFrame:
        """Each task's loss on each split's held-out rows, and the seconds to fit and predict."""
        lines = [
            (task, self.dataset, rate, self.method["name"], fold, loss, seconds)
            for rate, fold in splits
            for task, loss, seconds in self._tasks(rate, fold)
        ]
        columns = ["task", "dataset", "missing", "method", "fold", "loss", "seconds"]
        return pd.DataFrame(lines, columns=columns).sort_values("task", kind="stable")

    def _tasks(self, rate: float, fold: int) -> Iterator[tuple[str, float, float]]:
        features, held_out = self.arrays["features"], self.arrays["folds"] == fold
        training = features[~held_out], self.arrays[f"missing-{rate}"][~held_out]
        model: Any = None
        for task in self.method["tasks"]:
            # A clustering fit may hold the prediction fit too, which halves the work.
            model = model.unconstrained() if hasattr(model, "unconstrained") else None
            if model is None:
                model, started = self._estimator(task, rate, fold), time.perf_counter()
                model.fit(*training)
                fitting = time.perf_counter() - started
            started = time.perf_counter()
            predicted = model.predict(features[held_out])
            seconds = fitting + time.perf_counter() - started
            yield task, kendall_loss(self.arrays["ranks"][held_out], predicted), seconds

    def clusters(self) -> tuple[pd.DataFrame, Array]:
        """Central orders and Λ from all rows at each rate, and the rows' clusters at the first."""
        features, lines, members = self.arrays["features"], [], []
        for rate in self.rates:
            model = self._estimator("clustering", rate, -1)
            model.fit(features, self.arrays[f"missing-{rate}"])
            members.append(model.predict_cluster(features))
            orders = " ".join("-".join(map(str, order)) for order in model.centres_.argsort() + 1)
            spread = _spread(self.arrays["ranks"], members[-1], model.centres_)
            lines.append((self.dataset, rate, self.method["name"], orders, spread))
        return pd.DataFrame(lines, columns=CENTRE_COLUMNS), members[0]

    def _estimator(self, task: str, rate: float, fold: int) -> Any:
        state = int(stream(self.seed, "fit", self.dataset, rate, fold).integers(2**31))
        free = {"n_clusters": None} if task == "prediction" else {}
        return build(self.method, **(self.offered | free), random_state=state)


def _spread(ranks: Array, cluster: Array, centres: Array) -> float:
    """The slides' Λ: twice the mean, over clusters, of the members' loss against their centre."""
    central = centres[cluster]
    losses = [kendall_loss(ranks[cluster == k], central[cluster == k]) for k in np.unique(cluster)]
    return 2 * float(np.mean(losses))
