"""This module plots Spearman's ρ against the orders' length, their number and the noise."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rankwright.papers.kamishima2007.further import with_noise, without_noise
from rankwright.report.figures import panels, style


def _curves(axes: Axes, scores: pd.DataFrame, column: str, methods: list[str]) -> None:
    """Draw means with 95% intervals over example sets, offset so that none hides another."""
    span = (scores[column].max() - scores[column].min()) or 1
    for number, method in enumerate(methods):
        rho = scores[scores["method"] == method].groupby(column)["rho"]
        if len(rho):
            offset = (number - len(methods) / 2) * span * 0.012
            places = rho.mean().index + offset
            errors = 1.96 * rho.sem().fillna(0)
            axes.errorbar(places, rho.mean(), errors, label=method, linewidth=1.2, **style(number))
    axes.set_xticks(sorted(scores[column].unique()))
    axes.grid(axis="y", alpha=0.3)


def rho_by(scores: pd.DataFrame, column: str, label: str) -> Figure:
    """Plot each method's mean ρ without noise against a column, such as the orders' length."""
    figure, ((axes,),) = panels(1, 1, (4.6, 3.3))
    _curves(axes, without_noise(scores), column, list(scores["method"].unique()))
    axes.set(xlabel=label, ylabel="Mean ρ")
    axes.legend()
    return figure


def rho_by_noise(scores: pd.DataFrame) -> Figure:
    """Plot each method's mean ρ against the level of each kind of noise."""
    figure, (row,) = panels(1, 2, (4.6, 3.3), sharey=True)
    shown = with_noise(scores)
    shown = shown if len(shown) else without_noise(scores)
    labels = {"swap": "Neighbours swapped", "attribute": "Attributes changed"}
    for axes, (noise, label) in zip(row, labels.items(), strict=True):
        of_noise = shown[shown["noise"].isin(["none", noise])].assign(percent=100 * shown["level"])
        _curves(axes, of_noise, "percent", list(scores["method"].unique()))
        axes.set_xlabel(f"{label} (%)")
    row[0].set_ylabel("Mean ρ")
    row[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
