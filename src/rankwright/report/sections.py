"""The two papers' sections of the replication report."""

from typing import Any

import pandas as pd

from rankwright.evaluation.grbovic import LOSS_TOLERANCE, MEAN, summary_sets
from rankwright.report.pages import render


def ordering_section(
    comparison: pd.DataFrame, replicates: pd.DataFrame, sushi: list[pd.DataFrame], **facts: Any
) -> str:
    """`sushi` is empty, or holds the mean ρ by protocol and the ρ of each attribute subset."""
    by_setting = replicates.groupby(["method", "noise", "level"], sort=False)["rho"]
    spread = by_setting.agg(["mean", "std", "min", "max"]).reset_index()
    n_replicates = replicates["replicate"].nunique()
    tables = {}
    if sushi:
        means, subsets = sushi
        tables["means"] = means.pivot_table(
            "rho", ["sample", "protocol"], "method", sort=False
        ).reset_index()
        best = (
            subsets.sort_values(["method", "rho"], ascending=[True, False])
            .groupby("method")
            .head(3)
        )
        tables["subsets"] = best[["method", "attributes", "rho"]]
    return render(
        "ordering.html",
        comparison=comparison,
        spread=spread if n_replicates > 1 else None,
        n_replicates=n_replicates,
        sushi=tables,
        **facts,
    )


def label_ranking_section(
    comparison: pd.DataFrame,
    losses: pd.DataFrame,
    tests: pd.DataFrame,
    seconds: pd.DataFrame,
    **facts: Any,
) -> str:
    means = comparison[comparison["row"] == MEAN]
    cells = comparison[comparison["table"].isin(means["table"])]
    cells = cells[cells["row"].isin(summary_sets(losses))]
    gaps = (cells["ours"] - cells["published"]).groupby([cells["column"], cells["table"]]).mean()
    missed: dict[str, list[str]] = {}
    for method, table, gap in gaps[gaps.abs() > LOSS_TOLERANCE].reset_index().to_numpy():
        missed.setdefault(method, []).append(f"{gap:+.3f} in {table}".replace("-", "−"))
    totals = seconds.pivot_table("seconds", ["task", "method"], "missing", "sum", sort=False)
    return render(
        "label_ranking.html",
        comparison=comparison,
        means=means.assign(row=means["table"], table=means["table"].str.partition(",")[0]),
        missed=missed,
        sets=summary_sets(losses),
        tables=means["table"].unique(),
        tests=tests[["task", "missing", "method", "other", "difference", "p", "p_holm"]],
        friedman=tests.groupby(["task", "missing"])["friedman_p"].first().dropna().to_dict(),
        seconds=totals.rename(columns="{:.0%} missing".format)
        .sort_index(level=0, sort_remaining=False)
        .reset_index(),
        **facts,
    )
