"""SUSHI's set A as a label-ranking data set: ten labels, and what is known of each respondent."""

import pandas as pd

from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelData
from rankwright.papers.sushi import read_sushi
from rankwright.rankings.data import ranks_of

PLACES = ["early_prefecture", "early_region", "now_prefecture", "now_region"]
# Once standardised, a rarer place's indicator would put its few people far from everybody else.
LEAST_SHARE = 0.02
# The reading that takes the places' codes for amounts.
QUANTITIES = "quantities"
# The reading that takes the orders for ranks, as the slides took the KEBI ranks for orders.
INVERTED = "inverted"


def load(request: Request) -> LabelData:
    sushi = read_sushi(request.path)
    people = sushi.respondents
    features = people if request.reading == QUANTITIES else _with_indicators(people)
    ranks = sushi.orders_a + 1 if request.reading == INVERTED else ranks_of(sushi.orders_a)
    return LabelData(features.to_numpy(float), ranks)


def _with_indicators(people: pd.DataFrame) -> pd.DataFrame:
    """An indicator for each prefecture and region that is not rare, in place of the codes."""
    indicators = pd.get_dummies(people[PLACES], columns=PLACES)
    common = indicators.loc[:, indicators.mean() >= LEAST_SHARE]
    return pd.concat([people.drop(columns=PLACES), common], axis=1)
