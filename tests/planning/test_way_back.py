"""From a design, through answers that hold only positions, to what was planted."""

import numpy as np
import pandas as pd
import pytest

import rankwright
from rankwright import RankwrightError, read_rankings
from rankwright.arrays import stream
from rankwright.cli import main
from rankwright_validation.calibration import power as apart

ITEMS = """\
version,task,position,item
1,1,1,Tea\n1,1,2,Milk\n1,1,3,Cola\n1,2,1,Cola\n1,2,2,Soda\n1,2,3,Tea
2,1,1,Soda\n2,1,2,Tea\n2,1,3,Milk\n2,2,1,Milk\n2,2,2,Cola\n2,2,3,Soda
"""
ORDERS = [
    ["Milk", "Cola", "Tea"],
    ["Tea", "Cola", "Soda"],
    ["Soda", "Milk", "Tea"],
    ["Soda", "Cola", "Milk"],
]
KEYS = ["a,1,1", "a,1,2", "b,2,1", "b,2,2"]


def by_task(header, *picks):
    rows = (f"{keys},{own}\n" for keys, own in zip(KEYS, picks, strict=True))
    return f"respondent,version,task,{header}\n{''.join(rows)}"


def orders(write, answers, **options):
    rankings = read_rankings(write(answers), design=write(ITEMS, "design.csv"), **options)
    rows = sorted(range(len(rankings)), key=lambda row: rankings.respondents[row])
    assert len(set(rankings.respondents)) == 2
    return [rankings.order(row) for row in rows]


RANKS = by_task("rank_1,rank_2,rank_3", "3,1,2", "2,3,1", "1,3,2", "3,2,1")


@pytest.mark.parametrize(
    ("answers", "roles"),
    [
        (by_task("best,worst", "2,1", "3,2", "1,2", "3,1"), {}),
        (by_task("Most,Least", "B,A", "C,B", "A,B", "C,A"), {}),
        (by_task("best,worst", "Milk,Tea", "Tea,Soda", "Soda,Tea", "Soda,Milk"), {}),
        (by_task("up,down", "2,1", "3,2", "1,2", "3,1"), {"best": "up", "worst": "down"}),
        (by_task("first,second,third", "2,3,1", "3,1,2", "1,3,2", "3,2,1"), {}),
        (by_task("1st choice,2nd choice", "2,3", "3,1", "1,3", "3,2"), {}),
        (by_task("x,y,z", "2,3,1", "3,1,2", "1,3,2", "3,2,1"), {"places": ["x", "y", "z"]}),
        (RANKS, {"ranks": ["rank_1", "rank_2", "rank_3"]}),
        ("id,version,best_1,worst_1,best_2,worst_2\na,1,2,1,3,2\nb,2,1,2,3,1\n", {}),
        ("id,version,MD_1_b,MD_1_w,MD_2_b,MD_2_w\na,1,2,1,3,2\nb,2,1,2,3,1\n", {}),
    ],
)
def test_each_way_to_write_the_picks_gives_the_same_orders(write, answers, roles):
    assert orders(write, answers, roles=roles) == ORDERS


@pytest.mark.parametrize("header", ["chosen", "choice", "position", "best"])
def test_a_lone_pick_is_the_best(write, header):
    assert [order[0] for order in orders(write, by_task(header, 2, 3, 1, 3))] == [
        o[0] for o in ORDERS
    ]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (RANKS, "(?s)unclear how.*rank of that position.*position in that place"),
        (
            by_task("best", 1, 2, 3, 1).replace("b,2,2", "b,2,3"),
            "row 5.* no task '3' in version '2'",
        ),
        (by_task("best", 1, 2, 3, 4), "row 5.*'4'"),
        (
            by_task("best,worst", "2,1", "3,2", "1,2", "3,1").replace("task", "screen"),
            "column 'task'",
        ),
    ],
)
def test_unclear_or_wrong_answers_are_refused(write, answers, message):
    with pytest.raises(RankwrightError, match=message):
        orders(write, answers)


def test_a_saved_reading_reads_the_answers_again(write, tmp_path):
    answers = by_task("best,worst", "2,1", "3,2", "1,2", "3,1")
    saved = tmp_path / "reading.yaml"
    design = str(write(ITEMS, "design.csv"))
    assert main(["check", str(write(answers)), "--design", design, "--save", str(saved)]) == 0
    assert orders(write, answers, reading=saved) == ORDERS


@pytest.mark.parametrize("name", ["maxdiff", "ranks", "pairs"])
def test_the_planted_scores_come_back(name, monkeypatch):
    monkeypatch.setattr(apart, "SCORES", apart.SCORES.assign(sd=0.0))
    plan, planted = apart.PLANS[name], apart.SCORES.set_index("item")["score"]
    design = rankwright.design(planted.index, shown=plan.shown, tasks=plan.tasks, versions=5)
    answers = apart.made_up_answers(design, plan, 1500, stream(1, name))
    found = rankwright.analyze(answers, design=design).estimates
    assert found.errors.max() < 0.045
    assert (np.abs(found.values - planted[found.names]) < 3.5 * found.errors).all()


def test_the_planted_partworths_and_the_opt_out_come_back(tmp_path):
    design = rankwright.design(attributes=apart.ATTRIBUTES, versions=5, none=True)
    design.to_csv(tmp_path / "design.csv", index=False)
    answers = apart.made_up_answers(design, apart.PLANS["products"], 250, stream(1, "products"))
    found = rankwright.analyze(answers, design=tmp_path / "design.csv").partworths
    both = pd.merge(found.fillna({"level": ""}), apart.PARTWORTHS, on=["attribute", "level"])
    assert len(both) == len(apart.PARTWORTHS)
    assert (np.abs(both["mean_x"] - both["mean_y"]) < 3 * both["se"]).all()


def test_a_level_called_none_among_numbers_is_a_level():
    attributes = {"warranty": ["None", "1 year", "2 years"], "price": ["$10", "$15", "$20"]}
    design = rankwright.design(attributes=attributes, shown=2, tasks=6)
    answers = pd.DataFrame({"respondent": np.repeat(range(4), 6), "task": [*range(1, 7)] * 4})
    answers["chosen"] = stream(1).integers(1, 3, len(answers))
    found = rankwright.analyze(answers, design=design[design.columns[::-1]]).estimates
    assert set(found.names) == {"price", *(f"warranty={level}" for level in attributes["warranty"])}


@pytest.mark.parametrize("column", ["item", "brand"])
def test_positions_that_count_from_zero_are_asked_about_first(write, column):
    design = write(ITEMS.replace("item", column), "design.csv")
    from_one = read_rankings(write(by_task("chosen", "2", "3", "1", "3"), "one.csv"), design=design)
    answers = write(by_task("chosen", "1", "2", "0", "2"))
    with pytest.raises(RankwrightError, match="count from 0") as refusal:
        read_rankings(answers, design=design)
    from_zero = read_rankings(answers, design=design, **refusal.value.advice[0].options)
    np.testing.assert_array_equal(from_zero.to_ranks(), from_one.to_ranks())
