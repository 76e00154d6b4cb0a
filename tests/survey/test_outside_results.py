"""Against other packages, and against results published for real surveys."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import proportion_confint

from rankwright import Rankings, analyze
from rankwright.papers.sushi import read_sushi


@pytest.fixture
def surveys(outside_data):
    return outside_data / "surveys"


@pytest.fixture
def expected(surveys):
    return json.loads((surveys / "expected.json").read_text())


@pytest.mark.parametrize("name", ["nascar83", "beans", "beans_with_local"])
def test_real_surveys_match_choix(surveys, expected, name):
    theirs = expected[name]
    analysis = analyze(surveys / theirs["file"], unranked="not-shown", segments=1)
    scores = analysis.items.set_index("item")["score"]
    relative = (scores - scores[theirs["reference"]]).to_dict()
    assert relative == pytest.approx(theirs["choix"]["log_worth"], abs=1e-4)
    log_likelihood = analysis.summary["log_likelihood"]["consensus"]
    assert log_likelihood == pytest.approx(theirs["choix"]["loglik"], abs=1e-4)


def test_drivers_who_only_came_last_are_named(surveys, expected):
    summary = analyze(surveys / "nascar_rankings.csv", unranked="not-shown", segments=1).summary
    assert sorted(summary["never_won"]) == expected["nascar87"]["no_finite_mle_because_always_last"]
    assert summary["weak_prior"]


def test_salad_matches_mlogit_and_places_the_new_dressings(surveys, expected):
    salad = expected["salad"]
    items = surveys / "salad_items.csv"
    analysis = analyze(surveys / "salad_rankings.csv", items=items, segments=1)
    effects, mlogit = analysis.effects.set_index("term"), salad["mlogit_attributes"]
    assert effects["estimate"].to_dict() == pytest.approx(mlogit["coef"], abs=1e-4)
    assert effects["se_model"].to_dict() == pytest.approx(mlogit["se"], abs=1e-4)
    log_likelihoods = analysis.summary["log_likelihood"]
    assert log_likelihoods["attributes"] == pytest.approx(mlogit["loglik"], abs=1e-4)
    free = salad["free_worths"]["choix"]
    assert log_likelihoods["consensus"] == pytest.approx(free["loglik"], abs=1e-4)
    placed = analysis.predict(items=surveys / "salad_new_items.csv").set_index("item")
    # The published worths of the four known dressings sum to 1.
    log_worths = placed["score"] - np.logaddexp.reduce(analysis.items["attribute_score"].to_numpy())
    published = salad["published_attributes"]["new_item_log_worth"]
    assert log_worths.to_dict() == pytest.approx(published, abs=1e-3)


def test_the_sentence_on_sushi_quotes_the_count_and_warns_of_the_model(outside_data):
    ranks = read_sushi(outside_data / "sushi").orders_a.argsort(axis=1) + 1
    analysis = analyze(Rankings.from_ranks(ranks), segments=1)
    first, second = map(int, analysis.items["item"][:2])
    counted = np.mean(ranks[:, first] < ranks[:, second])
    findings = {line["kind"]: line["text"] for line in analysis.summary["findings"]}
    assert f", {counted:.0%} put " in findings["winner"]
    assert "74%" in findings["winner"]
    assert "misfit" in findings


def test_covariate_effects_match_a_conditional_logit(ranked):
    rng, n_people = np.random.default_rng(0), 80
    age, price = rng.normal(40, 10, (n_people, 1)), rng.normal(5, 2, (n_people, 3))
    ranks = ranked((age - 40) * [0.05, 0, -0.05] - 0.3 * price + [0.5, 0, 0]).to_numpy()
    person, item = np.indices(ranks.shape).reshape(2, -1)
    long = pd.DataFrame({"respondent": person, "item": np.array(list("abc"))[item]})
    long = long.assign(rank=ranks.ravel(), price=price.ravel(), age=age[person, 0])
    analysis = analyze(long, varying=["price"], covariates=["age"])

    choices = pd.concat(long[long["rank"] >= place].assign(place=place) for place in (1, 2))
    centred = np.array([[1, 0], [0, 1], [-1, -1]])[choices["item"].map("abc".index)]
    design = np.column_stack([centred, centred * choices[["age"]].to_numpy(), choices["price"]])
    sets = (2 * choices["respondent"] + choices["place"]).to_numpy()
    chosen = (choices["rank"] == choices["place"]).to_numpy(int)
    logit = ConditionalLogit(chosen, design, groups=sets).fit(method="newton")

    ours = analysis.effects.query("item != 'c'")
    assert ours["term"].tolist() == ["age", "age", "price"]
    assert ours["estimate"].tolist() == pytest.approx(logit.params[2:], abs=1e-5)
    assert ours["se_model"].tolist() == pytest.approx(logit.bse[2:], rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_overall_test_is_friedmans_with_ties(ranked, seed):
    ranks = ranked([0.3, 0, 0, -0.2, 0], 25, seed).clip(2, 4)
    ours = analyze(Rankings.from_ranks(ranks)).tests.iloc[0]
    theirs = stats.friedmanchisquare(*ranks.to_numpy().T)
    assert (ours["statistic"], ours["p"]) == pytest.approx(tuple(theirs))


def test_counted_shares_have_wilsons_interval_and_the_binomial_test(ranked):
    ranks = ranked([0.4, 0, -0.4], 50)
    for pair in analyze(ranks).pairs.itertuples():
        wins = int((ranks[pair.item] < ranks[pair.other]).sum())
        interval = proportion_confint(wins, 50, method="wilson")
        assert (pair.observed_low, pair.observed_high) == pytest.approx(interval)
        assert pair.observed_p == pytest.approx(stats.binomtest(wins, 50).pvalue)


def test_with_many_people_an_attribute_is_tested_as_in_a_regression_of_the_scores(ranked):
    rng = np.random.default_rng(0)
    items = pd.DataFrame(rng.normal(size=(10, 2)), list("ABCDEFGHIJ"), ["size", "idle"])
    analysis = analyze(ranked(0.3 * items["size"] + rng.normal(0, 0.4, 10), 20_000), items=items)
    scores = analysis.items.set_index("item")["score"][items.index]
    theirs = OLS(scores, items.assign(constant=1)).fit()
    assert analysis.tests["p"][1:].tolist() == pytest.approx(theirs.pvalues[:2].tolist(), rel=0.01)


def test_a_real_maxdiff_survey_is_analysed_with_no_option(outside_data):
    analysis = analyze(outside_data / "maxdiff/issues_maxdiff.csv")
    abortion = analysis.counts.set_index("item").loc["abortion"]
    assert abortion[["shown", "best", "worst"]].tolist() == [1400, 302, 352]
    assert (analysis.counts["best"].sum(), len(analysis.items)) == (4550, 13)
    assert (analysis.items["se"] > 1.1 * analysis.items["se_model"]).all()
