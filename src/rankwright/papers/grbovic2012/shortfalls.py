"""This module finds where our losses differ from the slides', and where 1-Rank beats MM-PL."""

import pandas as pd

from rankwright.papers.grbovic2012.claims import THEIR_METHOD
from rankwright.papers.grbovic2012.losses import loss_tables
from rankwright.papers.grbovic2012.tables import MEAN, ONE_RANK
from rankwright.papers.verdicts import NOT_JUDGED, REPRODUCED


def gaps_by_method(comparison: pd.DataFrame, sets: list[str]) -> pd.DataFrame:
    """Sum up the gaps, our loss minus the slides', for each table of losses and each method."""
    titles = comparison.loc[comparison["row"] == MEAN, "table"]
    judged = comparison[comparison["table"].isin(titles) & comparison["row"].isin(sets)]
    judged = judged[judged["verdict"] != NOT_JUDGED]
    gaps = judged["ours"] - judged["published"]
    missed = judged["verdict"] != REPRODUCED
    measures = pd.DataFrame(
        {
            "table": judged["table"],
            "method": judged["column"],
            "mean gap": gaps,
            "mean size of the gap": gaps.abs(),
            "sets reproduced": ~missed,
            "ours better": missed & (gaps < 0),
            "ours worse": missed & (gaps > 0),
        }
    )
    aggregations = {name: "mean" if "gap" in name else "sum" for name in measures.columns[2:]}
    return measures.groupby(["table", "method"], sort=False).agg(aggregations).reset_index()


def worse_than_one_rank(losses: pd.DataFrame) -> pd.DataFrame:
    """Return each task, rate and data set on which MM-PL has a higher loss than 1-Rank."""
    rows = []
    for table in loss_tables(losses):
        if {THEIR_METHOD, ONE_RANK} <= set(table.losses.columns):
            pair = table.losses[[THEIR_METHOD, ONE_RANK]]
            worse = pair[pair[THEIR_METHOD] > pair[ONE_RANK]]
            rows += [(dataset, table.title, *both) for dataset, *both in worse.itertuples()]
    cases = pd.DataFrame(rows, columns=["dataset", "table", THEIR_METHOD, ONE_RANK])
    return cases.sort_values("dataset", kind="stable")
