"""Tables 3 to 7, on the artificial data, cell by cell beside ours."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.papers.kamishima2007.claims import claims
from rankwright.papers.kamishima2007.fitted_rule import with_caveat
from rankwright.papers.kamishima2007.grid import PAPER_GRID, Grid
from rankwright.papers.kamishima2007.spread import ratio_error, seed_error
from rankwright.papers.kamishima2007.t_tests import ALL, margins, noiseless
from rankwright.papers.tolerances import tolerance_of_two_runs
from rankwright.papers.verdicts import NOT_JUDGED, held_to_parts, judge


class Cell(NamedTuple):
    """One figure of ours and its standard error. The other fields find the published one."""

    table: str
    method: str
    statistic: str
    ours: float
    error: float = np.nan
    noise: str = "none"
    level: float = 0.0
    length: int = ALL
    n_orders: int = ALL

    @property
    def row(self) -> str:
        if self.statistic == "ratio_to_noiseless":
            return f"{self.method}, ratio to noiseless"
        if self.length != ALL and self.n_orders != ALL:
            return f"{self.method}, N = {self.n_orders}"
        return self.method

    @property
    def column(self) -> str:
        if self.noise != "none":
            return f"{self.level:.0%} noise"
        if self.length != ALL:
            return f"length {self.length}"
        if self.n_orders != ALL:
            return f"N = {self.n_orders}"
        return "all"


def table_3(method: str, scores: pd.DataFrame, grid: Grid) -> Iterator[Cell]:
    """One method's mean ρ without noise: overall, by length and by number of orders."""
    for length, n_orders, part in margins(noiseless(scores)):
        yield _mean_cell("3", method, part, grid)._replace(length=length, n_orders=n_orders)


def table_4(method: str, scores: pd.DataFrame, grid: Grid) -> Iterator[Cell]:
    """One method's mean ρ without noise, for each length with each number of orders."""
    for _, part in noiseless(scores).groupby(["length", "n_orders"]):
        length, n_orders = part[["length", "n_orders"]].iloc[0]
        yield _mean_cell("4", method, part, grid)._replace(length=length, n_orders=n_orders)


def table_5(tests: pd.DataFrame) -> Iterator[Cell]:
    """The paired t-values against CC."""
    for method, length, n_orders, t in tests[["method", "length", "n_orders", "t"]].to_numpy():
        yield Cell("5", method, "t_against_CC", t, length=length, n_orders=n_orders)


def table_6(method: str, scores: pd.DataFrame, grid: Grid) -> Iterator[Cell]:
    """One method's mean ρ with neighbours swapped in the training orders."""
    return _noise_table("6", "swap", method, scores, grid)


def table_7(method: str, scores: pd.DataFrame, grid: Grid) -> Iterator[Cell]:
    """One method's mean ρ with attributes changed in the training orders."""
    return _noise_table("7", "attribute", method, scores, grid)


def _noise_table(
    table: str, noise: str, method: str, scores: pd.DataFrame, grid: Grid
) -> Iterator[Cell]:
    for _, part in scores[scores["noise"] == noise].groupby("level"):
        mean = _mean_cell(table, method, part, grid)
        mean = mean._replace(noise=noise, level=part["level"].iloc[0])
        yield mean
        noisy = _by_set(part)
        clean = _by_set(noiseless(scores))[noisy.index]
        yield mean._replace(
            statistic="ratio_to_noiseless",
            ours=noisy.mean() / clean.mean(),
            error=ratio_error(noisy, clean, grid),
        )


def _by_set(scores: pd.DataFrame) -> "pd.Series[float]":
    return scores.set_index("example_set")["rho"]


def _mean_cell(table: str, method: str, scores: pd.DataFrame, grid: Grid) -> Cell:
    rho = _by_set(scores)
    return Cell(table, method, "rho", rho.mean(), seed_error(rho, grid))


def compare(
    scores: pd.DataFrame, tests: pd.DataFrame, published: pd.DataFrame, grid: Grid
) -> pd.DataFrame:
    """The comparison. On another grid than the paper's the figures are shown but not judged."""
    cells = list(table_5(tests))
    for method in scores["method"].unique():
        for table in (table_3, table_4, table_6, table_7):
            cells += table(method, scores[scores["method"] == method], grid)
    figures = judge_cells(cells, published)
    if grid != PAPER_GRID:
        return figures.assign(verdict=NOT_JUDGED, tolerance=np.nan, note="", side="")
    return with_caveat(pd.concat([figures, *claims(scores, tests, figures)]))


def judge_cells(cells: list[Cell], published: pd.DataFrame) -> pd.DataFrame:
    """A line for each cell, in the order of the tables."""
    ours = pd.DataFrame(cells)
    ours["row"] = [cell.row for cell in cells]
    ours["column"] = [cell.column for cell in cells]
    keys = [field for field in Cell._fields if field not in ("ours", "error")]
    both = ours.merge(_theirs(published), "left", keys)
    both["tolerance"] = tolerance_of_two_runs(both["error"]).where(both["published"].notna())
    figures = judge(both, good="high")
    for line in both.index[both["table"] == "3"]:
        parts = figures[_are_parts(both, cells[line])]
        figures.loc[[line]] = held_to_parts(figures.loc[[line]], parts)
    return figures.sort_values("table", kind="stable")


def _are_parts(cells: pd.DataFrame, mean: Cell) -> "pd.Series[bool]":
    """The finer cells of Tables 3 and 4 that a cell of Table 3 averages."""
    within = cells["table"].isin(["3", "4"]) & (cells["method"] == mean.method)
    if mean.length != ALL:
        within &= cells["length"] == mean.length
    if mean.n_orders != ALL:
        within &= cells["n_orders"] == mean.n_orders
    itself = (cells["length"] == mean.length) & (cells["n_orders"] == mean.n_orders)
    return within & ~itself


def _theirs(published: pd.DataFrame) -> pd.DataFrame:
    theirs = published.rename(columns={"value": "published"})
    # The exhaustive search's t-value stands in the text, and is shown with Table 5.
    theirs["table"] = theirs["table"].replace("4.1.2", "5")
    return theirs.fillna({"length": ALL, "n_orders": ALL})
