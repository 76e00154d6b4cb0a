"""Table 9: TR's weights for SUSHI's binned attributes, in places, smaller being preferred."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.papers.kamishima2007.sushi_experiment import PAPER_ATTRIBUTES
from rankwright.papers.kamishima2007.sushi_spread import deviation_of
from rankwright.papers.sushi import Sushi
from rankwright.papers.tolerances import tolerance_of_gap
from rankwright.papers.verdicts import claim, judge
from rankwright.rankings.data import Rankings

ATTRIBUTES = ["oiliness", "frequency", "price"]
BINS = ["low", "rather low", "medium", "rather high", "high"]


def weights_by_bin(method: ThurstoneRegression, sushi: Sushi, seed: int) -> pd.DataFrame:
    """Fit the early sample, and give each attribute and bin its weight and that one's deviation."""
    orders = sushi.sample("early")
    table = pd.DataFrame(product(ATTRIBUTES, BINS), columns=["attribute", "bin"])
    terms = [_term(attribute, label) for attribute, label in table.to_numpy()]

    def weights(kept: Array) -> Array:
        rankings = Rankings.from_order_array(orders[kept], range(len(sushi.items)))
        fitted = method.fit(rankings, sushi.items[PAPER_ATTRIBUTES]).weights_
        by_bin = fitted.reindex(terms, fill_value=0.0).to_numpy()
        return np.asarray(by_bin)

    return table.assign(
        weight=weights(np.arange(len(orders))), deviation=deviation_of(weights, len(orders), seed)
    )


def _term(attribute: str, label: str) -> str:
    position = BINS.index(label)
    # The file codes the oiliest as 0, so that scale runs backwards.
    code = len(BINS) - 1 - position if attribute == "oiliness" else position
    return f"{attribute}={code}"


def compare_weights(weights: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """The bin that an attribute's others are measured from is zero by definition, and unjudged."""
    cells = weights.merge(published, on=["attribute", "bin"])
    cells["tolerance"] = tolerance_of_gap(cells["deviation"], 2).where(cells["deviation"] > 0)
    names = {"attribute": "row", "bin": "column", "weight": "ours", "value": "published"}
    return judge(cells.rename(columns=names).assign(table="9"), good=None)


def weight_claims(weights: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """What the paper reads from the table."""

    def preferred(attribute: str, favourite: str, text: str) -> pd.DataFrame:
        by_bin = weights[weights["attribute"] == attribute].set_index("bin")["weight"]
        lead = by_bin.drop(favourite).min() - by_bin[favourite]
        return claim(text, lead > 0, "places ahead of the best other bin", lead)

    yield preferred("oiliness", "rather high", "Rather oily sushi, not the oiliest, is preferred")
    yield preferred("frequency", "high", "The most often eaten sushi is preferred")
    yield preferred("price", "rather high", "Expensive sushi, not the dearest, is preferred")
