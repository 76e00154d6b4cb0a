"""`optimize`: the best product or line, against brute force and against what was shown."""

import io
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rankwright
from rankwright import RankwrightError
from rankwright.cli import main
from rankwright.survey.products import line_search
from rankwright.survey.products.optimize import optimize
from rankwright.survey.products.shares import shares_of
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign

pytestmark = pytest.mark.filterwarnings("ignore:The best .* is at the edge")

ATTRIBUTES = ["brand", "quiet", "steel", "price"]
ON_SALE = pd.DataFrame(
    [["Alder", 0, 0, 30], ["Alder", 1, 1, 50], ["Birch", 1, 0, 30], ["Cedar", 0, 1, 20]],
    ["ours", "second", "Birch's", "Cedar's"],
    ATTRIBUTES,
).rename_axis("product")
ALONE = ON_SALE.drop("second")


def costs_of(base=12, quiet=6, steel=4):
    names = [None, "quiet", "steel"]
    return pd.DataFrame({"attribute": names, "level": None, "cost": [base, quiet, steel]})


def choices(change=lambda products: products, **design):
    """Simulate a survey. `change` may restrict the products that it shows."""
    design, rng = MarketDesign("", people=150, **design), np.random.default_rng(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(buyers, "as_shown", lambda _, products: change(products))
        return buyers.choices_of(design, buyers.draw_buyers(design, design.people, rng), rng)


@pytest.fixture(scope="module")
def kettles():
    return rankwright.analyze(choices(threshold=1.5), no_pick="none")


def brute_force(market, on_sale, names, candidates, margin):
    """Return the value of each line of the candidates, by the shares of the whole market."""
    values = {}
    for line in combinations(candidates, len(names)):
        if len({row[:-1] for row in line}) == len(line):
            changed = on_sale.copy()
            changed.loc[names] = list(map(list, line))
            shares = shares_of(market, changed).set_index("product")["share"][names]
            values[frozenset(line)] = shares @ [margin(*row) for row in line]
    return pd.Series(values.values(), list(values)).sort_values(ascending=False)


def lines_in(table):
    by_solution = table.groupby("solution")[ATTRIBUTES]
    return [frozenset(rows.itertuples(index=False, name=None)) for _, rows in by_solution]


@pytest.mark.parametrize(
    ("goal", "margin"),
    [
        ("profit", lambda brand, quiet, steel, price: price - 12 - 6 * quiet - 4 * steel),
        ("revenue", lambda brand, quiet, steel, price: price),
        ("share", lambda *_: 1),
    ],
)
def test_the_best_products_are_those_of_brute_force(kettles, goal, margin):
    table = kettles.optimize(ALONE, "ours", costs=costs_of(), goal=goal)
    candidates = list(product(buyers.BRANDS, [0, 1], [0, 1], buyers.PRICES))
    expected = brute_force(kettles._market, ALONE, ["ours"], candidates, margin)[:10]
    assert lines_in(table) == expected.index.tolist()
    kept = table[goal] / expected.to_numpy()
    assert kept.tolist() == pytest.approx([kept[0]] * 10)
    assert 0.9 < kept[0] <= 1 + 1e-9
    assert table[goal].between(table[f"{goal}_low"], table[f"{goal}_high"]).all()
    assert table["total_low"].tolist() == pytest.approx(table[f"{goal}_low"])
    assert 0.8 < table["chance_best"].sum() <= 1 + 1e-9


def test_the_best_lines_are_those_of_brute_force(kettles):
    names = ["ours", "second"]
    table = kettles.optimize(ON_SALE, names, fixed="brand", costs=costs_of())
    candidates = list(product(["Alder"], [0, 1], [0, 1], buyers.PRICES))
    expected = brute_force(
        kettles._market, ON_SALE, names, candidates, lambda _, q, s, p: p - 12 - 6 * q - 4 * s
    )
    assert lines_in(table) == expected.index[:10].tolist()
    assert table["total"][0] == pytest.approx(table["profit"][:2].sum())
    advised = pd.concat([table[:2].set_index("product")[ATTRIBUTES], ON_SALE[2:]])
    assert table["share"][:2].tolist() == pytest.approx(
        kettles.shares(products=advised)["share"][:2]
    )


@settings(max_examples=4)
@given(st.integers(0, 999))
def test_climbing_finds_the_line_that_trying_all_does(kettles, seed):
    rng = np.random.default_rng(seed)
    on_sale = buyers.draw_products(MarketDesign(""), 4, rng).set_axis(list("abcd"))
    costs = costs_of(*rng.uniform(0, 15, 3))
    by_trying = optimize(kettles._market, on_sale, ["a", "b"], costs=costs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(line_search, "MOST_CHANCES", 0)
        by_climbing = optimize(kettles._market, on_sale, ["a", "b"], costs=costs)
    assert "Every possible" in by_trying.notes[0]
    assert "too many" in by_climbing.notes[0]
    assert lines_in(by_climbing.table)[0] == lines_in(by_trying.table)[0]


def test_an_unchanged_product_of_ours_counts_towards_the_goal(kettles):
    on_sale = ON_SALE.assign(quiet=[0, 0, 1, 0], steel=[0, 0, 0, 1])
    alone, with_ours = (
        kettles.optimize(on_sale, "ours", "brand", costs_of(), ours=ours)
        for ours in (None, "SECOND")
    )
    assert with_ours["product"][:2].tolist() == ["ours", "second"]
    assert with_ours.loc[1, ATTRIBUTES].tolist() == on_sale.loc["second"].tolist()
    assert with_ours["total"][0] > alone["total"][0]


def test_the_attributes_to_be_chosen_may_be_blank_but_no_others(kettles):
    blank = ALONE.astype(object)
    blank.loc["ours", ["quiet", "steel", "price"]] = None
    pd.testing.assert_frame_equal(
        *(kettles.optimize(each, "ours", "brand") for each in (blank, ALONE))
    )
    with pytest.raises(RankwrightError, match="row 0: 'price' has no value"):
        kettles.optimize(blank, "ours", "price")


def test_an_edge_is_named_only_where_the_best_lies_at_one(kettles):
    with pytest.warns(UserWarning, match=r"'ours' is at the edge .* the highest 'price' \(50\)"):
        kettles.optimize(ALONE, "ours", costs=costs_of(base=40))
    inside = kettles.optimize(ALONE, "ours", costs=costs_of(2, 0, 0))
    assert inside["price"][0] == 30
    assert not any("edge" in note for note in inside.attrs["notes"])


def test_only_what_was_shown_for_the_brand_and_the_size_is_searched():
    def restricted(products):
        is_alder = products["brand"] == "Alder"
        price = products["price"].mask(is_alder, products["price"].replace({30: 20, 50: 40}))
        litres, steel = products["litres"].mask(price == 20, 1.0), products["steel"] * (price != 40)
        return products.assign(price=price, litres=litres, steel=steel)

    table = choices(restricted, peak=1.5)
    analysis = rankwright.analyze(table, no_pick="none")
    on_sale = ALONE.assign(price=40, litres=1.0)
    for goal, costs in (("share", None), ("profit", costs_of(base=30))):
        best = analysis.optimize(on_sale, "ours", "brand", costs, goal)[[*ATTRIBUTES, "litres"]]
        assert len(best.merge(table[list(best)].drop_duplicates())) == len(best) == 10
    with pytest.raises(RankwrightError, match="no product with the fixed attributes of 'ours'"):
        analysis.optimize(on_sale.assign(steel=1, litres=2), "ours", ["brand", "steel", "litres"])


def test_a_product_without_a_price_is_never_advised_for_its_revenue():
    table = choices(
        lambda products: products.assign(price=products["price"] * (1 - products["steel"]))
    )
    analysis = rankwright.analyze(table, no_pick="none")
    on_sale = ALONE.assign(steel=0)
    assert set(analysis.optimize(on_sale, "ours")["steel"]) == {0}
    by_share = analysis.optimize(on_sale, "ours", goal="share")
    assert (by_share["price"].isna() == by_share["steel"]).all()
    assert by_share["steel"].any()


def test_a_line_is_not_filled_with_one_product_at_several_prices(kettles):
    table = kettles.optimize(ON_SALE, ["ours", "second"], "brand", costs_of(12, 0, 0))
    assert not table.duplicated(["solution", "quiet", "steel"]).any()
    twins = ON_SALE.assign(quiet=1, steel=1)
    with pytest.warns(UserWarning, match="differ in little but their price"):
        kettles.optimize(twins, ["ours", "second"], ["brand", "quiet", "steel"])


def test_a_share_that_rises_with_the_price_is_pointed_out():
    analysis = rankwright.analyze(choices(threshold=-2.5), no_pick="none")
    with pytest.warns(UserWarning, match="sell more at 40 than at 30"):
        assert analysis.optimize(ALONE, "ours", goal="share")["price"][0] == 40


def test_without_an_opt_out_a_rival_is_needed(kettles):
    table = choices()
    table = table[table.groupby(["respondent", "task"])["chosen"].transform("any")]
    analysis = rankwright.analyze(table)
    with pytest.raises(RankwrightError, match="Add your rivals"):
        analysis.optimize(ON_SALE[:2], ["ours", "second"])
    with pytest.warns(UserWarning, match="everybody is taken to buy"):
        analysis.optimize(ALONE, "ours")
    assert "no rival" in kettles.optimize(ON_SALE[:1], "ours").attrs["notes"][-1]


def test_the_stated_profit_is_lowered_only_where_the_choice_is_uncertain(kettles):
    market = kettles._market

    def kept(scale):
        means = market.means[0] + scale * (market.means - market.means[0])
        surer = replace(market, means=means, roots=market.roots[[0] * len(means)])
        best = optimize(surer, ALONE, "ours", costs=costs_of()).table.iloc[0]
        return best["profit"] / (best["share"] * (best["price"] - best["unit_cost"]))

    assert kept(0) == pytest.approx(1, abs=1e-5)
    assert kept(3) < kept(1) - 0.02


def test_the_command_gives_the_same_table_from_a_typed_file(fixtures, write, capsys):
    folder = fixtures / "market-v1"
    costs = write(
        "Attribute;Level;Cost\n;;10,5\n\nBRAND;alder;2\nQuiet;yes;3\nprice;;0,1\n", "costs.csv"
    )
    flags = ["--products", str(folder / "products.csv"), "--vary", "ours", "--costs", str(costs)]
    assert main(["optimize", str(folder), *flags]) == 0
    out, err = capsys.readouterr()
    table = pd.read_csv(io.StringIO(out))
    expected = 10.5 + 2 * (table["brand"] == "Alder") + 3 * table["quiet"] + 0.1 * table["price"]
    assert table["unit_cost"].tolist() == pytest.approx(expected)
    assert table["profit"].is_monotonic_decreasing
    assert "no row for 'Birch'" in err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("colour,red,1", "'colour' is no attribute"),
        ("brand,Oak,1", "'Oak' is no level of 'brand'"),
        ("brand,,1", "a level is needed for 'brand'"),
        (",Alder,1", "the level 'Alder' needs its attribute"),
        ("price,30,1", "'price' is a number"),
        ("quiet,,", "the cost is missing"),
        ("quiet,,cheap", "'cheap'"),
        ("quiet,,inf", "inf"),
        ("steel,,5", "an earlier row already gives the cost of 'steel'"),
        (",,5", "an earlier row already gives the cost of the base"),
        ("brand,Alder,-11", "a product could cost -1"),
    ],
)
def test_an_impossible_cost_is_refused_by_its_row(kettles, write, row, message):
    costs = write(f"attribute,level,cost\n,,10\nsteel,,4\n{row}\n", "costs.csv")
    with pytest.raises(RankwrightError, match=f"costs.csv, row 4: .*{message}"):
        kettles.optimize(ALONE, "ours", costs=costs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": "mine"}, "vary names 'mine', which is none of the products"),
        ({"vary": []}, "vary must name 1 to 6"),
        ({"fixed": "colour"}, "fixed names 'colour'"),
        ({"fixed": {"brand": "Birch"}}, "fixed is a list of names"),
        ({"fixed": ATTRIBUTES}, "nothing to choose"),
        ({"goal": "profit"}, "needs costs"),
        ({"goal": "fame"}, "goal is one of"),
        ({"costs": costs_of().drop(columns="cost")}, "there must be one column 'cost'"),
        ({"products": ALONE.assign(price=[30, 3000, 20])}, "row 1: 'price' cannot be 3000"),
    ],
)
def test_an_impossible_question_is_refused(kettles, options, message):
    with pytest.raises(RankwrightError, match=message):
        kettles.optimize(**{"products": ALONE, "vary": "ours"} | options)


def test_a_row_of_costs_that_is_skipped_is_named(kettles, write):
    costs = write("attribute,level,cost\n,,EUR\nsteel,,4\nquiet,,6\nTotal,,10\n", "costs.csv")
    notes = " ".join(kettles.optimize(ALONE, "ours", costs=costs).attrs["notes"])
    assert all(words in notes for words in ("units in row 2", "row '5'", "no base cost"))


def test_a_category_that_does_not_always_apply_is_blank_where_it_never_did():
    table = choices()[:900]
    lids = np.random.default_rng(0).choice(["glass", "tin"], len(table))
    table["lid"] = pd.Series(lids).where(table["brand"] != "Alder", "no lid")
    options = {"categorical": "lid", "results": "inapplicable=no lid", "no_pick": "none"}
    analysis = rankwright.analyze(table, **options)
    on_sale = ON_SALE.assign(lid=[None, None, "tin", "glass"])
    best = analysis.optimize(on_sale, "ours", ours="second", costs=costs_of())
    assert (best["lid"].isna() == (best["brand"] == "Alder")).all()
    assert 0 < best["lid"].count() < 10
