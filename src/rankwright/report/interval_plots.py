"""Points with intervals, laid out for SVG in table rows, so that names in any script stay text."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Tick(NamedTuple):
    x: float
    label: str


class IntervalPlot(NamedTuple):
    """Positions are percentages of an axis that includes zero.

    Attributes:
        rows: The table's rows, each with `x`, `x_low` and `x_high`.
    """

    rows: list[dict[Any, Any]]
    zero: float
    ticks: list[Tick]


def interval_plot(table: pd.DataFrame, values: Any, margins: Any) -> IntervalPlot:
    return range_plot(table, values, values - margins, values + margins)


def range_plot(
    table: pd.DataFrame, values: Any, lows: Any, highs: Any, *, origin: float = 0
) -> IntervalPlot:
    """For intervals that need not be centred on their points. `origin` stands in for zero."""
    low = min(lows.min(), origin)
    high = max(highs.max(), origin)
    span = (high - low) or 1.0

    def across(number: Any) -> Any:
        return np.round(4 + 92 * (number - low) / span, 2)

    unit = 10 ** np.floor(np.log10(span / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if span / (unit * size) <= 5)
    marks = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    ticks = [Tick(across(mark), f"{mark:zg}".replace("-", "−")) for mark in marks]
    rows = table.assign(x=across(values), x_low=across(lows), x_high=across(highs))
    return IntervalPlot(rows.to_dict("records"), across(origin), ticks)
