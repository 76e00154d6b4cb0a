"""These tests read small files of each kind, written as `small_files` describes."""

import io
import re
import zipfile

import openpyxl
import pytest

from rankwright import RankwrightError, read_rankings
from rankwright.options import ReadOptions
from rankwright.readers.read import inspect_survey, read_survey

from .small_files import DUELS, as_text, grid, qualtrics

CLEAR = {
    "chess": ("White,Black,Result / Ash,Elm,1-0 / Elm,Fir,0-1 / Fir,Ash,1/2-1/2", DUELS),
    "halves": ("White,Black,Result / Ash,Elm,1–0 / Elm,Fir,0–1 / Fir,Ash,½–½", DUELS),
    "scoreline": ("Koti,Vieras,Tulos / Ash,Elm,2:1 / Elm,Fir,0:3 / Fir,Ash,1:1", DUELS),
    "won or lost": ("team,opponent,result / Ash,Elm,W / Elm,Fir,L / Fir,Ash,D", DUELS),
    "1X2": ("Local,Visitante,Resultado / Ash,Elm,1 / Elm,Fir,2 / Fir,Ash,X", DUELS),
    "away first": ("away,home,winner / Elm,Ash,H / Fir,Elm,A / Ash,Fir,D", DUELS),
    "one side's score": ("p1,p2,p2_score / Ash,Elm,0 / Elm,Fir,1 / Fir,Ash,0.5", DUELS),
    "one flag for each outcome": (
        "model_a,model_b,winner_model_a,winner_model_b,winner_tie"
        " / Ash,Elm,1,0,0 / Elm,Fir,0,1,0 / Fir,Ash,0,0,1",
        DUELS,
    ),
    "a win and a draw flag": (
        "home,away,home_win,draw / Ash,Elm,1,0 / Elm,Fir,0,0 / Fir,Ash,0,1",
        DUELS,
    ),
    "a winner, a loser and a draw flag": (
        "winner,loser,draw / Ash,Elm,no / Fir,Elm,no / Fir,Ash,yes",
        DUELS,
    ),
    "the same header for both scores": (
        "Visitor,PTS,Home,PTS / Ash,99,Elm,98 / Elm,80,Fir,101 / Fir,90,Ash,90",
        DUELS,
    ),
    "a winner outweighs ratings": (
        "left,right,left_score,right_score,winner"
        " / Ash,Elm,1400,1500,left / Elm,Fir,1500,1300,right / Fir,Ash,1300,1400,tie",
        DUELS,
    ),
    "answers beside the models": (
        "response_a,response_b,model_a,model_b,winner"
        " / Hi,Yo,Ash,Elm,model_a / Ok,Eh,Elm,Fir,model_b / So,Ah,Fir,Ash,tie (bothbad)",
        DUELS,
    ),
    "tennis": (
        "winner_id,winner_name,winner_hand,winner_rank,loser_id,loser_name,loser_hand,loser_rank"
        " / 11,Ash,R,1,12,Elm,L,2 / 13,Fir,R,3,12,Elm,L,2",
        "Ash > Elm / Fir > Elm",
    ),
    "only the loser": ("a,b,loser / Ash,Elm,Elm / Elm,Fir,Elm", "Ash > Elm / Fir > Elm"),
    "first, second and the winner": (
        "first,second,winner / Ash,Elm,Ash / Elm,Fir,Fir / Fir,Ash,tie",
        DUELS,
    ),
    "numbered items": ("item1,item2,winner / 7,8,7 / 8,9,9 / 9,1,1", "7 > 8 / 9 > 8 / 1 > 9"),
    "unknown headers": ("vasen,oikea,valinta / Ash,Elm,Ash / Elm,Fir,Fir / Fir,Ash,tie", DUELS),
    "a game not yet played": (
        "home,away,home_goals,away_goals / Ash,Elm,1,0 / Elm,Fir,,",
        "Ash > Elm",
    ),
    "an item against itself": (
        "a,b,winner / " + "Ash,Elm,a / " * 9 + "Elm,Elm,b",
        " / ".join(["Ash > Elm"] * 9),
    ),
    "two duels a row": (
        "p1_a,p1_b,p1_choice,p2_a,p2_b,p2_choice / Ash,Elm,A,Elm,Fir,B / Fir,Ash,B,Ash,Elm,B",
        "Ash > Elm / Fir > Elm / Ash > Fir / Elm > Ash",
    ),
    "a position on the screen": (
        "task,item,position,chosen / 1,x,1,0 / 1,y,2,1 / 1,z,3,0 / 2,z,1,0 / 2,x,2,0 / 2,y,3,1",
        "y > x = z / y > x = z",
    ),
    "a finishing position": (
        "race,item,position,won / 1,x,2,0 / 1,y,1,1 / 1,z,3,0 / 2,z,1,1 / 2,x,2,0 / 2,y,3,0",
        "y > x > z / z > x > y",
    ),
    "choices sorted by option": (
        "id,alt,cost,choice / 1,bus,2,0 / 2,bus,3,1 / 1,car,5,1 / 2,car,5,0",
        "car > bus / bus > car",
    ),
    "prices beside the brands": (
        "price1,price2,price3,brand1,brand2,brand3,choice / 4,5,6,x,y,z,2 / 7,4,5,z,x,y,1",
        "y > x = z / z > x = y",
    ),
    "a flag for best and one for worst": (
        "set,item,best,worst / 1,x,0,1 / 1,y,1,0 / 1,z,0,0 / 2,x,1,0 / 2,y,0,0 / 2,z,0,1",
        "y > z > x / x > y > z",
    ),
    "the items shown in one cell": (
        "shown,best,worst / w|x|y|z,y,w / z|y|v|w,v,y",
        "y > x = z > w / v > w = z > y",
    ),
    "picks by number, worst first": (
        "i1,i2,i3,i4,worst,best / w,x,y,z,1,3 / z,y,v,w,2,3",
        "y > x = z > w / v > w = z > y",
    ),
    "fixed tasks in a form": (
        "Set 1 [x],Set 1 [y],Set 1 [z],Set 2 [w],Set 2 [x],Set 2 [z] / Most,,Least,,Least,Most",
        "x > y > z / z > w > x",
    ),
    "a display order split into columns": (
        qualtrics(
            grid("Pick", "Q1", "wxyz")[0] + ",Q1_DO_1,Q1_DO_2,Q1_DO_3,Q1_DO_4",
            grid("Pick", "Q1", "wxyz")[1] + "," + grid("Pick - Display Order", "", "wxyz")[1],
            "Best,,Worst,,2,,1,3",
        ),
        "w > z > y",
    ),
    "a split display order beside ranks": (
        qualtrics(
            grid("Rank", "Q1")[0] + ",Q1_DO_1,Q1_DO_2,Q1_DO_3",
            grid("Rank", "Q1")[1] + "," + grid("Rank - Display Order", "")[1],
            "2,3,1,1,2,3",
        ),
        "c > a > b",
    ),
    "a numeric status": (
        qualtrics(
            "Status," + grid("Rank", "Q1")[0],
            "Response Type," + grid("Rank", "Q1")[1],
            *("17,1,2,3", "16,3,2,1", "12,1,2,3", "4,2,1,3"),
        ),
        "c > b > a / b > a > c",
    ),
    "a status of another kind": ("Status,a,b,c / test,1,2,3 / spam,3,2,1", "a > b > c / c > b > a"),
    "a favourite beside places": (
        "Rank 1,Rank 2,Rank 3,Your choice today / x,y,z,y / z,x,y,z",
        "x > y > z / z > x > y",
    ),
    "a favourite beside ranks": (
        "item1,item2,item3,choice / 1,2,3,1 / 3,1,2,2",
        "item1 > item2 > item3 / item2 > item3 > item1",
    ),
    "a favourite beside a list": ("order,favourite / x;y;z,x / z;x;y,z", "x > y > z / z > x > y"),
    "items with the names of other columns": (
        "Price,Weight,Age / 1,2,3 / 3,1,2 / 2,3,1",
        "Price > Weight > Age / Weight > Age > Price / Age > Price > Weight",
    ),
    "tiers": ("a,b,c,d / 1,1,2,3 / 3,2,2,1", "a = b > c > d / d > b = c > a"),
    "two candidates in one cell": (
        "ballot,rank1,rank2,rank3 / 1,Ann,Bo|Cy,Cy / 2,Bo,Cy,Ann",
        "Ann / Bo > Cy > Ann",
    ),
    "candidates by number": (
        "Mayor Choice 1 of 2,Mayor Choice 2 of 2 / 217,218 / 218,undervote",
        "217 > 218 / 218",
    ),
    "two ovals at one place": (
        "Ann Rank 1,Bo Rank 1,Ann Rank 2,Bo Rank 2 / 1,0,1,1 / 0,1,1,0",
        "Ann / Bo > Ann",
    ),
    "No opinion between places": ("Rank 1,Rank 2,Rank 3 / x,No opinion,y / y,x,", "x > y / y > x"),
    "lists as pandas writes them": (
        "order / \"['x', 'y, z']\" / \"['y, z', 'x']\"",
        "x > y, z / y, z > x",
    ),
    "a tie without spaces": ("order / x>y=z / z>x>y / y>x>z", "x > y = z / z > x > y / y > x > z"),
    "the chosen number on every row": (
        "set,alt,item,choice / "
        + " / ".join(f"{n // 3},{n % 3 + 1},{'xyz'[n % 3]},{n // 3 + 1}" for n in range(9)),
        "x > y = z / y > x = z / z > x = y",
    ),
    "places in Japanese": ("第1位,第2位 / 梨,桃 / 桃,梨", "梨 > 桃 / 桃 > 梨"),
    "a kick-off beside the goals": (
        "Klo,Home,Away,Home goals,Away goals / 12:37,Ash,Elm,1,0 / 20:00,Elm,Fir,0,2"
        " / 15:00,Fir,Ash,1,1",
        DUELS,
    ),
    "a half-time score beside the goals": (
        "Home,Away,HT,Home score,Away score / Ash,Elm,0-1,2,1 / Elm,Fir,0-0,0,2 / Fir,Ash,1-0,1,1",
        DUELS,
    ),
    "a season and two scorelines": (
        "Kausi,Team 1,FT,HT,Team 2 / 23-24,Ash,2-1,0-1,Elm / 23-24,Elm,0-2,0-0,Fir"
        " / 24-25,Fir,1-1,1-0,Ash",
        DUELS,
    ),
    "a flag beside the goals": (
        "home,away,won toss,home_goals,away_goals / Ash,Elm,0,1,0 / Elm,Fir,1,0,2 / Fir,Ash,1,1,1",
        DUELS,
    ),
    "scores between the sides": (
        "Home,Score,Score,Away / Ash,2,1,Elm / Elm,0,2,Fir / Fir,1,1,Ash",
        DUELS,
    ),
    "for and against": (
        "team,opponent,goals_for,goals_against / Ash,Elm,2,1 / Elm,Fir,0,2 / Fir,Ash,1,1",
        DUELS,
    ),
    "a winner who may have tied": (
        "Winner/tie,Loser/tie,PtsW,PtsL / Ash,Elm,21,20 / Fir,Elm,24,3 / Fir,Ash,20,20",
        DUELS,
    ),
    "X and Y": ("left,right,winner / Ash,Elm,X / Elm,Fir,Y / Fir,Ash,Draw", DUELS),
    "graded picks": (
        "a,b,preference / Ash,Elm,A much better / Elm,Fir,B slightly better / Fir,Ash,The same",
        DUELS,
    ),
    "a column for each duel": (
        "Ash vs Elm,Elm vs Fir,Taller: Fir or Ash?,Rent or own? / Ash,Fir,Neither,Rent",
        DUELS,
    ),
    "a row for each side": (
        "match,player,result / 1,Ash,win / 1,Elm,loss / 2,Elm,loss / 2,Fir,win"
        " / 3,Fir,draw / 3,Ash,draw",
        DUELS,
    ),
    "chosen and not chosen": (
        "Candidate Not Chosen,Candidate Chosen / Elm,Ash / Elm,Fir",
        "Ash > Elm / Fir > Elm",
    ),
    "not preferred": ("a,b,not preferred / Ash,Elm,Elm / Elm,Fir,Elm", "Ash > Elm / Fir > Elm"),
    "eliminated": ("o1,o2,o3,eliminated / x,y,z,x / z,y,x,y", "y = z > x / x = z > y"),
    "a tick for the worst only": (
        "task,item,worst / 1,x,1 / 1,y,0 / 1,z,0 / 2,x,0 / 2,y,1 / 2,z,0",
        "y = z > x / x = z > y",
    ),
    "the picks' names on every row": (
        "set,item,best,worst / 1,x,x,z / 1,y,x,z / 1,z,x,z / 2,w,y,w / 2,y,y,w / 2,z,y,w",
        "x > y > z / y > z > w",
    ),
    "numbered items picked by position": (
        "Item1,Item2,Item3,Item4,Best,Worst / 3,1,5,2,3,2 / 4,2,1,6,4,3 / 6,5,4,3,4,1",
        "5 > 2 = 3 > 1 / 6 > 2 = 4 > 1 / 3 > 4 = 5 > 6",
    ),
    "a key in full-width digits": (
        "task,item,chosen / １,x,0 / 1,y,1 / 1,z,0 / 2,x,1 / 2,y,0 / 2,z,0"
        " / 3,x,1 / 3,y,0 / 4,x,1 / 4,y,0 / 5,x,1 / 5,y,0",
        "y > x = z / x > y = z / x > y / x > y / x > y",
    ),
    "items under an unknown header": (
        "race,kuski,position,points / 1,x,1,25 / 1,y,2,18 / 2,y,1,25 / 2,x,2,18",
        "x > y / y > x",
    ),
    "a position beside the rank": (
        "user,item,position,Rang / 1,x,1,2 / 1,y,2,1 / 2,y,1,2 / 2,x,2,1",
        "y > x / x > y",
    ),
    "places down the side": ("Place,Ann,Bo / 1,x,z / 2,y,x / 3,z,y", "x > y > z / z > x > y"),
    "people who rank each other": (
        ",Ann,Bo,Cy / Ann,,1,2 / Bo,1,,2 / Cy,2,1,",
        "Bo > Cy / Ann > Cy / Bo > Ann",
    ),
    "places in Spanish words": ("Segunda opción,Primera opción / x,y / y,x", "y > x / x > y"),
    "Qualtrics' pick, group and rank": (
        qualtrics(
            "Q1_0_1_RANK,Q1_0_2_RANK", "Pick - Ranks - Top - x,Pick - Ranks - Top - y", "2,1"
        ),
        "y > x",
    ),
    "other words on ballots": (
        "ballot,rank1,rank2,rank3 / 1,Ann,under,Bo / 2,Bo,over,Ann / 3,Ann,XXX,blank",
        "Ann > Bo / Bo / Ann",
    ),
    "one candidate in several spellings": (
        "ballot,rank1,rank2,rank3 / 1,Ann,ANN,Bo (54) / 2,Bo,Ann, / 3,Ann,Bo,",
        "Ann > Bo / Bo > Ann / Ann > Bo",
    ),
}


@pytest.mark.parametrize("name", CLEAR)
def test_a_clear_file_needs_no_option(saved, name):
    text, expected = CLEAR[name]
    assert as_text(inspect_survey(saved(text), ReadOptions()).rankings) == expected


def test_counts_of_wins_become_frequencies(saved):
    text = "player1,player2,win1,win2 / Ash,Elm,7,2 / Elm,Fir,3,4"
    rankings = read_rankings(saved(text))
    assert as_text(rankings) == "Ash > Elm / Elm > Ash / Elm > Fir / Fir > Elm"
    assert rankings.weights.tolist() == [7, 2, 3, 4]
    assert rankings.weight_kind == "frequency"


def test_a_misspelt_winner_is_refused_with_its_row(saved):
    text = "a,b,winner / " + "Ash,Elm,Ash / Elm,Fir,Fir / " * 5 + "Ash,Elm,Asch"
    with pytest.raises(RankwrightError, match="row 12: 'Asch'"):
        read_rankings(saved(text))


def test_a_formula_is_read_by_its_stored_value(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a", "b", "total"])
    book.active.append([2, "=3-A2", "=A2+B2"])
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(tmp_path / "book.xlsx", "w") as target:
        for name in source.namelist():
            stored = re.sub(rb"3-A2</f><v ?(/>|></v>)", b"3-A2</f><v>1</v>", source.read(name))
            target.writestr(name, stored)
    assert as_text(read_rankings(tmp_path / "book.xlsx")) == "b > a"


REFUSED = {
    "only a kick-off": (
        "Klo,Home,Away / 12:37,Ash,Elm / 20:00,Elm,Ash",
        "which column says who won",
    ),
    "a winner in unknown words": (
        "p,q,winner / Ash,Elm,Red / Elm,Ash,Blue",
        "'Red', 'Blue' in column 'winner' have no known meaning",
    ),
    "a best that was not shown": (
        "i1,i2,i3,best,worst / x,y,z,w,x / z,y,x,v,y",
        "row 2: 'w', 'v' in column 'best' have no known",
    ),
    "best and worst as two tasks": (
        "task,end,item,chosen / 1,best,x,1 / 1,best,y,0 / 1,worst,x,0 / 1,worst,y,1"
        " / 2,best,x,0 / 2,best,y,1 / 2,worst,x,1 / 2,worst,y,0",
        "'end' says that each task stands twice",
    ),
    "Sawtooth without its design": (
        "MD_1_b,MD_1_w,MD_2_b,MD_2_w / 3,1,5,2 / 4,2,1,6",
        "design file",
    ),
    "a judge who wrote no ranks": (
        "item,Judge 1,Judge 2,Judge 3 / x,1,2,good / y,2,1,good",
        "'good' in column 'Judge 3'",
    ),
    "KoboToolbox's tick all that apply": (
        "needs,needs/x,needs/y / x y,1,1 / y x,1,1 / x y,1,1",
        "found no rankings",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_holds_no_rankings_is_refused_with_the_cause(saved, name):
    text, cause = REFUSED[name]
    with pytest.raises(RankwrightError, match=cause):
        read_rankings(saved(text))


def test_a_respondent_in_full_width_digits_is_the_same_one(saved):
    rankings = read_rankings(saved("judge,winner,loser / １,Ash,Elm / 1,Elm,Ash"))
    assert rankings.respondent_names == ("1",)


def test_games_that_stand_twice_count_as_one_for_the_errors(saved):
    games = "team,opponent,result / Ash,Elm,W / Elm,Ash,L / Fir,Ash,W / Ash,Fir,L / Elm,Fir,D / "
    for last, stand_twice in (("Fir,Elm,D", True), ("Fir,Ash,D", False)):
        account = read_survey(saved(games + last), ReadOptions()).account
        assert any("stands twice" in note for note in account.notes) == stand_twice
        assert account.respondents == (3 if stand_twice else 6)
