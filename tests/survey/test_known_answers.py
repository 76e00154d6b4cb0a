"""Made-up surveys, each with a question whose answer was worked out without rankwright."""

import numpy as np
import pytest
from scipy.special import expit

from rankwright import read_rankings
from rankwright.fitting.covariance import respondent_filling
from rankwright.fitting.estimation import fit_scores, group_means, invert
from rankwright.fitting.likelihood import Likelihood
from rankwright.rankings.people import Units


def by_item(table, column, names):
    return table.set_index("item")[column][names.split()].tolist()


def findings(analysis):
    return {line["kind"]: line["text"] for line in analysis.summary["findings"]}


def test_a_draw_is_half_a_win_each(need):
    analysis = need("pairs-with-draws", unranked="not-shown")
    assert analysis.items["item"].tolist() == ["Elm", "Ash", "Fir"]
    assert analysis.items["score"].tolist() == pytest.approx([0.30427, 0.174, -0.47827], abs=1e-5)
    assert (analysis.counts["draws"].sum(), analysis.counts["shown"].sum()) == (2 * 25, 2 * 48)


def test_a_tie_in_the_middle_is_summed_over_its_orders(need):
    analysis, names = need("middle-tie", segments=1), "Fig Kiwi Lime Pear Plum"
    scores = [1.65494, 0.76004, 0.48219, -1.29521, -1.60196]
    assert by_item(analysis.items, "score", names) == pytest.approx(scores, abs=1e-5)
    assert analysis.summary["log_likelihood"]["consensus"] == pytest.approx(-78.20005, abs=1e-5)
    counts = analysis.counts.assign(net=lambda table: table["best"] - table["worst"])
    assert by_item(counts, "net", names) == [22, 8, 5, -15, -20]


def test_no_preference_is_shown(need):
    analysis = need("any-preference")
    test = analysis.tests.iloc[0]
    assert (test["model"], test["degrees"]) == ("overall", 3)
    assert test[["statistic", "p", "kendall_w"]].tolist() == pytest.approx(
        [2.22, 0.528, 0.037], abs=1e-4
    )
    mean_ranks = by_item(analysis.items, "mean_rank", "Fig Kiwi Lime Plum")
    assert mean_ranks == pytest.approx([2.35, 2.6, 2.8, 2.25])
    assert analysis.findings[0].startswith("There is no clear preference")


def test_towns_differ_and_shifts_do_not(need):
    tests = need("two-groups", covariates=["town", "shift"]).tests.set_index("column")
    assert tests["p_holm"]["town"] < 0.02
    assert tests["p"]["shift"] > 0.5


def test_first_places_top_threes_and_points(need):
    analysis, names = need("top-three", unranked="below"), "Pay Leave Hours Training Team Travel"
    counted = analysis.items.set_index("item")[["first", "top3"]].mul(30).reset_index()
    assert by_item(counted, "first", names) == pytest.approx([11, 8, 4, 3, 2, 2])
    assert by_item(counted, "top3", names) == pytest.approx([12, 20, 22, 12, 15, 9])
    assert by_item(analysis.counts, "points", names) == [35, 37, 42, 21, 26, 19]


def test_head_to_heads_a_cycle_and_a_runoff(need):
    analysis = need("ballots", unranked="below", segments=1)
    pairs = analysis.pairs.set_index(["item", "other"])
    wins = pairs["observed"] * pairs["compared"]
    expected = {
        ("Ash", "Elm"): (55, 45),
        ("Ash", "Fir"): (55, 45),
        ("Ash", "Oak"): (42, 58),
        ("Elm", "Fir"): (80, 20),
        ("Elm", "Oak"): (87, 13),
        ("Fir", "Oak"): (75, 13),
    }
    for (first, second), counts in expected.items():
        assert (wins[first, second], wins[second, first]) == pytest.approx(counts)
    assert pairs["observed_p"]["Ash", "Elm"] == pytest.approx(0.3682, abs=1e-4)
    assert all(name in findings(analysis)["possible cycle"] for name in ("Ash", "Elm", "Oak"))
    assert (
        "100 answers that compared these two, 55% put Ash" in findings(analysis)["disputed winner"]
    )
    assert findings(analysis)["runoff"].startswith(
        "Ash wins the instant runoff in round 2, with 55"
    )
    assert analysis.runoff.to_numpy().tolist() == [
        [1, "Ash", 42, "continuing"],
        [1, "Elm", 25, "continuing"],
        [1, "Fir", 20, "continuing"],
        [1, "Oak", 13, "eliminated"],
        [2, "Ash", 55, "elected"],
        [2, "Elm", 25, "continuing"],
        [2, "Fir", 20, "continuing"],
    ]


def test_under_sampling_weights_tea_is_not_clearly_preferred(need):
    analysis = need("sampling-weights")
    tea, duel = analysis.items.iloc[0], analysis.pairs.iloc[0]
    assert (tea["score"], duel["observed"]) == pytest.approx((0.39423, 0.6875), abs=1e-5)
    assert analysis.summary["read"]["effective_size"] == pytest.approx(12.3, abs=0.05)
    # The model's own error, 1 / (2 √(12.3 p (1 − p))), is a little above the sandwich's 0.2953.
    assert tea["se"] == tea["se_model"] == pytest.approx(0.3075, abs=1e-4)
    for kind in ("chance", "observed"):
        interval = duel[[f"{kind}_low", f"{kind}_high"]].tolist()
        assert interval == pytest.approx([0.412, 0.873], abs=0.015)
    assert analysis.tests["p"][0] == pytest.approx(0.176, abs=0.015)
    assert "no preference" in findings(analysis)
    as_counts = need("sampling-weights", weight_kind="frequency")
    assert as_counts.items["se_model"][0] == pytest.approx(0.1706, abs=1e-4)


def test_the_plain_sandwich_under_sampling_weights(fixtures):
    rankings = read_rankings(fixtures / "needs/sampling-weights.csv")
    fit = fit_scores(rankings)
    inverse = invert(Likelihood(rankings).information(fit.scores), 0, group_means(fit.groups))
    gradients = Likelihood(rankings).gradients(fit.scores)
    filling = respondent_filling(gradients, rankings.weights, Units.of(rankings))
    assert np.sqrt(inverse @ filling @ inverse * np.eye(2))[0, 0] == pytest.approx(0.2916, abs=1e-4)


def test_at_equal_length_the_order_turns_round(need):
    analysis = need("length-adjusted", varying=["length"], segments=1)
    wordy = analysis.items.set_index("item").loc["Wordy"]
    assert (wordy["place"], wordy["adjusted_place"]) == (1, 2)
    assert wordy["adjusted_score"] == pytest.approx(-0.27717, abs=1e-5)
    assert expit(2 * wordy["adjusted_score"]) == pytest.approx(0.3649, abs=1e-4)
    assert 2 * wordy["adjusted_se_model"] == pytest.approx(0.42873, abs=1e-5)
    effect = analysis.effects[["estimate", "se_model"]].iloc[0].tolist()
    assert effect == pytest.approx([0.81395, 0.2476], abs=1e-5)
    assert "Terse leads" in findings(analysis)["no clear adjusted winner"]


def test_an_item_that_one_person_saw_is_not_clearly_ahead(need):
    analysis = need("rare-item", unranked="not-shown", segments=1)
    yew = analysis.items.set_index("item").loc["Yew"]
    assert (yew["score"], yew["se_model"]) == pytest.approx((0.4621, 0.82776), abs=1e-5)
    assert yew["se"] >= yew["se_model"]
    duel = analysis.pairs.set_index(["item", "other"]).loc["Yew", "Ash"]
    assert duel["chance"] == pytest.approx(2 / 3)
    assert max(duel["chance_low"], duel["observed_low"]) <= 0.154
    assert min(duel["chance_high"], duel["observed_high"]) >= 0.956
    assert "winner" not in findings(analysis)
