"""The SUSHI experiment of Kamishima and Akaho 2007, Sect. 4.2."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from rankwright.datasets.sushi import ATTRIBUTES, FIRST_AUTHOR_ID, Sushi
from rankwright.evaluation.ordering import PROTOCOLS, leave_one_out
from rankwright.evaluation.significance import paired_t, rho_test
from rankwright.evaluation.verdicts import claim, judge
from rankwright.ordering.base import OrderingMethod
from rankwright.rankings.data import Rankings

PAPER_ATTRIBUTES = ATTRIBUTES[:5]
BINS = ["low", "rather low", "medium", "rather high", "high"]


def rho_by_case(
    method: OrderingMethod, sushi: Sushi, protocols: list[str], seed: int
) -> pd.DataFrame:
    """On both samples. A case is one order, or under `unseen-items` one split."""
    items = sushi.items[PAPER_ATTRIBUTES]
    return pd.concat(
        pd.DataFrame({"rho": PROTOCOLS[protocol](method, sushi.sample(sample), items, seed)})
        .reset_index(names="case")
        .assign(sample=sample, protocol=protocol)
        for sample in ("early", "all")
        for protocol in protocols
    )


def search_subsets(method: OrderingMethod, sushi: Sushi, seed: int) -> pd.DataFrame:
    """Leave-one-out ρ on the early sample for each of the 63 sets of attributes."""
    subsets = [list(s) for size in range(1, 7) for s in combinations(ATTRIBUTES, size)]
    rhos = [
        leave_one_out(method, sushi.sample("early"), sushi.items[s], seed).mean() for s in subsets
    ]
    return pd.DataFrame({"attributes": [" ".join(subset) for subset in subsets], "rho": rhos})


def table_nine(weights: "pd.Series[float]") -> pd.DataFrame:
    """TR's weights by bin. The file codes the oiliest as 0, so that scale runs backwards."""
    lines = [
        (name, label, weights.get(f"{name}={4 - code if name == 'oiliness' else code}", 0.0))
        for name in ("oiliness", "frequency", "price")
        for code, label in enumerate(BINS)
    ]
    return pd.DataFrame(lines, columns=["attribute", "bin", "weight"])


def early_rankings(sushi: Sushi) -> Rankings:
    return Rankings.from_order_array(sushi.sample("early"), range(len(sushi.items)))


def first_author_case(sushi: Sushi) -> int:
    """Which order of the early sample is his."""
    return int(np.flatnonzero(sushi.respondents.index[sushi.early] == FIRST_AUTHOR_ID)[0])


def compare(
    cases: pd.DataFrame,
    subsets: pd.DataFrame,
    weights: pd.DataFrame,
    author: int,
    published: pd.DataFrame,
    published_weights: pd.DataFrame,
) -> pd.DataFrame:
    """The comparison, from `rho_by_case`, `search_subsets` and `table_nine`."""
    early = cases[(cases["sample"] == "early") & (cases["protocol"] == "leave-one-out")]
    rho = early.pivot(index="case", columns="method", values="rho")
    t, p = paired_t(rho["TR"] - rho["CC"])
    ours = pd.DataFrame(
        [
            ("CC", "sushi_rho", "mean ρ", rho["CC"].mean()),
            ("TR", "sushi_rho", "mean ρ", rho["TR"].mean()),
            ("TR", "sushi_t_against_CC", "t against CC", t),
            ("TR", "first_author_rho", "the first author's ρ", rho["TR"].iloc[author]),
        ],
        columns=["method", "statistic", "column", "ours"],
    )
    text = ours.merge(published).rename(columns={"method": "row", "value": "published"})
    nine = weights.merge(published_weights, on=["attribute", "bin"]).assign(table="9")
    names = {"attribute": "row", "bin": "column", "weight": "ours", "value": "published"}
    chance = rho_test(rho["TR"].mean(), 10)[1]
    return pd.concat(
        [
            judge(text),
            judge(nine.rename(columns=names)),
            claim(
                "On SUSHI, CC is ahead of TR but not significantly",
                t < 0 and p >= 0.05,
                "t of TR − CC",
                t,
            ),
            claim(
                "About 12% of random orders reach TR's ρ",
                round(100 * chance) == 12,
                "p by Eq. 1",
                chance,
            ),
            *_claims(subsets, weights),
        ]
    )


def _claims(subsets: pd.DataFrame, weights: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for method, tried in subsets.groupby("method"):
        rho = tried.set_index("attributes")["rho"]
        gap = rho.max() - rho[" ".join(PAPER_ATTRIBUTES)]
        text = f"Attributes 1 to 5 are the best of the 63 subsets for {method}"
        yield claim(text, gap == 0, "ρ of the best less theirs", gap)
    for attribute, favourite, text in (
        ("oiliness", "rather high", "Rather oily sushi, not the oiliest, is preferred"),
        ("frequency", "high", "The most often eaten sushi is preferred"),
        ("price", "rather high", "Expensive sushi, not the dearest, is preferred"),
    ):
        weight = weights[weights["attribute"] == attribute].set_index("bin")["weight"]
        lead = weight.drop(favourite).min() - weight[favourite]
        yield claim(text, lead > 0, "places ahead of the best other bin", lead)
