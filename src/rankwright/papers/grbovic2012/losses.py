"""This module arranges our losses as the slides do: a table for each task and missing rate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from rankwright.experiments.significance import compare_methods
from rankwright.papers.grbovic2012.datasets import summary_sets
from rankwright.papers.grbovic2012.deviations import deviations

KEYS = ["reading", "task", "dataset", "missing", "method"]


class LossTable(NamedTuple):
    """Holds the losses for one task at one missing rate, in three data set × method tables.

    Attributes:
        task: "clustering" or "prediction".
        missing: The share of training labels that were deleted.
        losses: The mean losses.
        deviations: Each loss's standard deviation between draws.
        draws: The number of draws behind each loss.
    """

    task: str
    missing: float
    losses: pd.DataFrame
    deviations: pd.DataFrame
    draws: pd.DataFrame

    @property
    def title(self) -> str:
        return f"{self.task}, {self.missing:.0%} missing"

    def printed(self, published: pd.DataFrame) -> pd.DataFrame:
        """Return the published rows for the same task and missing rate."""
        return published[(published["table"] == self.task) & (published["missing"] == self.missing)]


def read_folds(paths: Sequence[str], readings: Sequence[str]) -> pd.DataFrame:
    """Return the rows of several files of folds, each with its reading."""
    files = zip(paths, readings, strict=True)
    return pd.concat(pd.read_csv(path).assign(reading=reading) for path, reading in files)


def mean_losses(folds: pd.DataFrame, compared_reading: str) -> pd.DataFrame:
    """Return the rows of losses.csv, from each fold's loss in each repeat.

    A repeat is one draw. `se` is the standard error over its folds, and `deviation` the standard
    deviation between draws. `compared` marks the reading that is set beside the slides.
    """
    by_repeat = folds.groupby([*KEYS, "repeat"], sort=False)["loss"].agg(loss="mean", se="sem")
    losses = by_repeat.groupby(KEYS, sort=False).agg(
        loss=("loss", "mean"), se=("se", "mean"), variance=("loss", "var"), draws=("loss", "size")
    )
    second = by_repeat["loss"][by_repeat.index.get_level_values("repeat") == 1].droplevel("repeat")
    losses = losses.assign(second_loss=second.reindex(losses.index)).reset_index()
    losses["compared"] = losses["reading"] == compared_reading
    losses["deviation"] = deviations(losses[losses["compared"]])
    columns = [*KEYS, "loss", "se", "second_loss", "deviation", "draws", "compared"]
    return pd.DataFrame(losses[columns])


def loss_tables(losses: pd.DataFrame, *, compared: bool = True) -> Iterator[LossTable]:
    """Yield the tables in losses.csv, under the reading that is compared or under the other."""
    under_reading = losses[losses["compared"] == compared]
    for task in under_reading["task"].unique():
        for rate in under_reading["missing"].unique():
            rows = under_reading[
                (under_reading["task"] == task) & (under_reading["missing"] == rate)
            ]
            means = rows.pivot_table("loss", "dataset", "method", sort=False)
            spread, draws = (
                rows.pivot(index="dataset", columns="method", values=name).reindex_like(means)
                for name in ("deviation", "draws")
            )
            yield LossTable(task, rate, means, spread, draws)


def significance_tests(losses: pd.DataFrame) -> pd.DataFrame:
    """Test every pair of methods in every table, over the `summary_sets`."""
    sets = summary_sets(losses)
    tests = []
    for table in loss_tables(losses):
        pairs = compare_methods(table.losses.loc[sets])
        tests.append(pairs.assign(task=table.task, missing=table.missing, n_datasets=len(sets)))
    return pd.concat(tests)
