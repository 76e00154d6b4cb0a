"""Where our run falls short of the slides, or their method of a single ranking for all."""

import pandas as pd

from rankwright.papers.grbovic2012.claims import THEIR_METHOD
from rankwright.papers.grbovic2012.losses import loss_tables
from rankwright.papers.grbovic2012.tables import MEAN, ONE_RANK
from rankwright.papers.verdicts import NOT_JUDGED, REPRODUCED


def gaps_by_method(comparison: pd.DataFrame, sets: list[str]) -> pd.DataFrame:
    """For each table of losses and method: how far its sets are from the slides, ours − theirs."""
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
    ways = {name: "mean" if "gap" in name else "sum" for name in measures.columns[2:]}
    return measures.groupby(["table", "method"], sort=False).agg(ways).reset_index()


def worse_than_one_rank(losses: pd.DataFrame) -> pd.DataFrame:
    """Each task, rate and data set on which the slides' method has a higher loss than 1-Rank."""
    lines = []
    for table in loss_tables(losses):
        if {THEIR_METHOD, ONE_RANK} <= set(table.losses.columns):
            pair = table.losses[[THEIR_METHOD, ONE_RANK]]
            worse = pair[pair[THEIR_METHOD] > pair[ONE_RANK]]
            lines += [(dataset, table.title, *both) for dataset, *both in worse.itertuples()]
    found = pd.DataFrame(lines, columns=["dataset", "table", THEIR_METHOD, ONE_RANK])
    return found.sort_values("dataset", kind="stable")
