"""A quick part of the calibration target. Its bounds allow for the few runs."""

import pandas as pd
import pytest
from scipy.stats import binom

from rankwright.survey.findings.wording import Finding, Text
from rankwright_validation.calibration import decisions, markets, measure, sentences, truth
from rankwright_validation.calibration.designs import DESIGNS
from rankwright_validation.calibration.figures import (
    calibration_figure,
    decisions_figure,
    markets_figure,
)

RUNS = 20


@pytest.fixture(autouse=True)
def small_population(monkeypatch):
    monkeypatch.setattr(truth, "POPULATION_RANKINGS", 20_000)
    monkeypatch.setattr(truth, "LEAST_POPULATION", 2000)
    monkeypatch.setattr(truth, "POPULATION", 10_000)


def most_false_findings(runs):
    """The share that a test at 5% exceeds once in a thousand times."""
    return binom.ppf(0.999, runs, 0.05) / runs


def measured(name, runs=RUNS):
    return measure.calibrate(name, range(runs), seed=1).set_index("measure")["value"]


@pytest.mark.parametrize(
    ("name", "model_fails"),
    [
        ("three-tiers", False),
        ("population-weights", False),
        ("own-tastes", True),
        ("attribute", False),
        ("thirty-rare", False),
    ],
)
def test_intervals_cover_and_idle_columns_are_not_found(name, model_fails):
    values = measured(name)
    assert 0.9 <= values[measure.SCORE_COVERAGE] <= 0.99
    assert values[measure.OBSERVED_COVERAGE] >= 0.9
    assert values[measure.EFFECT_COVERAGE] >= 0.88
    assert values[measure.FALSE_COLUMN] <= most_false_findings(RUNS)
    assert (values[measure.MODEL_COVERAGE] < 0.8) == model_fails
    assert values.filter(like=sentences.FALSE).max() <= most_false_findings(RUNS)
    if DESIGNS[name].tiers:
        assert values[measure.SCALE] == pytest.approx(1, abs=0.03)


def test_a_real_effect_is_found_and_noise_gives_no_order():
    assert measured("real-effect")[measure.POWER] >= 0.8
    assert measured("noise")[measure.FALSE_ORDER] <= most_false_findings(RUNS)


def test_the_intervals_of_decisions_cover_where_people_fall_into_camps():
    table = measure.calibrate("decisions-choices", range(4), seed=1)
    values = table.set_index("measure")["value"]
    assert 0.92 <= values[decisions.OWN_COVERAGE] <= 0.99
    assert min(values[decisions.SHARE_COVERAGE], values[decisions.REACH_COVERAGE]) >= 0.75
    assert values[decisions.DIFFERENCE] == 1
    (label,) = decisions_figure(table).axes[0].get_yticklabels()
    assert label.get_text() == "Choices in camps"


def test_the_intervals_of_a_market_cover_where_price_effects_are_skewed():
    table = measure.calibrate("products-skewed", range(3), seed=1)
    values = table.set_index("measure")["value"]
    assert values.filter(like="coverage").min() >= 0.75
    assert 0.92 <= values[markets.OWN_COVERAGE] <= 0.98
    assert len(markets_figure(table).axes[0].get_yticklabels()) == 1


@pytest.mark.parametrize(
    ("kind", "true", "false"),
    [
        ("winner", {"item": "item 000"}, {"item": "item 001"}),
        ("last", {"item": "item 005", "without": ["item 006"]}, {"item": "item 005"}),
        ("majority winner", {"item": "item 000"}, {"item": "item 003"}),
        (
            "disputed winner",
            {"item": "item 003", "other": "item 002"},
            {"item": "item 000", "other": "item 003"},
        ),
        (
            "groups differ",
            {"column": "coin", "favourites": {"tails": "item 000"}},
            {"column": "coin", "favourites": {"tails": "item 001"}},
        ),
        (
            "covariate effect",
            {"column": "coin", "effect": {"item": "item 001", "level": "tails", "estimate": -1}},
            {"column": "coin", "effect": {"item": "item 002", "level": "tails", "estimate": -1}},
        ),
    ],
)
def test_a_false_sentence_is_told_from_a_true_one(kind, true, false):
    design = DESIGNS["real-effect"]
    known = truth.find_truth(design, seed=1)
    for about, is_false in ((true, 0), (false, 1)):
        judged = sentences.false_sentences([Finding(kind, Text(), about)], design, known)
        assert judged[sentences.FALSE + kind] == sum(judged.values()) == is_false


def test_the_figure_has_a_row_for_each_survey():
    names = ["thirty-people", "waves", "price"]
    table = pd.concat(measure.calibrate(name, range(2), seed=1) for name in names)
    labels = calibration_figure(table).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == [DESIGNS[name].title for name in names]
