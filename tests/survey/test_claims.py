"""Camps, letters and leads are claimed only where the answers show them."""

import numpy as np
import pandas as pd
import pytest

from rankwright import Rankings, analyze
from rankwright.survey.findings.segments import on_segments
from rankwright.survey.privacy.results import Results
from rankwright_validation.calibration.simulate import answers_to

SLOPE = np.linspace(1, -1, 6)
ACROSS = np.roll(SLOPE, 2)


def tastes(shape, people, rng):
    quirks = rng.normal(size=(people, 6))
    along = {
        "normal": 2 * rng.normal(size=people),
        "skewed": 2 * rng.exponential(size=people),
        "camps": 1.5 * rng.choice([-1, 1], people),
    }
    return SLOPE + np.outer(along[shape], ACROSS) + 0.6 * quirks


def kinds_of(analysis):
    return {finding["kind"]: finding["text"] for finding in analysis.summary["findings"]}


def test_4000_people_from_one_normal_population_do_not_fall_into_segments(ranked):
    answers = answers_to(ranked(tastes("normal", 4000, np.random.default_rng(1))))
    finding, *_ = on_segments(Results(answers))
    assert len(answers.segments.segments) > 2
    assert finding.kind == "convenient segments"
    assert answers.segments.distinctness.p > 0.05


@pytest.mark.parametrize("kind", ["items", "products"])
@pytest.mark.parametrize(("shape", "camps"), [("normal", 1), ("skewed", 1), ("camps", 2)])
def test_only_a_valley_makes_camps(tasted, kind, shape, camps):
    rng = np.random.default_rng(2)
    table = tasted(tastes(shape, 200, rng), rng, n_tasks=2)
    if kind == "items":
        answers = answers_to(table.rename(columns={"flavour": "item", "task": "ranking"}))
    else:
        answers = answers_to(table, layout="products")
    assert answers.segments.distinctness.camps == camps
    assert answers.segments.distinctness.is_distinct == (camps > 1)


def test_three_camps_are_counted(ranked):
    rng = np.random.default_rng(3)
    centres = 3 * np.array([SLOPE, ACROSS, np.roll(SLOPE, 4)])
    scores = centres[rng.integers(3, size=450)] + 0.5 * rng.normal(size=(450, 6))
    assert answers_to(ranked(scores)).segments.distinctness.camps == 3


def in_towns(ranked, north, south, sizes=(300, 300)):
    survey = ranked(np.repeat([north, south], sizes, axis=0))
    return analyze(survey.assign(town=np.repeat(["north", "south"], sizes)), by="town", segments=1)


def test_a_letter_tests_the_share_beside_it(ranked):
    # In the south B rises against C, D and E, but A rises so much more that B's share falls.
    analysis = in_towns(ranked, [0, 0, 0, 0, 0], [3, 0.7, 0, 0, 0])
    differences = analysis.differences.set_index(["group", "item"])
    assert differences["difference"]["south", "B"] > 0
    assert differences["p_holm"]["south", "B"] < 0.05
    above = analysis.groups.set_index(["group", "item"])["above"].sort_index()
    assert above["north"].tolist() == ["", "B", "B", "B", "B"]
    assert above["south"].tolist() == ["A", "", "", "", ""]


def test_a_letter_tests_the_part_worth_beside_it(tasted, analyze_as):
    rng = np.random.default_rng(0)
    table = tasted(np.repeat([[0, 0, 0, 0], [3, 0, 0, 0]], 60, axis=0), rng)
    table["town"] = np.where(table["respondent"] < 60, "north", "south")
    rows = analyze_as("products", table, by="town", segments=1).group_partworths
    # Part-worths sum to zero, so the other three are truly lower in the south.
    assert rows.sort_values(["group", "level"])["above"].tolist() == ["", *"BBBA", "", "", ""]


def of_duels(**counts):
    orders = [list(order) for order, count in counts.items() for _ in range(count)]
    return analyze(Rankings.from_orders(orders), unranked="not-shown", segments=1)


def test_the_leader_is_clearly_ahead_of_an_item_that_it_beat_six_times_in_six():
    analysis = of_duels(AB=30, BA=10, AC=6)
    assert "winner" in kinds_of(analysis)
    assert analysis.items["could_be_first"].tolist() == [True, False, False]


def test_an_item_that_never_won_is_not_called_a_close_rival():
    sentence = kinds_of(of_duels(AB=30, BA=10, AC=5))["no clear winner"]
    assert "not clearly ahead" not in sentence
    assert "C never beat another item, but there are too few answers to rule it out" in sentence


def test_an_item_that_never_won_has_open_intervals_and_moves_no_other_score():
    analysis, without = of_duels(AB=30, BA=20, AC=40, BC=40), of_duels(AB=30, BA=20)
    items = analysis.items.set_index("item")
    assert "C has a rating of at most" in kinds_of(analysis)["last"]
    never_won = items.loc["C", ["unbounded", "share_low", "rating_low"]]
    assert never_won.tolist() == ["below", 0, -np.inf]
    assert analysis.pairs.set_index(["item", "other"])["chance_high"]["A", "C"] == 1
    for column in ("score", "se"):
        assert items[column][:2].tolist() == pytest.approx(without.items[column], abs=0.02)


def test_of_two_items_that_never_won_neither_is_last():
    analysis = of_duels(AB=30, BA=20, AC=5000, BC=5000, AD=5)
    assert analysis.items.set_index("item")["could_be_last"][["C", "D"]].all()
    assert "last" not in kinds_of(analysis)


def test_an_item_that_never_won_in_either_group_does_not_differ(ranked):
    analysis = in_towns(ranked, [1, 0, -1, -30], [1, 0, -1, -30], sizes=(3000, 12))
    assert analysis.differences.query("item == 'D'")["p"].tolist() == [1, 1]
    assert not analysis.groups["above"].any()


def test_an_item_that_never_won_in_one_group_is_named_and_moves_no_other_score(ranked):
    analysis = in_towns(ranked, [1, 0, -1, 0], [1, 0, -1, -30])
    sentence = kinds_of(analysis)["unbounded in a group"]
    assert sentence.startswith("Where town is south, D never beat the other items.")
    assert "its share is" not in kinds_of(analysis)["item differs"]
    sides = analysis.differences.query("item == 'D'").set_index("group")["unbounded"]
    assert sides.to_dict() == {"north": "above", "south": "below"}
    groups = analysis.groups.set_index(["group", "item"]).sort_index()
    assert groups["share_low"]["south", "D"] == 0
    assert groups["above"]["north", "D"] == "B"
    assert groups["score"]["south"][:3].tolist() == pytest.approx([1, 0, -1], abs=0.2)


def test_a_segment_says_which_item_never_won_in_it(ranked):
    analysis = analyze(ranked(np.tile([[1, 0, -1, -30], [-9, 0, 1, 9], [1, 0, -1, -30]], (50, 1))))
    assert "in this segment D never beat the other items" in " ".join(analysis.findings)
    assert pd.notna(
        analysis.segment_scores.query("segment == 1 and item == 'D'")["unbounded"]
    ).all()
