import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankwright import (
    BabingtonSmithClassification,
    CohenClassification,
    PlackettLuce,
    Rankings,
    ThurstoneRegression,
)
from rankwright.fitting.links import BothEndsLikelihood, ProbitLikelihood
from rankwright.ordering.base import OrderingMethod


@pytest.fixture
def worked(fixtures):
    example = json.loads((fixtures / "ordering-worked-example.json").read_text())
    items = pd.DataFrame(example["codes"], columns=["a0", "a1"])
    return example, Rankings.from_orders(example["orders"]), items


def test_classifiers_match_the_worked_example(worked):
    example, rankings, items = worked
    cohen = CohenClassification().fit(rankings, items)
    np.testing.assert_allclose(cohen.pair_probabilities(items), example["pair_probability"])
    assert cohen.order(items) == example["predicted"]["CC"]
    smith = BabingtonSmithClassification().fit(rankings, items)
    assert smith.order(items) == example["predicted"]["BSC"]


def test_thurstone_regression_matches_the_worked_example(worked):
    example, rankings, items = worked
    model = ThurstoneRegression().fit(rankings, items)
    assert model.scale_.rename(str).to_dict() == pytest.approx(example["thurstone_mu"])
    assert model.central_ranks_.rename(str).to_dict() == example["central_ranks"]
    assert list(model.weights_.index) == example["weight_columns"]
    np.testing.assert_allclose(model.weights_, example["weights"])
    np.testing.assert_allclose(model.estimated_ranks(items), example["tr_scores"])
    assert model.order(items) == example["predicted"]["TR"]


def test_exhaustive_search_finds_the_best_permutation(worked):
    example, rankings, items = worked
    chances = np.array(example["pair_probability"])

    def agreement(order):
        return sum(chances[a, b] for a, b in itertools.combinations(order, 2))

    found = CohenClassification("exhaustive").fit(rankings, items).order(items)
    assert agreement(found) == pytest.approx(max(map(agreement, itertools.permutations(range(6)))))


def test_level_items_share_their_mean_rank():
    items = pd.DataFrame({"kind": list("wxyz")}, index=list("abcd"))
    rankings = Rankings.from_orders([["a", "b"], ["c", "d"]])
    assert ThurstoneRegression().fit(rankings, items).central_ranks_.tolist() == [
        1.5,
        3.5,
        1.5,
        3.5,
    ]


@pytest.mark.parametrize("link", ["luce", "both-ends", "probit"])
@pytest.mark.parametrize("items", [None, pd.DataFrame({"price": [1.0, 2]}, index=["a", "b"])])
def test_a_draw_is_half_a_win_each(link, items):
    def scores(orders, weights):
        rankings = Rankings.from_orders(orders, items=["a", "b"], weights=weights)
        return PlackettLuce(link).fit(rankings, items).scores_.to_numpy()

    draw = [["a", "b"]]
    assert scores([draw], [20]) == pytest.approx([0, 0], abs=1e-9)
    as_wins = scores([["a", "b"], ["b", "a"]], [19, 10])
    assert scores([draw, ["a", "b"]], [20, 9]) == pytest.approx(as_wins, abs=1e-5)


@pytest.mark.parametrize("link", ["luce", "both-ends", "probit"])
def test_the_log_likelihood_is_on_the_scale_of_the_weights_given(worked, link):
    example, rankings, items = worked
    weights = np.linspace(0.5, 1.5, len(rankings))

    def value(scale):
        weighted = Rankings.from_orders(
            example["orders"], weights=scale * weights, weight_kind="sampling"
        )
        return PlackettLuce(link).fit(weighted, items).log_likelihood_

    assert value(1000) == pytest.approx(1000 * value(1))


def test_the_probit_link_orders_unseen_items():
    items = pd.DataFrame({"price": [1.0, 2, 3]}, index=list("abc"))
    model = PlackettLuce("probit").fit(Rankings.from_orders([list("cba")] * 3), items)
    assert model.order(pd.DataFrame({"price": [1.2, 2.9]}, index=["low", "high"])) == [
        "high",
        "low",
    ]


@pytest.mark.parametrize(
    "method", [ThurstoneRegression("mean"), ThurstoneRegression("codes"), CohenClassification()]
)
@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(2, 7), st.integers(5, 30))
def test_the_fast_leave_one_out_equals_refits_on_any_small_survey(
    method, seed, length, n_orders, n_items
):
    rng = np.random.default_rng(seed)
    items = pd.DataFrame(rng.choice(list("xyz"), (n_items, 3)))
    orders, sets = rng.random((2, n_orders, n_items)).argsort()[..., :length]
    problem = (Rankings.from_order_array(orders, range(n_items)), items, sets)
    refit = OrderingMethod.leave_one_out(method, *problem)
    np.testing.assert_array_equal(method.leave_one_out(*problem), refit)


def test_own_effects_appear_only_where_attributes_fall_short():
    rng = np.random.default_rng(0)
    items = pd.DataFrame({"size": np.linspace(0, 2, 12)})
    for own_spread, needed in ((0, False), (1, True)):
        scores = items["size"].to_numpy() + own_spread * rng.normal(size=12)
        orders = np.argsort(-scores - rng.gumbel(size=(400, 12)))
        model = PlackettLuce("luce").fit(Rankings.from_orders(orders, items=range(12)), items)
        assert model.own_effects_.any() == needed
        np.testing.assert_allclose(model.scores_, scores - scores.mean(), atol=0.2)


@pytest.mark.parametrize("link", [BothEndsLikelihood, ProbitLikelihood])
def test_links_have_the_derivatives_of_their_value(link):
    likelihood = link(Rankings.from_orders([[0, 1, 2, 3], [2, [0, 3], 1], [3, 1]]))
    scores, moves = np.array([0.3, -1, 0.5, 2]), np.eye(4) * 1e-5
    ups, downs = ([likelihood(scores + sign * move) for move in moves] for sign in (1, -1))
    value, gradient = (
        [(u[k] - d[k]) / 2e-5 for u, d in zip(ups, downs, strict=True)] for k in (0, 1)
    )
    np.testing.assert_allclose(likelihood(scores)[1], value, atol=1e-6)
    np.testing.assert_allclose(-likelihood.information(scores), gradient, atol=1e-6)
