"""These tests declare the columns' roles with `--role`, `roles=` or a draft."""

from itertools import islice

import pandas as pd
import pytest
import yaml

from rankwright import RankwrightError, analyze, read_rankings
from rankwright.cli import main
from rankwright.options import ReadOptions
from rankwright.readers.read import read_survey
from rankwright.workflow.config import load_settings

from .small_files import DUELS, as_text, follow_advice, options_from
from .test_cases import CASES, options_of, right_tally, tally_of
from .test_every_layout import messy_surveys
from .writers import WRITERS, orders_of, tiers

PRODUCTS = "--role 'attribute make=m1,m2,m3' --role 'attribute fee=f1,f2,f3'"
WIDE = "m1,m2,m3,f1,f2,f3,p,q,r / A,B,B,5,6,7,2,3,1 / B,A,A,5,7,6,1,3,2"
LONG = "k,n,it,x,u,v / 1,1,Ash,0,2,3 / 1,2,Elm,1,2,3 / 1,3,Fir,0,2,3"
# A file whose headers say nothing, its roles, and its rankings.
DECLARED = [
    (LONG, "--role task=k --role item=it --role marks=x", "Elm > Ash = Fir"),
    (LONG, "--role task=k --role item=it --role chosen=u", "Elm > Ash = Fir"),
    (LONG, "--role task=k --role item=it --role worst=u --role option=n", "Ash = Fir > Elm"),
    (LONG, "--role task=k --role item=it --role best=v --role worst=u", "Fir > Ash > Elm"),
    (LONG, "--role task=k --role item=it --role rank=n", "Ash > Elm > Fir"),
    (LONG, "--role task=k --role attributes=it --role chosen=v", "3 > 1 = 2"),
    (WIDE, f"{PRODUCTS} --role chosen=p", "2 > 1 = 3 / 1 > 2 = 3"),
    (WIDE, f"{PRODUCTS} --role worst=p", "1 = 3 > 2 / 2 = 3 > 1"),
    (WIDE, f"{PRODUCTS} --role best=p --role worst=q", "2 > 1 > 3 / 1 > 2 > 3"),
    (WIDE, f"{PRODUCTS} --role places=p,q,r", "2 > 3 > 1 / 1 > 3 > 2"),
    (WIDE, f"{PRODUCTS} --role ranks=p,q,r", "3 > 1 > 2 / 1 > 3 > 2"),
    (WIDE, "--role shown=f1,f2,f3 --role places=p,q", "6 > 7 > 5 / 5 > 6 > 7"),
    (
        "a,b,c,d,p,q / x,y,y,z,x,z",
        "--role shown=a,b,c,d --role chosen=p,q --layout choices",
        "x > y / z > y",
    ),
    (
        "a,b,p / Ash,Elm,0.8 / Elm,Fir,0.49 / Fir,Ash,0.5",
        "--role first=a --role second=b --role result=p --results first=1 second=0",
        DUELS,
    ),
    (
        "a,b,p,t / Ash,Elm,1,no / Fir,Elm,1,no / Fir,Ash,1,yes",
        "--role winner=a --role loser=b --role drawn=t",
        DUELS,
    ),
    # A header that says otherwise does not overrule the user.
    ("a,b,worst,winner / x,y,x,y", "--role first=a --role second=b --role result=worst", "x > y"),
    ("a,b,worst,winner / x,y,x,y", "--role result=worst", "x > y"),
    ('"Tea, hot",Milk / 2,1', """--role 'items="Tea, hot",Milk'""", "Milk > Tea, hot"),
    ('"Your order, please" / b > a', "--role 'order=Your order, please'", "b > a"),
]


def read(path, flags=""):
    return read_survey(path, ReadOptions(**options_from(flags)))


def in_brief(rankings):
    return as_text(rankings).replace("option ", "")


@pytest.mark.parametrize(("text", "flags", "expected"), DECLARED)
def test_declared_roles_give_the_layout_and_the_rankings(saved, text, flags, expected):
    responses = read(saved(text), flags)
    assert in_brief(responses.rankings) == expected
    assert in_brief(read_rankings(saved(text), reading=responses.account.reading)) == expected


@pytest.mark.parametrize("writer", WRITERS)
def test_every_form_is_read_from_its_roles_alone(tmp_path, writer):
    path = tmp_path / "survey.csv"
    for written, _ in islice(messy_surveys(path, writer, other_words=False), 2):
        rankings = read_rankings(path, roles=written.reading["roles"], **written.options)
        assert orders_of(rankings) == list(map(tiers, written.orders))


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        ("--role chosn=x", "no role 'chosn'. Did you mean 'chosen'"),
        ("--role chosen", "Write NAME=COLUMN"),
        ("--role chosen=z", "no column is called 'z'"),
        ("--role attribute=u,v", "needs the attribute's name"),
        ("--role first=it", "make no whole reading"),
        ("--role respondent=k --id n", "--id and the role 'respondent' differ"),
        ("--role items=u,v --layout pairs", "not those of layout pairs"),
        ("--role items=u,v --columns u v", "Leave out --columns"),
        ("--role items=u,v --unused u", "cannot both"),
        ("--role shown=it,u,v --role chosen=n,k", "as many columns for each of 2 tasks"),
        ("--role task=k --role marks=x --role 'levels a=n,u'", "row 2: the columns of 'a'"),
    ],
)
def test_a_mistake_in_the_roles_is_named(saved, flags, fault):
    with pytest.raises(RankwrightError, match=fault):
        read(saved(LONG), flags)


def test_declared_ratings_still_need_their_direction(saved, capsys):
    advised = follow_advice(saved("x,y,z / 5,3,4 / 2,2,5"), capsys, "--role", "items=x,y,z")
    assert advised["--role items=x,y,z --best highest"] == "x > z > y / z > x = y"


def test_a_declared_task_is_one_persons(saved):
    path = saved("respondent,k,it,x / p,1,a,1 / p,1,b,0 / q,1,a,0 / q,1,b,1")
    responses = read(path, "--role task=k --role item=it --role chosen=x")
    assert responses.rankings.respondent_names == ("p", "q")


def test_roles_beside_the_answer_are_added_to_the_guess_or_to_a_reading(saved):
    path = saved("who,topic,a,b,winner / p,t,x,y,x / p,u,y,z,z / q,t,x,z,z")
    roles = {"respondent": "who", "prompt": "topic"}
    for reading in (None, read(path).account.reading):
        rankings = read_rankings(path, roles=roles, reading=reading)
        assert (rankings.respondent_names, rankings.prompts.tolist()) == (("p", "q"), [0, 1, 0])


def test_the_config_takes_roles(root):
    survey = {"file": "a.csv", "roles": {"shown": ["a", "b"], "chosen": "pick"}}
    settings = load_settings(root / "config", {"surveys": {"mine": survey}})
    assert settings["surveys"]["mine"]["roles"] == survey["roles"]


def test_a_refusal_shows_the_columns_and_saves_a_draft_to_fill_in(fixtures, tmp_path, capsys):
    (case,) = (case for case in CASES if case["file"].name == "numbered-items-shown.csv")
    command = ["check", str(case["file"]), "--save", str(draft := tmp_path / "draft.yaml")]
    assert main(command) == 1
    said = capsys.readouterr().err
    assert "respID   501 | 502 | 503 | 504 | 505 | ... (20 values)" in said
    assert "--role shown=COLUMN,COLUMN,... --role chosen=COLUMN" in said
    assert "501" not in draft.read_text()
    filled = draft.read_text().replace("shown: []", "shown: [prodID1, prodID2, prodID3]")
    draft.write_text(filled := filled.replace("chosen: []", "chosen: choice"))
    assert main(command) == 1
    assert draft.read_text() == filled
    assert main([*command, "--reading", str(draft)]) == 0
    assert yaml.safe_load(draft.read_text())["layout"] == "choices"
    rankings = read_rankings(case["file"], reading=draft, **options_of(case))
    assert tally_of(rankings) == right_tally(case)


def test_an_attribute_that_some_options_lack_is_0_or_does_not_apply(saved):
    path = saved(
        "c_walk,c_bus,c_cab,wait_bus,wait_cab,seat_cab,choice / 1,2,3,5,7,soft,cab / "
        "1,3,2,6,8,hard,bus"
    )
    assert read(path).varying["wait"].tolist() == [7, 0, 5, 6, 0, 8]
    responses = read(path, "--varying seat")
    assert responses.varying["seat"].fillna("").tolist() == ["soft", "", "", "", "", "hard"]
    assert responses.opt_out is None


def test_coded_columns_become_one_attribute(fixtures):
    path = fixtures / "roles/effects-coded.csv"
    assert "'wood1', 'wood2' seem to be the levels" in " ".join(read(path).account.notes)
    analysis = analyze(path, roles={"levels wood": ["wood1", "wood2"]})
    importance = analysis.importance.set_index("attribute")["importance"]
    assert importance.idxmax() == "wood"
    assert importance["wood"] / importance.sum() == pytest.approx(0.49, abs=0.05)
    assert len(analysis.predict(tasks=pd.read_csv(path)[:6])) == 6


def test_coded_columns_may_stand_side_by_side(saved):
    path = saved("f1,f2,oak1,ash1,oak2,ash2,choice / 5,6,1,0,0,0,1 / 6,5,0,1,1,0,2")
    flags = "--role 'attribute fee=f1,f2' --role 'levels wood=oak1,ash1,oak2,ash2'"
    responses = read(path, f"{flags} --role chosen=choice")
    assert responses.varying["wood"].tolist() == ["oak", "(other)", "oak", "ash"]


BY_ROW = (
    "1,1,1,Ash,{0} / 1,1,2,Elm,{0} / 1,1,3,Fir,{0} / 1,2,1,Fir,{1} / 1,2,2,Ash,{1} / 1,2,3,Oak,{1}"
)
IN_A_ROW = "brand_1,brand_2,brand_3,price_1,price_2,price_3,{} / A,A,B,5,6,7,{} / B,A,A,5,7,6,{}"
LAST_ONLY = "Ash = Fir > Elm / Ash = Oak > Fir"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,task,alt,item,worst / " + BY_ROW.format(2, 1), LAST_ONLY),
        ("id,task,alt,item,worst / " + BY_ROW.format("B", "A"), LAST_ONLY),
        ("id,task,alt,item,worst / " + BY_ROW.format("Elm", "Fir"), LAST_ONLY),
        (
            "id,task,alt,item,choice / " + BY_ROW.format("Elm", "Fir"),
            "Elm > Ash = Fir / Fir > Ash = Oak",
        ),
        (
            "id,task,alt,item,best,worst / " + BY_ROW.format("3,2", "2,1"),
            "Fir > Ash > Elm / Ash > Oak > Fir",
        ),
        (
            "task,alt,item,choice / 1,A,Ash,Elm / 1,B,Elm,Elm / 2,A,Fir,Fir / 2,B,Ash,Fir",
            "Elm > Ash / Fir > Ash",
        ),
        (IN_A_ROW.format("worst", 2, 1), "1 = 3 > 2 / 2 = 3 > 1"),
        ("c_bus,c_car,c_cab,worst / 5,7,9,car / 8,3,9,bus", "bus = cab > car / cab = car > bus"),
    ],
)
def test_a_pick_beside_numbered_options_is_the_best_unless_its_header_says_worst(
    saved, text, expected
):
    assert in_brief(read(saved(text)).rankings) == expected


def test_numbers_for_each_product_are_asked_about(saved, capsys):
    path = saved(IN_A_ROW.format("rank_1,rank_2,rank_3", "2,3,1", "1,3,2"))
    advised = [text.replace("option ", "") for text in follow_advice(path, capsys).values()]
    assert advised == ["3 > 1 > 2 / 1 > 3 > 2", "2 > 3 > 1 / 1 > 3 > 2"]


@pytest.mark.parametrize(
    "text",
    [
        "id,task,option,brand,price,points / 1,1,1,A,5,70 / 1,1,2,B,6,30 / 1,2,1,A,6,10 / "
        "1,2,2,A,5,90 / 2,1,1,B,5,60 / 2,1,2,A,7,40",
        "brand_1,brand_2,price_1,price_2,points_1,points_2 / A,B,5,6,70,30 / A,A,6,5,10,90 / "
        "B,A,5,7,60,40",
    ],
)
def test_points_shared_out_among_products_are_refused_by_name(saved, capsys, text):
    with pytest.raises(RankwrightError, match="constant-sum"):
        read(saved(text))
    (advised,) = follow_advice(saved(text), capsys).values()
    assert advised.replace("option ", "") == "1 > 2 / 2 > 1 / 1 > 2"


@pytest.mark.parametrize("won", ["1", "✓"])
def test_an_empty_cell_beside_wins_is_not_dropped_unasked(saved, capsys, won):
    path = saved(f"left,right,left_won / Ash,Elm,{won} / Elm,Fir, / Fir,Ash,{won}")
    assert follow_advice(path, capsys) == {
        "--results second=": "Ash > Elm / Fir > Elm / Fir > Ash",
        "--missing ''": "Ash > Elm / Fir > Ash",
    }


def test_a_yes_that_only_picks_have_is_no_attribute(fixtures, tmp_path, capsys):
    survey = pd.read_csv(fixtures / "roles/effects-coded.csv")
    survey["jatko"] = survey["choice"] * (survey["obsID"] % 2)
    survey.to_csv(path := tmp_path / "survey.csv", index=False)
    assert list(follow_advice(path, capsys)) == ["--role would_buy=jatko"]
    responses = read(path, "--role would_buy=jatko")
    assert (responses.opt_out, "jatko" in responses.varying) == ("none", False)


def test_the_help_starts_with_examples_and_the_usual_options(capsys):
    with pytest.raises(SystemExit):
        main(["analyze", "--help"])
    start = capsys.readouterr().out.partition("how to read the survey")[0]
    assert start.count("\n  rankwright analyze ") == 3
    assert all(flag in start for flag in ("--role NAME", "--out DIR ", "--by COLUMN"))
