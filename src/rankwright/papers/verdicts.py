"""This module judges our figures against the published ones, which are used for nothing else.

A *comparison* is a table with a row for each cell of a paper's table, or for each claim. A *draw*
is one run of a paper's experiment, with random data and folds of its own. The paper made one draw,
and we ask whether it could have been one of ours:

    tolerance = 2.58 × √(variance between draws + variance of our mean) + half the last digit

A faithful replication misses that once in a hundred figures. It depends on no published figure.
"""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.files import Location

COLUMNS = [
    *("table", "row", "column", "published", "ours", "tolerance", "verdict", "note", "side"),
    *("draws", "holds_in"),
]
SENSITIVITY_COLUMNS = ["paper", "choice", "reading", "figure", "value", "used", "reason"]
VERDICT_COLUMNS = ["paper", "table", "cell", *COLUMNS[3:]]
REPRODUCED = "reproduced"
SOMETIMES = "reproduced in some draws"
MISSED = "not reproduced"
NOT_JUDGED = "not judged"
BETTER = "better"
WORSE = "worse"
CLAIM = "claim"
SIGNIFICANCE = 0.05
Z_99 = 2.576
# A claim must hold in this share of draws to be reproduced, or fail in it to be not reproduced.
DECISIVE_SHARE = 0.9
CLOSE_CALL = "A close call: more draws could turn this verdict."
OUTCOMES = {
    REPRODUCED: "Reproduced",
    SOMETIMES: "Holds in some draws only",
    BETTER: "Not reproduced: ours is better",
    WORSE: "Not reproduced: ours is worse",
    MISSED: "Not reproduced: neither is better",
    NOT_JUDGED: "Not judged",
}


class Caption(NamedTuple):
    """Holds a table's title, what its figures mean, and how many decimals the paper prints."""

    title: str
    explanation: str
    digits: int = 3


def judge(
    figures: pd.DataFrame, good: Literal["high", "low"] | None, digits: int = 3
) -> pd.DataFrame:
    """Return a comparison in which a figure is reproduced if |ours − published| ≤ tolerance.

    Args:
        figures: A table with our mean as `ours`, its standard `deviation` between draws, its
            standard `error`, and the `published` figure. A row that lacks one of these is not
            judged.
        good: Whether a high or a low figure is better, if either is. A figure that does not
            reproduce then gets a `side`, which says whether ours is better or worse.
        digits: How many decimals the paper prints.
    """
    tolerance = Z_99 * np.hypot(figures["deviation"], figures["error"]) + 0.5 * 0.1**digits
    cells = figures.assign(tolerance=np.where(figures["published"].notna(), tolerance, np.nan))
    excess = (cells["ours"] - cells["published"]).abs() - cells["tolerance"]
    verdicts = np.select([excess <= 1e-12, excess > 0], [REPRODUCED, MISSED], NOT_JUDGED)
    is_better = (cells["ours"] > cells["published"]) == (good == "high")
    sides = np.where((verdicts == MISSED) & bool(good), np.where(is_better, BETTER, WORSE), "")
    notes = np.where(excess.abs() < 2 * cells["error"], CLOSE_CALL, "")
    return cells.assign(verdict=verdicts, note=notes, side=sides).reindex(columns=COLUMNS)


def fail_if_gaps_cancel(mean: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """Mark a mean as not reproduced if it agrees only because its parts' gaps cancel.

    That is the case if the parts are on average further from the published figures than their mean
    tolerance.

    Args:
        mean: The comparison of the mean, with one row.
        parts: The comparison of the figures that it averages.
    """
    judged = parts[parts["verdict"] != NOT_JUDGED]
    gap = (judged["ours"] - judged["published"]).abs().mean()
    tolerance = judged["tolerance"].mean()
    if not (gap > tolerance and (mean["verdict"] == REPRODUCED).all()):
        return mean
    note = (
        f"The mean agrees only because gaps cancel. The figures that it averages are {gap:.3f} "
        f"off on average, with a tolerance of {tolerance:.3f}."
    )
    return mean.assign(verdict=MISSED, note=note)


def claim(text: str, holds: Array, evidence: str, values: Array, draws: int) -> pd.DataFrame:
    """Return a comparison with one row, which judges a statement that a paper makes.

    A statement that covers several cases is one claim, and its weakest case decides it.

    Args:
        text: What the paper says.
        holds: Whether it is true, in each of many draws.
        evidence: A description of the `values`.
        values: The statistic that decides it, in each of those draws.
        draws: How many independent draws were run. Further ones may be recombined from them.
    """
    share = float(np.mean(holds))
    if max(share, 1 - share) >= DECISIVE_SHARE:
        verdict = REPRODUCED if share > 0.5 else MISSED
    else:
        verdict = SOMETIMES
    row = {"table": CLAIM, "row": text, "column": evidence, "ours": np.mean(values)}
    row |= {"verdict": verdict, "note": "", "side": "", "draws": draws, "holds_in": share}
    return pd.DataFrame([row]).reindex(columns=COLUMNS)


def read_comparison(path: Location) -> pd.DataFrame:
    texts = dict.fromkeys(["table", "note", "side"], str)
    return pd.read_csv(path, dtype=texts).fillna({"note": "", "side": ""})


def tally(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Count the verdicts on each paper's figures and claims. A miss counts as better or worse."""
    kind = np.where(verdicts["table"] == CLAIM, "claims", "figures")
    has_side = verdicts["side"].isin([BETTER, WORSE])
    outcome = verdicts["side"].where(has_side, verdicts["verdict"])
    counts = pd.crosstab([verdicts["paper"], kind], outcome).sort_index(ascending=False)
    return counts.reindex(columns=list(OUTCOMES), fill_value=0)


def tally_in_words(counts: "pd.Series[int]", kind: str) -> str:
    """Return a sentence on one row of the `tally`, whose `kind` is figures or claims."""
    judged = counts.sum() - counts[NOT_JUDGED]
    if not judged:
        return f"No {kind} were judged."
    sentences = [f"{counts[REPRODUCED]} of {judged} {kind} reproduce."]
    if kind == "claims":
        rest = {"Holding in some draws only": SOMETIMES, "Not reproduced": MISSED}
    else:
        rest = {"Ours is better": BETTER, "Ours is worse": WORSE, "Otherwise different": MISSED}
    sentences += [f"{words}: {counts[key]}." for words, key in rest.items() if counts[key]]
    return " ".join(sentences)


def verdict_lines(comparison: pd.DataFrame, paper: str) -> pd.DataFrame:
    """Return the published figures and the claims, with the columns of `results/verdicts.csv`."""
    lines = comparison[comparison["published"].notna() | (comparison["table"] == CLAIM)]
    named = lines.assign(paper=paper, cell=lines["row"] + "; " + lines["column"])
    return named[VERDICT_COLUMNS]
