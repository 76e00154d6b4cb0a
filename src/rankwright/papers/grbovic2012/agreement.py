"""This script checks the tolerances, by judging one of our runs as if another were published.

python -m rankwright.papers.grbovic2012.agreement LOSSES_CSV OTHER_LOSSES_CSV
"""

import sys

import pandas as pd

from rankwright.papers.grbovic2012.losses import KEYS
from rankwright.papers.verdicts import MISSED, judge


def misses(ours: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """Return, for each missing rate, the number of losses judged and the share not reproduced.

    A paper prints a single draw, so the other run's second draw stands for the published figure.
    """
    theirs = other[KEYS].assign(published=other["second_loss"])
    both = ours.dropna(subset="deviation").merge(theirs).rename(columns={"loss": "ours"})
    judged = judge(both.assign(error=both["deviation"] / both["draws"] ** 0.5), good="low")
    by_rate = (judged["verdict"] == MISSED).groupby(both["missing"])
    return pd.DataFrame({"judged": by_rate.size(), "missed": by_rate.mean()})


if __name__ == "__main__":
    print(misses(*map(pd.read_csv, sys.argv[1:3])).round(3))
