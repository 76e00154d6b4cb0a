from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rankwright.experiments.datasets import Request
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.methods import build
from rankwright.experiments.protocol import Protocol
from rankwright.label_ranking.linear.lin_plackett_luce import LinearPlackettLuce
from rankwright.papers.grbovic2012 import generator, sushi_a
from rankwright.papers.grbovic2012.choices import CHOICES
from rankwright.papers.grbovic2012.open_choice import Variant
from rankwright.papers.grbovic2012.protocol import RankerTasks
from rankwright.papers.grbovic2012.sensitivity import other_readings, sensitivity
from rankwright.papers.sushi import read_sushi
from rankwright.rankings.distances import kendall_loss
from rankwright.registry import DATASETS, LABEL_RANKING
from rankwright.workflow.config import load_settings
from rankwright.workflow.plan import Plan


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_every_other_reading_departs_from_the_main_run(choice):
    for method in choice.methods:
        assert choice.task in LABEL_RANKING[method].tasks
        used = build(LABEL_RANKING[method]).get_params()
        for variant in choice.others.values():
            assert variant != Variant()
            assert all(used[key] != value for key, value in variant.options.items())


def test_readings_share_the_main_runs_folds():
    data = generator.load(Request("checker", "slides", seed=3))
    fold_maker = FoldMaker("checker", [data.as_problem()], Protocol(repeats=2, folds=2), seed=3)
    name = "naive-Kmeans"
    run = RankerTasks(fold_maker, name, LABEL_RANKING[name], {"n_clusters": 3})
    readings = {"the same": Variant(data="slides"), "coarse": Variant(data="2x2")}
    choice = replace(CHOICES["board"], others=readings)
    losses = other_readings(choice, run, DATASETS["checker"].target, "").groupby("reading")["loss"]
    assert losses.get_group("the same").tolist() == [
        line.loss for line in run.losses(fold_maker.steps()[:2])
    ]
    assert losses.mean()["coarse"] < losses.mean()["the same"] - 0.1


def test_the_figures_of_a_choice():
    choice = CHOICES["intercept"].within(["Lin-PL"], ["iris", "sushi"])
    folds = {
        "method": "Lin-PL",
        "task": "prediction",
        "repeat": 0,
        "dataset": ["iris", "sushi"] * 2,
    }
    main = pd.DataFrame({**folds, "missing": [0, 0, 0.3, 0.3], "loss": [0.1, 0.3, 0.9, 0.9]})
    others = pd.DataFrame({**folds, "reading": "none", "loss": [0.1, 0.4, 0.3, 0.6]})
    printed = {"table": "prediction", "method": "Lin-PL", "missing": 0, "loss": [0.2, 0.2]}
    published = pd.DataFrame({**printed, "dataset": ["iris", "sushi"]})
    lines = sensitivity("paper", choice, main, others, published)
    assert lines["used"].tolist() == [True, False] * 3
    assert lines["value"].tolist() == pytest.approx([0.2, 0.35, 0.3, 0.5, 0.1, 0.15])
    assert lines["figure"][2] == "Lin-PL, prediction, 0% missing: loss on sushi"


def test_a_target_runs_the_choices_that_it_has_the_data_for(root):
    plan = Plan(load_settings(root / "config", {}))
    assert list(plan.ranker_choices(full=False)) == ["board"]
    assert plan.ranker_choices(full=True) == CHOICES


def test_a_reading_that_the_config_sets_is_the_one_marked_as_used(root):
    changes = {"board": "2x2", "intercept": False, "n_clusters": 30, "reading": "ranks"}
    given = {"label_ranking": changes, "ordering": {"ties": "mean"}}
    plan = Plan(load_settings(root / "config", given))
    choices = plan.ranker_choices(full=True) | plan.ordering_choices(full=True)
    used = [choices[name].used for name in ("board", "intercept", "clusters", "biology", "ties")]
    assert used == ["2 × 2 squares", "none", "30", "ranks", "shared mean ranks"]
    assert choices["board"].others["4 × 4 squares"] == Variant(data="4x4")
    assert plan.offered("Lin-PL", "iris") == {"intercept": False}
    assert plan.ordering_entry("TR").options == {"ties": "mean"}
    assert {job.reading for job in plan.ranker_jobs(full=True) if job.method == "MM-PL"} == {
        "ranks"
    }


def test_sushis_places_are_categories(outside_data):
    people = read_sushi(outside_data / "sushi").respondents
    features = sushi_a.load(Request("sushi", "slides", outside_data / "sushi")).features
    amounts = [column for column in features.T if len(np.unique(column)) > 2]
    assert np.array_equal(amounts, people[["age", "seconds"]].T)
    in_tokyo = people["now_prefecture"] == 13
    assert any(np.array_equal(column, in_tokyo) for column in features.T)


def test_without_an_intercept_a_linear_model_misses_what_everybody_prefers():
    features = np.random.default_rng(0).normal(size=(200, 2))
    ranks = np.tile([2, 3, 1], (200, 1))
    assert LinearPlackettLuce().fit(features, ranks).score(features, ranks) == 1
    assert LinearPlackettLuce(intercept=False).fit(features, ranks).score(features, ranks) < 0.3


def test_the_slides_own_centre_for_sushi_loses_as_little_as_ours(outside_data):
    ranks = sushi_a.load(Request("sushi", "slides", str(outside_data / "sushi"))).ranks
    printed = np.argsort([8, 3, 6, 1, 2, 9, 5, 4, 7, 10]) + 1
    assert kendall_loss(ranks, np.tile(printed, (len(ranks), 1))) == pytest.approx(0.343, abs=0.001)
