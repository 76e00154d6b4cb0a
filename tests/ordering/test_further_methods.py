import numpy as np
import pandas as pd

from rankwright import Rankings
from rankwright.ordering.bayes_point import BayesPoint
from rankwright.ordering.boosted_trees import BoostedTrees


def standard(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def test_the_bayes_point_is_the_mean_of_all_weights_that_fit_the_orders():
    rng = np.random.default_rng(0)
    # One category has one prior, so that its width cannot matter.
    items = pd.DataFrame({"kind": list("abcde")})
    orders = [[0, 1, 2], [0, 3], [4, 2], [3, 2]]
    draws = rng.normal(size=(400_000, 5))
    fits = np.all([(np.diff(draws[:, order]) < 0).all(axis=1) for order in orders], axis=0)
    found = BayesPoint().fit(Rankings.from_orders(orders, items=range(5)), items).predict(items)
    assert np.abs(standard(found.to_numpy()) - standard(draws[fits].mean(axis=0))).max() < 0.03


def test_boosted_trees_find_an_interaction_that_stumps_cannot():
    rng = np.random.default_rng(0)
    items = pd.DataFrame(rng.choice([-1.0, 1.0], (80, 2)))
    truth = (items[0] * items[1]).to_numpy()
    shown = rng.random((300, 60)).argsort(axis=1)[:, :5]
    turns = (-truth[shown] + rng.normal(size=shown.shape)).argsort(axis=1)
    rankings = Rankings.from_orders(np.take_along_axis(shown, turns, 1), items=range(60))

    def fit_on_new_items(depth):
        scores = BoostedTrees(max_depth=depth).fit(rankings, items).predict(items[60:])
        return np.corrcoef(scores, truth[60:])[0, 1]

    assert fit_on_new_items(2) > 0.95
    assert fit_on_new_items(1) < 0.5
