"""This module lays out points with intervals, for a small SVG in each row of an HTML table.

The names stay in the table as text, so a browser can show them in any script.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array


class Tick(NamedTuple):
    x: float
    label: str

    @classmethod
    def at(cls, position: float, mark: float) -> "Tick":
        return cls(position, f"{mark:z,g}".replace("-", "−"))


class IntervalPlot(NamedTuple):
    """This holds a plot. Positions are percentages of the width of an axis that includes zero.

    Attributes:
        rows: The table's rows, each with the positions `x`, `x_low` and `x_high`.
        zero: The position of zero, or of the origin that replaces it.
    """

    rows: list[dict[Any, Any]]
    zero: float
    ticks: list[Tick]


def range_plot(
    table: pd.DataFrame, values: Any, lows: Any, highs: Any, *, origin: float = 0
) -> IntervalPlot:
    """Lay out intervals that need not be centred on their points. `origin` replaces zero.

    An endless interval runs to the edge of the plot.
    """
    drawn = np.concatenate([values, lows, highs, [origin]]).astype(float)
    low, high = drawn[np.isfinite(drawn)].min(), drawn[np.isfinite(drawn)].max()
    span = (high - low) or 1.0

    def position_of(number: Any) -> Any:
        return np.round(np.clip(4 + 92 * (number - low) / span, 0, 100), 2)

    ticks = [Tick.at(position_of(mark), mark) for mark in round_marks(low, high)]
    rows = table.assign(x=position_of(values), x_low=position_of(lows), x_high=position_of(highs))
    return IntervalPlot(rows.to_dict("records"), position_of(origin), ticks)


def round_marks(low: float, high: float) -> Array:
    """Return up to six round numbers, evenly spaced between two ends, to label an axis with."""
    step = round_step((high - low) or 1.0, 5)
    return np.asarray(step * np.arange(np.ceil(low / step), np.floor(high / step) + 1))


def round_step(span: float, most_steps: int) -> float:
    """Return the smallest round step that covers a span in so many steps."""
    unit = float(10 ** np.floor(np.log10(span / most_steps)))
    return next(unit * size for size in (1, 2, 5, 10) if span / (unit * size) <= most_steps)
