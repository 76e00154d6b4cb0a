"""A quick part of the calibration target. Its bounds allow for the few runs."""

import pandas as pd
import pytest

from rankwright.fitting import covariance, regression
from rankwright.survey.consensus import head_to_head
from rankwright.survey.findings.wording import Finding, Text
from rankwright_validation.calibration import decisions, measure, sentences, truth
from rankwright_validation.calibration.designs import DESIGNS
from rankwright_validation.calibration.figures import (
    calibration_figure,
    decisions_figure,
)
from rankwright_validation.calibration.tally import WORST, tally
from rankwright_validation.calibration.targets import misses

RUNS = 20
# Errors that are a third too small show within so many runs.
RUNS_OF_THE_GUARD = 40


@pytest.fixture(autouse=True)
def small_population(monkeypatch):
    monkeypatch.setattr(truth, "POPULATION_RANKINGS", 20_000)
    monkeypatch.setattr(truth, "LEAST_POPULATION", 2000)
    monkeypatch.setattr(truth, "POPULATION", 10_000)


def measured(name, runs=RUNS):
    """Return a design's measures, after checking that none misses its target."""
    table = measure.calibrate(name, range(runs), seed=1)
    assert misses(table)["measure"].tolist() == []
    return table.set_index("measure")["value"]


@pytest.mark.parametrize(
    ("name", "runs", "model_fails"),
    [
        ("three-tiers", RUNS, False),
        ("population-weights", RUNS, False),
        ("own-tastes", RUNS_OF_THE_GUARD, True),
        ("attribute", RUNS, False),
        ("thirty-rare", RUNS, False),
    ],
)
def test_intervals_cover_and_idle_columns_are_not_found(name, runs, model_fails):
    values = measured(name, runs)
    assert values[measure.SCORE_COVERAGE] <= 0.99
    assert (values[measure.MODEL_COVERAGE] < 0.8) == model_fails
    if DESIGNS[name].tiers:
        assert values[measure.SCALE] == pytest.approx(1, abs=0.03)


def test_that_test_fails_if_the_errors_are_a_third_too_small(monkeypatch):
    sandwich, observe_pairs = covariance.sandwich, head_to_head.observe_pairs

    def too_narrow(*arguments):
        return sandwich(*arguments).times((2 / 3) ** 2)

    def too_sure(*arguments):
        observed = observe_pairs(*arguments)
        return observed._replace(size=observed.size / (2 / 3) ** 2)

    monkeypatch.setattr(covariance, "sandwich", too_narrow)
    monkeypatch.setattr(regression, "sandwich", too_narrow)
    monkeypatch.setattr(head_to_head, "observe_pairs", too_sure)
    table = measure.calibrate("own-tastes", range(RUNS_OF_THE_GUARD), seed=1)
    assert set(misses(table)["measure"]) >= {
        measure.SCORE_COVERAGE,
        measure.SHARE_OF_100_COVERAGE,
        measure.OBSERVED_COVERAGE,
        measure.EFFECT_COVERAGE,
    }


def test_one_bad_term_or_one_often_false_sentence_is_a_miss():
    covered = [
        pd.Series({**dict.fromkeys("abcdefghi", True), "j": run % 4 > 0}) for run in range(100)
    ]
    runs = [
        {"coverage": each, sentences.FALSE + "winner": run < 15, sentences.FALSE + "last": run < 8}
        for run, each in enumerate(covered)
    ]
    missed = misses(tally(runs))["measure"].tolist()
    assert missed == [WORST + "coverage", sentences.FALSE + "winner"]


def test_a_real_effect_is_found_and_noise_gives_no_order():
    assert measured("real-effect")[measure.POWER] >= 0.8
    assert measure.FALSE_ORDER in measured("noise")


def test_a_false_letter_is_told_from_a_true_one():
    design = DESIGNS["large-effect"]
    items = [f"item {number:03}" for number in range(design.items)]
    groups = pd.DataFrame({"group": "heads", "letter": "A", "item": items, "share": 1, "above": ""})
    groups = pd.concat([groups, groups.assign(group="tails", letter="B")], ignore_index=True)
    for row, is_false in ((1, False), (0, True)):  # heads like item 001 more, at the others' cost
        marked = groups.assign(above=groups["above"].mask(groups.index == row, "B"))
        assert sentences.has_false_letter(marked, design) == is_false


def test_the_intervals_of_decisions_cover_where_people_fall_into_camps():
    table = measure.calibrate("decisions-choices", range(4), seed=1)
    values = table.set_index("measure")["value"]
    assert 0.92 <= values[decisions.OWN_COVERAGE] <= 0.99
    assert min(values[decisions.SHARE_COVERAGE], values[decisions.REACH_COVERAGE]) >= 0.75
    assert values[decisions.DIFFERENCE] == 1
    (label,) = decisions_figure(table).axes[0].get_yticklabels()
    assert label.get_text() == "Choices in camps"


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
