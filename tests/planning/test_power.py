import re
import shlex

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.special import ndtr, softmax

import rankwright
from rankwright import RankwrightError
from rankwright.arrays import stream
from rankwright.cli import main
from rankwright.planning import sample_size
from rankwright.planning.curves import PowerCurves
from rankwright.planning.study import plan_study
from rankwright.survey.products.market import load_market
from rankwright_validation.calibration import power as apart

ITEMS = rankwright.design(apart.SCORES["item"], tasks=9, versions=3)
PRODUCTS = rankwright.design(attributes=apart.ATTRIBUTES, versions=3, none=True)


@pytest.fixture
def few_surveys(monkeypatch):
    monkeypatch.setattr(sample_size, "surveys_at", lambda size, _: 3)
    monkeypatch.setattr(sample_size, "simulated_sizes", lambda _: [40, 150])
    monkeypatch.setattr(sample_size, "PEOPLE_FOR_LIMIT", 20_000)


def test_people_with_one_taste_pick_by_the_logit():
    study = plan_study(PRODUCTS, apart.PARTWORTHS.assign(sd=0))
    answers = study.simulate(30_000, stream(1)).query("version == 2 and task == 5")
    columns = apart._product_columns(PRODUCTS.query("version == 2 and task == 5"))
    shares = answers["best"].value_counts(normalize=True).sort_index()
    assert shares.tolist() == pytest.approx(softmax(columns @ apart.PARTWORTHS["mean"]), abs=0.015)


def test_an_sd_means_what_it_does_in_partworths_csv():
    root = plan_study(PRODUCTS, apart.PARTWORTHS).effects.root[:3]
    assert np.linalg.norm(root - root.mean(axis=0), axis=1) == pytest.approx([0.8] * 3)


@pytest.mark.parametrize(("bias", "spread"), [(0, 1), (6, 0.8)])
def test_the_curves_recover_the_power_of_a_known_estimator(bias, spread):
    """Its se is 2 / √n. At 30 people it is too large by `bias` / 30, and varies by `spread` se."""
    rng = stream(1, bias)
    limits = pd.Series([0, 0.2, -0.4, 0.5, 0.7, -0.9, 3])

    def moments(n):
        return (1 + bias / n) * limits * n**0.5 / 2, 1 - (1 - spread) * (30 / n) ** 0.5

    runs = []
    for n in (30, 100, 300):
        mean, sd = moments(n)
        for noise in rng.normal(size=(60, len(limits))):
            cells = {
                "value": (mean + sd * noise) * 2 / n**0.5,
                "se": 2 / n**0.5 * rng.lognormal(0, 0.01),
            }
            luck = (noise + rng.normal(0, 0.3, len(limits))) / n**0.5
            runs.append(pd.DataFrame(cells).assign(term=limits.index, respondents=n, luck=luck))
    curves = PowerCurves.fit(pd.concat(runs), limits)
    for n in (40, 200, 900):
        mean, sd = moments(n)
        expected = ndtr((mean - 1.96) / sd) + ndtr((-mean - 1.96) / sd)
        assert curves.power(np.array([n]))[0] == pytest.approx(expected, abs=0.03)
        assert curves.errors(np.array([n]))[0] == pytest.approx(2 / n**0.5, rel=0.01)


def test_the_errors_of_products_are_those_of_surveys_simulated_apart(few_surveys):
    table = rankwright.power(PRODUCTS, apart.PARTWORTHS, [150])
    assert list(table)[:5] == ["respondents", "attribute", "level", "se", "power"]
    table = table.set_axis(sample_size.names_in_table(table))
    answers = apart.made_up_answers(PRODUCTS, apart.PLANS["products"], 150, stream(2))
    found = rankwright.analyze(answers, design=PRODUCTS).estimates
    assert np.mean(table["se"][found.names] / found.errors) == pytest.approx(1, abs=0.15)
    assert table["effect"][["brand=Alder", "price"]].tolist() == pytest.approx(
        [0.45, -0.05], rel=0.05
    )


def test_the_check_sets_each_prediction_beside_its_surveys(few_surveys):
    table = apart.check_power("pairs", range(3), seed=9)
    assert table["runs"].tolist() == [3] * 24
    assert table["se"].tolist() == pytest.approx(table["observed_se"].tolist(), rel=0.25)


def test_a_pilot_gives_people_who_answer_as_its_own_did(tmp_path):
    answers = apart.made_up_answers(ITEMS, apart.PLANS["maxdiff"], 300, stream(3))
    pilot = rankwright.analyze(answers, design=ITEMS)
    for name in ("items", "individuals"):
        getattr(pilot, name).to_csv(tmp_path / f"{name}.csv", index=False)
    study = plan_study(ITEMS, pilot=tmp_path, answer="best-worst")
    again = study.analyse(study.simulate(4800, stream(4))).merge(pilot.items, on="item")
    assert again["value"].tolist() == pytest.approx(again["score"].tolist(), abs=0.07)
    assert (4 * again["se_x"]).tolist() == pytest.approx(again["se_y"].tolist(), rel=0.15)
    pilot.individuals[:24].to_csv(tmp_path / "individuals.csv", index=False)
    with pytest.raises(RankwrightError, match="at least 10 people"):
        plan_study(ITEMS, pilot=tmp_path)


def test_a_pilot_of_products_keeps_its_means_and_spreads(fixtures):
    market = load_market(fixtures / "market-v1")
    design = rankwright.design(attributes={own.name: own.shown for own in market.coding.attributes})
    effects = plan_study(design, pilot=fixtures / "market-v1").effects
    buyers = market.buyers() @ market.coding.partworths().T
    assert effects.mean == pytest.approx(buyers.mean(axis=0))
    assert np.linalg.norm(effects.root, axis=1) == pytest.approx(buyers.std(axis=0), rel=1e-4)


@pytest.mark.parametrize(
    ("needed", "sentence"),
    [
        ([50, 180, 90], "Ask 180 people: each of the 3 scores .* hardest to find is 'b'"),
        ([50, 900, 90], "Ask 90 people to give 2 of the 3 scores .*; 'b' would need 900."),
        ([500, 900, np.nan], "Ask 500 people to give 1 of .*; 'b', 'c' would need 900 or more"),
        ([50, 60, np.nan], "Ask 60 people .*; 'c' would not be found even by 20,000"),
        ([np.nan] * 3, "Look for larger effects"),
    ],
)
def test_the_sentence(needed, sentence):
    table = pd.DataFrame({"respondents": 200, "item": list("abc"), "needed": needed})
    assert re.match(sentence, sample_size.advice(table))


@pytest.mark.parametrize(
    ("design", "effects", "options", "message"),
    [
        (ITEMS, apart.SCORES[1:], {}, "has no item 'item A'"),
        (ITEMS, apart.SCORES.drop(columns="sd"), {}, "needs the columns item, score and sd"),
        (ITEMS, apart.SCORES.assign(sd=-1), {}, "row 0: the sd"),
        (ITEMS, apart.SCORES.assign(score=range(0, 120, 10)), {}, "110 apart"),
        (ITEMS[:-1], apart.SCORES, {}, "this task shows 3"),
        (ITEMS, apart.SCORES, {"sizes": [5]}, "from 10 to 20,000"),
        (ITEMS, None, {"pilot": "."}, "not a folder that `rankwright analyze` wrote"),
        (PRODUCTS, apart.PARTWORTHS[:-1], {}, "no attribute 'none'"),
        (PRODUCTS, apart.PARTWORTHS[3:], {}, "says nothing of the design's 'brand'"),
        (PRODUCTS, apart.PARTWORTHS.replace("Birch", "Brich"), {}, "no brand 'Brich'"),
        (PRODUCTS, apart.PARTWORTHS, {"answer": "rank"}, "people pick one"),
    ],
)
def test_effects_that_do_not_fit_the_design_are_refused(design, effects, options, message):
    with pytest.raises(RankwrightError, match=message):
        rankwright.power(design, effects, **options)


def test_the_docs_go_from_a_list_to_a_sample_size(root, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    page = (root / "docs/planning.md").read_text(encoding="utf-8").partition("## After the")[0]
    steps = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    for command, printed in steps:
        program, *words = shlex.split(command)
        if program == "cat":
            (tmp_path / words[0]).write_text(printed, encoding="utf-8")
        elif program == "rankwright":
            assert main(words + ["--cores", "1"] * (words[0] == "power")) == 0
            assert capfd.readouterr().out.split() == printed.split()
    table = pd.read_csv("plan/power.csv")
    assert list(table)[:4] == ["respondents", "item", "se", "power"]
    assert ((table["power"] >= 0.8) == (table["respondents"] >= table["needed"])).all()
    report = BeautifulSoup((tmp_path / "plan/report.html").read_bytes(), "html.parser")
    assert report.b.text == sample_size.advice(table)
