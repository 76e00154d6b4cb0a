"""This module draws the critical-difference diagram of Demšar 2006."""

from itertools import combinations
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from rankwright.experiments.significance import differing
from rankwright.report.figures import colour

BAR_SPACING = 0.4


class Bar(NamedTuple):
    """Holds the positions of the first and the last method that a bar joins."""

    first: int
    last: int


def draw_critical_difference(axes: Axes, losses: pd.DataFrame, pairs: pd.DataFrame) -> None:
    """Draw the methods on an axis of average rank, and join those that do not differ.

    Args:
        axes: Where to draw.
        losses: A data set × method table of losses.
        pairs: The tests of every pair of methods, from `compare_methods`.
    """
    ranks = losses.rank(axis=1).mean().sort_values()
    differ = {frozenset(pair) for pair in differing(pairs)[["method", "other"]].to_numpy()}
    was_tested = pairs["p_holm"].notna().any()
    bars = joining_bars(list(ranks.index), differ) if was_tested else []
    for number, bar in enumerate(bars, 1):
        ends = [ranks.iloc[bar.first] - 0.04, ranks.iloc[bar.last] + 0.04]
        axes.plot(ends, [-BAR_SPACING * number] * 2, "k", linewidth=2.5)
    _draw_names(axes, ranks, top=-BAR_SPACING * len(bars) - 0.8)
    count = len(ranks)
    axes.set(xlim=(1 - 0.6 * count, 1.55 * count), xticks=range(1, count + 1), yticks=[])
    axes.set_ylim(top=0)
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))


def joining_bars(names: list[str], differ: set[frozenset[str]]) -> list[Bar]:
    """Return the longest runs of neighbouring methods in which no two differ."""

    def alike(run: list[str]) -> bool:
        return differ.isdisjoint(map(frozenset, combinations(run, 2)))

    bars: list[Bar] = []
    for first in range(len(names)):
        last = max(end for end in range(first, len(names)) if alike(names[first : end + 1]))
        within_previous = bool(bars) and last <= bars[-1].last
        if last > first and not within_previous:
            bars.append(Bar(first, last))
    return bars


def _draw_names(axes: Axes, ranks: "pd.Series[float]", top: float) -> None:
    """Write the better names on the left and the rest on the right, each joined to its rank."""
    count = len(ranks)
    for position, (name, rank) in enumerate(ranks.items()):
        left = position < count / 2
        depth = top - (position if left else count - 1 - position)
        end = 0.8 if left else count + 0.2
        axes.plot([rank, rank, end], [0, depth, depth], color=colour(0), linewidth=0.8)
        side = "right" if left else "left"
        axes.text(end, depth, f" {name} {rank:.2f} ", ha=side, va="center", fontsize=8)
