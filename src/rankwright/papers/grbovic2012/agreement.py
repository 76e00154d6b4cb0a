"""A check of the tolerances: one run of ours, judged against another as if that were published.

python -m rankwright.papers.grbovic2012.agreement LOSSES_CSV OTHER_LOSSES_CSV
"""

import sys

import pandas as pd

from rankwright.papers.tolerances import tolerance_of_two_runs


def misses(ours: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """For each missing rate, how many losses are judged, and the share of them that are missed."""
    keys = ["reading", "task", "dataset", "missing", "method"]
    both = ours.dropna(subset="deviation").merge(other[[*keys, "loss"]], on=keys)
    is_missed = (both["loss_x"] - both["loss_y"]).abs() > tolerance_of_two_runs(both["deviation"])
    by_rate = is_missed.groupby(both["missing"])
    return pd.DataFrame({"judged": by_rate.size(), "missed": by_rate.mean()})


if __name__ == "__main__":
    print(misses(*map(pd.read_csv, sys.argv[1:3])).round(3))
