"""Our losses in the slides' form: a data set × method table for each task and missing rate."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from rankwright.experiments.significance import compare_methods
from rankwright.papers.grbovic2012.datasets import summary_sets
from rankwright.papers.grbovic2012.deviations import deviations
from rankwright.papers.grbovic2012.readings import SLIDES


class LossTable(NamedTuple):
    """Data set × method mean losses, and their standard deviations between runs."""

    task: str
    missing: float
    losses: pd.DataFrame
    errors: pd.DataFrame

    @property
    def title(self) -> str:
        return f"{self.task}, {self.missing:.0%} missing"

    def printed(self, published: pd.DataFrame) -> pd.DataFrame:
        """The published lines for the same task and rate."""
        return published[(published["table"] == self.task) & (published["missing"] == self.missing)]


def mean_losses(folds: pd.DataFrame, second_run: pd.DataFrame) -> pd.DataFrame:
    """The lines of losses.csv, from each fold's loss in the two runs.

    `se` is the standard error over the folds, and `deviation` the standard deviation between runs.
    """
    keys = ["reading", "task", "dataset", "missing", "method"]
    losses = folds.groupby(keys, sort=False).agg(loss=("loss", "mean"), se=("loss", "sem"))
    again = second_run.astype({"loss": float, "missing": float}).groupby(keys)["loss"].mean()
    losses = losses.assign(second_loss=again.reindex(losses.index)).reset_index()
    return losses.assign(deviation=deviations(losses))


def loss_tables(losses: pd.DataFrame, reading: str = SLIDES) -> Iterator[LossTable]:
    """From the lines of losses.csv."""
    read = losses[losses["reading"] == reading]
    for task in read["task"].unique():
        for rate in read["missing"].unique():
            part = read[(read["task"] == task) & (read["missing"] == rate)]
            means = part.pivot_table("loss", "dataset", "method", sort=False)
            errors = part.pivot(index="dataset", columns="method", values="deviation")
            yield LossTable(task, rate, means, errors.reindex_like(means))


def significance_tests(losses: pd.DataFrame) -> pd.DataFrame:
    """Every pair of methods in every table, tested over the summary sets."""
    sets = summary_sets(losses)
    tests = []
    for table in loss_tables(losses):
        pairs = compare_methods(table.losses.loc[sets])
        tests.append(pairs.assign(task=table.task, missing=table.missing, n_datasets=len(sets)))
    return pd.concat(tests)
