"""This module judges the figures and claims on SUSHI in the text of Sect. 4.2."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import chance_of_rho, paired_t
from rankwright.papers.kamishima2007.sushi_experiment import PAPER_ATTRIBUTES
from rankwright.papers.sushi import LENGTH
from rankwright.papers.verdicts import SIGNIFICANCE, claim, judge

# The result of `rho_in_draws` for CC and for TR.
RhoInDraws: TypeAlias = Mapping[str, Mapping[str, Array]]


def _tr_against_cc(draws: RhoInDraws) -> Array:
    """Return the t and the p of each draw."""
    return np.transpose([paired_t(gaps) for gaps in draws["TR"]["rho"] - draws["CC"]["rho"]])


def compare_text(draws: RhoInDraws, published: pd.DataFrame) -> pd.DataFrame:
    """Return the comparison for the four figures of the text."""

    def compare(method: str, statistic: str, column: str, values: Array) -> pd.DataFrame:
        ours = {"method": method, "statistic": statistic, "column": column, "draws": len(values)}
        by_draw = pd.Series(values)
        ours |= {"ours": by_draw.mean(), "deviation": by_draw.std(), "error": by_draw.sem()}
        both = pd.DataFrame([ours]).merge(published)
        named = both.rename(columns={"method": "row", "value": "published"})
        return judge(named, good="high" if statistic == "sushi_rho" else None)

    rows = [
        compare("CC", "sushi_rho", "mean ρ", draws["CC"]["rho"].mean(axis=1)),
        compare("TR", "sushi_rho", "mean ρ", draws["TR"]["rho"].mean(axis=1)),
        compare("TR", "sushi_t_against_CC", "t against CC", _tr_against_cc(draws)[0]),
        compare("TR", "first_author_rho", "the first author's ρ", draws["TR"]["first_author"]),
    ]
    return pd.concat(rows)


def rho_claims(draws: RhoInDraws) -> Iterator[pd.DataFrame]:
    """Yield the verdicts on the paper's two claims about ρ on SUSHI."""
    t, p = _tr_against_cc(draws)
    text = "On SUSHI, CC is ahead of TR but not significantly"
    yield claim(text, (t < 0) & (p >= SIGNIFICANCE), "the paired t of TR against CC", t, len(t))
    chance = chance_of_rho(draws["TR"]["rho"].mean(axis=1), LENGTH)
    text = "On SUSHI, about 12% of random orders reach TR's ρ"
    yield claim(
        text, np.round(100 * chance) == 12, "that share, by the paper's Eq. 1", chance, len(t)
    )


def subset_claims(subsets: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Judge the claim on the best subset, from the rows of `search_subsets` and their `method`."""
    rho = subsets.pivot(index=["draw", "method"], columns="attributes", values="rho")
    behind = rho.max(axis=1) - rho[" ".join(PAPER_ATTRIBUTES)]
    gap = behind.groupby("draw").max().to_numpy()
    text = "On SUSHI, attributes 1 to 5 are the best of the 63 subsets"
    evidence = "how far the best subset is ahead of those five in ρ, for CC or for TR"
    yield claim(text, gap == 0, evidence, gap, len(gap))
