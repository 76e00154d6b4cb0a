"""Cluster maps, loss against missing rate, and critical-difference diagrams."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rankwright.arrays import Array
from rankwright.evaluation.grbovic import loss_tables, summary_sets
from rankwright.report.figures import COLOURS, panels, style


def cluster_map(features: Array, clusters: dict[str, Array], centres: pd.DataFrame) -> Figure:
    """A panel a method at the lowest missing rate, on two principal components if need be."""
    points, axis_name = features, "Feature"
    if features.shape[1] > 2:
        scaled = (features - features.mean(axis=0)) / features.std(axis=0)
        points = scaled @ np.linalg.svd(scaled, full_matrices=False)[2][:2].T
        axis_name = "Component"
    shown = centres[centres["missing"] == centres["missing"].min()]
    figure, grid = panels(max(1, -(-len(shown) // 3)), 3, (3.4, 4.0))
    for axes in grid.flat[len(shown) :]:
        axes.set_axis_off()
    fits = shown[["method", "orders", "spread"]].to_numpy()
    for axes, (method, orders, spread) in zip(grid.flat, fits, strict=False):
        # Sorted, so that alike orders get alike colours in every panel.
        numbered = sorted((order, number) for number, order in enumerate(orders.split()))
        for colour, (order, number) in enumerate(numbered):
            members = points[clusters[method] == number]
            axes.scatter(
                *members.T, s=3, linewidths=0, c=COLOURS[colour % 10], label=order, rasterized=True
            )
        axes.set(
            title=f"{method}, Λ = {spread:.3f}", xlabel=f"{axis_name} 1", ylabel=f"{axis_name} 2"
        )
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), markerscale=4, fontsize=8)
    return figure


def loss_by_missing(losses: pd.DataFrame) -> Figure:
    sets = summary_sets(losses)
    shown = losses[(losses["reading"] == "slides") & losses["dataset"].isin(sets)]
    figure, (row,) = panels(1, shown["task"].nunique(), (5.2, 3.8), sharey=True)
    for axes, (task, part) in zip(row, shown.groupby("task"), strict=True):
        means = part.pivot_table("loss", "missing", "method", sort=False)
        for number, method in enumerate(means):
            axes.plot(
                100 * means.index, means[method], label=method, linewidth=1.2, **style(number)
            )
        axes.set(
            title=str(task).capitalize(), xlabel="Labels missing (%)", xticks=100 * means.index
        )
        axes.grid(axis="y", alpha=0.3)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)
    row[0].set_ylabel(f"Mean loss on {len(sets)} data sets")
    return figure


def critical_differences(losses: pd.DataFrame, tests: pd.DataFrame) -> Figure:
    sets, tables = summary_sets(losses), list(loss_tables(losses))
    tasks, rates = (list(dict.fromkeys(table[k] for table in tables)) for k in (0, 1))
    figure, grid = panels(len(rates), len(tasks), (5.2, 2.4))
    for task, rate, table in tables:
        pairs = tests[(tests["task"] == task) & (tests["missing"] == rate)]
        differ = {
            frozenset(pair)
            for pair in pairs[pairs["p_holm"] < 0.05][["method", "other"]].to_numpy()
        }
        axes = grid[rates.index(rate), tasks.index(task)]
        _diagram(axes, table.loc[sets].rank(axis=1).mean().sort_values(), differ)
        axes.set_title(f"{task.capitalize()}, {rate:.0%} missing")
    return figure


def _diagram(axes: Any, ranks: "pd.Series[float]", differ: set[frozenset[str]]) -> None:
    """Methods on an axis of average rank; a bar joins each run in which no two differ."""
    names, count, runs = list(ranks.index), len(ranks), list[tuple[int, int]]()
    for first in range(count):
        last = first
        while last + 1 < count and not any(
            {n, names[last + 1]} in differ for n in names[first : last + 1]
        ):
            last += 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    for level, (first, last) in enumerate(runs):
        axes.plot(
            ranks.iloc[[first, last]] + [-0.04, 0.04], [-0.4 * (level + 1)] * 2, "k", linewidth=2.5
        )
    for position, (name, rank) in enumerate(ranks.items()):
        left = position < count / 2
        depth = -0.4 * len(runs) - 0.8 - (position if left else count - 1 - position)
        end = 0.8 if left else count + 0.2
        axes.plot([rank, rank, end], [0, depth, depth], color=COLOURS[0], linewidth=0.8)
        side = "right" if left else "left"
        axes.text(end, depth, f" {name} {rank:.1f} ", ha=side, va="center", fontsize=8)
    axes.set(xlim=(1 - 0.6 * count, 1.55 * count), xticks=range(1, count + 1), yticks=[])
    axes.set_ylim(top=0)
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
