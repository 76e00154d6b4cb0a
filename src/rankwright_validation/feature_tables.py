"""This module lays out the docs' tables on how long each feature takes."""

from pathlib import Path

import pandas as pd

from rankwright.files import read_tables
from rankwright_validation.benchmark.steps import WORKLOAD_SIZES
from rankwright_validation.planning_tables import Cells

TITLES = {
    "rankings": "Rankings with covariates",
    "maxdiff": "MaxDiff of 20 items",
    "conjoint": "Conjoint",
    "wide_conjoint": "Conjoint with 30 coefficients",
    "ten_questions": "Ten questions",
    "duels": "Duels among 200 models",
    "experiment": "Three methods in five folds",
    "planning": "A MaxDiff to plan",
    "papers": "Both papers",
}


def feature_cells(results: Path) -> Cells:
    """Return each feature's seconds at both sizes, through each interface."""
    rows = _features(results).dropna(subset="command_seconds")
    lines: list[list[object]] = []
    for (workload, feature), sizes in rows.groupby(["workload", "feature"], sort=False):
        cells = [
            " and ".join(map(form.format, sizes[column]))
            for column, form in (
                ("size", "{:,}"),
                ("command_seconds", "{:.1f}"),
                ("python_seconds", "{:.1f}"),
            )
        ]
        lines.append([TITLES[str(workload)], f"`{feature}`", *cells])
    return ["Study", "Feature", "Sizes", "Seconds by command", "Seconds in Python"], lines


def baseline_cells(results: Path) -> Cells:
    """Return the commands' time and memory beside those of the earlier release."""
    targets = [results / f"benchmark/replication/{target}.csv" for target in ("all", "full")]
    rows = pd.concat([_features(results), read_tables(targets)]).dropna(subset="baseline_seconds")
    lines: list[list[object]] = []
    for row in rows.to_dict("records"):
        size = f"`{row['feature']}`" if pd.isna(row["size"]) else f"{row['size']:,.0f}"
        ours, theirs = row["command_seconds"], row["baseline_seconds"]
        memory = f"{row['peak_mb']:,.0f} and {row['baseline_peak_mb']:,.0f}"
        times = (f"{ours:,.1f} and {theirs:,.1f}", f"{ours / theirs:.0%}")
        lines.append([TITLES[row["workload"]], size, *times, memory])
    header = ["Seconds, ours and the baseline's", "Share of its time", "Peak MB, likewise"]
    return ["Study", "Size", *header], lines


def _features(results: Path) -> pd.DataFrame:
    return read_tables(
        [
            results / f"benchmark/features/{workload}/{size * factor}.csv"
            for workload, size in WORKLOAD_SIZES.items()
            for factor in (1, 10)
        ]
    )
