"""Surveys that break the simplest model, each with its right value."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from rankwright import RankwrightError, analyze
from rankwright.cli import main
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign

TENTS = pd.DataFrame({"make": ["Fjord", "Mesa", "Tundra"], "porch": [1, 0, 1], "price": 195})
KETTLES = pd.DataFrame({"brand": buyers.BRANDS, "quiet": 1, "steel": 0, "price": 30})


@pytest.fixture(scope="module")
def tents(fixtures):
    return lambda name: analyze(fixtures / f"markets/{name}.csv", segments=1)


def simulated(seed=0, options=None, **design):
    """Return an analysis of kettles, and the true buyers."""
    design, rng = MarketDesign("", **design), np.random.default_rng(seed)
    people = buyers.draw_buyers(design, design.people, rng)
    options = ({} if design.cheapest else {"no_pick": "none"}) | (options or {})
    return analyze(buyers.choices_of(design, people, rng), segments=1, **options), people


def fjords_shares(analysis):
    markets = (TENTS.assign(price=[price, 195, 195]) for price in (160, 195, 210, 240))
    return [analysis.shares(products=market)["share"][0] for market in markets]


def said(analysis, kind):
    return [line["text"] for line in analysis.summary["findings"] if line["kind"] == kind]


def broken(analysis):
    checks = analysis.checks[analysis.checks["clear"]]
    return set(zip(checks["assumption"], checks["about"], strict=True))


def test_people_balk_at_a_round_price(tents):
    analysis = tents("threshold")
    assert fjords_shares(analysis) == pytest.approx([0.44, 0.40, 0.16, 0.14], abs=0.03)
    (sentence,) = said(analysis, "curve")
    assert "falls fastest as the price goes up from 195 to 210" in sentence
    curve = analysis.price_curves(TENTS).query("product == 'product 1'")
    assert curve["price"][(curve["share"] * (curve["price"] - 120)).idxmax()] == 195


def test_a_quantitys_part_worth_is_its_curves_average_slope(tents):
    analysis = tents("threshold")
    curve = analysis.curves.set_index("value")["partworth"]
    slope = analysis.partworths.set_index("item")["mean"]["price"]
    assert (curve[240] - curve[160]) / 80 == pytest.approx(slope)
    assert curve.mean() == pytest.approx(0)


def test_price_matters_more_for_one_brand(tents):
    analysis = tents("price-by-make")
    assert fjords_shares(analysis) == pytest.approx([0.76, 0.40, 0.26, 0.08], abs=0.035)
    assert said(analysis, "interaction") == [
        "How people react to price depends on the product's make. They react most strongly when "
        "make is Fjord."
    ]
    assert set(analysis.curves["given"].dropna()) == set(TENTS["make"])


def test_the_middle_value_is_best_and_matters_most(tents):
    analysis = tents("best-in-the-middle")
    top = analysis.importance.iloc[0]
    assert top["attribute"] == "height_cm"
    assert 0.4 < top["importance_low"] < 0.47 < top["importance_high"]
    assert "On average, the best-liked height is 150 cm." in said(analysis, "part-worth")


def test_straight_lines_stay_straight_and_the_hit_rate_is_on_whole_tasks():
    analysis, people = simulated(people=200)
    assert not {"straight line", "no interaction"} & {kind for kind, _ in broken(analysis)}
    held_out = analysis.summary["held_out"]
    assert (held_out["tasks"], held_out["chance"]) == (400, 0.25)
    # Nobody can do better than one who knows each person's true part-worths.
    products = buyers.draw_products(MarketDesign(""), 3 * 200 * 50, np.random.default_rng(1))
    own = np.repeat(people, 150, axis=0)
    utilities = (buyers.design_rows(products) * own).sum(axis=1).reshape(-1, 3)
    best = softmax(np.column_stack([utilities, own[::3, buyers.NONE]]), axis=1).max(axis=1).mean()
    assert best - 0.13 < held_out["hit_rate"] < best + 0.02


def test_answers_at_random_are_predicted_no_better_than_by_chance():
    design, rng = MarketDesign("", people=100), np.random.default_rng(0)
    table = buyers.choices_of(design, 0 * buyers.draw_buyers(design, 100, rng), rng)
    held_out = analyze(table, no_pick="none", segments=1).summary["held_out"]
    assert held_out["hit_rate"] == pytest.approx(0.25, abs=0.08)
    assert held_out["log_loss"] > np.log(4) - 0.02


def test_a_skewed_price_effect_keeps_its_mean_and_its_sign():
    fits = [simulated(seed, price_skew=0.8) for seed in range(3)]
    ratios = [
        analysis.partworths.set_index("item")["mean"]["price"] / people[:, buyers.PRICE].mean()
        for analysis, people in fits
    ]
    assert np.mean(ratios) == pytest.approx(1, abs=0.1)
    with pytest.warns(UserWarning, match="outside that range"):
        shares = fits[0][0].shares(products=KETTLES.assign(price=[999_999, 30, 30]))
    assert shares["share"][0] < 1e-4


def test_people_who_like_a_high_price_are_allowed_to():
    analysis, _ = simulated(price_lovers=0.25)
    assert said(analysis, "price lovers")
    own = analysis.individual_partworths.query("attribute == 'price'")["value"]
    assert 0.1 < (own > 0).mean() < 0.35


def test_a_price_that_does_not_apply_is_no_price_of_zero(recwarn):
    analysis, _ = simulated(rented=True, people=200)
    steel = analysis.willingness.set_index("attribute").loc["steel"]
    assert steel["value_low"] < 0.5 / 0.09 < steel["value_high"] < 12
    zero, blank = (KETTLES.assign(steel=[1, 0, 0], price=[gap, 30, 30]) for gap in (0, np.nan))
    pd.testing.assert_frame_equal(analysis.shares(products=zero), analysis.shares(products=blank))
    assert not recwarn
    with pytest.warns(UserWarning, match="where 'steel' was 1, 'price' did not apply"):
        analysis.shares(products=KETTLES.assign(steel=[1, 0, 0]))


def test_a_zero_that_any_product_may_have_is_a_value():
    design, rng = MarketDesign("", people=30), np.random.default_rng(0)
    table = buyers.choices_of(design, buyers.draw_buyers(design, 30, rng), rng)
    analysis = analyze(table.assign(price=table["price"] - 20), no_pick="none")
    assert analysis.curves["value"].tolist() == [0, 10, 20, 30]


def test_a_price_that_a_brand_never_had_gets_a_warning_and_no_point_on_its_curve():
    analysis, _ = simulated(own_prices=True, people=60)
    with pytest.warns(UserWarning, match="'brand' was 'Alder', 'price' was only ever 30 to 50"):
        analysis.shares(products=KETTLES.assign(price=20))
    prices = analysis.price_curves(KETTLES).groupby("product")["price"].agg(["min", "max"])
    assert prices.to_numpy().tolist() == [[30, 50], [20, 50], [20, 40]]


def test_a_level_that_nobody_chose_is_clearly_behind(tents):
    analysis = tents("never-chosen")
    tundra = analysis.shares(products=TENTS).iloc[2]
    assert tundra["share_low"] == 0
    assert tundra["share_high"] < 0.03
    assert "On average, the best-liked make is Mesa." in said(analysis, "part-worth")
    assert "Tundra as its make never beat" in said(analysis, "one-sided")[0]
    assert analysis.willingness.set_index("level")["value"].isna()["Tundra"]


def test_everybody_picks_the_cheapest():
    analysis, _ = simulated(cheapest=True, people=80)
    assert "On average, people prefer a lower price." in said(analysis, "part-worth")
    assert "price" not in "".join(said(analysis, "no part-worth"))
    assert "a higher price never beat one with a lower price" in said(analysis, "one-sided")[0]
    assert said(analysis, "no willingness") == [
        "The survey cannot say what people would pay for a feature, because price alone decided "
        "their choices."
    ]


def test_a_forced_pick_and_then_whether_one_would_buy(tents):
    shares = tents("would-buy").shares(products=TENTS)["share"]
    assert shares.tolist() == pytest.approx([0.24, 0.20, 0.16, 0.40], abs=0.035)


def test_an_interaction_that_is_asked_for_is_fitted():
    analysis, _ = simulated(people=60, options={"interactions": ["Quiet * brand"]})
    check = analysis.checks.set_index("about").loc["brand*quiet"]
    assert (check["action"], check["clear"]) == ("fitted the interaction", False)
    assert set(analysis.curves["given_attribute"].dropna()) == {"brand"}
    with pytest.raises(RankwrightError, match="must be two of the survey's attributes"):
        simulated(people=20, options={"interactions": ["brand*colour"]})


def test_a_judges_liking_for_length_flattens_and_is_taken_out_of_the_headline(tmp_path):
    rng = np.random.default_rng(0)
    names, scores = np.array(["Terse", "Plain", "Wordy"]), np.array([0.5, 0, -0.5])
    item = rng.random((4000, 3)).argsort(axis=1)[:, :2]
    length = np.round(np.exp(4.3 + 0.9 * item + 0.7 * rng.normal(size=item.shape)))
    utilities = scores[item] + 1.2 * np.log(length) + rng.gumbel(size=item.shape)
    table = pd.DataFrame(
        {
            "model_a": names[item[:, 0]],
            "model_b": names[item[:, 1]],
            "length_a": length[:, 0],
            "length_b": length[:, 1],
            "winner": np.array(["model_a", "model_b"])[utilities.argmax(axis=1)],
        }
    )
    analysis = analyze(table, varying=["length"], segments=1)
    items = analysis.items.set_index("item").loc[names]
    assert items["adjusted_score"].tolist() == pytest.approx(scores, abs=0.12)
    assert items["place"].tolist() == [3, 2, 1]
    assert analysis.findings[0].startswith(
        "With length held equal for all the items, Terse is clearly first"
    )
    analysis.save(tmp_path)
    first_screen = (
        (tmp_path / "report.html").read_text().split('id="findings"')[1].split("</ul>")[0]
    )
    assert "Terse" in first_screen
    assert "Wordy" not in first_screen


def predicted(folder, tasks, capsys):
    tasks.to_csv(folder / "tasks.csv", index=False)
    assert main(["predict", str(folder), "--tasks", str(folder / "tasks.csv")]) == 0
    return pd.read_csv(io.StringIO(capsys.readouterr().out))["probability"]


def test_the_command_predicts_tasks_among_products_as_their_shares(tents, tmp_path, capsys):
    analysis = tents("never-chosen")
    analysis.save(tmp_path)
    chances = predicted(tmp_path, TENTS.assign(respondent="new", task=1), capsys)
    assert chances.tolist() == pytest.approx(analysis.shares(products=TENTS)["share"], abs=1e-6)


def test_the_command_predicts_tasks_among_items_as_their_shares(ranked, tmp_path, capsys):
    analysis = analyze(ranked([1, 0.5, 0, -1], 40), segments=1)
    analysis.save(tmp_path)
    tasks = pd.DataFrame({"task": [1, 1, 2, 2], "item": ["D", "A", "B", "C"]})
    shares = pd.concat(
        analysis.shares(offer).set_index("item") for offer in (["A", "D"], ["B", "C"])
    )
    assert predicted(tmp_path, tasks, capsys).tolist() == pytest.approx(
        shares["share"][tasks["item"]].tolist()
    )


def test_a_free_plan_keeps_its_price_of_zero():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"plan": rng.choice(["Free", "Basic", "Pro"], 900)})
    table["price"] = rng.choice([10, 20, 30], 900) * (table["plan"] != "Free")
    table["task"] = table["respondent"] = np.arange(900) // 3
    utilities = -1.0 * (table["plan"] == "Free") - 0.1 * table["price"] + rng.gumbel(size=900)
    table["chosen"] = 1 * (utilities == utilities.groupby(table["task"]).transform("max"))
    free = analyze(table, layout="products").willingness.set_index("level").loc["Free"]
    assert free["value_low"] < -10 < free["value_high"] < 0
