"""Our rankers' defaults are tuned on these sets, so that no reported set influences them.

They are made in the way that Cheng, Hühn and Hüllermeier 2009 made the KEBI sets, but from other
data: the features of those sets with ties that have no KEBI set of the same name.
"""

import numpy as np
from scipy.special import softmax

from rankwright.arrays import Array, at_most, stream
from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelData
from rankwright.papers.grbovic2012.kebi import read_member
from rankwright.papers.grbovic2012.tied_sets import FOLDER
from rankwright.rankings.data import order_by, ranks_of

MOST_ROWS = 10_000
MOST_LABELS = 12
# Added to a standardised feature's variance in a class, which may be zero.
VARIANCE_FLOOR = 0.01
# Unrounded, the orders would follow exactly from one of the ensemble's members.
DECIMALS = 6


def load(request: Request) -> LabelData:
    """Make the set `NAME-classes` or `NAME-columns`. It is the same for every seed."""
    source, _, kind = request.name.rpartition("-")
    rng = stream(0, "development", request.name)
    data = read_member(request.path, f"{FOLDER}/{source}.csv")
    features, ranks = data.take(at_most(len(data.ranks), MOST_ROWS, rng))
    features = features[:, np.ptp(features, axis=0) > 0]
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    if kind == "classes":
        return _by_classes(features, ranks.argmin(axis=1))
    return _by_columns(features, rng)


def _by_classes(features: Array, classes: Array) -> LabelData:
    """Rank the commonest classes by their naive Bayes probability. The larger class wins a tie."""
    sizes = np.bincount(classes)
    log_chances = []
    for label in np.argsort(-sizes, kind="stable")[: min(MOST_LABELS, np.count_nonzero(sizes))]:
        members = features[classes == label]
        variances = members.var(axis=0) + VARIANCE_FLOOR
        deviances = (features - members.mean(axis=0)) ** 2 / variances + np.log(variances)
        log_chances.append(np.log(len(members)) - deviances.sum(axis=1) / 2)
    chances = softmax(np.transpose(log_chances), axis=1).round(DECIMALS)
    return LabelData(features, ranks_of(order_by(chances)))


def _by_columns(features: Array, rng: np.random.Generator) -> LabelData:
    """Turn half the columns into labels, which each row ranks by their values."""
    columns = rng.permutation(features.shape[1])
    labels, kept = np.split(columns, [min(MOST_LABELS, len(columns) // 2)])
    return LabelData(features[:, kept[: 2 * len(labels)]], ranks_of(order_by(features[:, labels])))
