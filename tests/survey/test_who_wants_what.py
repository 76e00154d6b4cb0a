"""Own scores, segments by taste, and groups."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from rankwright import Rankings, RankwrightError, analyze
from rankwright.papers.sushi import read_sushi
from rankwright.survey.data import Survey
from rankwright.survey.individuals.divisive import divisive_items
from rankwright_validation.benchmark import individuals

TASTES = np.array(
    [[3, 2, 1, 0, 0, -1, -2, -3], [-3, 0, 3, -2, 2, -1, 1, 0], [0, -3, -1, 3, -2, 2, 0, 1]]
)


@pytest.fixture(scope="module")
def planted(ranked):
    """Three tastes. Their ages overlap widely, and their towns say nothing."""
    rng = np.random.default_rng(0)
    taste = np.arange(450) % 3
    survey = ranked(TASTES[taste])
    columns = {"age": rng.normal(40 + 2 * taste, 10).round(), "town": rng.choice(["n", "s"], 450)}
    return survey, pd.DataFrame(columns, survey.index), taste


def test_three_tastes_that_the_covariates_barely_tell_apart(planted):
    survey, people, taste = planted
    segments = analyze(survey, respondents=people, segment_by="taste").segments["segment"]
    assert segments.nunique() == 3
    assert adjusted_rand_score(taste, segments) > 0.9


@pytest.mark.parametrize("noise", ["gumbel", "normal", "logistic"])
def test_one_taste_is_one_segment_whatever_its_noise(noise):
    draw = getattr(np.random.default_rng(0), noise)
    orders = np.argsort(-TASTES[0] - draw(size=(600, 8)))
    assert set(analyze(Rankings.from_orders(orders.tolist())).segments["segment"]) == {1}


def test_camps_that_differ_on_one_item_alone_are_found(ranked):
    loves_it = np.arange(300) % 3 == 0
    survey = ranked([[2, 1, 0, -1, 6 if loves else -6] for loves in loves_it])
    assert adjusted_rand_score(loves_it, analyze(survey).segments["segment"]) > 0.9


@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize("noise", ["gumbel", "normal", "laplace"])
def test_one_taste_has_no_divisive_item(noise, spread):
    draws = getattr(np.random.default_rng(0), noise)(size=(100, 200, 5))
    surveys = np.argsort(spread * np.arange(5) - draws)
    divisive = [
        divisive_items(Survey(Rankings.from_order_array(orders, range(5)))) for orders in surveys
    ]
    assert sum(map(bool, divisive)) <= 5


def test_a_rule_describes_a_segment_only_if_it_holds_on_other_people(planted):
    survey, people, taste = planted

    def rules(table):
        analysis = analyze(survey, respondents=table, segment_by="taste", segments=3)
        return analysis._answers.segments.rules

    assert rules(people[["town"]]) == []
    is_member = (taste == 0) & (np.arange(450) % 10 > 0)
    first = max(rules(people.assign(club=np.where(is_member, "yes", "no"))), key=lambda r: r.inside)
    assert [condition.column for condition in first.conditions] == ["club"]
    assert first.inside > 0.9 > 0.1 > first.outside


def test_new_people_get_an_order_but_no_segment_by_taste(planted):
    survey, people, _ = planted
    analysis = analyze(survey, respondents=people, segment_by="taste", segments=3)
    predicted = analysis.predict(respondents=people[:2])
    assert predicted["order"].notna().all()
    assert predicted["segment"].isna().all()


def test_segments_by_covariates_need_some(planted):
    with pytest.raises(RankwrightError, match="--segment-by taste"):
        analyze(planted[0], segment_by="covariates")


def test_own_scores_follow_each_persons_taste(planted):
    survey, _, taste = planted
    table = analyze(survey).individuals
    assert list(table) == ["respondent", "item", "score", "se"]
    scores = table.pivot(index="respondent", columns="item", values="score").loc[survey.index]
    assert np.corrcoef(scores.to_numpy().ravel(), TASTES[taste].ravel())[0, 1] > 0.85


def test_the_scale_of_sampling_weights_changes_no_own_score(planted):
    survey = planted[0][:60]
    weights = np.linspace(0.5, 2, 60)
    small, large = (
        analyze(survey.assign(weight=weights * k), weight="weight").individuals for k in (1, 1000.5)
    )
    pd.testing.assert_frame_equal(small, large, atol=2e-4)


@pytest.mark.parametrize(("name", "most_wrong"), [("orders_a", 0.262), ("orders_b", 0.270)])
def test_own_scores_predict_hidden_sushi(outside_data, name, most_wrong):
    orders = getattr(read_sushi(outside_data / "sushi"), name)
    hidden = individuals.hide_items(orders, np.random.default_rng(0))
    assert hidden.share_wrong(individuals.own_scores(hidden.shown, 1)) <= most_wrong
    assert hidden.share_wrong(individuals.consensus_scores(hidden.shown)) > 0.33


def test_segments_predict_hidden_items_where_each_saw_few_of_many():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=40) + rng.normal(size=(2, 40))[np.arange(600) % 2]
    shown = rng.random(scores.shape).argsort(axis=1)[:, :10]
    utilities = np.take_along_axis(scores, shown, 1) + rng.gumbel(size=shown.shape)
    hidden = individuals.hide_items(np.take_along_axis(shown, np.argsort(-utilities), 1), rng)
    by_segments = hidden.share_wrong(individuals.segment_scores(hidden.shown, 1))
    assert by_segments < hidden.share_wrong(individuals.consensus_scores(hidden.shown)) - 0.02


def test_each_towns_mean_ranks_and_the_tests_of_both_columns(need):
    analysis = need("two-groups", by=["town", "shift"])
    towns = analysis.groups.query("column == 'town'")
    means = towns.pivot(index="group", columns="item", values="mean_rank")
    expected = [[1.167, 2.5, 3, 3.333], [3.833, 2, 2.167, 2]]
    assert means.to_numpy() == pytest.approx(np.array(expected), abs=1e-3)
    assert set(towns["respondents"]) == {6}
    tests = analysis.tests.query("model == 'groups'").set_index("column")
    assert tests["p_holm"]["town"] < 0.02
    assert tests["p"]["shift"] > 0.5


def test_a_groups_results_are_those_of_its_rankings_alone(planted):
    survey, people, _ = planted
    groups = analyze(survey, respondents=people, by=["town"]).groups
    columns = ["item", "place", "score", "se", "mean_rank"]
    north = groups[groups["group"] == "n"].reset_index(drop=True)
    alone = analyze(survey[people["town"] == "n"]).items
    pd.testing.assert_frame_equal(north[columns], alone[columns], check_dtype=False)


def test_a_column_with_too_many_values_gives_no_groups(planted):
    survey, people, _ = planted
    with pytest.raises(RankwrightError, match="into bands"):
        analyze(survey, respondents=people, by=["age"])
