"""This module writes an experiment's main table as LaTeX."""

from rankwright.experiments.protocol import Condition
from rankwright.report.experiment_table import ScoreCell, ScoreRow, ScoreTable, score_tables_of
from rankwright.report.latex import block_title, escaped, row, tabular
from rankwright.studies.summary import Tables

_MARKS = {"win": r"\,\bullet", "loss": r"\,\circ"}


def latex_table(tables: Tables) -> str:
    """Return one tabular of means ± standard deviations, with a block for each condition."""
    methods = tables.methods
    body = [row(["Data set", *map(escaped, methods)])]
    for table in score_tables_of(tables):
        body += _block(table, len(methods), titled=tables.conditions != [Condition()])
    characters = max(map(len, tables.datasets)) + sum(max(13, len(name)) for name in methods)
    comments = [
        f"Mean {tables.measure} and its standard deviation. The best of each row is bold.",
        f"A bullet: {escaped(tables.control_method)} is clearly better. A circle: clearly worse.",
    ]
    return tabular(body, len(methods), comments, characters)


def _block(table: ScoreTable, n_methods: int, titled: bool) -> list[str]:
    rows = [r"\hline"]
    if titled:
        rows.append(block_title(table.condition.title, n_methods))
    rows += map(_score_row, table.rows)
    if table.totals:
        rows += [r"\hline", *map(_score_row, table.totals)]
    if table.records:
        rows.append(row(["Wins/ties/losses", *table.records]))
    return rows


def _score_row(scores: ScoreRow) -> str:
    return row([escaped(scores.name), *(_cell(cell, scores.digits) for cell in scores.cells)])


def _cell(cell: ScoreCell, digits: int) -> str:
    if cell.value is None:
        return "--"
    value = f"{cell.value:z.{digits}f}"
    shown = f"\\mathbf{{{value}}}" if cell.best else value
    spread = "" if cell.deviation is None else f" \\pm {cell.deviation:.{digits}f}"
    return f"${shown}{spread}{_MARKS.get(cell.outcome, '')}$"
