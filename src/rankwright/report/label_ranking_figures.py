"""This module draws the second paper's clusters, losses and critical-difference diagrams."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rankwright.arrays import Array
from rankwright.papers.grbovic2012.datasets import summary_sets
from rankwright.papers.grbovic2012.losses import loss_tables
from rankwright.report.critical_difference import draw_critical_difference
from rankwright.report.figures import colour, panels, style

MAPS_ACROSS = 3


def cluster_map(features: Array, members: dict[str, Array], centres: pd.DataFrame) -> Figure:
    """Plot each method's clusters at the lowest missing rate. `members` has each row's cluster."""
    is_plane = features.shape[1] <= 2
    points = features if is_plane else _two_components(features)
    axis = "Feature" if is_plane else "Component"
    shown = centres[centres["missing"] == centres["missing"].min()].query("repeat == 0")
    n_rows = max(1, math.ceil(len(shown) / MAPS_ACROSS))
    figure, grid = panels(n_rows, MAPS_ACROSS, (3.4, 4.0))
    for axes in grid.flat[len(shown) :]:
        axes.set_axis_off()
    fits = shown[["method", "orders", "spread"]].to_numpy()
    for axes, (method, orders, spread) in zip(grid.flat, fits, strict=False):
        _draw_clusters(axes, points, members[method], orders.split())
        axes.set(title=f"{method}, Λ = {spread:.3f}", xlabel=f"{axis} 1", ylabel=f"{axis} 2")
    return figure


def _two_components(features: Array) -> Array:
    """Return the first two principal components of the standardised features."""
    scaled = (features - features.mean(axis=0)) / features.std(axis=0)
    directions = np.linalg.svd(scaled, full_matrices=False).Vh
    components: Array = scaled @ directions[:2].T
    return components


def _draw_clusters(axes: Axes, points: Array, members: Array, orders: list[str]) -> None:
    # Sorted, so that the same order tends to get the same colour in every panel.
    by_order = sorted((order, cluster) for cluster, order in enumerate(orders))
    for number, (order, cluster) in enumerate(by_order):
        x, y = points[members == cluster].T
        axes.scatter(x, y, s=3, linewidths=0, c=colour(number), label=order, rasterized=True)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), markerscale=4, fontsize=8)


def loss_by_missing(losses: pd.DataFrame) -> Figure:
    """Plot each method's mean loss against the missing rate, with a panel for each task."""
    sets = summary_sets(losses)
    shown = losses[losses["compared"] & losses["dataset"].isin(sets)]
    figure, (row,) = panels(1, shown["task"].nunique(), (5.2, 3.8), sharey=True)
    for axes, (task, task_losses) in zip(row, shown.groupby("task"), strict=True):
        means = task_losses.pivot_table("loss", "missing", "method", sort=False)
        percents = 100 * means.index
        for number, method in enumerate(means):
            axes.plot(percents, means[method], label=method, linewidth=1.2, **style(number))
        axes.set(title=str(task).capitalize(), xlabel="Labels missing (%)", xticks=percents)
        axes.grid(axis="y", alpha=0.3)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)
    row[0].set_ylabel(f"Mean loss on {len(sets)} data sets")
    return figure


def critical_differences(losses: pd.DataFrame, tests: pd.DataFrame) -> Figure:
    """Draw a critical-difference diagram for each task and missing rate."""
    sets = summary_sets(losses)
    tables = list(loss_tables(losses))
    tasks = list(dict.fromkeys(table.task for table in tables))
    rates = list(dict.fromkeys(table.missing for table in tables))
    figure, grid = panels(len(rates), len(tasks), (5.2, 2.4))
    for table in tables:
        axes = grid[rates.index(table.missing), tasks.index(table.task)]
        pairs = tests[(tests["task"] == table.task) & (tests["missing"] == table.missing)]
        draw_critical_difference(axes, table.losses.loc[sets], pairs)
        axes.set_title(table.title.capitalize())
    return figure
