"""This module draws an experiment's figures.

The names in them are the user's, so math parsing is off: a dollar sign starts no formula.
"""

from collections.abc import Callable, Sequence

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from rankwright.experiments.protocol import Condition
from rankwright.report.critical_difference import draw_critical_difference
from rankwright.report.figures import panels, style
from rankwright.studies.summary import Tables

LONGEST_NAME = 30


def average_ranks(tables: Tables) -> Figure:
    """Draw a critical-difference diagram for each level of missing labels or of noise."""
    short = _short_names(tables.methods)
    height = 1.3 + 0.16 * len(short)
    tests = tables.tests.replace({"method": short, "other": short})
    with matplotlib.rc_context({"text.parse_math": False}):
        figure, grid = panels(max(1, len(tables.conditions)), 1, (8, height))
        if tables.overall["method"].nunique() < 2:
            for axes in grid.flat:
                axes.set_axis_off()
            figure.text(0.5, 0.5, "Fewer than two methods ran on every data set.", ha="center")
            return figure
        untested = "" if tables.testable else "; too few data sets to test"
        for axes, condition in zip(grid.flat, tables.conditions, strict=True):
            losses = -tables.means(condition).rename(columns=short)
            draw_critical_difference(axes, losses, tables.under(condition, tests))
            axes.set_title(f"Average rank, {condition.title}{untested}", fontsize=9)
    return figure


def scores_by_dataset(tables: Tables) -> Figure:
    """Draw each method's mean score on each data set, with its standard deviation."""
    measure = tables.measure
    methods = _short_names(tables.methods)
    datasets = _short_names(tables.datasets)
    rows = np.arange(len(datasets))
    shifts = 0.7 * ((np.arange(len(methods)) + 0.5) / len(methods) - 0.5)
    size = (5.5, 1.3 + len(datasets) * (0.2 + 0.1 * len(methods)))
    with matplotlib.rc_context({"text.parse_math": False}):
        figure, (row,) = panels(1, len(tables.conditions), size, sharex=True, sharey=True)
        for axes, condition in zip(row, tables.conditions, strict=True):
            summary = tables.under(condition, tables.summary)
            series = []
            for number, method in enumerate(methods):
                of_method = summary[summary["method"] == method]
                of_method = of_method.set_index("dataset").reindex(list(datasets))
                points = (of_method[measure], rows + shifts[number])
                spread = of_method[f"{measure}_sd"]
                series.append(axes.errorbar(*points, xerr=spread, linestyle="", **style(number)))
            name = "Spearman's ρ" if tables.ordering else "Kendall's τ"
            axes.set_xlabel(f"{name}: mean ± standard deviation over the folds")
            axes.set_title("" if tables.conditions == [Condition()] else condition.title)
            axes.grid(axis="x", alpha=0.3)
        row[0].set_yticks(rows, datasets.values())
        row[0].set_ylim(len(rows) - 0.5, -0.5)
        figure.legend(series, methods.values(), loc="outside upper center", ncols=3)
    return figure


def _short_names(names: Sequence[str]) -> dict[str, str]:
    """Shorten long names. Each shortened name gets its number, so that no two become the same."""
    return {
        name: name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 5]}… ({number})"
        for number, name in enumerate(names, 1)
    }


FIGURES: dict[str, Callable[[Tables], Figure]] = {
    "scores": scores_by_dataset,
    "ranks": average_ranks,
}
