"""This module compares methods that are not in the paper with its own, on the same data."""

from collections.abc import Iterator

import pandas as pd

from rankwright.experiments.protocol import NO_NOISE, Condition
from rankwright.papers.verdicts import COLUMNS, NOT_JUDGED

WITHOUT_NOISE = "further"
WITH_NOISE = "further with noise"


def on_shared_sets(scores: pd.DataFrame) -> pd.DataFrame:
    """Keep the example sets on which every method ran in each of its conditions."""
    jobs_run = scores.groupby("example_set")["rho"].transform("size")
    shared: pd.DataFrame = scores[jobs_run == jobs_run.max()]
    return shared


def with_noise(scores: pd.DataFrame) -> pd.DataFrame:
    """Keep the methods that ran with noise, on the example sets that they share."""
    methods = scores.loc[scores["noise"] != NO_NOISE, "method"].unique()
    return on_shared_sets(scores[scores["method"].isin(methods)])


def without_noise(scores: pd.DataFrame) -> pd.DataFrame:
    return on_shared_sets(scores[scores["noise"] == NO_NOISE])


def further_tables(scores: pd.DataFrame) -> pd.DataFrame:
    """Return rows of a comparison with every method's mean ρ. They get no verdict."""
    rows = pd.DataFrame(_means(scores), columns=["table", "row", "column", "ours"])
    return rows.assign(verdict=NOT_JUDGED, note="", side="").reindex(columns=COLUMNS)


def _means(scores: pd.DataFrame) -> Iterator[tuple[str, object, str, float]]:
    for method, method_scores in without_noise(scores).groupby("method", sort=False):
        yield WITHOUT_NOISE, method, "all", method_scores["rho"].mean()
        for name, heading in (("length", "length {}"), ("n_orders", "N = {}")):
            for size, rho in method_scores.groupby(name)["rho"].mean().items():
                yield WITHOUT_NOISE, method, heading.format(size), rho
    means = with_noise(scores).groupby(["noise", "level", "method"], sort=False)["rho"].mean()
    for noise, level, method, rho in means.reset_index().itertuples(index=False):
        title = Condition(0, noise, level).title if level else "no noise"
        yield WITH_NOISE, title, method, rho
