"""Choices and duels that mislead a plain fit."""

import numpy as np
import pandas as pd
import pytest

from rankwright import analyze
from rankwright.survey.segments.segmentation import find_segments
from rankwright_validation.calibration import pitfalls
from rankwright_validation.calibration.simulate import answers_to


def findings(analysis):
    return {line["kind"]: line["text"] for line in analysis.summary["findings"]}


def maxdiff(scores, rng, n_tasks=10):
    """From person × item scores."""
    person = np.repeat(np.arange(len(scores)), n_tasks)
    shown = rng.random((len(person), scores.shape[1])).argsort(axis=1)[:, :4]
    places = (-scores[person[:, None], shown] - rng.gumbel(size=shown.shape)).argsort().argsort()
    columns = {
        "respondent": np.repeat(person, 4),
        "task": np.repeat(np.arange(len(person)), 4),
        "item": np.array(list("ABCDEFGH"))[shown.ravel()],
        "value": np.array([1, 0, 0, -1])[places.ravel()],
    }
    return pd.DataFrame(columns)


def test_scores_are_net_of_the_first_side(need, figures_in_no_table):
    analysis = need("first-side")
    scores = analysis.items.set_index("item")["score"][["Heron", "Lark", "Wren"]]
    assert scores.tolist() == pytest.approx([-0.05009, 0.44958, -0.39949], abs=1e-5)
    (effect,) = analysis.effects.itertuples()
    assert (effect.model, effect.estimate) == ("position", pytest.approx(1.30509, abs=1e-5))
    assert findings(analysis)["winner"].startswith("Lark")
    assert "79%" in findings(analysis)["position"]
    assert figures_in_no_table(analysis) == []


def test_sides_that_follow_from_the_items_are_said_to(fixtures):
    duels = pd.read_csv(fixtures / "needs/first-side.csv").query("left < right")
    analysis = analyze(duels)
    assert "position confounded" in findings(analysis)
    assert analysis.effects.empty


def test_one_taste_under_different_prices_is_one_segment_and_one_group(fixtures):
    table = pd.read_csv(fixtures / "needs/one-taste-prices.csv")
    dear = table.query("item == 'Car'").groupby("respondent")["price"].mean()
    table["car"] = np.where(dear[table["respondent"]] > dear.median(), "dear", "cheap")
    analysis = analyze(table, varying=["price"], by=["car"])
    assert analysis.summary["n_segments"] == 1
    assert findings(analysis).keys() >= {"people alike", "one segment", "groups alike"}
    scores = analysis.items.set_index("item")["adjusted_score"]
    assert (scores[["Car", "Train"]] - scores["Bus"]).tolist() == pytest.approx(
        [0.59332, 0.31619], abs=1e-5
    )
    (price,) = analysis.effects.itertuples()
    assert (price.estimate, price.se_model) == pytest.approx((-0.56644, 0.02693), abs=1e-5)
    assert analysis.individuals.groupby("item")["score"].std().max() < 0.25
    at_one_price = np.exp(scores) / np.exp(scores).sum()
    shares = analysis.shares(["Bus", "Car", "Train"]).set_index("item")["share"]
    assert (shares - at_one_price).abs().max() < 0.03
    on_sale = pd.DataFrame({"item": ["Bus", "Car", "Train"], "price": 5})
    assert analysis.shares(products=on_sale)["share"].tolist() == pytest.approx(
        at_one_price.sort_index().tolist(), abs=0.02
    )


def test_none_of_these_keeps_its_share_and_is_on_no_menu(tmp_path):
    rng = np.random.default_rng(0)
    task, item = np.indices((600, 4)).reshape(2, -1)
    picks = (np.array([0, 0, -1, -1, 1]) + rng.gumbel(size=(600, 5))).argmax(axis=1)
    table = pd.DataFrame(
        {"respondent": task // 6, "task": task, "item": np.array(list("ABCD"))[item]}
    )
    analysis = analyze(table.assign(chosen=1 * (picks[task] == item)), no_pick="none")
    shares = analysis.shares(["A", "B"]).set_index("item")["share"]
    assert shares["none"] == pytest.approx(np.e / (np.e + 2), abs=0.06)
    best = analysis.menu(2, top=2).iloc[0]
    assert best["items"] == "A + B"
    assert best["reach"] == pytest.approx(1 - shares["none"], abs=0.06)


def test_random_clickers_are_flagged_are_no_segment_and_can_be_left_out():
    rng = np.random.default_rng(0)
    scores = np.linspace(2.5, -2.5, 8) + 0.4 * rng.normal(size=(80, 8))
    scores[:16] = 0
    table = maxdiff(scores, rng)
    analysis = analyze(table)
    careless = analysis.quality["careless"]
    assert careless[:16].sum() >= 12
    assert careless[16:].sum() <= 1
    assert analysis.quality["fit"][:16].max() < analysis.quality["fit"][16:].median()
    assert analysis.segments["segment"].isna().tolist() == careless.tolist()
    assert analysis.summary["n_segments"] == 1
    assert "careless" in findings(analysis)
    by_hand = analyze(table[~careless[table["respondent"]].to_numpy()])
    pd.testing.assert_frame_equal(analyze(table, drop_careless=True).items, by_hand.items)


def test_clickers_who_escape_the_flag_are_no_segment_either():
    rng = np.random.default_rng(0)
    scores = np.linspace(2.5, -2.5, 8) * np.repeat([0, 1, -1], 30)[:, None]
    survey = answers_to(maxdiff(scores, rng)).survey
    flagged = np.arange(90) < 3
    members = find_segments(survey, flagged, None, None, seed=0).members["segment"]
    assert (members[:30] == 0).sum() >= 27
    assert sorted(members[30:].value_counts().items()) == [(1, 30), (2, 30)]


def test_those_who_want_the_opposite_are_not_careless():
    rng = np.random.default_rng(0)
    scores = np.linspace(2.5, -2.5, 8) * np.where(np.arange(60) < 4, -1, 1)[:, None]
    assert not analyze(maxdiff(scores, rng)).quality["careless"].any()


def test_influence_is_what_leaving_a_person_out_changes():
    table = maxdiff(np.random.default_rng(0).normal(size=(15, 6)), np.random.default_rng(1), 3)
    whole = analyze(table)
    without = analyze(table[table["respondent"] != 0]).items.set_index("item")["score"]
    change = (whole.items.set_index("item")["score"] - without).abs().max()
    assert whole.quality["influence"][0] == pytest.approx(change, rel=0.25)


def test_a_heavy_judges_pull_is_told_only_if_there_is_one():
    assert pitfalls.heavy_judge(3.0, np.random.default_rng(0)) == {pitfalls.PULL_TOLD: True}
    assert pitfalls.heavy_judge(0.0, np.random.default_rng(0)) == {pitfalls.FALSE_PULL: False}


def test_the_figures_on_a_heavy_judges_pull_are_in_a_table(figures_in_no_table):
    duels = [
        (judge, *pair) for judge in range(1, 21) for pair in ["AB", "AB", "BA", "BC", "CA"] * 2
    ]
    table = pd.DataFrame([*duels, *[(0, "B", "A")] * 90], columns=["judge", "winner", "loser"])
    analysis = analyze(table)
    assert "pull" in findings(analysis)
    assert figures_in_no_table(analysis) == []


def test_an_anchor_puts_zero_between_what_is_taken_and_what_is_not(figures_in_no_table):
    rng = np.random.default_rng(0)
    scores = np.array([2.5, 1.5, 0, -1, -2]) + np.zeros((60, 1))
    table = maxdiff(scores, rng, 4)
    takes = scores + rng.logistic(size=scores.shape) > 0
    table["take"] = 1 * takes[table["respondent"], table["item"].map("ABCDE".index)]
    analysis = analyze(table, anchor=["take"], segments=1)
    assert analysis.anchored["score"].tolist() == pytest.approx(scores[0], abs=0.45)
    assert analysis.anchored["verdict"].tolist() == ["above", "above", "unclear", "below", "below"]
    assert "clearly accept A and B" in findings(analysis)["anchor"]
    assert figures_in_no_table(analysis) == []
    mean_scores = analysis.individuals.groupby("item")["anchored_score"].mean()
    assert mean_scores.tolist() == pytest.approx(scores[0], abs=0.6)
