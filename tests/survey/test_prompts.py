"""Rankings on one prompt are not independent, and every error and test must allow for that."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rankwright import Rankings
from rankwright.fitting.covariance import covariance_of_scores
from rankwright.fitting.estimation import fit_scores
from rankwright.rankings.clustering import Clustering
from rankwright.survey.drivers import covariates
from rankwright.survey.subjects import Items
from rankwright_validation.calibration.simulate import answers_to

MODELS = np.array(["ash", "elm", "fir", "oak"])
N_DUELS, N_PROMPTS = 1600, 40
JUDGES = {"no judge": None, "one judge": 1, "crossed judges": 20}


def duels(rng, judges=None, by_judge=0.0, by_prompt=1.0):
    """Models that are equal on average. Each prompt favours some of them, and one side."""
    prompt, judge = rng.integers(N_PROMPTS, size=N_DUELS), rng.integers(judges or 1, size=N_DUELS)
    sides = rng.random((N_DUELS, 4)).argsort(axis=1)[:, :2]
    utilities = by_prompt * rng.normal(size=(N_PROMPTS, 4))[prompt[:, None], sides]
    utilities += by_judge * rng.normal(size=(judges or 1, 4))[judge[:, None], sides]
    utilities[:, 0] += by_prompt * rng.normal(size=N_PROMPTS)[prompt]
    is_first = (utilities + rng.gumbel(size=sides.shape)).argmax(axis=1) == 0
    table = pd.DataFrame(MODELS[sides], columns=["model_a", "model_b"]).assign(
        winner=np.where(is_first, "model_a", "model_b"),
        prompt=prompt,
        topic=np.where(prompt % 2, "code", "prose"),
    )
    return table.assign(judge=[f"judge {number}" for number in judge]) if judges else table


def z_values(answers):
    """Return statistics that are standard normal if the errors are right, as all the truth is 0."""
    items, pairs = answers.consensus.items, answers.head_to_head.pairs
    effects, sides = answers.covariates.effects, answers.position.effects
    differences = answers.groups.differences
    return {
        "scores": items["score"] / items["se"],
        "pairs": (pairs["observed"] - 0.5)
        * 3.92
        / (pairs["observed_high"] - pairs["observed_low"]),
        "effects": effects["estimate"] / effects["se"],
        "side": sides["estimate"] / sides["se"],
        "differences": differences["difference"] / differences["se"],
    }


@pytest.mark.parametrize("judges", JUDGES.values(), ids=JUDGES)
def test_every_error_and_test_allows_for_prompts(judges):
    rng = np.random.default_rng(0)
    tables = [duels(rng, judges, by_judge=0.7 * (judges == 20)) for _ in range(10)]
    runs = [answers_to(table, by="topic", covariates=["topic"]) for table in tables]
    by_run = list(map(z_values, runs))
    for name in by_run[0]:
        size = np.sqrt(np.mean(np.concatenate([run[name] for run in by_run]) ** 2))
        assert 0.5 < size < 1.5, name  # about 2.3 without the prompts
    for p_values in (
        [run.preference.p for run in runs],
        [run.covariates.tests["p"].item() for run in runs],
        [run.groups.tests["p"].item() for run in runs],
    ):
        assert np.sum(np.less(p_values, 0.05)) <= 2


def test_the_same_surveys_mislead_if_the_prompts_are_not_known():
    rng = np.random.default_rng(0)
    runs = [answers_to(duels(rng).drop(columns="prompt"), covariates=["topic"]) for _ in range(10)]
    assert sum(run.preference.p < 0.05 for run in runs) > 2
    assert sum(run.covariates.tests["p"].item() < 0.05 for run in runs) > 2


def test_the_light_test_of_a_covariate_allows_for_prompts(monkeypatch):
    monkeypatch.setattr(Items, "most_effects", 5)
    rng = np.random.default_rng(0)
    runs = [answers_to(duels(rng, 20), covariates=["topic"]) for _ in range(10)]
    p_values = [covariates.column_tests(run.survey, 0)["p"].item() for run in runs]
    assert np.sum(np.less(p_values, 0.05)) <= 2


def test_crossed_judges_and_prompts_both_add_to_the_error():
    rankings = answers_to(duels(np.random.default_rng(1), 20, by_judge=0.7)).survey.rankings
    by_judge = replace(rankings, prompts=rankings.prompts[:0])
    by_prompt = replace(rankings, respondents=np.arange(N_DUELS))
    both, *each = (
        covariance_of_scores(some, fit_scores(some)).errors.mean()
        for some in (rankings, by_judge, by_prompt)
    )
    assert 1.1 * max(each) < both < np.hypot(*each)


@pytest.mark.parametrize(
    ("judges", "prompts", "units"),
    [
        ([0, 0, 1, 1], [0, 1, 2, 3], [2]),
        ([0, 1, 2, 3], [7, 7, 9, 9], [2]),
        ([0, 0, 0, 0], [0, 0, 1, 2], [3]),
        ([0, 1, 2, 3], [5, 5, 5, 5], [4]),
        ([0, 0, 1, 1], [0, 1, 0, 1], [2, 2, 4]),
    ],
)
def test_only_crossed_judges_and_prompts_are_clustered_two_ways(judges, prompts, units):
    rankings = Rankings.from_orders([["a", "b"]] * 4, respondents=judges)
    clustering = Clustering.of(replace(rankings, prompts=np.array(prompts)))
    assert [len(division.copies) for division in clustering.divisions] == units


def test_forty_prompts_that_were_each_judged_forty_times():
    path = Path(os.environ.get("RANKWRIGHT_TEST_DATA", "")) / "markets/reused-prompts.csv"
    if not path.exists():
        pytest.skip("needs RANKWRIGHT_TEST_DATA")
    answers = answers_to(pd.read_csv(path).rename(columns={"prompt_id": "prompt"}))
    assert answers.consensus.items["se"].mean() == pytest.approx(0.13, abs=0.02)
