"""An experiment's main table, as both the report and table.tex show it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.experiments.protocol import Condition
from rankwright.studies.summary import Tables


class ScoreCell(NamedTuple):
    """`value` is None where a method failed. `best` is judged on the digits that are shown.

    `outcome` is the control's against it: "win", "tie" or "loss".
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
    """Under one condition, a line for each data set, and the lines that sum them up.

    `records` has the control's wins, ties and losses against each method, or "" against itself.
    """

    condition: Condition
    lines: list[ScoreRow]
    totals: list[ScoreRow]
    records: list[str]


def score_tables_of(tables: Tables) -> list[ScoreTable]:
    return [_grid(tables, condition) for condition in tables.conditions]


def as_frame(tables: Tables) -> pd.DataFrame:
    """Return the grids as text: a column for each method, and the conditions too if they vary."""
    rows = {}
    for grid in score_tables_of(tables):
        for line in [*grid.lines, *grid.totals]:
            rows[grid.condition.title, line.name] = [
                _text(cell, line.digits) for cell in line.cells
            ]
        if grid.records:
            rows[grid.condition.title, f"Wins/ties/losses of {tables.champion}"] = grid.records
    table = pd.DataFrame(rows, index=tables.methods).T
    return table.droplevel(0) if tables.conditions == [Condition()] else table


def _text(cell: ScoreCell, digits: int) -> str:
    if cell.value is None:
        return ""
    spread = "" if cell.deviation is None else f" ± {cell.deviation:.{digits}f}"
    return f"{cell.value:z.{digits}f}{spread}"


def _grid(tables: Tables, condition: Condition) -> ScoreTable:
    def by_method(lines: pd.DataFrame, key: str = "method") -> pd.DataFrame:
        return tables.under(condition, lines).set_index(key).reindex(tables.methods)

    measure = tables.measure
    lines = []
    for name in tables.datasets:
        row = by_method(tables.summary[tables.summary["dataset"] == name])
        line = _line(name, row[measure], 3, deviations=row[f"{measure}_sd"])
        tests = by_method(tables.dataset_tests[tables.dataset_tests["dataset"] == name], "other")
        cells = [
            cell._replace(outcome=own)
            for cell, own in zip(line.cells, tests["outcome"].fillna(""), strict=True)
        ]
        lines.append(line._replace(cells=cells))
    if len(lines) == 1:
        return ScoreTable(condition, lines, [], [])
    overall = by_method(tables.overall)
    totals = [
        _line("Mean", overall[measure], 3),
        _line("Average rank", overall["average_rank"], 2, lowest=True),
    ]
    counts = by_method(tables.against_the_rest, "other")[["wins", "ties", "losses"]].to_numpy(float)
    records = ["" if np.isnan(own).any() else "{:.0f}/{:.0f}/{:.0f}".format(*own) for own in counts]
    return ScoreTable(condition, lines, totals, records if any(records) else [])


def _line(
    name: str,
    values: "pd.Series[Any]",
    digits: int,
    deviations: "pd.Series[Any] | None" = None,
    lowest: bool = False,
) -> ScoreRow:
    shown = values.map(lambda value: round(value, digits))
    best = shown.min() if lowest else shown.max()
    cells = []
    for at, value in enumerate(values):
        deviation = None if deviations is None else _or_none(deviations.iloc[at])
        cells.append(ScoreCell(_or_none(value), deviation, bool(shown.iloc[at] == best)))
    return ScoreRow(name, cells, digits)


def _or_none(value: float) -> float | None:
    return None if pd.isna(value) else float(value)
