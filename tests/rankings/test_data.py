import numpy as np
import pytest
from scipy import stats

from rankwright import Rankings, RankwrightError


def test_orders_and_ranks_are_not_confused():
    rankings = Rankings.from_orders([["b", "c", "a"]], items=["a", "b", "c"])
    assert rankings.to_ranks().tolist() == [[3, 1, 2]]
    assert Rankings.from_ranks([[3, 1, 2]], items="abc").order(0) == ["b", "c", "a"]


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
