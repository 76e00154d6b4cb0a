"""This module writes our table beside the published one, as CSV, LaTeX and plain text."""

import textwrap
from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.files import Location, write_csv, write_text
from rankwright.papers.kamishima2007.fitted_rule import CAVEAT
from rankwright.papers.verdicts import MISSED, NOT_JUDGED, REPRODUCED, Caption
from rankwright.report.latex import block_title, escaped, row, tabular

_KEY = "Each cell has our figure, then the published one in brackets."
_MARK = "* marks a published figure that is further from ours than chance can explain."


def save_table(
    comparison: pd.DataFrame, caption: Caption, csv: Location, latex: Location, text: Location
) -> None:
    """Write a comparison in all three forms. Each value of its column `table` becomes a block."""
    write_csv(csv, comparison)
    write_text(latex, as_latex(comparison, caption))
    write_text(text, as_text(comparison, caption))


def as_text(comparison: pd.DataFrame, caption: Caption) -> str:
    """Return our table beside the published one, as text for a terminal."""
    lines = [caption.title, *textwrap.wrap(caption.explanation, 100)]
    blocks = dict(_blocks(comparison, caption.digits))
    for name, cells in blocks.items():
        # A cell without a mark gets a space, so that the digits line up.
        padded = cells.map(lambda cell: cell if cell.endswith("*") else f"{cell} ")
        lines += ["", *([name.capitalize()] if len(blocks) > 1 else []), padded.to_string()]
    return "\n".join([*lines, "", *_notes(comparison), ""])


def as_latex(comparison: pd.DataFrame, caption: Caption) -> str:
    """Return our table beside the published one, as a LaTeX table."""
    blocks = dict(_blocks(comparison, caption.digits))
    columns = list(comparison["column"].unique())
    body = [row(["", *map(escaped, columns)])]
    for name, cells in blocks.items():
        body.append(r"\hline")
        body += [block_title(name.capitalize(), len(columns))] if len(blocks) > 1 else []
        for label, *texts in cells.reindex(columns=columns, fill_value="").itertuples():
            body.append(row([escaped(label), *map(_as_math, texts)]))
    comments = [escaped(line) for line in (caption.title, *_notes(comparison))]
    return tabular(body, len(columns), comments, characters=30 + 18 * len(columns))


def _notes(comparison: pd.DataFrame) -> list[str]:
    if comparison.empty:
        return ["The config asks for none of the runs that this table shows."]
    judged = comparison[comparison["verdict"] != NOT_JUDGED]
    if judged.empty:
        return [_KEY, "No figure is judged, since the config departs from the paper's data."]
    count = (judged["verdict"] == REPRODUCED).sum()
    draws = " or ".join(f"{number:.0f}" for number in sorted(judged["draws"].unique()))
    summary = f"{count} of {len(judged)} published figures reproduce, judged on {draws} draws."
    caveats = [CAVEAT] if judged["note"].str.endswith(CAVEAT).any() else []
    return [_KEY, _MARK, summary, *caveats]


def _blocks(comparison: pd.DataFrame, digits: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each table's name, and its cells as text."""
    for name, figures in comparison.groupby("table", sort=False):
        cells = figures.assign(
            text=[_cell(figure, digits) for figure in figures.to_dict("records")]
        )
        grid = cells.pivot_table("text", "row", "column", aggfunc="first", sort=False)
        yield str(name), grid.fillna("").rename_axis(index=None, columns=None)


def _cell(figure: dict[Any, Any], digits: int) -> str:
    if pd.isna(figure["ours"]):
        return ""
    theirs = "" if pd.isna(figure["published"]) else f" ({figure['published']:z.{digits}f})"
    return f"{figure['ours']:z.{digits}f}{theirs}{'*' if figure['verdict'] == MISSED else ''}"


def _as_math(cell: str) -> str:
    spaced = cell.replace(" ", r"\ ").replace("*", "^{*}")
    return f"${spaced}$" if cell else ""
