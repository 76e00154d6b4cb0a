"""Our figures beside the published ones. Published figures go no further than this comparison.

A *comparison* is a table with a line for each cell of a paper's table, or for each claim.
"""

import numpy as np
import pandas as pd

COLUMNS = ["table", "row", "column", "published", "ours", "tolerance", "verdict"]
REPRODUCED, MISSED, NOT_JUDGED = "reproduced", "not reproduced", "not judged"


def judge(figures: pd.DataFrame) -> pd.DataFrame:
    """Add verdicts. A figure without a published value or a tolerance is not judged."""
    cells = figures.reindex(columns=COLUMNS)
    excess = (cells["ours"] - cells["published"]).abs() - cells["tolerance"]
    return cells.assign(
        verdict=np.select([excess <= 1e-12, excess > 0], [REPRODUCED, MISSED], NOT_JUDGED)
    )


def claim(text: str, holds: bool, evidence: str, value: float) -> pd.DataFrame:
    """A statement of the paper's, with the statistic that decides it."""
    line = {"table": "claim", "row": text, "column": evidence, "ours": value}
    return pd.DataFrame([line | {"verdict": REPRODUCED if holds else MISSED}]).reindex(
        columns=COLUMNS
    )


def verdict_lines(comparison: pd.DataFrame, paper: str) -> pd.DataFrame:
    """The published figures and claims alone, with the columns of `results/verdicts.csv`."""
    lines = comparison[comparison["published"].notna() | (comparison["table"] == "claim")]
    named = lines.assign(paper=paper, cell=lines["row"] + "; " + lines["column"])
    return named[["paper", "table", "cell", "published", "ours", "tolerance", "verdict"]]
