"""This module compares our losses and spreads Λ with the slides' tables, cell by cell."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from rankwright.papers.grbovic2012.claims import claims
from rankwright.papers.grbovic2012.datasets import summary_sets
from rankwright.papers.grbovic2012.losses import LossTable, loss_tables
from rankwright.papers.verdicts import Caption, fail_if_gaps_cancel, judge

ONE_RANK = "1-Rank"
MEAN = "mean"
AVERAGE_RANK = "average rank"
OTHER_READING = "other reading"

_LOSS = (
    "A loss is the share of the pairs of labels that are predicted the wrong way round, on "
    "held-out respondents; lower is better."
)
CAPTIONS = {
    "clustering": Caption(
        "The loss in clustering", f"{_LOSS} A method may use only a few central rankings."
    ),
    "prediction": Caption("The loss in prediction", f"{_LOSS} A method may predict any ranking."),
    "data sets": Caption("The loss of one ranking for everybody (1-Rank)", _LOSS),
    OTHER_READING: Caption("The mean loss under the other reading of the benchmark files", _LOSS),
    "spread": Caption(
        "The spread within clusters, Λ",
        "Λ is twice the share of pairs on which a cluster's members differ from its central "
        "ranking, averaged over the clusters; lower is better.",
    ),
}


def compare(
    losses: pd.DataFrame,
    centres: pd.DataFrame,
    published: pd.DataFrame,
    spreads: pd.DataFrame,
    seed: int,
) -> pd.DataFrame:
    """Return the whole comparison, from our losses and centres and the slides' losses and Λ."""
    sets = summary_sets(losses)
    tables = list(loss_tables(losses))
    under_other_reading = list(loss_tables(losses, compared=False))
    parts = list(_one_rank_table(tables[0], under_other_reading[:1], published))
    parts.append(compare_losses(losses, published))
    for table in under_other_reading:
        parts.append(_unjudged(OTHER_READING, _mean_row(table.losses, sets, table.title)))
    parts += _spread_table(centres, tables, spreads)
    parts += claims(losses, centres, published, seed)
    return pd.concat(parts)


def compare_losses(losses: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Return the comparison for the tables of losses alone, one for each task and missing rate."""
    sets = summary_sets(losses)
    tables = loss_tables(losses)
    return pd.concat(part for table in tables for part in _loss_table(table, published, sets))


def _one_rank_table(
    first: LossTable, under_other_reading: list[LossTable], published: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """Compare the slides' table of data sets, which gives 1-Rank's loss with no label missing."""
    if first.missing > 0 or ONE_RANK not in first.losses:
        return
    theirs = published[published["table"] == "one_rank"].pivot_table("loss", "dataset", "method")
    yield _judged("data sets", first._replace(losses=first.losses[[ONE_RANK]]), theirs)
    for table in under_other_reading:
        yield _unjudged("data sets", table.losses[ONE_RANK].to_frame(f"under the {OTHER_READING}"))


def _loss_table(
    table: LossTable, published: pd.DataFrame, sets: list[str]
) -> Iterator[pd.DataFrame]:
    """Yield the comparison of a table's cells, then of its means, then of its average ranks."""
    theirs = table.printed(published).pivot_table("loss", "dataset", "method").astype(float)
    cells = _judged(table.title, table, theirs)
    yield cells
    mean_row = table._replace(
        losses=_mean_row(table.losses, sets),
        deviations=(_mean_row(table.deviations**2, sets) / len(sets)) ** 0.5,
        draws=_mean_row(table.draws, sets),
    )
    means = _judged(table.title, mean_row, _printed_means(theirs, sets))
    for method in table.losses.columns:
        parts = cells[(cells["column"] == method) & cells["row"].isin(sets)]
        yield fail_if_gaps_cancel(means[means["column"] == method], parts)
    yield _unjudged(table.title, _mean_row(table.losses.rank(axis=1), sets, AVERAGE_RANK))


def _spread_table(
    centres: pd.DataFrame, tables: list[LossTable], spreads: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """Compare the spreads Λ. Since Λ is twice a clustering loss, it gets twice the deviation."""
    complete = centres[centres["missing"] == 0]
    if len(complete):
        ours = complete.pivot_table("spread", "dataset", "method", sort=False)
        theirs = spreads.pivot_table("spread", "dataset", "method")
        clustering = next(table for table in tables if table.task == "clustering")
        doubled = clustering._replace(losses=ours, deviations=2 * clustering.deviations)
        yield _judged("spread", doubled, theirs)


def _cells(name: str, ours: pd.DataFrame, **columns: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each cell of `ours`, with the same cell of each of the other tables."""
    cells = pd.DataFrame(product(ours.index, ours.columns), columns=["row", "column"])
    others = {key: np.ravel(table.reindex_like(ours)) for key, table in columns.items()}
    return cells.assign(table=name, ours=np.ravel(ours), **others)


def _judged(name: str, ours: LossTable, theirs: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each of our losses, judged where `theirs` has the same row and column."""
    errors = ours.deviations / ours.draws**0.5
    columns = {"deviation": ours.deviations, "error": errors, "draws": ours.draws}
    return judge(_cells(name, ours.losses, published=theirs, **columns), good="low")


def _unjudged(name: str, ours: pd.DataFrame) -> pd.DataFrame:
    return judge(_cells(name, ours).assign(published=np.nan, deviation=np.nan, error=np.nan), None)


def _mean_row(table: pd.DataFrame, sets: list[str], label: str = MEAN) -> pd.DataFrame:
    return table.reindex(sets).mean(skipna=False).to_frame(label).T


def _printed_means(theirs: pd.DataFrame, sets: list[str]) -> pd.DataFrame:
    """Return the slides' means. If a cell is illegible, use their own mean over the same sets."""
    means = _mean_row(theirs, sets)
    if set(theirs.index) == {*sets, "average"}:
        return means.fillna(theirs.loc["average"].to_dict())
    return means
