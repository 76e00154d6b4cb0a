"""Each command or option that a message suggests leads to the right reading."""

import re
import zipfile

import pytest

from rankwright import RankwrightError, analyze, read_rankings
from rankwright.options import ReadOptions
from rankwright.readers.doubts import NeedsRoles
from rankwright.readers.read import read_survey

from .small_files import DUELS, as_text, follow_advice, grid, options_from, qualtrics, two_tasks

RATINGS = "x,y,z / 5,3,4 / 2,2,5 / 4,4,3"
RATED = "x > z > y / z > x = y / x = y > z"
TIED = "a,b,c,d,koko / 1,2,3,4,2 / 2,2,1,3,1 / 4,3,2,1,3 / 1,1,3,2,2 / 3,1,2,2,1 / 2,3,1,4,4"
CODES = "Q [Järjestys 1],Q [Järjestys 2],Q [Järjestys 3] / 2,3,1"
FINNISH = "T [x],T [y],T [z],T [w] / hyvä,,,huono / ,huono,hyvä,"
SCALE = "a,b,c,d,e,f / 1,1,3,2,2,3 / 2,3,1,1,1,2 / 3,1,2,3,3,1"
SQUARE = "Tee,Ann,Bo,Cy / x,1,2,3 / y,3,1,2 / z,2,3,1"
SOME_CLOSED = "task,item,open,chosen / " + " / ".join(
    f"{n},{item},{int(at != n % 3)},{int(at == (n + 1) % 3)}"
    for n in range(6)
    for at, item in enumerate("xyz")
)
# A file that is refused, and the rankings that each of the advised commands gives.
ADVICE = {
    "a,b,c / 1,2, / 2,1,3": {
        "--unranked below": "a > b / b > a > c",
        "--unranked not-shown": "a > b / b > a > c",
    },
    "a,b,c / 1,, / ,1, / ,,1": {
        "--unranked below": "a / b / c",
    },
    "a,b,c / 0,1,2 / 2,0,1": {
        "--best zero": "a > b > c / b > c > a",
        "--unranked below": "b > c / c > a",
        "--unranked not-shown": "b > c / c > a",
    },
    "Q [x],Q [y],Q [z] / 5,3,4 / 2,2,5 / 4,4,3": {
        "--best highest": RATED,
        "--best lowest": "y > z > x / x = y > z / z > x = y",
    },
    "1,2,3 / 2,3,1": {
        "--layout item-columns": "3 > 1 > 2",
        "--layout place-columns": "2 > 3 > 1",
    },
    CODES: {
        "--layout item-columns": "Järjestys 3 > Järjestys 1 > Järjestys 2",
        "--layout place-columns": "2 > 3 > 1",
    },
    SQUARE: {
        "--layout judge-columns": "x > z > y / y > x > z / z > y > x",
        "--layout item-columns": "Ann > Bo > Cy / Bo > Cy > Ann / Cy > Ann > Bo",
    },
    "item,Judge 1,Judge 2,hinta / x,2,3,2 / y,1,1,2 / z,3,2,3": {
        "--layout judge-columns --columns item 'Judge 1' 'Judge 2'": "y > x > z / y > z > x",
        "--layout judge-columns --columns item 'Judge 1' 'Judge 2' hinta": (
            "y > x > z / y > z > x / x = y > z"
        ),
    },
    "Rank 1,Rank 2,Rank 3 / x,x,y / y,z,x": {
        "--layout ballots": "x > y / y > z > x",
    },
    "away,home,score / Elm,Ash,2-1 / Fir,Elm,0-1": {
        "--layout pairs --columns home away score": "Ash > Elm / Fir > Elm",
        "--layout pairs --columns away home score": "Elm > Ash / Elm > Fir",
    },
    "a,b,label / Ash,Elm,1 / Elm,Fir,0 / Fir,Ash,0.5": {
        "--best highest": DUELS,
        "--best lowest": "Elm > Ash / Elm > Fir / Ash = Fir",
    },
    "a,b,label / Ash,Elm,0 / Elm,Fir,1 / Fir,Ash,0.5": {
        "--best highest": "Elm > Ash / Elm > Fir / Ash = Fir",
        "--best lowest": DUELS,
    },
    "väri1,väri2,koko1,koko2,label / red,blue,S,M,W / blue,red,M,S,W": {
        "--layout pairs --columns 'väri1' 'väri2' label": "red > blue / blue > red",
        "--layout pairs --columns koko1 koko2 label": "S > M / M > S",
    },
    "väri1,väri2,koko1,koko2,choice / red,blue,S,M,1 / blue,red,M,S,2": {
        "--layout pairs --columns 'väri1' 'väri2' choice": "red > blue / red > blue",
        "--layout pairs --columns koko1 koko2 choice": "S > M / S > M",
    },
    "task,väri,koko,chosen / 1,red,big,1 / 1,blue,small,0 / 2,red,small,0 / 2,blue,big,1": {
        "--layout choices --columns task 'väri' chosen": "red > blue / blue > red",
        "--layout choices --columns task koko chosen": "big > small / big > small",
        "--layout products": "option 1 > option 2 / option 2 > option 1",
    },
    FINNISH: {
        "--best-mark 'hyvä'": "x > y = z > w / z > w = x > y",
        "--best-mark huono": "w > y = z > x / y > w = x > z",
    },
    two_tasks("Pick", "Most,,,Least,,Least,Most,"): {
        "--layout maxdiff": "a > b = c > d / c > a = d > b",
    },
    qualtrics(*grid("Best and worst?", "Q1", "abcd"), "1,,2,", ",2,,1"): {
        "--best highest": "c > b = d > a / b > a = c > d",
        "--best lowest": "a > b = d > c / d > a = c > b",
        "--layout item-columns": "a > c / d > b",
    },
    qualtrics(*grid("Best and worst?", "Q1", "abc"), "1,,2", ",2,1"): {
        "--best highest": "c > b > a / b > a > c",
        "--best lowest": "a > b > c / c > a > b",
        "--layout item-columns": "a > c / c > b",
    },
    qualtrics("Status," + grid("R", "Q1")[0], "Type," + grid("R", "Q1")[1], "1,2,3,1"): {
        "--keep-previews": "c > a > b",
    },
    "id,a,b,weight / p,1,2,light / q,2,1,heavy": {
        "--weight none": "a > b / b > a",
    },
    "id,a,b,weight / p,1,2,-1 / q,2,1,3": {
        "--weight none": "a > b / b > a",
    },
    "ranking,item,rank,weight / 1,a,1,300 / 1,b,2,450": {
        "--weight none": "a > b",
    },
    "Ash vs Elm,Elm vs Fir,Fir vs Ash / 1,2,tie": {
        "--layout pairs": DUELS,
    },
    "team,Ash,Elm,Fir / Ash,-,3,0 / Elm,0,-,0 / Fir,0,5,-": {
        "--layout pairs": "Ash > Elm / Fir > Elm",
    },
    "p,q,winner / Ash,Elm,Red / Elm,Fir,Blue": {
        "--results first=Red second=Blue": "Ash > Elm / Fir > Elm",
        "--results second=Red first=Blue": "Elm > Ash / Elm > Fir",
    },
    "game,team,points / 1,Ash,3 / 1,Elm,1 / 2,Elm,0 / 2,Fir,2 / 3,Ash,2 / 3,Fir,2": {
        "--best highest": DUELS,
        "--best lowest": "Elm > Ash / Elm > Fir / Ash = Fir",
    },
    "winner,loser,winner_score,loser_score / Ash,Elm,2,1 / Fir,Elm,3,0 / Fir,Ash,1,1": {
        "--layout pairs --columns winner loser winner_score loser_score": DUELS,
        "--layout pairs --columns winner loser": "Ash > Elm / Fir > Elm / Fir > Ash",
    },
    "a,b,winner / A,B,A / B,A,A / B,A,B": {
        "--results item=A item=B": "A > B / A > B / B > A",
        "--results first=A second=B": "A > B / B > A / A > B",
    },
    "a,b,winner / Ash,Elm,Ash / Elm,Fir,Fir / Fir,Ash,even": {
        "--results draw=even": DUELS,
        "--missing even": "Ash > Elm / Fir > Elm",
    },
    "weight,x,y,z / 61,1,2,3 / 95,3,2,1": {
        "--weight weight": "x > y > z / z > y > x",
        "--weight none": "x > y > z / z > y > x",
    },
    "v1,12,x,y,z / v2,7,z,x,y / v3,2,y,z,x": {
        "--weight 'column 2' --weight-kind frequency": "x > y > z / z > x > y / y > z > x",
        "--unused 'column 2'": "x > y > z / z > x > y / y > z > x",
    },
    "task,item,votes / 1,x,0 / 1,y,7 / 2,y,0 / 2,z,3": {
        "--layout choices": "y > x / z > y",
        "--layout long --best highest": "y > x / z > y",
        "--layout long --best lowest": "x > y / y > z",
    },
    "x,y,z,choice / 1,2,3,Oak / 1,3,2,Elm": {
        "--unused choice": "x > y > z / x > z > y",
    },
    "Ballot,Rank 1,Rank 2 / 1,x,Blank / 2,y,x": {
        "--layout ballots": "x / y > x",
        "--results item=Blank": "x > Blank / y > x",
    },
    "Q [x],Q [y],Q [z] / -2,3,0 / 1,-3,2": {
        "--best highest": "y > z > x / z > x > y",
        "--best lowest": "x > z > y / y > x > z",
        "--missing -3 -2 0": "x > z",
    },
    "av_bus,av_car,time_bus,time_car,choice / 1,1,5,7,2 / 1,1,8,3,1": {
        "--results car=2 bus=1": "car > bus / bus > car",
        "--results bus=2 car=1": "bus > car / car > bus",
    },
    SOME_CLOSED: {
        "--available open": "y > z / z > x / x > y / y > z / z > x / x > y",
        "--unused open": "y > x = z / z > x = y / x > y = z / y > x = z / z > x = y / x > y = z",
    },
}


@pytest.mark.parametrize("text", ADVICE, ids=[next(iter(flags)) for flags in ADVICE.values()])
def test_every_command_that_a_refusal_advises_gives_the_right_rankings(saved, capsys, text):
    path = saved(text)
    with pytest.raises(RankwrightError):
        read_rankings(path)
    assert follow_advice(path, capsys) == ADVICE[text]


# A file that bears out no reading, its roles, and the rankings that they give.
ASKED = {
    RATINGS: ("--role items=x,y,z --best highest", RATED),
    "x,y,z,ikä / 5,3,4,71 / 2,2,5,35 / 4,4,3,48": ("--role items=x,y,z --best highest", RATED),
    "x,y,z / 1,1,0 / 0,1,1 / 1,0,1": ("--best highest", "x = y > z / y = z > x / x = z > y"),
    TIED: (
        "--role items=a,b,c,d",
        "a > b > c > d / c > a = b > d / d > c > b > a"
        " / a = b > d > c / b > c = d > a / c > a > b > d",
    ),
    SCALE: (
        "--best highest",
        "c = f > d = e > a = b / b > a = f > c = d = e / a = d = e > c > b = f",
    ),
    "v1,v2,v3 / x,y,z / z,x,y": ("--role places=v1,v2,v3", "x > y > z / z > x > y"),
    "id,shown / 1,x|y|z / 2,z|y|x": ("--role order=shown", "x > y > z / z > y > x"),
    "eka,toka / Ash,Elm / Fir,Elm": (
        "--role winner=eka --role loser=toka",
        "Ash > Elm / Fir > Elm",
    ),
    "Home,Away,HG,AG / Ash,Elm,14,0 / Elm,Fir,0,22 / Fir,Ash,7,7": (
        "--role first=Home --role second=Away --role first_score=HG --role second_score=AG",
        DUELS,
    ),
    "home,away,tulos / Ash,Elm,A / Elm,Fir,H": ("--role result=tulos", "Elm > Ash / Elm > Fir"),
    "first,second,tuomio / Ash,Elm,Red / Elm,Fir,Blue / Fir,Ash,Red": (
        "--role result=tuomio --results first=Blue second=Red",
        "Elm > Ash / Elm > Fir / Ash > Fir",
    ),
    "i1,i2,i3,i4,hyvä,huono / w,x,y,z,y,w / z,y,v,w,v,y": (
        "--role best=hyvä --role worst=huono",
        "y > x = z > w / v > w = z > y",
    ),
    "erä,tuote,osti / 1,x,1 / 1,y,0 / 2,x,0 / 2,y,1": (
        "--role task=erä --role item=tuote --role chosen=osti",
        "x > y / y > x",
    ),
    "best,worst / x,y / z,x / y,z": (
        "--role names=x,y,z --role best=best --role worst=worst",
        "x > z > y / z > y > x / y > x > z",
    ),
    "i1,i2,i3,valinta / x,y,z,B / z,x,y,A": ("--role worst=valinta", "x = z > y / x = y > z"),
    "user,item,order,rating / 1,x,1,3 / 1,y,2,5": (
        "--role ranking=user --role item=item --role rank=rating --best highest",
        "y > x",
    ),
}


@pytest.mark.parametrize("text", ASKED)
def test_where_no_reading_is_borne_out_the_roles_are_asked_for(saved, text):
    with pytest.raises(NeedsRoles) as refusal:
        read_rankings(saved(text))
    assert all("COLUMN" in str(advice) for advice in refusal.value.advice)
    flags, expected = ASKED[text]
    assert as_text(read_rankings(saved(text), **options_from(flags))) == expected


def test_an_advised_command_keeps_the_options_that_were_given(saved, capsys):
    path = saved("a,b,c,weight / 1,2,,61 / 1,2,,95")
    assert follow_advice(path, capsys, "--unranked", "below") == {
        "--unranked below --weight weight": "a > b / a > b",
        "--unranked below --weight none": "a > b / a > b",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Q [x],Q [y],R [x],R [y] / 1,2,2,1",
        "1st choice,2nd choice,1st choice,2nd choice / x,y,y,x",
        "home,away,favourite,home_goals,away_goals / Ash,Elm,Ash,0,1 / Elm,Fir,Fir,2,0",
        "a,b,c,Tea or Milk?,Milk or Soda? / 1,2,3,Tea,Soda / 3,2,1,Milk,Soda",
        "g/_1st_choice,g/_2nd_choice,h/_1st_choice_001,h/_2nd_choice_001 / x,y,y,x",
        "a1,a2,a3,b1,b2,b3 / 1,2,3,3,2,1 / 2,1,3,1,3,2 / 3,2,1,2,3,1 / 1,3,2,2,1,3 / 2,3,1,3,1,2",
    ],
)
def test_each_question_that_a_refusal_lists_can_be_chosen(saved, text):
    with pytest.raises(RankwrightError, match="--question") as refusal:
        read_rankings(saved(text))
    titles = re.findall(r"'(.*?)'", refusal.value.cause)
    readings = {as_text(read_rankings(saved(text), question=title)) for title in titles}
    assert len(readings) == len(titles) == 2


def test_a_covariate_that_describes_the_item_is_sent_to_varying(saved):
    path = saved("task,item,price,chosen / 1,x,4,1 / 1,y,5,0 / 2,x,6,0 / 2,y,5,1")
    with pytest.raises(RankwrightError, match="--varying"):
        read_rankings(path, covariates="price")
    assert read_survey(path, ReadOptions(varying="price")).varying["price"].tolist() == [4, 5, 5, 6]


def test_one_file_of_a_zip_is_chosen_as_a_sheet_is(tmp_path):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("CSV/May.csv", "a,b\n1,2\n")
        archive.writestr("CSV/June.csv", "a,b\n2,1\n")
        archive.writestr("__MACOSX/CSV/._June.csv", "\0")
    with pytest.raises(RankwrightError, match=r"--sheet CSV/May\.csv.*--sheet CSV/June\.csv\.$"):
        read_rankings(tmp_path / "download.zip")
    assert as_text(read_rankings(tmp_path / "download.zip", sheet="CSV/June.csv")) == "b > a"


# A file, the options under which it is refused, words of the advice, options that follow it, and
# the reading that they give.
IN_WORDS = [
    (
        "kuka,mikä,sija / p,x,2 / p,y,1",
        "",
        "--role",
        "--layout long --columns kuka mikä sija",
        "y > x",
    ),
    (
        "kuka,mikä,sija / p,x,2 / p,y,1",
        "--layout long",
        "found no layout long",
        "--layout long --columns kuka mikä sija",
        "y > x",
    ),
    (
        "n,count / 7,4 / 3,9",
        "",
        "--role",
        "--columns n count",
        "count > n / n > count",
    ),
    (
        "x,y,z,ikä / 5,3,4,71 / 2,2,5,35 / 4,4,3,48",
        "--best highest",
        "--columns x y z",
        "--best highest --columns x y z",
        RATED,
    ),
    (
        "p,q,r / x,y,2 / x,z,1",
        "--layout long --columns p q",
        "names three",
        "--layout long --columns p q r",
        "z > y",
    ),
    (
        "p,q,r,s,t / x,y,z,C,A",
        "--layout best-worst --columns p q r",
        "names five",
        "--layout best-worst --columns p q r s t",
        "z > y > x",
    ),
    (
        "p,q / x,2 / y,1",
        "--layout judge-columns --columns p",
        "then the judges",
        "--layout judge-columns --columns p q",
        "y > x",
    ),
    (
        "p,q / x,y",
        "--layout pairs --columns p",
        "the winner and the loser",
        "--layout pairs --columns p q",
        "x > y",
    ),
    (
        "winner,loser / Ash,Elm / Elm,Fir",
        "--unranked below",
        "Leave out --unranked below",
        "",
        "Ash > Elm / Elm > Fir",
    ),
]


@pytest.mark.parametrize(("text", "first", "advice", "then", "expected"), IN_WORDS)
def test_advice_in_words_gives_the_right_reading(saved, text, first, advice, then, expected):
    with pytest.raises(RankwrightError, match=re.escape(advice)):
        read_rankings(saved(text), **options_from(first))
    assert as_text(read_rankings(saved(text), **options_from(then))) == expected


@pytest.mark.parametrize(
    ("text", "advice", "then", "expected"),
    [
        (
            "home,away,home_score,away_score / Ash,Elm,70,72",
            "--best lowest",
            "--best lowest",
            "Ash > Elm",
        ),
    ],
)
def test_the_advice_in_a_note_gives_the_other_reading(saved, text, advice, then, expected):
    reading = read_survey(saved(text), ReadOptions())
    assert advice in " ".join(reading.account.notes)
    assert as_text(reading.rankings) != expected
    assert as_text(read_rankings(saved(text), **options_from(then))) == expected


def test_a_word_among_numbers_is_read_as_a_category(saved):
    path = saved("a,b,size / 1,2,38 / 2,1,40 / 1,2,XL")
    with pytest.raises(RankwrightError, match="--categorical"):
        read_rankings(path, covariates="size")
    reading = read_survey(path, ReadOptions(covariates="size", categorical="size"))
    assert reading.covariates["size"].tolist() == ["38", "40", "XL"]


def test_side_tables_that_were_swapped_are_read_the_right_way_round(saved, write):
    survey = saved("id,a,b / p,1,2 / q,2,1")
    items = write("item,price\na,1\nb,2\n", "items.csv")
    people = write("id,age\np,30\nq,40\n", "people.csv")
    with pytest.raises(RankwrightError, match="--items and --respondents the right way round"):
        analyze(survey, items=people, respondents=items).items  # noqa: B018
    assert len(analyze(survey, items=items, respondents=people).items) == 2
