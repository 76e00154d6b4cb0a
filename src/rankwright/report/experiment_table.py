"""This module lays out an experiment's main table, for both the report and table.tex."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.experiments.protocol import Condition
from rankwright.studies.summary import Tables


class ScoreCell(NamedTuple):
    """Holds one method's score in one row.

    Attributes:
        value: The score, or None where the method failed.
        deviation: Its standard deviation over the folds, if the row has one.
        best: Whether it is the best of its row, going by the digits that are shown.
        outcome: The control's "win", "tie" or "loss" against this method, if it was tested.
    """

    value: float | None
    deviation: float | None
    best: bool
    outcome: str = ""


class ScoreRow(NamedTuple):
    name: str
    cells: list[ScoreCell]
    digits: int


class ScoreTable(NamedTuple):
    """Holds the main table for one condition.

    Attributes:
        condition: How the training rankings were damaged.
        rows: A row for each data set.
        totals: The rows of means and of average ranks, if there are several data sets.
        records: The control's wins, ties and losses against each method, or "" against itself.
    """

    condition: Condition
    rows: list[ScoreRow]
    totals: list[ScoreRow]
    records: list[str]


def score_tables_of(tables: Tables) -> list[ScoreTable]:
    return [_score_table(tables, condition) for condition in tables.conditions]


def as_frame(tables: Tables) -> pd.DataFrame:
    """Return the tables as text, with a column for each method. Conditions form an index level."""
    rows = {}
    for scores in score_tables_of(tables):
        condition = scores.condition.title
        for row in [*scores.rows, *scores.totals]:
            rows[condition, row.name] = [_text(cell, row.digits) for cell in row.cells]
        if scores.records:
            rows[condition, f"Wins/ties/losses of {tables.control_method}"] = scores.records
    table = pd.DataFrame(rows, index=tables.methods).T
    return table.droplevel(0) if tables.conditions == [Condition()] else table


def _text(cell: ScoreCell, digits: int) -> str:
    if cell.value is None:
        return ""
    spread = "" if cell.deviation is None else f" ± {cell.deviation:.{digits}f}"
    return f"{cell.value:z.{digits}f}{spread}"


def _score_table(tables: Tables, condition: Condition) -> ScoreTable:
    def by_method(table: pd.DataFrame, key: str = "method") -> pd.DataFrame:
        return tables.under(condition, table).set_index(key).reindex(tables.methods)

    measure = tables.measure
    rows = []
    for name in tables.datasets:
        means = by_method(tables.summary[tables.summary["dataset"] == name])
        row = _score_row(name, means[measure], 3, deviations=means[f"{measure}_sd"])
        tests = by_method(tables.dataset_tests[tables.dataset_tests["dataset"] == name], "other")
        cells = [
            cell._replace(outcome=outcome)
            for cell, outcome in zip(row.cells, tests["outcome"].fillna(""), strict=True)
        ]
        rows.append(row._replace(cells=cells))
    if len(rows) == 1:
        return ScoreTable(condition, rows, [], [])
    overall = by_method(tables.overall)
    totals = [
        _score_row("Mean", overall[measure], 3),
        _score_row("Average rank", overall["average_rank"], 2, lowest=True),
    ]
    counts = by_method(tables.against_the_rest, "other")[["wins", "ties", "losses"]].to_numpy(float)
    records = [
        "" if np.isnan(record).any() else "{:.0f}/{:.0f}/{:.0f}".format(*record)
        for record in counts
    ]
    return ScoreTable(condition, rows, totals, records if any(records) else [])


def _score_row(
    name: str,
    values: "pd.Series[Any]",
    digits: int,
    deviations: "pd.Series[Any] | None" = None,
    lowest: bool = False,
) -> ScoreRow:
    shown = values.map(lambda value: round(value, digits))
    best = shown.min() if lowest else shown.max()
    cells = []
    for index, value in enumerate(values):
        deviation = None if deviations is None else _or_none(deviations.iloc[index])
        cells.append(ScoreCell(_or_none(value), deviation, bool(shown.iloc[index] == best)))
    return ScoreRow(name, cells, digits)


def _or_none(value: float) -> float | None:
    return None if pd.isna(value) else float(value)
