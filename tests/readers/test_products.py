"""These tests read choices among products, in each form that they come in."""

import pandas as pd
import pytest

from rankwright import RankwrightError
from rankwright.options import ReadOptions
from rankwright.readers.read import read_survey

from .small_files import as_text, follow_advice, options_from, qualtrics

# Two people, two tasks each. Every form below says this.
CHOSEN = ["Ash 10", "Elm 30", "none", "Fir 20"]
HEAD = "id,task,option,brand,price,chosen"
PRODUCTS = [
    *("1,1,1,Ash,10", "1,1,2,Elm,20", "1,2,1,Elm,15", "1,2,2,Elm,30"),
    *("2,1,1,Fir,40", "2,1,2,Ash,35", "2,2,1,Fir,20", "2,2,2,Ash,25"),
]
MARKS = "10010010"
ROWS = [f"{product},{mark}" for product, mark in zip(PRODUCTS, MARKS, strict=True)]
TASKS = ("1,1", "1,2", "2,1", "2,2")
WIDE = ("1,Ash,10,Elm,20", "1,Elm,15,Elm,30", "2,Fir,40,Ash,35", "2,Fir,20,Ash,25")


def with_none(cells):
    added = [f"{task},3,{cells},{int(task == '2,1')}" for task in TASKS]
    return " / ".join([HEAD, *ROWS, *added])


def wide(*picks):
    rows = map(",".join, zip(WIDE, picks, strict=True))
    return " / ".join(["id,brand_1,price_1,brand_2,price_2,choice", *rows])


FORMS = {
    "a blank opt-out": (with_none(","), ""),
    "an opt-out of zeros": (with_none("0,0"), ""),
    "an opt-out in words": (with_none("None of these,0"), ""),
    "an opt-out by its number": (with_none("Stay,1"), "--opt-out 3"),
    "an opt-out by its brand": (with_none("Stay,1"), "--opt-out stay"),
    "an opt-out by a column": (
        " / ".join(
            f"{row},{'out' if row == HEAD else int('Stay' in row)}"
            for row in with_none("Stay,1").split(" / ")
        ),
        "--opt-out out",
    ),
    "no pick": (" / ".join([HEAD, *ROWS]), "--no-pick none"),
    "the pick by its number": (
        " / ".join(
            [HEAD, *(f"{row},{pick}" for row, pick in zip(PRODUCTS, "11223311", strict=True))]
        ),
        "--opt-out 3",
    ),
    "a task in a row": (wide("1", "2", "3", "1"), ""),
    "a task in a row, by letter": (wide("A", "B", "None of these", "A"), ""),
    "a person in a row": (
        "id,t1_brand_a,t1_price_a,t1_brand_b,t1_price_b,t2_brand_a,t2_price_a,t2_brand_b,"
        "t2_price_b,choice1,choice2 / 1,Ash,10,Elm,20,Elm,15,Elm,30,1,2 / "
        "2,Fir,40,Ash,35,Fir,20,Ash,25,3,1",
        "",
    ),
    "Qualtrics' fields, in each person's own sequence": (
        qualtrics(
            "ResponseId,F-1-1,F-1-1-1,F-1-2-1,F-1-2,F-1-1-2,F-1-2-2,"
            "F-2-1,F-2-1-1,F-2-2-1,F-2-2,F-2-1-2,F-2-2-2,Q3,Q7",
            "Response ID,F-1-1,F-1-1-1,F-1-2-1,F-1-2,F-1-1-2,F-1-2-2,"
            "F-2-1,F-2-1-1,F-2-2-1,F-2-2,F-2-1-2,F-2-2-2,Which?,Which?",
            "R_1,brand,Ash,Elm,price,$10,$20,brand,Elm,Elm,price,$15,$30,1,2",
            "R_2,price,$40,$35,brand,Fir,Ash,price,$20,$25,brand,Fir,Ash,3,1",
        ),
        "",
    ),
    "Qualtrics' conjoint project": (
        "ResponseId,C1,C2,feature0.DISPLAY_NAME,feature1.DISPLAY_NAME,"
        + ",".join(f"feature{k}.{t}.{p}_CBCONJOINT" for t in "12" for p in "12" for k in "01")
        + " / R_1,1,2,brand,price,Ash,10,Elm,20,Elm,15,Elm,30"
        + " / R_2,3,1,price,brand,40,Fir,35,Ash,20,Fir,25,Ash",
        "",
    ),
}


def picked(responses):
    first = responses.varying.iloc[responses.rankings.offsets[:-1]]
    return [
        "none" if pd.isna(price) else f"{brand} {price:g}"
        for brand, price in first[["brand", "price"]].itertuples(index=False)
    ]


def read(path, flags=""):
    return read_survey(path, ReadOptions(**options_from(flags)))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_choices(saved, form):
    text, flags = FORMS[form]
    responses = read(saved(text), flags)
    assert picked(responses) == CHOSEN
    assert (responses.price, responses.opt_out) == ("price", "none")
    assert responses.rankings.lengths.tolist() == [3] * 4
    assert responses.account.respondents == 2
    again = read_survey(saved(text), ReadOptions(reading=responses.account.reading))
    pd.testing.assert_frame_equal(again.varying, responses.varying)


def test_sawtooths_answers_are_joined_to_its_design(saved, write):
    rows = ["Version,Task,Concept,brand,price", "0,1,1,Oak,99", "0,1,2,Oak,98", *PRODUCTS]
    design = write("\n".join(rows), "design.csv")
    answers = saved(
        "sys_RespNum,sys_CBCVersion_CBC,CBC_Random1,CBC_Random2,CBC_Fixed1 / 7,1,1,2,1 / 8,2,3,1,2"
    )
    assert picked(read(answers, f"--design {design}")) == CHOSEN
    with pytest.raises(RankwrightError, match="--design FILE"):
        read(answers)


def test_the_numbers_of_levels_are_categories_and_no_price(saved):
    rows = "1,1,1,1,2,2 / 1,1,2,3,1,0 / 1,2,1,2,3,1 / 1,2,2,2,1,0"
    responses = read(saved(f"CaseID,Task,Concept,Brand,Price,Response / {rows}"), "--id CaseID")
    assert responses.varying["Price"].tolist() == ["1", "2", "3", "1"]
    assert responses.price is None


@pytest.mark.parametrize(
    ("name", "n_tasks", "first"),
    [
        ("conjoint-dummies-no-item", 6, [1, 0, 0, 15]),
        ("conjoint-qualtrics-fields", 20, ["Sea", "Ground"]),
    ],
)
def test_the_shape_of_a_real_file_is_read(fixtures, name, n_tasks, first):
    responses = read(fixtures / f"shapes/{name}.csv")
    assert (len(responses.rankings), responses.varying.iloc[0].tolist()) == (n_tasks, first)


def test_numbered_dummies_are_one_products_attributes(saved):
    rows = "1,1,1,0,0,1,1 / 1,1,0,1,1,0,0 / 1,2,0,0,1,0,0 / 1,2,1,0,0,0,1"
    responses = read(saved(f"id,task,brand1,brand2,size1,size2,choice / {rows}"))
    assert (len(responses.rankings), responses.varying.shape[1]) == (2, 4)


def test_what_no_pick_means_is_asked(saved, capsys):
    path = saved("task,item,chosen / 1,x,1 / 1,y,0 / 2,x,0 / 2,y,0 / 3,x,0 / 3,y,1")
    assert follow_advice(path, capsys) == {
        "--no-pick none": "x > none = y / none > x = y / y > none = x",
        "--no-pick skipped": "x > y / y > x",
    }


def test_to_cost_nothing_is_not_to_be_an_opt_out(saved):
    path = saved("task,item,price,chosen / 1,Walk,0,1 / 1,Bus,2,0 / 2,Walk,0,0 / 2,Bus,1,1")
    responses = read(path, "--varying price")
    assert (responses.opt_out, as_text(responses.rankings)) == (None, "Walk > Bus / Bus > Walk")


@pytest.mark.parametrize(
    ("old", "new", "flags", "fault"),
    [
        ("Elm,15", "Elm,cheap", "", "row 4: 'cheap' in column 'price' is not a number"),
        ("Elm,15", ",15", "", "row 4: 'brand' has no value"),
        ("", "", "--price brand", "row 2: 'Ash' in column 'brand' is not a number"),
        ("", "", "--price cost", "--price names 'cost'"),
        ("", "", "--opt-out never", "marks no option"),
        ("brand", "rating", "", "whether 'rating' describes the products or is an answer"),
    ],
)
def test_a_fault_is_named(saved, old, new, flags, fault):
    with pytest.raises(RankwrightError, match=f"survey.csv.*{fault}"):
        read(saved(with_none(",").replace(old, new)), flags)


@pytest.mark.parametrize(
    ("text", "flags", "answers"),
    [
        (
            "id,i1,i2,i3,best,worst,need / 1,x,y,z,x,z,Some of them / 2,y,z,w,z,w,All of them",
            "--anchor need",
            {"x+", "z-", "y+", "z+", "w+"},
        ),
        (
            "id,i1,i2,i3,best,worst,buy_x,buy_w / 1,x,y,z,x,z,yes,no / 1,y,z,w,z,w,yes,no",
            "--anchor buy",
            {"x+", "w-"},
        ),
        (
            "id,task,item,value,take / 1,1,x,1,1 / 1,1,y,0, / 1,1,z,-1,0 / 1,2,x,1,1 / 1,2,y,-1,",
            "--anchor take",
            {"x+", "z-"},
        ),
    ],
)
def test_an_anchor_is_read_by_task_or_by_item(saved, text, flags, answers):
    responses = read(saved(text), flags)
    said = responses.anchors[["item", "takes"]].itertuples(index=False)
    assert sorted(responses.rankings.items[at] + "-+"[takes] for at, takes in said) == sorted(
        answers
    )
