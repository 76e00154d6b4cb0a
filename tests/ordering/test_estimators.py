"""These tests run on every registered ordering method. None of them names a particular method."""

import numpy as np
import pandas as pd
import pytest

from rankwright import Rankings, RankwrightError
from rankwright.experiments.methods import build
from rankwright.experiments.order_noise import NOISES
from rankwright.ordering.base import OrderingMethod
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import ExampleSetGrid
from rankwright.registry import FURTHER_ORDERING, ORDERING

METHODS = ORDERING | FURTHER_ORDERING


@pytest.fixture(params=METHODS)
def method(request):
    return build(METHODS[request.param])


def random_problem():
    """Return orders of 4 out of 9 items, only weakly related to the items' attributes."""
    rng = np.random.default_rng(0)
    items = pd.DataFrame({"price": rng.random(9), "kind": list("xyz") * 3})
    orders = (rng.normal(size=9) + rng.gumbel(size=(30, 9))).argsort(axis=1)
    shown = rng.random((30, 9)).argsort(axis=1) < 4
    return orders[shown].reshape(30, 4), items


@pytest.mark.parametrize("noise", NOISES)
def test_leave_one_out_equals_a_refit_fold_by_fold(method, noise):
    grid = ExampleSetGrid(
        n_attributes=[3, 5], n_values=[3], n_weight_sets=2, lengths=[3, 7], n_orders=[8]
    )
    rng = np.random.default_rng(0)
    for block in generate_examples(5, grid, draws=range(1)):
        noisy = block.with_noise(noise, 0.2, rng)
        orders = noisy.rankings.listed.reshape(2, 8, -1)
        sets = rng.permuted(block.rankings.listed.reshape(orders.shape), axis=2)
        together = method.leave_one_out_in_parts(orders, noisy.items, sets)
        used = np.union1d(orders[1], sets[1])
        rankings = Rankings.from_order_array(used.searchsorted(orders[1]), range(len(used)))
        last_part = (
            rankings,
            noisy.items.take(used).reset_index(drop=True),
            used.searchsorted(sets[1]),
        )
        refit = OrderingMethod.leave_one_out(method, *last_part)
        np.testing.assert_array_equal(method.leave_one_out(*last_part), refit)
        np.testing.assert_array_equal(together[1], used[refit])


def test_unseen_items_are_ordered_by_their_attributes(method):
    items = pd.DataFrame({"price": [1.0, 2, 3, 4], "kind": list("xxyy")}, index=list("abcd"))
    method.fit(Rankings.from_orders([list("dcba"), list("dba"), list("cb")] * 3), items)
    new = pd.DataFrame({"price": [1.2, 3.9], "kind": ["unheard of", "y"]}, index=["low", "high"])
    assert method.order(new) == ["high", "low"]


@pytest.mark.parametrize(("in_rankings", "in_table"), [(str, int), (int, str), (str, float)])
def test_items_are_matched_by_name_whether_number_or_text(method, in_rankings, in_table):
    orders, items = random_problem()
    expected = method.fit(Rankings.from_orders(orders), items).order(items)
    rankings = Rankings.from_orders(orders.astype(in_rankings).tolist())
    table = items.rename(index=in_table)
    backwards = table.iloc[::-1, ::-1]
    assert method.fit(rankings, backwards).order(table) == [in_table(item) for item in expected]


def test_the_scale_of_sampling_weights_does_not_matter(method):
    orders, items = random_problem()
    weights = np.linspace(0.3, 3, len(orders))
    sets = np.tile(np.arange(9), (3, 1))

    def answers(scale):
        rankings = Rankings.from_orders(
            orders, items=range(9), weights=scale * weights, weight_kind="sampling"
        )
        left_out = method.leave_one_out(rankings, items, sets)
        return left_out.tolist(), method.fit(rankings, items).order(items)

    assert answers(1e-4) == answers(1e4)


def test_faults_in_the_table_of_items_are_named(method):
    rankings = Rankings.from_orders([["a", "b"]])
    with pytest.raises(RankwrightError, match="lacks 'b'"):
        method.fit(rankings, pd.DataFrame({"price": [1.0]}, index=["a"]))
    with pytest.raises(RankwrightError, match="'price' has no value for 'b'"):
        method.fit(rankings, pd.DataFrame({"price": [1.0, np.nan]}, index=["a", "b"]))
