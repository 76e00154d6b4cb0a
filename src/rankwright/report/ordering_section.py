"""This module writes the report's section on Kamishima and Akaho 2007."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from rankwright.papers.kamishima2007.captions import CAPTIONS
from rankwright.papers.kamishima2007.choices import choices
from rankwright.papers.kamishima2007.fitted_rule import FITTED_RULE
from rankwright.papers.kamishima2007.further import WITHOUT_NOISE
from rankwright.papers.kamishima2007.grid import PAPER_GRID, ExampleSetGrid, count_sets
from rankwright.registry import ORDERING
from rankwright.report.assemble import Section
from rankwright.report.glossary import spelled_out
from rankwright.report.pages import render


class SushiTables(NamedTuple):
    """Holds the mean ρ by sample and protocol, and the ρ of each subset of attributes."""

    means: pd.DataFrame
    subsets: pd.DataFrame


def ordering_section(
    comparison: pd.DataFrame,
    sensitivity: pd.DataFrame,
    sushi: SushiTables | None,
    *,
    figures: Mapping[str, str],
    grid: ExampleSetGrid,
    settings: Mapping[str, Any],
    seed: int,
) -> Section:
    """Return the section. `figures` has the paths of the plots `length`, `n_orders` and `noise`."""
    methods = comparison.loc[comparison["table"] == WITHOUT_NOISE, "row"].unique()
    draws = comparison.groupby("table")["draws"].max().dropna().astype(int)
    html = render(
        "ordering.html",
        comparison=comparison,
        captions=CAPTIONS,
        methods=spelled_out(methods),
        draws=draws.to_dict(),
        sushi=_for_display(sushi) if sushi else None,
        sample=settings["sushi_sample"],
        figures=figures,
        sensitivity=sensitivity,
        stride=max(ORDERING[name].noisy_stride for name in methods),
        seed=seed,
        n_sets=count_sets(grid),
        paper_grid=grid == PAPER_GRID,
    )
    covers = ["ordering", "ordering on sushi"] if sushi else ["ordering"]
    is_fitted = settings["ties"] == FITTED_RULE
    caveats = [_tie_rule_caveat(sensitivity, settings["sushi_sample"])] if is_fitted else []
    return Section(html, covers, caveats=caveats).with_results("ordering", comparison, sensitivity)


def _tie_rule_caveat(sensitivity: pd.DataFrame, sample: str) -> str:
    title = choices(FITTED_RULE, sample)["ties"].title
    rows = sensitivity[sensitivity["choice"] == title]
    used, other = rows[rows["figure"] == rows["figure"].iloc[0]]["value"]
    return (
        "The first paper's verdicts on Thurstone regression (TR) rest on a rule for ties that it "
        "does not state, and that we chose to match its tables. With the usual rule, shared mean "
        f"ranks, TR's mean ρ on the first draw is {other:.3f} and not {used:.3f}."
    )


def _for_display(sushi: SushiTables) -> SushiTables:
    """Give each method's means a column, and keep each method's three best subsets."""
    means = sushi.means.pivot_table("rho", ["sample", "protocol"], "method", sort=False)
    best_first = sushi.subsets.sort_values(["method", "rho"], ascending=[True, False])
    best = best_first.groupby("method").head(3)
    best = best[["method", "attributes", "rho"]].rename(columns={"rho": "mean ρ"})
    return SushiTables(means.reset_index(), best)
