"""This module compares our results on the artificial data with Tables 3 to 7, cell by cell."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.protocol import NO_NOISE
from rankwright.papers.kamishima2007.draws import ALL, Margin, Pool, Pools
from rankwright.papers.kamishima2007.grid import NOISE_OF_TABLE, PAPER_GRID
from rankwright.papers.kamishima2007.t_tests import BASELINE, against_cc, rivals
from rankwright.papers.verdicts import NOT_JUDGED, fail_if_gaps_cancel, judge

RATIO = "ratio_to_noiseless"
_NUMBERS = ["ours", "deviation", "error", "level", "length", "n_orders"]
_KEYS = ["table", "method", "statistic", "noise", "level", "length", "n_orders"]


class ReplicatedFigure(NamedTuple):
    """Holds one of our figures. The fields from `table` on identify the published one.

    Attributes:
        ours: The figure's mean over the draws.
        deviation: Its standard deviation between draws.
        error: The standard error of that mean.
        draws: The number of whole, independent draws that were run.
    """

    ours: float
    deviation: float
    error: float
    draws: int
    table: str
    method: str
    statistic: str = "rho"
    noise: str = NO_NOISE
    level: float = 0.0
    length: int = ALL
    n_orders: int = ALL

    @classmethod
    def of(
        cls, by_draw: Array, effective_draws: float, pool: Pool, table: str, method: str
    ) -> ReplicatedFigure:
        deviation = float(by_draw.std())
        error = deviation / math.sqrt(effective_draws)
        return cls(float(by_draw.mean()), deviation, error, pool.n_draws, table, method)

    def in_margin(self, margin: Margin) -> ReplicatedFigure:
        return self._replace(length=margin.length, n_orders=margin.n_orders)

    @property
    def row(self) -> str:
        if self.statistic == RATIO:
            return f"{self.method}, ratio to noiseless"
        if self.length != ALL and self.n_orders != ALL:
            return f"{self.method}, N = {self.n_orders}"
        return self.method

    @property
    def column(self) -> str:
        if self.noise != NO_NOISE:
            return f"{100 * self.level:g}% noise"
        if self.length != ALL:
            return f"length {self.length}"
        if self.n_orders != ALL:
            return f"N = {self.n_orders}"
        return "all"


def compare_table(table: str, pools: Pools, published: pd.DataFrame) -> pd.DataFrame:
    """Return the comparison for one of the tables "3" to "7".

    On another grid than the paper's, the figures are shown but not judged.
    """
    if table in NOISE_OF_TABLE:
        figures = _judged(list(_noise_cells(table, pools)), published)
    elif table == "5":
        figures = _judged(list(_t_cells(pools.clean)), published)
    else:
        figures = _judged_means(list(_mean_cells(pools.clean)), published)
    if pools.clean.grid != PAPER_GRID:
        figures = figures.assign(verdict=NOT_JUDGED, tolerance=np.nan, note="", side="")
    return figures[figures["table"] == table]


def _mean_cells(pool: Pool) -> Iterator[ReplicatedFigure]:
    """Yield Table 3's mean ρ in each margin, and Table 4's for each shape."""
    shapes = [Margin(*shape) for shape in product(pool.grid["lengths"], pool.grid["n_orders"])]
    for method in pool.methods:
        rho = pool.rho(method)
        for table, margins in (("3", pool.margins()), ("4", shapes)):
            for margin in margins:
                yield _mean_cell(pool, rho, margin, table, method)


def _mean_cell(pool: Pool, rho: Array, margin: Margin, table: str, method: str) -> ReplicatedFigure:
    draws = pool.effective_draws(rho, margin)
    return ReplicatedFigure.of(pool.mean(rho, margin), draws, pool, table, method).in_margin(margin)


def _t_cells(pool: Pool) -> Iterator[ReplicatedFigure]:
    for method, margin in product(rivals(pool), pool.margins()):
        draws = pool.effective_draws(pool.rho(method) - pool.rho(BASELINE), margin)
        cell = ReplicatedFigure.of(against_cc(pool, method, margin).t, draws, pool, "5", method)
        yield cell.in_margin(margin)._replace(statistic="t_against_CC")


def _noise_cells(table: str, pools: Pools) -> Iterator[ReplicatedFigure]:
    """Yield the mean ρ at each level of the table's noise, and its ratio to that without noise.

    Fewer draws are run with noise. So we take from them only the change that noise makes, which
    varies little, and add that change to the noiseless mean of all the draws.
    """
    for method, noise, level in pools.noise_jobs():
        if noise != NOISE_OF_TABLE[table]:
            continue
        noiseless = _mean_cell(pools.clean, pools.clean.rho(method), Margin(), table, method)
        pool = pools.noisy
        clean, noisy = pool.rho(method), pool.rho(method, noise, level)
        before, after = pool.mean(clean), pool.mean(noisy)
        draws = pool.effective_draws(noisy - clean)
        change, mean, ratio = (
            ReplicatedFigure.of(values, draws, pool, table, method)._replace(
                noise=noise, level=level
            )
            for values in (after - before, after, after / before)
        )
        error = math.hypot(noiseless.error, change.error)
        yield mean._replace(ours=noiseless.ours + change.ours, error=error)
        yield ratio._replace(statistic=RATIO)


def _judged(cells: list[ReplicatedFigure], published: pd.DataFrame) -> pd.DataFrame:
    ours = pd.DataFrame(cells, columns=ReplicatedFigure._fields).astype(
        dict.fromkeys(_NUMBERS, float)
    )
    ours["row"] = [cell.row for cell in cells]
    ours["column"] = [cell.column for cell in cells]
    is_t_value = any(cell.table == "5" for cell in cells)
    return judge(
        ours.merge(_published_figures(published), "left", _KEYS), None if is_t_value else "high"
    )


def _judged_means(cells: list[ReplicatedFigure], published: pd.DataFrame) -> pd.DataFrame:
    """Judge Tables 3 and 4. A mean in Table 3 fails if it agrees only because gaps cancel."""
    figures = _judged(cells, published)
    for row, mean in enumerate(cells):
        if mean.table == "3":
            parts = figures[[_is_part(cell, mean) for cell in cells]]
            figures.loc[[row]] = fail_if_gaps_cancel(figures.loc[[row]], parts)
    return figures


def _is_part(cell: ReplicatedFigure, mean: ReplicatedFigure) -> bool:
    """Return whether `cell` is one of the finer figures that `mean` averages."""
    is_within = mean.length in (ALL, cell.length) and mean.n_orders in (ALL, cell.n_orders)
    return is_within and cell.method == mean.method and cell is not mean


def _published_figures(published: pd.DataFrame) -> pd.DataFrame:
    theirs = published.rename(columns={"value": "published"})
    # The exhaustive search's t-value stands in the text, and is shown with Table 5.
    theirs["table"] = theirs["table"].replace("4.1.2", "5")
    return theirs.fillna({"length": ALL, "n_orders": ALL})
