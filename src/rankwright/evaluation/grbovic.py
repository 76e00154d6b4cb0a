"""The tables and claims of Grbovic, Djuric and Vucetic 2012, from our losses."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from rankwright.datasets.names import REAL, SYNTHETIC
from rankwright.evaluation.significance import compare_methods
from rankwright.evaluation.verdicts import claim, judge

# 1-Rank has no settings, so only the folds can move it. Λ is twice a loss.
ONE_RANK_TOLERANCE, LOSS_TOLERANCE, SPREAD_TOLERANCE = 0.01, 0.02, 0.04
TRUE_CENTRES = {"123456", "654321", "316254"}
MEAN, AVERAGE_RANK = "mean", "average rank"


def summary_sets(losses: pd.DataFrame) -> list[str]:
    """Means, ranks and tests cover the real sets that were run, or else the synthetic ones."""
    names = list(losses["dataset"].unique())
    real = [name for name in names if name in REAL]
    return real if len(real) > 1 else names


def loss_tables(
    losses: pd.DataFrame, reading: str = "slides"
) -> Iterator[tuple[str, float, pd.DataFrame]]:
    """A data set × method table for each task and missing rate."""
    read = losses[losses["reading"] == reading]
    for task in read["task"].unique():
        for rate in read["missing"].unique():
            part = read[(read["task"] == task) & (read["missing"] == rate)]
            yield task, rate, part.pivot_table("loss", "dataset", "method", sort=False)


def significance_tests(losses: pd.DataFrame) -> pd.DataFrame:
    sets = summary_sets(losses)
    tests = [
        compare_methods(table.loc[sets]).assign(task=task, missing=rate, n_datasets=len(sets))
        for task, rate, table in loss_tables(losses)
    ]
    return pd.concat(tests)


def _cells(name: str, ours: pd.DataFrame, theirs: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    cells = pd.DataFrame(product(ours.index, ours.columns), columns=["row", "column"])
    cells["ours"] = np.ravel(ours)
    cells["published"] = np.ravel(theirs.reindex_like(ours))
    cells["tolerance"] = np.where(cells["published"].notna(), tolerance, np.nan)
    return judge(cells.assign(table=name))


def _mean_row(table: pd.DataFrame, sets: list[str], label: str = MEAN) -> pd.DataFrame:
    return table.reindex(sets).mean(skipna=False).to_frame(label).T


def _printed_means(theirs: pd.DataFrame, sets: list[str]) -> pd.DataFrame:
    """Where a cell is illegible, the slides' own average serves if it covers the same sets."""
    means = _mean_row(theirs, sets)
    if set(theirs.index) == {*sets, "average"}:
        return means.fillna(theirs.loc["average"].to_dict())
    return means


def compare(
    losses: pd.DataFrame, centres: pd.DataFrame, published: pd.DataFrame, spreads: pd.DataFrame
) -> pd.DataFrame:
    """The comparison. Only reading `slides` is set against the slides."""
    sets, parts, nothing = summary_sets(losses), list[pd.DataFrame](), pd.DataFrame(dtype=float)
    one_rank = published[published["table"] == "one_rank"].pivot_table("loss", "dataset", "method")
    for task, rate, ours in loss_tables(losses):
        if not parts and rate == 0 and "1-Rank" in ours:
            parts.append(_cells("data sets", ours[["1-Rank"]], one_rank, ONE_RANK_TOLERANCE))
        printed = published[(published["table"] == task) & (published["missing"] == rate)]
        theirs = printed.pivot_table("loss", "dataset", "method").astype(float)
        name = f"{task}, {rate:.0%} missing"
        parts.append(_cells(name, ours, theirs, LOSS_TOLERANCE))
        parts.append(
            _cells(name, _mean_row(ours, sets), _printed_means(theirs, sets), LOSS_TOLERANCE)
        )
        parts.append(_cells(name, _mean_row(ours.rank(axis=1), sets, AVERAGE_RANK), nothing, 0))
    for task, rate, ours in loss_tables(losses, "ranks"):
        means = _mean_row(ours, sets, f"{task}, {rate:.0%} missing")
        parts.append(_cells("reading ranks", means, nothing, 0))
    if len(complete := centres[centres["missing"] == 0]):
        ours, theirs = (
            t.pivot_table("spread", "dataset", "method", sort=False) for t in (complete, spreads)
        )
        parts.append(_cells("spread", ours, theirs, SPREAD_TOLERANCE))
    return pd.concat([*parts, *_claims(losses, centres, published)])


def _claims(
    losses: pd.DataFrame, centres: pd.DataFrame, published: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    found = centres[(centres["method"] == "MM-PL") & centres["dataset"].isin(SYNTHETIC)]
    for dataset, rate, orders in found[["dataset", "missing", "orders"]].to_numpy():
        right = len(TRUE_CENTRES & set(orders.replace("-", "").split()))
        text = f"MM-PL recovers the three central orders of {dataset} at {rate:.0%} missing"
        yield claim(text, right == 3, "orders recovered", right)
    for task, rate, table in loss_tables(losses):
        printed = published[(published["table"] == task) & (published["missing"] == rate)]
        methods = list(printed["method"].unique())
        if not (methods and set(methods) <= set(table.columns) and set(REAL) <= set(table.index)):
            continue
        real = table.loc[list(REAL), methods]
        if task == "clustering":
            measure, values = "mean loss", real.mean()
        elif rate > 0:
            measure, values = "average rank", real.rank(axis=1).mean()
        else:
            continue
        lead = values.drop("MM-PL").min() - values["MM-PL"]
        text = f"MM-PL has the best {measure} in {task} at {rate:.0%} missing"
        yield claim(text, lead > 0, "lead over the best baseline", lead)
