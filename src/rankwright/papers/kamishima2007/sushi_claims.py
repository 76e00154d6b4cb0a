"""The figures and claims in the text of Sect. 4.2, beside ours."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.order_protocols import estimated_ranks, rho_of, shuffled
from rankwright.experiments.significance import paired_t, rho_test
from rankwright.ordering.base import OrderingMethod
from rankwright.papers.kamishima2007.sushi_experiment import PAPER_ATTRIBUTES
from rankwright.papers.kamishima2007.sushi_spread import deviation_of
from rankwright.papers.sushi import FIRST_AUTHOR_ID, LENGTH, Sushi
from rankwright.papers.tolerances import tolerance_of_gap
from rankwright.papers.verdicts import SIGNIFICANCE, claim, judge
from rankwright.rankings.data import Rankings


def paper_cases(cases: pd.DataFrame) -> pd.DataFrame:
    """Order × method ρ under the paper's protocol, from the lines of `rho_by_case`."""
    early = cases[(cases["sample"] == "early") & (cases["protocol"] == "leave-one-out")]
    return early.pivot(index="case", columns="method", values="rho")


def compare_text(
    rho: pd.DataFrame, method: OrderingMethod, sushi: Sushi, published: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """The four figures of the text, from `paper_cases`. `method` is TR."""
    early_ids = sushi.respondents.index[sushi.early]
    author = int(np.flatnonzero(early_ids == FIRST_AUTHOR_ID)[0])
    both = rho[["CC", "TR"]].to_numpy()
    of_cc, of_tr = deviation_of(lambda kept: both[kept].mean(axis=0), len(rho), seed)
    (of_author,) = deviation_of(partial(_rho_of_one, author, method, sushi, seed), len(rho), seed)
    lines = [
        ("CC", "sushi_rho", "mean ρ", rho["CC"].mean(), of_cc),
        ("TR", "sushi_rho", "mean ρ", rho["TR"].mean(), of_tr),
        ("TR", "sushi_t_against_CC", "t against CC", paired_t(rho["TR"] - rho["CC"]).t, np.nan),
        ("TR", "first_author_rho", "the first author's ρ", rho["TR"].iloc[author], of_author),
    ]
    ours = pd.DataFrame(lines, columns=["method", "statistic", "column", "ours", "deviation"])
    ours["tolerance"] = tolerance_of_gap(ours["deviation"])
    figures = ours.merge(published).rename(columns={"method": "row", "value": "published"})
    return judge(figures, good="high")


def _rho_of_one(person: int, method: OrderingMethod, sushi: Sushi, seed: int, kept: Array) -> Array:
    """One early respondent's ρ, by the method trained on the others who are kept."""
    orders = sushi.sample("early")
    items = sushi.items[PAPER_ATTRIBUTES]
    method.fit(Rankings.from_order_array(orders[kept[kept != person]], tuple(items.index)), items)
    own = orders[[person]]
    return rho_of(estimated_ranks(own, method.order_sets(items, shuffled(own, seed))))


def rho_claims(rho: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """From `paper_cases`."""
    test = paired_t(rho["TR"] - rho["CC"])
    text = "On SUSHI, CC is ahead of TR but not significantly"
    yield claim(text, test.t < 0 and test.p >= SIGNIFICANCE, "t of TR − CC", test.t)
    chance = rho_test(rho["TR"].mean(), LENGTH).p
    text = "About 12% of random orders reach TR's ρ"
    yield claim(text, round(100 * chance) == 12, "p by Eq. 1", chance)


def subset_claims(subsets: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """From the lines of `search_subsets`."""
    rho = subsets.pivot(index="attributes", columns="method", values="rho")
    gap = float((rho.max() - rho.loc[" ".join(PAPER_ATTRIBUTES)]).to_numpy().max())
    evidence = f"ρ of the best less theirs, the larger of {' and '.join(rho.columns)}"
    yield claim("Attributes 1 to 5 are the best of the 63 subsets", gap == 0, evidence, gap)
