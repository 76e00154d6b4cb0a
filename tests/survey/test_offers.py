"""Shares and menus: counted where the rankings settle them, and drawn where they do not."""

import io
import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankwright import Rankings, RankwrightError, analyze
from rankwright.cli import main
from rankwright.survey.offers import menus as offers
from rankwright.survey.offers.completions import complete
from rankwright.survey.offers.menu_search import best_menus


def reaches(table):
    return {frozenset(row.items.split(" + ")): row.reach for row in table.itertuples()}


def test_the_best_pair_is_not_the_two_most_popular(need):
    menus = need("menu-reach").menu(2, top=2)
    assert list(menus) == ["items", "reach", "reach_low", "reach_high"]
    assert set(menus["items"][0].split(" + ")) == {"Vanilla", "Lemon"}
    assert menus["reach"][0] == pytest.approx(19 / 20)
    assert reaches(menus)[frozenset({"Vanilla", "Cocoa"})] == pytest.approx(14 / 20)
    assert menus.attrs["notes"] == []


def test_shares_without_the_favourite(need):
    shares = need("menu-reach").shares(["mango", "Lemon", "Mint", "Cocoa"]).set_index("item")
    expected = {"Cocoa": 0.55, "Mint": 0.2, "Lemon": 0.2, "Mango": 0.05}
    assert shares["share"].to_dict() == pytest.approx(expected)
    assert (shares["share_low"] < shares["share"]).all()
    assert (shares["share_high"] > shares["share"]).all()


def test_the_best_menu_of_sushi(outside_data):
    orders = np.loadtxt(outside_data / "sushi/sushi3a.5000.10.order", int, skiprows=1)[:, 2:]
    analysis = analyze(Rankings.from_order_array(orders, range(10)))
    best = analysis.menu(3).iloc[0]
    items = list(map(int, best["items"].split(" + ")))
    assert best["reach"] == pytest.approx(np.isin(orders[:, 0], items).mean())
    assert best["reach"] == pytest.approx(0.60, abs=0.005)


def test_a_top_few_settle_first_choices_but_not_the_rest(need):
    analysis = need("top-three", unranked="below")
    first = analysis.menu(1)
    assert (first["items"][0], first.attrs["notes"]) == ("Pay", [])
    assert first["reach"][0] == pytest.approx(11 / 30)
    (note,) = analysis.shares(["Team", "Travel"]).attrs["notes"]
    assert "come from the model" in note


@pytest.mark.parametrize("kind", ["frequency", "sampling"])
def test_shares_are_weighted_and_only_frequencies_narrow_them(kind):
    def tea(scale):
        weights = scale * np.tile([3, 1], 10)
        orders = [["tea", "milk"], ["milk", "tea"]] * 10
        rankings = Rankings.from_orders(orders, weights=weights, weight_kind=kind)
        return analyze(rankings).shares(["tea", "milk"]).iloc[0]

    assert tea(1)["share"] == pytest.approx(0.75)
    assert (tea(100)["share_low"] > tea(1)["share_low"] + 0.01) == (kind == "frequency")


def test_own_scores_fill_in_what_a_consensus_would_miss():
    """A and B suit the same camp, so they split its votes. Nobody saw the three together."""
    rng = np.random.default_rng(0)
    scores = np.tile([[3, 3, 0, 0], [0, 0, 3, 3]], (100, 1))
    person = np.repeat(np.arange(200), 8)
    shown = rng.random((len(person), 4)).argsort(axis=1)[:, :2]
    utilities = scores[person[:, None], shown] + rng.gumbel(size=shown.shape)
    orders = np.array(list("ABCD"))[np.take_along_axis(shown, np.argsort(-utilities), 1)]
    shares = analyze(Rankings.from_orders(orders.tolist(), respondents=person)).shares(list("ABC"))
    worths = np.exp(scores[:2, :3])
    true_share = (worths[:, 2] / worths.sum(axis=1)).mean()
    of_c = shares.set_index("item").loc["C"]
    assert 0.36 < of_c["share_low"] < true_share < of_c["share_high"]


@given(st.integers(0, 10_000), st.integers(1, 4), st.integers(1, 3))
def test_the_search_finds_what_trying_every_menu_finds(seed, size, top):
    rng = np.random.default_rng(seed)
    tops = (rng.random((30, 8)) * rng.random(8)).argsort(axis=1)[:, :top]
    weights = rng.dirichlet(np.ones(30))

    def reach(menu):
        return weights @ np.isin(tops, menu).any(axis=1)

    best = best_menus(tops, weights, np.arange(8), size, 5, most_work=1e9)
    every = sorted(map(reach, itertools.combinations(range(8), size)), reverse=True)
    assert best.is_exact
    assert len(set(best.menus)) == 5
    assert list(map(reach, best.menus)) == pytest.approx(every[:5])


def test_a_search_that_is_cut_short_says_so(ranked, monkeypatch):
    monkeypatch.setattr(offers, "MOST_WORK", 10)
    with pytest.warns(UserWarning, match="not exact"):
        menus = analyze(ranked([0] * 12, 200)).menu(4, top=3)
    assert offers.CUT_SHORT in menus.attrs["notes"]


def test_completions_follow_the_model_among_the_orders_that_agree():
    scores = np.array([0.5, -1, 0, 1])
    places = np.tile([2, 1, np.nan, 2], (60_000, 1))
    ranks = complete(places, np.tile(scores, (len(places), 1)), np.random.default_rng(0))
    drawn = pd.Series(map(tuple, ranks.argsort(axis=1))).value_counts(normalize=True)
    # Given that item 1 beat the tied items, they race each other as if it had not been there.
    chances = {}
    for order in itertools.permutations(range(4)):
        worths = np.exp(scores[list(order)])
        if order.index(1) < min(order.index(0), order.index(3)):
            chances[order] = np.prod(worths / np.cumsum(worths[::-1])[::-1])
    exact = pd.Series(chances.values(), list(chances)) / sum(chances.values())
    assert drawn.to_dict() == pytest.approx(exact.to_dict(), abs=0.007)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda analysis: analysis.shares(["Vanila", "Mint"]), "no item 'Vanila'.*Vanilla"),
        (lambda analysis: analysis.shares(["Mint", "mint"]), "at least two"),
        (lambda analysis: analysis.menu(6), "size is a whole number from 1 to 5"),
        (lambda analysis: analysis.menu(2, top=0), "top is a whole number from 1 to 5"),
    ],
)
def test_a_question_that_cannot_be_answered(need, ask, message):
    with pytest.raises(RankwrightError, match=message):
        ask(need("menu-reach"))


def test_items_that_were_never_compared_get_no_shares():
    analysis = analyze(Rankings.from_orders([*map(list, ["AB", "BA", "CD", "DC"])]))
    with pytest.raises(RankwrightError, match="never compared"):
        analysis.shares(["A", "C"])


def test_the_commands_answer_from_the_folder_as_python_does(need, tmp_path, capsys):
    analysis = need("top-three", unranked="below", segments=1)
    analysis.save(tmp_path)
    questions = {
        ("shares", "--offer", "Pay", "Team"): analysis.shares(["Pay", "Team"]),
        ("menu", "--size=2", "--top=4"): analysis.menu(2, 4),
    }
    for (command, *words), expected in questions.items():
        assert main([command, str(tmp_path), *words]) == 0
        printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
        pd.testing.assert_frame_equal(printed, expected)

    (tmp_path / "completions.npz").write_text("cut off")
    assert main(["menu", str(tmp_path), "--size=2"]) == 1
    assert "is damaged" in capsys.readouterr().err
