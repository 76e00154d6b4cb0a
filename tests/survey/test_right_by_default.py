"""Surveys on which a confident sentence is easily wrong."""

import numpy as np
import pandas as pd
import pytest

from rankwright import RankwrightError, analyze
from rankwright.arrays import stream
from rankwright.survey.comparison import Comparison
from rankwright.survey.findings.order import on_the_consensus
from rankwright.survey.findings.people import on_methods
from rankwright.survey.individuals import tastes
from rankwright.survey.offers import completions
from rankwright.survey.privacy.results import Results
from rankwright.survey.subjects import Items
from rankwright_validation.calibration.designs import DESIGNS, Design
from rankwright_validation.calibration.simulate import analysed, answers_to, simulate
from rankwright_validation.calibration.truth import find_truth

PLACES = ["Rank 1", "Rank 2", "Rank 3"]


def by_kind(analysis):
    return {finding["kind"]: finding["text"] for finding in analysis.summary["findings"]}


def top_three(rng, scores, people):
    order = np.argsort(-(scores + rng.gumbel(size=(people, len(scores)))), axis=1)
    return pd.DataFrame(np.array(list("ABCDEFGHIJKLMNOPQRST"))[order[:, :3]], columns=PLACES)


def test_first_choices_are_counted_on_everybody_however_rows_are_counted(monkeypatch):
    monkeypatch.setattr(completions, "MOST_DRAWN", 100_000)
    monkeypatch.setattr(completions, "POPULATION_WORK", 1_000_000)
    monkeypatch.setattr(tastes, "POPULATION_WORK", 2_000_000)
    voters = top_three(np.random.default_rng(0), np.linspace(2, 0, 20), 10_000)
    voters.iloc[:1000] = ["T", "S", "R"]
    counted = voters.value_counts().reset_index()
    analysis = analyze(counted, unranked="below")
    firsts = voters["Rank 1"].value_counts(normalize=True)
    shares = analysis.shares(list(firsts.index)).set_index("item")["share"]
    assert shares.to_dict() == pytest.approx(firsts.to_dict())
    best = analysis.menu(3).iloc[0]
    assert set(best["items"].split(" + ")) == set(firsts.index[:3])
    assert best["reach"] == pytest.approx(firsts.iloc[:3].sum())

    # Few name either of these, so the model has to say the rest.
    pair = analysis.shares(["K", "T"]).set_index("item")
    truth = 0.9 / (1 + np.exp(-2 * 9 / 19))
    assert pair["share_low"]["K"] - 0.1 < truth < pair["share_high"]["K"] + 0.1
    assert "open for" in analysis.shares(["K", "T"]).attrs["notes"][0]


def test_waves_are_compared_on_the_items_that_they_share(need):
    analysis = need("tracker", unranked="not-shown", by="wave", segments=1)
    assert "Same day" not in by_kind(analysis)["groups differ"]
    groups = analysis.groups
    scores = groups.pivot_table(index="item", columns="group", values="score")
    changes = (scores["autumn"] - scores["spring"]).dropna().to_dict()
    expected = {"Delivery": 0.3944, "Price": -0.0755, "Quality": -0.1166, "Range": -0.1027}
    assert changes == pytest.approx(expected | {"Support": -0.0843, "Returns": -0.0153}, abs=1e-4)


def test_a_new_item_does_not_hide_a_change_in_an_old_one(need):
    analysis = need("tracker", unranked="not-shown", covariates="wave", segments=2)
    effects = analysis.effects.set_index("item")
    assert "Same day" not in effects.index
    assert abs(effects["estimate"]["Delivery"]) == pytest.approx(0.3944, abs=1e-3)
    assert effects["se"].max() < 0.1
    assert "The clearest case: Delivery ranks" in by_kind(analysis)["covariate effect"]
    with_new_item = analysis.segment_scores.query("item == 'Same day'")
    assert (analysis.segment_scores["segment"].nunique(), len(with_new_item)) == (2, 1)


def test_an_item_that_a_whole_wave_never_names_is_asked_about():
    rng = np.random.default_rng(0)
    scores = np.array([1, 0.5, 0, 0, -0.5, 1])
    waves = [top_three(rng, scores[:5], 300), top_three(rng, scores, 300)]
    survey = pd.concat(waves, ignore_index=True).assign(wave=np.repeat(["spring", "autumn"], 300))
    with pytest.raises(RankwrightError, match="'wave' is 'spring' names 'F'") as refusal:
        analyze(survey, unranked="below", by="wave")
    not_offered, passed_over = (
        analyze(survey, unranked="below", by="wave", **piece.options)
        for piece in refusal.value.advice
    )
    assert not_offered.tests["p"].iloc[-1] > 0.05 > 1e-20 > passed_over.tests["p"].iloc[-1]
    assert "F" not in set(not_offered.groups.query("group == 'spring'")["item"])
    assert not_offered.items.set_index("item")["score"]["F"] == pytest.approx(2 / 3, abs=0.2)


@pytest.mark.parametrize("name", ["sparse-duels", "few-duels"])
def test_one_lost_duel_disputes_no_leader(name):
    surveys = (analysed(simulate(DESIGNS[name], stream(run, name))) for run in range(8))
    assert all(
        next(on_the_consensus(Results(steps))).kind != "disputed winner" for steps in surveys
    )


def test_a_menu_of_sparse_maxdiff_is_told_without_its_luck():
    design = Design("sparse", people=100, items=100, rankings_each=6, shown=4, tiers=(1, 2, 1))
    truth = find_truth(design, 0)
    excesses = []
    for run in range(2):
        table, options, *_ = simulate(design, stream(run, "sparse"))
        for best in analyze(table, seed=0, **options).menus.query("menu == 'best'").itertuples():
            reach = truth.reach(best.items.split(" + "), 3)
            assert best.reach_low <= reach <= best.reach_high
            assert not best.clear
            excesses.append(best.reach - reach)
    assert np.mean(excesses) < 0.05


def test_an_item_that_one_person_saw_heads_nothing(ranked):
    survey = ranked([1, 0.5, 0, -1, 0], 60).astype(float)
    survey["E"] = [0.5] + [np.nan] * 59
    analysis = analyze(survey, unranked="not-shown", best="lowest", segments=1)
    findings = by_kind(analysis)
    assert analysis.items["item"][0] == "E"
    assert analysis.findings[0].count("E") == 0
    assert findings["too little seen"].startswith("E was seen by too few people to be judged (1)")
    assert not any("E" in items for items in [*analysis.menus["items"], *analysis.menu(2)["items"]])
    with pytest.raises(RankwrightError, match="Too few people saw 'E'"):
        analysis.shares(["A", "E"])


def test_a_code_for_no_answer_is_no_category_and_the_commonest_is_the_reference(ranked):
    towns = ["-99"] * 3 + ["Ayr"] * 40 + ["Ely"] * 77
    survey = ranked(np.outer([town == "Ayr" for town in towns], [2, 0, -2])).assign(town=towns)
    analysis = analyze(survey, covariates="town", segments=1)
    assert set(analysis.effects["term"]) == {"town=Ayr"}
    assert "is Ayr than where it is Ely" in by_kind(analysis)["covariate effect"]


def test_columns_past_the_limit_on_coefficients_are_tested(ranked, monkeypatch):
    monkeypatch.setattr(Items, "most_effects", 20)
    p_values = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        region = rng.integers(6, size=240)
        scores = np.linspace(1, -1, 8) + np.outer(region % 2, np.eye(8)[2] - np.eye(8)[5])
        proxy = np.where(rng.random(240) < 0.6, region, rng.integers(6, size=240))
        survey = ranked(scores, seed=seed).assign(region=region, proxy=proxy)
        names = ["region", "proxy"]
        by = {"by": "region"} if seed == 0 else {}
        tests = analyze(
            survey, covariates=names, categorical=names, columns=list("ABCDEFGH"), **by
        ).tests
        assert list(tests["column"][1:]) == names + list(by.values())
        p_values.append(tests["p"][1:3].tolist())
    rejection_rates = np.mean(np.array(p_values) < 0.05, axis=0)
    assert rejection_rates[0] >= 0.8 and rejection_rates[1] <= 0.15


def test_a_share_of_the_items_shown_is_not_called_first(fixtures, need):
    maxdiff = analyze(fixtures / "cases/maxdiff-row-a-task.csv").items
    assert maxdiff[["first", "top3", "last"]].isna().all(axis=None)
    assert maxdiff["first_of_shown"].sum() > 1
    whole = need("menu-reach").items
    assert whole["first"].tolist() == whole["first_of_shown"].tolist()


@pytest.mark.parametrize(("gain", "kind"), [(0.0004, "no better method"), (0.01, "better method")])
def test_a_better_method_has_a_lead_that_shows(ranked, gain, kind):
    methods = {"method": ["Kemeny", "Consensus"], "uses": "rankings", "p": [1e-4, 1]}
    methods |= {"loss": [0.33 - gain, 0.33], "difference": [-gain, 0]}
    answers = answers_to(ranked([2, 0, -2], 30))
    answers.comparison = Comparison(pd.DataFrame(methods), 100)
    (finding,) = on_methods(Results(answers))
    assert finding.kind == kind


def test_people_who_see_other_prices_do_not_differ_in_taste(need):
    findings = by_kind(need("one-taste-prices", varying="price"))
    assert {"people alike", "one segment"} <= findings.keys()
