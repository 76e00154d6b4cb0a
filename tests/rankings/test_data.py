import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.model_selection import train_test_split

from rankwright import Rankings, RankwrightError


def test_orders_and_ranks_are_not_confused():
    rankings = Rankings.from_orders([["b", "c", "a"]], items=["a", "b", "c"])
    assert rankings.to_ranks().tolist() == [[3, 1, 2]]
    assert Rankings.from_ranks([[3, 1, 2]], items="abc").order(0) == ["b", "c", "a"]


@given(st.integers(0, 10**6), st.integers(0, 6), st.integers(0, 6))
def test_a_table_of_ranks_equals_its_loose_entries(seed, n_rankings, n_items):
    table = np.random.default_rng(seed).choice([1, 2, 2.5, 7, np.nan], (n_rankings, n_items))
    ranking, item = np.nonzero(~np.isnan(table))
    loose = Rankings.from_entries(ranking, item, table[ranking, item], range(n_items), n_rankings)
    whole = Rankings.from_ranks(table)
    for field in ("offsets", "listed", "places"):
        np.testing.assert_array_equal(getattr(whole, field), getattr(loose, field), strict=True)


def test_skipped_rank_numbers_and_ties_become_places():
    rankings = Rankings.from_ranks([[10, 5, 5, np.nan]], items="abcd")
    assert rankings.order(0) == [["b", "c"], "a"]
    assert rankings.places.tolist() == [1, 1, 3]


@pytest.mark.parametrize(
    ("orders", "options", "message"),
    [
        ([["a", "b", "a"]], {}, "'a' stands twice in ranking 1"),
        ([["a", "b"]], {"weights": [-1]}, "Weights"),
        ([["a", "b"]], {"items": ["a"]}, "not among items: 'b'"),
        ([["a", "b"]], {"unranked": "last"}, "'below' or 'not-shown'"),
        (["tuna", "egg"], {}, "list of names"),
    ],
)
def test_unsound_orders_are_refused(orders, options, message):
    with pytest.raises(RankwrightError, match=message):
        Rankings.from_orders(orders, **options)


def test_many_shuffled_entries_get_scipys_places_and_a_late_repeat_is_found():
    rng = np.random.default_rng(0)
    table = np.where(rng.random((50_000, 7)) < 0.3, np.nan, rng.integers(5, size=(50_000, 7)))
    ranking, item = rng.permutation(np.argwhere(~np.isnan(table))).T
    built = Rankings.from_entries(ranking, item, table[ranking, item], range(7), len(table))
    expected = stats.rankdata(table, "min", axis=1, nan_policy="omit")
    np.testing.assert_array_equal(built.to_ranks(), expected)

    twice = np.append(np.arange(len(item)), ranking.argmax())
    with pytest.raises(RankwrightError, match="twice in ranking 50000") as refusal:
        Rankings.from_entries(ranking[twice], item[twice], np.ones(len(twice)), range(7), 50_000)
    assert refusal.value.entry == len(item)


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, pd.NaT, np.float32("nan")])
def test_missing_values_in_an_order_are_empty_places(gap):
    rankings = Rankings.from_orders([["a", gap, "b"], ["b", ["a", gap], gap], gap])
    assert rankings.items == ("a", "b")
    assert [rankings.order(row) for row in range(3)] == [["a", "b"], ["b", "a"], []]


def test_a_table_of_places_is_read_by_row():
    table = pd.DataFrame({"first": ["a", "c"], "second": ["b", None]})
    assert Rankings.from_orders(table).order(1) == ["c"]


def test_labelled_weights_respondents_and_columns_are_matched_by_label():
    ranks = pd.DataFrame({"a": [1, 2, 1], "b": [2, 1, None]}, list("xyz"), dtype="Int64")
    weights = pd.Series({"z": 3, "x": 1, "w": 9, "y": 2})
    from_ranks = Rankings.from_ranks(ranks, items=["b", "a"], weights=weights)
    assert (from_ranks.weights.tolist(), from_ranks.order(0)) == ([1, 2, 3], ["a", "b"])

    orders = pd.Series([["a", "b"]] * 3, list("xyz"))
    people = pd.Series({"z": "Q", "y": "P", "x": "P"})
    from_orders = Rankings.from_orders(orders, weights=weights, respondents=people)
    assert from_orders.weights.tolist() == [1, 2, 3]
    assert from_orders.respondents.tolist() == [0, 0, 1]

    by_person = Rankings.from_orders(list(orders), weights=weights, respondents=list("zzx"))
    assert by_person.weights.tolist() == [3, 3, 1]
    assert Rankings.from_ranks(ranks, weights=pd.Series([4, 5, 6])).weights.tolist() == [4, 5, 6]
    with pytest.raises(RankwrightError, match="weights lacks the rows 'y'"):
        Rankings.from_ranks(ranks, weights=weights.drop("y"))


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        ({"weights": [2, 5]}, "frequency"),
        ({"weights": [0.5, 1.5]}, "sampling"),
        ({"weights": [2, 5], "respondents": ["P", "Q"]}, "sampling"),
        ({"weights": [2, 5], "weight_kind": "sampling"}, "sampling"),
    ],
)
def test_what_weights_are_taken_for(given, kind):
    assert Rankings.from_orders([["a", "b"]] * 2, **given).reversed().weight_kind == kind


def test_scikit_learn_splits_rankings():
    rankings = Rankings.from_orders([["a"], ["b"], ["c"]], weights=[1, 2, 3], unranked="below")
    training, test = train_test_split(rankings, test_size=1, shuffle=False)
    assert (training.weights.tolist(), test.order(0), test.unranked) == ([1, 2], ["c"], "below")
