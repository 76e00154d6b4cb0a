"""The slides' tables of losses and of Λ, cell by cell beside ours."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from rankwright.papers.grbovic2012.claims import claims
from rankwright.papers.grbovic2012.datasets import summary_sets
from rankwright.papers.grbovic2012.losses import LossTable, loss_tables
from rankwright.papers.grbovic2012.readings import RANKS
from rankwright.papers.tolerances import tolerance_of_two_runs
from rankwright.papers.verdicts import held_to_parts, judge

ONE_RANK = "1-Rank"
MEAN = "mean"
AVERAGE_RANK = "average rank"


def compare(
    losses: pd.DataFrame, centres: pd.DataFrame, published: pd.DataFrame, spreads: pd.DataFrame
) -> pd.DataFrame:
    """The comparison, from our losses and centres and the slides' losses and Λ."""
    sets = summary_sets(losses)
    tables = list(loss_tables(losses))
    under_ranks = list(loss_tables(losses, RANKS))
    parts = list(_one_rank_table(tables[0], under_ranks[:1], published))
    for table in tables:
        parts += _loss_table(table, published, sets)
    for table in under_ranks:
        parts.append(_unjudged("reading ranks", _mean_row(table.losses, sets, table.title)))
    parts += _spread_table(centres, tables, spreads)
    parts += claims(losses, centres, published)
    return pd.concat(parts)


def _one_rank_table(
    first: LossTable, under_ranks: list[LossTable], published: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """The slides' table of data sets, which gives 1-Rank's loss with no label missing."""
    if first.missing > 0 or ONE_RANK not in first.losses:
        return
    theirs = published[published["table"] == "one_rank"].pivot_table("loss", "dataset", "method")
    yield _judged("data sets", first.losses[[ONE_RANK]], theirs, first.errors)
    for table in under_ranks:
        yield _unjudged("data sets", table.losses[ONE_RANK].to_frame("under reading ranks"))


def _loss_table(
    table: LossTable, published: pd.DataFrame, sets: list[str]
) -> Iterator[pd.DataFrame]:
    """Its cells, then its row of means, then its row of average ranks."""
    ours = table.losses
    theirs = table.printed(published).pivot_table("loss", "dataset", "method").astype(float)
    cells = _judged(table.title, ours, theirs, table.errors)
    yield cells
    errors = (_mean_row(table.errors**2, sets) / len(sets)) ** 0.5
    means = _judged(table.title, _mean_row(ours, sets), _printed_means(theirs, sets), errors)
    for method in ours.columns:
        parts = cells[(cells["column"] == method) & cells["row"].isin(sets)]
        yield held_to_parts(means[means["column"] == method], parts)
    yield _unjudged(table.title, _mean_row(ours.rank(axis=1), sets, AVERAGE_RANK))


def _spread_table(
    centres: pd.DataFrame, tables: list[LossTable], spreads: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """Λ is twice a clustering loss, and so gets twice that loss's error."""
    complete = centres[centres["missing"] == 0]
    if len(complete):
        ours = complete.pivot_table("spread", "dataset", "method", sort=False)
        theirs = spreads.pivot_table("spread", "dataset", "method")
        clustering = next(table for table in tables if table.task == "clustering")
        yield _judged("spread", ours, theirs, 2 * clustering.errors)


def _judged(
    name: str, ours: pd.DataFrame, theirs: pd.DataFrame, errors: pd.DataFrame
) -> pd.DataFrame:
    """A line for each cell of `ours`, judged where `theirs` has the same row and column."""
    cells = pd.DataFrame(product(ours.index, ours.columns), columns=["row", "column"])
    cells["ours"] = np.ravel(ours)
    cells["published"] = np.ravel(theirs.reindex_like(ours))
    tolerances = np.ravel(tolerance_of_two_runs(errors.reindex_like(ours)))
    cells["tolerance"] = np.where(cells["published"].notna(), tolerances, np.nan)
    return judge(cells.assign(table=name), good="low")


def _unjudged(name: str, ours: pd.DataFrame) -> pd.DataFrame:
    nothing = pd.DataFrame(dtype=float)
    return _judged(name, ours, nothing, nothing)


def _mean_row(table: pd.DataFrame, sets: list[str], label: str = MEAN) -> pd.DataFrame:
    return table.reindex(sets).mean(skipna=False).to_frame(label).T


def _printed_means(theirs: pd.DataFrame, sets: list[str]) -> pd.DataFrame:
    """Where a cell is illegible, the slides' own average serves if it covers the same sets."""
    means = _mean_row(theirs, sets)
    if set(theirs.index) == {*sets, "average"}:
        return means.fillna(theirs.loc["average"].to_dict())
    return means
