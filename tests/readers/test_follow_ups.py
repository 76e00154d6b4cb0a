"""These tests read what stands beside a pick: "would you buy it?", level codes and prompts."""

import numpy as np
import pandas as pd
import pytest

from rankwright import RankwrightError, analyze
from rankwright.options import InputOptions, ReadOptions
from rankwright.readers.read import read_survey
from rankwright.survey.inputs.loading import load_inputs

from .small_files import as_text, follow_advice, options_from

PRODUCTS = ["1,1,1,Ash,10", "1,1,2,Elm,20", "1,2,1,Elm,15", "1,2,2,Ash,30"]
BOUGHT_THEN_NOT = "option 1 > none = option 2 / none > option 2 > option 1"


def long(*answers, header="would_buy"):
    rows = map(",".join, zip(PRODUCTS, "1001", answers, strict=True))
    return " / ".join([f"id,task,option,brand,price,chosen,{header}", *rows])


def read(path, flags=""):
    return read_survey(path, ReadOptions(**options_from(flags)))


@pytest.mark.parametrize(
    "text",
    [
        long("1", "1", "0", "0"),
        long("1", "0", "0", "0"),
        long("Yes", "", "", "No", header="Would you really buy it?"),
        long("yes", "", "no", ""),
        "id,brand_1,price_1,brand_2,price_2,choice,would_buy / 1,Ash,10,Elm,20,1,1 / "
        "1,Elm,15,Elm,30,2,0",
        "id,would_buy2,t1_brand_a,t1_price_a,t1_brand_b,t1_price_b,t2_brand_a,t2_price_a,"
        "t2_brand_b,t2_price_b,choice1,choice2,would_buy1 / "
        "1,no,Ash,10,Elm,20,Elm,15,Ash,30,1,2,yes",
    ],
)
def test_a_dual_response_ranks_none_among_the_products(saved, text):
    responses = read(saved(text))
    assert as_text(responses.rankings) == BOUGHT_THEN_NOT
    assert (list(responses.varying), responses.opt_out) == (["brand", "price"], "none")
    again = read_survey(saved(text), ReadOptions(reading=responses.account.reading))
    assert as_text(again.rankings) == BOUGHT_THEN_NOT


def test_sawtooths_dual_response_has_1_for_yes(fixtures):
    path = fixtures / "roles/dual-response-none.csv"
    rankings = read(path, f"--design {fixtures / 'roles/design.csv'}").rankings
    answers = pd.read_csv(path).filter(like="_none").to_numpy().ravel()
    assert [rankings.order(row)[0] == "none" for row in range(160)] == (answers == 2).tolist()
    assert rankings.order(2) == ["none", "option 3", ["option 1", "option 2"]]


def test_a_pick_without_its_second_answer_says_nothing_about_none(saved):
    rankings = read(saved(long("", "", "0", "0"))).rankings
    assert as_text(rankings) == "option 1 > option 2 / none > option 2 > option 1"


@pytest.mark.parametrize(
    ("answers", "flags"),
    [("1122", "--results accepted=1 rejected=2"), (["1", "1", "", ""], "--results rejected=")],
)
def test_an_unclear_second_answer_is_asked_about(saved, capsys, answers, flags):
    advised = follow_advice(saved(long(*answers)), capsys)
    assert advised.pop(flags) == BOUGHT_THEN_NOT
    assert BOUGHT_THEN_NOT not in advised.values()


def test_a_second_answer_that_contradicts_itself_is_refused(saved):
    with pytest.raises(RankwrightError, match="row 4: 'would_buy' says no for the pick"):
        read(saved(long("1", "1", "1", "0")))


def test_a_dual_response_recovers_the_worth_of_none():
    rng = np.random.default_rng(1)
    price = rng.choice([1.0, 2.0, 3.0], (3_000, 3))
    utility = -price + rng.gumbel(size=price.shape)
    buys = utility.max(axis=1) > -1.5 + rng.gumbel(size=len(price))
    task, option = np.indices(price.shape).reshape(2, -1)
    frame = pd.DataFrame({"id": task // 10, "task": task, "option": option + 1})
    frame["price"] = price.ravel()
    frame["chosen"] = 1 * (option == utility.argmax(axis=1)[task])
    frame["would_buy"] = 1 * buys[task]
    shares = analyze(frame).shares(products=pd.DataFrame({"price": [1.0, 2.0]}))
    truth = np.exp([-1, -2, -1.5]) / np.exp([-1, -2, -1.5]).sum()
    share = shares["share"].to_numpy()
    np.testing.assert_allclose(share / share.sum(), truth, atol=0.03)


def sawtooth_rows(header):
    rows = [
        f"1,{task},{concept},{(task + concept) % 13 + 1},{(task + concept) % 3},"
        f"{10 * concept + task % 2},{concept - 1}"
        for task in range(1, 14)
        for concept in (1, 2)
    ]
    return " / ".join([header, *rows])


def test_sawtooths_codes_are_categories_and_its_0_does_not_apply(saved):
    responses = read(saved(sawtooth_rows("CaseID,Task,Concept,Brand,Rate,Price,Response")))
    varying = responses.varying
    assert varying["Brand"].nunique() == 13
    assert varying["Rate"].fillna("missing").tolist()[:4] == ["missing", "2", "1", "missing"]
    assert (responses.price, varying["Price"].dtype, responses.opt_out) == ("Price", float, None)


def test_elsewhere_a_0_is_a_value(saved):
    varying = read(saved(sawtooth_rows("id,task,option,size,stops,price,chosen"))).varying
    assert varying["stops"].tolist()[:2] == [0, 2]


DUELS = "model_a,model_b,winner / x,y,x / x,z, / y,z,z / z,x,z / x,y,y"


def with_column(name, cells):
    return " / ".join(map(",".join, zip([name, *cells], DUELS.split(" / "), strict=True)))


@pytest.mark.parametrize("header", ["prompt_id", "question_id", "instruction"])
def test_prompts_follow_their_duels_through_cleaning(saved, header):
    inputs = load_inputs(saved(with_column(header, "pqrpr")), InputOptions())
    assert inputs.survey.rankings.prompts.tolist() == [0, 1, 0, 1]
    assert (inputs.account.id_column, inputs.account.ignored_columns) == (None, [])
    again = load_inputs(inputs.survey.rankings, InputOptions())
    assert again.survey.rankings.prompts.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("cells", ["pqrst", "ppppp", "pqrqp"])
def test_a_question_that_is_unique_or_constant_or_one_pair_is_no_prompt(saved, cells):
    assert not len(read(saved(with_column("question_id", cells))).rankings.prompts)
