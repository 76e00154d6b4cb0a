"""This module loads SUSHI's set A for label ranking, with respondents' details as features."""

import pandas as pd

from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelData
from rankwright.papers.sushi import read_sushi
from rankwright.rankings.data import ranks_of

PLACES = ["early_prefecture", "early_region", "now_prefecture", "now_region"]
# Once standardised, a rarer place's indicator would put its few people far from everybody else.
LEAST_SHARE = 0.02
# This reading treats the places' codes as quantities.
QUANTITIES = "quantities"
# This reading mistakes the orders for ranks, as the slides mistook the KEBI ranks for orders.
INVERTED = "inverted"


def load(request: Request) -> LabelData:
    sushi = read_sushi(request.path)
    people = sushi.respondents
    features = people if request.reading == QUANTITIES else _with_indicators(people)
    ranks = sushi.orders_a + 1 if request.reading == INVERTED else ranks_of(sushi.orders_a)
    return LabelData(features.to_numpy(float), ranks)


def _with_indicators(people: pd.DataFrame) -> pd.DataFrame:
    """Replace the codes by an indicator for each prefecture and region that is not rare."""
    indicators = pd.get_dummies(people[PLACES], columns=PLACES)
    common = indicators.loc[:, indicators.mean() >= LEAST_SHARE]
    return pd.concat([people.drop(columns=PLACES), common], axis=1)
