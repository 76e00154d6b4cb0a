"""This module writes the report's section on Grbovic, Djuric and Vucetic 2012."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from rankwright.experiments.significance import LEAST_DATASETS
from rankwright.papers.grbovic2012.datasets import REAL, SYNTHETIC, summary_sets
from rankwright.papers.grbovic2012.readings import SLIDES
from rankwright.papers.grbovic2012.shortfalls import gaps_by_method, worse_than_one_rank
from rankwright.papers.grbovic2012.tables import CAPTIONS, MEAN
from rankwright.report.assemble import Section
from rankwright.report.glossary import spelled_out
from rankwright.report.pages import p_value, render

_TEST_COLUMNS = {
    "task": "task",
    "missing": "missing",
    "method": "method",
    "other": "against",
    "difference": "difference in loss",
    "p": "p",
    "p_holm": "p after Holm's correction",
}


class LabelRankingTables(NamedTuple):
    """Holds the gathered result files, and the seconds of each method on each data set."""

    comparison: pd.DataFrame
    losses: pd.DataFrame
    tests: pd.DataFrame
    centres: pd.DataFrame
    sizes: pd.DataFrame
    sensitivity: pd.DataFrame
    seconds: pd.DataFrame


def label_ranking_section(
    tables: LabelRankingTables,
    *,
    figures: Mapping[str, str],
    maps: Mapping[str, str],
    settings: Mapping[str, object],
    seed: int,
) -> Section:
    """Return the report's section on the second paper.

    Args:
        tables: The results.
        figures: The paths of the plots `missing` and `ranks`.
        maps: The path of each data set's plot of clusters.
        settings: The config's `label_ranking`.
        seed: The master seed.
    """
    comparison = tables.comparison
    sets = summary_sets(tables.losses)
    means = comparison[comparison["row"] == MEAN]
    tasks = [title.partition(",")[0] for title in means["table"]]
    worse = worse_than_one_rank(tables.losses)
    friedman = tables.tests.groupby(["task", "missing"])["friedman_p"].first()
    html = render(
        "label_ranking.html",
        comparison=comparison,
        captions=CAPTIONS,
        methods=spelled_out(tables.losses["method"].unique()),
        has_kebi=tables.losses["reading"].nunique() > 1,
        means=means.assign(row=means["table"], table=tasks),
        gaps=gaps_by_method(comparison, sets),
        worse=worse,
        sensitivity=tables.sensitivity,
        least_sets=LEAST_DATASETS,
        sets=sets,
        tables=means["table"].unique(),
        tests=_in_words(tables.tests)[list(_TEST_COLUMNS)].rename(columns=_TEST_COLUMNS),
        friedman=friedman.dropna().to_dict(),
        seconds=_total_seconds(tables.seconds),
        centres=_in_words(tables.centres).rename(columns={"spread": "Λ", "repeat": "draw"}),
        sizes=tables.sizes,
        figures=figures,
        maps=maps,
        settings=settings,
        seed=seed,
    )
    experiments = {"label ranking": SYNTHETIC, "label ranking on real data": REAL}
    run = set(tables.sizes["dataset"])
    covers = [name for name, needed in experiments.items() if run.issuperset(needed)]
    section = Section(html, covers, caveats=list(_caveats(tables.losses, worse)))
    return section.with_results("label_ranking", comparison, tables.sensitivity)


def _caveats(losses: pd.DataFrame, worse: pd.DataFrame) -> Iterator[str]:
    is_misread = (losses.loc[losses["compared"], "reading"] == SLIDES).all()
    if losses["reading"].nunique() > 1 and is_misread:
        yield (
            "The second paper's figures appear only if the benchmark files' ranks are misread as "
            "orders, so its verdicts use that reading. We report both ways."
        )
    if len(worse):
        sets = ", ".join(worse["dataset"].unique())
        gap = (worse["MM-PL"] - worse["1-Rank"]).max()
        yield (
            f"At some rate of missing labels, the second paper's own method (MM-PL) does worse "
            f"than one ranking for everybody on these sets, by at most {gap:.3f} in loss: {sets}."
        )


def _in_words(table: pd.DataFrame) -> pd.DataFrame:
    """Format the missing rate as a percentage, and p-values as they are usually printed."""
    p_values = {name: table[name].map(p_value) for name in ("p", "p_holm") if name in table}
    return table.assign(missing=table["missing"].map("{:.0%}".format), **p_values)


def _total_seconds(seconds: pd.DataFrame) -> pd.DataFrame:
    """Sum the seconds over the data sets, with a column for each missing rate."""
    totals = seconds.pivot_table("seconds", ["task", "method"], "missing", "sum", sort=False)
    totals = totals.rename(columns="{:.0%} missing".format)
    return totals.sort_index(level="task", sort_remaining=False).reset_index()
