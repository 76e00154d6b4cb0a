"""This module replicates Table 9, which has TR's weights for SUSHI's binned attributes.

A weight is measured in places of the ranking, so a smaller weight is preferred.
"""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.papers.kamishima2007.sushi_draws import draw_respondents
from rankwright.papers.kamishima2007.sushi_experiment import PAPER_ATTRIBUTES
from rankwright.papers.sushi import Sushi
from rankwright.papers.verdicts import claim, judge
from rankwright.rankings.data import Rankings

ATTRIBUTES = ["oiliness", "frequency", "price"]
BINS = ["low", "rather low", "medium", "rather high", "high"]


def weights_by_bin(
    method: ThurstoneRegression, sushi: Sushi, sample: str, seed: int
) -> pd.DataFrame:
    """Return the `weight` of each `attribute` and `bin`, in each `draw` of the respondents."""
    orders = sushi.sample(sample)
    table = pd.DataFrame(product(ATTRIBUTES, BINS), columns=["attribute", "bin"])
    terms = [_term(attribute, label) for attribute, label in table.to_numpy()]
    tables = []
    for draw, kept in enumerate(draw_respondents(len(orders), seed)):
        rankings = Rankings.from_order_array(orders[kept], range(len(sushi.items)))
        fitted = method.fit(rankings, sushi.items[PAPER_ATTRIBUTES]).weights_
        tables.append(
            table.assign(weight=fitted.reindex(terms, fill_value=0.0).to_numpy(), draw=draw)
        )
    return pd.concat(tables)


def _term(attribute: str, label: str) -> str:
    position = BINS.index(label)
    # The file codes the oiliest as 0, so that scale runs backwards.
    code = len(BINS) - 1 - position if attribute == "oiliness" else position
    return f"{attribute}={code}"


def compare_weights(weights: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Return the comparison for Table 9. A reference bin is zero by definition, and not judged."""
    by_cell = weights.groupby(["attribute", "bin"], sort=False)["weight"]
    ours = by_cell.agg(ours="mean", deviation="std", error="sem", draws="size").reset_index()
    ours["deviation"] = ours["deviation"].where(ours["deviation"] > 0)
    names = {"attribute": "row", "bin": "column", "value": "published"}
    cells = ours.merge(published, on=["attribute", "bin"]).rename(columns=names)
    return judge(cells.assign(table="9"), good=None, digits=2)


def weight_claims(weights: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Judge the conclusions that the paper draws from the table."""

    def preferred(attribute: str, favourite: str, text: str) -> pd.DataFrame:
        of_attribute = weights[weights["attribute"] == attribute]
        by_bin = of_attribute.pivot(index="draw", columns="bin", values="weight")
        lead = (by_bin.drop(columns=favourite).min(axis=1) - by_bin[favourite]).to_numpy()
        evidence = "how many places TR puts that bin ahead of the best other"
        return claim(text, lead > 0, evidence, lead, len(lead))

    yield preferred("oiliness", "rather high", "Rather oily sushi, not the oiliest, is preferred")
    yield preferred("frequency", "high", "The most often eaten sushi is preferred")
    yield preferred("price", "rather high", "Expensive sushi, not the dearest, is preferred")
