"""Our figures beside the published ones. Published figures go no further than this comparison.

A *comparison* is a table with a line for each cell of a paper's table, or for each claim.
"""

from typing import Literal

import numpy as np
import pandas as pd

from rankwright.files import Location

COLUMNS = ["table", "row", "column", "published", "ours", "tolerance", "verdict", "note", "side"]
SENSITIVITY_COLUMNS = ["paper", "choice", "reading", "figure", "value", "used", "reason"]
VERDICT_COLUMNS = ["paper", "table", "cell", *COLUMNS[3:]]
REPRODUCED = "reproduced"
MISSED = "not reproduced"
NOT_JUDGED = "not judged"
BETTER = "better"
WORSE = "worse"
CLAIM = "claim"
SIGNIFICANCE = 0.05
OUTCOMES = {
    REPRODUCED: "Reproduced",
    BETTER: "Ours is better",
    WORSE: "Ours is worse",
    MISSED: "Otherwise not reproduced",
    NOT_JUDGED: "Not judged",
}


def judge(figures: pd.DataFrame, good: Literal["high", "low"] | None) -> pd.DataFrame:
    """Add verdicts: a figure is reproduced if |ours − published| ≤ tolerance.

    One without a published value or a tolerance is not judged. A miss has the `side` better or
    worse, if one direction is `good`.
    """
    cells = figures.reindex(columns=COLUMNS)
    excess = (cells["ours"] - cells["published"]).abs() - cells["tolerance"]
    verdicts = np.select([excess <= 1e-12, excess > 0], [REPRODUCED, MISSED], NOT_JUDGED)
    is_better = (cells["ours"] > cells["published"]) == (good == "high")
    sides = np.where((verdicts == MISSED) & bool(good), np.where(is_better, BETTER, WORSE), "")
    return cells.assign(verdict=verdicts, note="", side=sides)


def held_to_parts(mean: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """A judged mean, of one line, which fails if it passed only because its parts' gaps cancel.

    That is so if the judged `parts` are on average further off than their mean tolerance.
    """
    judged = parts[parts["verdict"] != NOT_JUDGED]
    gap = (judged["ours"] - judged["published"]).abs().mean()
    tolerance = judged["tolerance"].mean()
    if not (gap > tolerance and (mean["verdict"] == REPRODUCED).all()):
        return mean
    note = f"Its parts' gaps cancel: they average {gap:.3f}, with a tolerance of {tolerance:.3f}."
    return mean.assign(verdict=MISSED, note=note)


def claim(text: str, holds: bool, evidence: str, value: float) -> pd.DataFrame:
    """A comparison of one line: a paper's statement, and the statistic that decides it.

    A statement that covers several cases is one claim, and its weakest case decides it.
    """
    verdict = REPRODUCED if holds else MISSED
    line = {"table": CLAIM, "row": text, "column": evidence, "ours": value, "verdict": verdict}
    return pd.DataFrame([line]).reindex(columns=COLUMNS).assign(note="", side="")


def read_comparison(path: Location) -> pd.DataFrame:
    texts = dict.fromkeys(["table", "note", "side"], str)
    return pd.read_csv(path, dtype=texts).fillna({"note": "", "side": ""})


def tally(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Counts by paper and kind of line. The misses that have a side are counted by it."""
    kind = np.where(verdicts["table"] == CLAIM, "claims", "figures")
    has_side = verdicts["side"].isin([BETTER, WORSE])
    outcome = verdicts["side"].where(has_side, verdicts["verdict"])
    counts = pd.crosstab([verdicts["paper"], kind], outcome).sort_index(ascending=False)
    return counts.reindex(columns=list(OUTCOMES), fill_value=0).rename(columns=OUTCOMES)


def verdict_lines(comparison: pd.DataFrame, paper: str) -> pd.DataFrame:
    """The published figures and claims alone, with the columns of `results/verdicts.csv`."""
    lines = comparison[comparison["published"].notna() | (comparison["table"] == CLAIM)]
    named = lines.assign(paper=paper, cell=lines["row"] + "; " + lines["column"])
    return named[VERDICT_COLUMNS]
