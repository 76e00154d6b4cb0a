"""Shares in which a copy gains nothing, and the changes of `shares --against`."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.spatial.distance import pdist, squareform
from scipy.special import logsumexp, softmax

import rankwright
from rankwright.cli import main
from rankwright.survey.products.market import load_market
from rankwright.survey.products.nests import LEAST_INDEPENDENCE, nested_chances
from rankwright.survey.products.shares import changes_of, whole_percentages

ON_SALE = pd.DataFrame(
    {"brand": ["Alder", "Birch"], "quiet": [1, 0], "colour": "red", "price": [35, 30]},
    ["ours", "theirs"],
)


@pytest.fixture(scope="module")
def kettles(fixtures):
    """Kettles with one more attribute, which nobody cares about."""
    table = pd.read_csv(fixtures / "needs/kettles.csv")
    colours = np.random.default_rng(0).choice(["red", "grey"], len(table))
    return rankwright.analyze(table.assign(colour=pd.Series(colours).where(table["option"] < 4)))


def with_copy(**changes):
    return pd.concat([ON_SALE, ON_SALE[:1].assign(**changes).set_axis(["copy"])])


def by_a_tree(node, utilities):
    """The textbook nested logit: a node's inclusive value, and the chances within it."""
    if node.is_leaf():
        return utilities[node.id], {node.id: 1.0}
    branches = [by_a_tree(child, utilities) for child in (node.left, node.right)]
    scaled = np.array([value for value, _ in branches]) / node.dist
    chances = {
        leaf: share * within
        for share, (_, leaves) in zip(softmax(scaled), branches, strict=True)
        for leaf, within in leaves.items()
    }
    return node.dist * logsumexp(scaled), chances


@given(st.integers(0, 999), st.integers(2, 7))
def test_the_chances_are_those_of_a_nested_logit(seed, count):
    rng = np.random.default_rng(seed)
    utilities = rng.normal(0, 2, (3, count, 1))
    gaps = [pdist(rng.random((count, 2)), "sqeuclidean").clip(0.01, 0.25) * 4 for _ in utilities]
    chances = nested_chances(utilities, np.array(list(map(squareform, gaps))))
    for market, pairs in enumerate(gaps):
        _, expected = by_a_tree(to_tree(linkage(pairs, "single")), utilities[market, :, 0])
        assert chances[market, :, 0] == pytest.approx(pd.Series(expected).sort_index(), abs=1e-9)


@given(st.integers(0, 999), st.integers(1, 3))
def test_copies_split_a_share_and_move_no_other(seed, n_copies):
    rng = np.random.default_rng(seed)
    utilities = rng.normal(0, 2, (4, 5))
    independence = squareform(rng.uniform(0.05, 1.5, 6)).clip(LEAST_INDEPENDENCE, 1)
    listed = [0, 1, 2, 3] + [3] * n_copies
    (before,) = nested_chances(utilities[None], independence[None])
    (after,) = nested_chances(utilities[None, listed], independence[np.ix_(listed, listed)][None])
    assert after[:3] == pytest.approx(before[:3], abs=1e-3)
    assert after[3:] == pytest.approx(
        np.tile(before[3] / (n_copies + 1), (n_copies + 1, 1)), abs=1e-3
    )


@pytest.mark.parametrize(
    ("changes", "least", "most"),
    [
        ({}, 0, 1e-4),
        ({"price": 36}, 0, 1e-3),
        ({"colour": "grey"}, 0, 0.06),
        ({"brand": "Cedar"}, 0.08, 1),
    ],
)
def test_the_nearer_a_copy_the_less_it_gains(kettles, changes, least, most):
    table = kettles.shares(products=with_copy(**changes), against=ON_SALE).set_index("product")
    assert least <= table["change"][["ours", "copy"]].sum() <= most


def test_named_items_that_are_liked_alike_are_no_copies():
    rng = np.random.default_rng(0)
    task, item = np.indices((900, 3)).reshape(2, -1)
    price = rng.integers(1, 6, len(task))
    picks = (rng.gumbel(size=len(task)) - price).reshape(-1, 3).argmax(axis=1)
    modes = np.array(["bus", "tram", "train"])
    table = pd.DataFrame({"task": task, "item": modes[item], "price": price})
    analysis = rankwright.analyze(table.assign(chosen=1 * (picks[task] == item)), price="price")
    market = analysis._results.market
    products = pd.DataFrame({"item": modes, "price": [2, 2, 3]})
    plain = softmax(market.coding.design(products) @ market.buyers()[0])
    assert analysis.shares(products=products)["share"].tolist() == pytest.approx(plain)


def test_a_change_is_the_difference_of_two_markets_and_surer_than_either(kettles):
    dearer = ON_SALE.assign(price=[40, 30])
    after, before = (kettles.shares(products=each) for each in (dearer, ON_SALE))
    table = kettles.shares(products=dearer[::-1], against=ON_SALE).iloc[[1, 0, 2]]
    assert table["change"].tolist() == pytest.approx(after["share"] - before["share"])
    widths = (table["change_high"] - table["change_low"]).to_numpy()
    assert (widths < (after["share_high"] - after["share_low"]) / 2).all()
    assert table["change_high"].iloc[0] < 0 < table["change_low"].iloc[1]


def test_a_changes_interval_is_the_spread_over_the_replicates(fixtures):
    folder = fixtures / "market-v1"
    market = load_market(folder)
    old = pd.read_csv(folder / "products.csv", index_col=0)
    new = old.assign(price=[40, 45])
    changes = []
    for mean, root in zip(market.means[1:], market.roots[1:], strict=True):
        buyers = replace(market, means=mean[None], roots=root[None]).buyers()
        with_none = (
            market.coding.design(each.reindex([*each.index, "none"])) for each in (new, old)
        )
        after, before = (softmax(buyers @ design.T, axis=1).mean(axis=0) for design in with_none)
        changes.append(after - before)
    table = changes_of(market, new, old)
    margins = table["change_high"] - table["change"]
    assert margins.tolist() == pytest.approx(1.96 * np.std(changes, axis=0), rel=0.1)


def test_the_command_shows_new_and_withdrawn_products(fixtures, write, capsys):
    folder = fixtures / "market-v1"
    new = write("product,brand,quiet,price\nnew,Cedar,1,30\ntheirs,Birch,0,45\n")
    flags = ["--products", str(new), "--against", str(folder / "products.csv")]
    assert main(["shares", str(folder), *flags]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="product")
    before = pd.read_csv(folder / "shares.csv", index_col="product")
    assert table.index.tolist() == ["new", "theirs", "ours", "none"]
    assert table["change"].sum() == pytest.approx(0, abs=1e-8)
    assert table.loc["new", "change_low"] == table.loc["new", "share_low"]
    assert table.loc["ours", "change_low"] == pytest.approx(-before.loc["ours", "share_high"])


def test_a_negative_price_is_refused_by_its_row(kettles):
    with pytest.raises(rankwright.RankwrightError, match="row 1: 'price' cannot be -500"):
        kettles.shares(products=ON_SALE.assign(price=[30, -500]))


@given(st.lists(st.floats(1e-6, 1), min_size=2, max_size=31))
def test_whole_percentages_sum_to_100_and_stay_within_a_point(weights):
    shares = pd.Series(weights) / sum(weights)
    assert whole_percentages(shares).sum() == 100
    assert np.abs(whole_percentages(shares) - 100 * shares).max() < 1
