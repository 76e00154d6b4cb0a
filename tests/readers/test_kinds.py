"""These tests read files that are easy to misread. `test_cases` has more of them."""

import numpy as np
import pytest

from rankwright import RankwrightError, analyze, read_rankings
from rankwright.cli import main
from rankwright.options import InputOptions
from rankwright.readers.read import inspect_survey
from rankwright.survey.inputs.loading import load_inputs

from .small_files import DUELS, as_text, follow_advice, grid, qualtrics


def read(source, **options):
    return inspect_survey(source, InputOptions(**options))


def first(responses):
    return as_text(responses.rankings).partition(" / ")[0]


@pytest.mark.parametrize(
    ("name", "options", "counts", "order"),
    [
        ("maxdiff-qualtrics-piped-fields", {}, (12, 5, 6), "Pool > Garden > Sauna"),
        ("choices-wide-with-flags", {}, (12, 3, 3), "birch > alder = cedar"),
        ("pairs-two-part-sides", {}, (12, 7, 3), "Lark 5 > Lark 8"),
        ("pairs-observer", {}, (12, 3, 3), "Gloss > Satin"),
        ("no-header-key-and-count", {"weight": "column 2"}, (5, 4, 5), "Ash > Oak > Fir > Elm"),
        ("tricot-numbered-traits", {"question": "overall"}, (32, 5, 8), "Amber > Jade > Onyx"),
        (
            "ballots-rest-share-last-rank",
            {},
            (10, 6, 10),
            "Elm > Ash = Box = Fir = Oak = Yew",
        ),
    ],
)
def test_the_shape_of_a_real_file_is_read(fixtures, name, options, counts, order):
    responses = read(fixtures / f"shapes/{name}.csv", **options)
    account = responses.account
    assert (account.rankings, account.items, account.respondents) == counts
    assert first(responses) == order
    again = read(fixtures / f"shapes/{name}.csv", reading=account.reading)
    assert as_text(again.rankings) == as_text(responses.rankings)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("qualtrics-location-accuracy-as-worst", "found no rankings"),
        ("tricot-numbered-traits", "rankings: 'height', 'overall'. Choose"),
    ],
)
def test_the_shape_of_a_real_file_is_refused_with_its_cause(fixtures, name, cause):
    with pytest.raises(RankwrightError, match=cause):
        read(fixtures / f"shapes/{name}.csv")


def test_a_file_without_a_header_keeps_its_first_row_and_its_counts(fixtures):
    path = fixtures / "shapes/no-header-key-and-count.csv"
    with pytest.raises(RankwrightError) as refusal:
        read(path)
    rankings = read(path, **refusal.value.advice[0].options).rankings
    assert (rankings.weights.tolist(), rankings.weight_kind) == ([12, 12, 7, 5, 3], "frequency")


CLEAR = {
    "comparisons either way round": (
        "a,b,verdict / Ash,Elm,B<A / Elm,Fir,A << B / Fir,Ash,B=A",
        DUELS,
    ),
    "the opponent before the team": (
        "opponent,team,result / Elm,Ash,W / Fir,Elm,L / Ash,Fir,D",
        DUELS,
    ),
    "availability beside each option": (
        "av_bus,av_car,av_air,choice / 1,1,0,bus / 0,1,1,air / 1,1,1,car",
        "bus > car / air > car / car > air = bus",
    ),
    "an option without values": (
        "cost.Bus,cost.Car,cost.Air,choice / 2,3,NA,Bus / 2,4,9,Air",
        "Bus > Car / Air > Bus = Car",
    ),
    "availability beside the items shown": (
        "item1,item2,item3,avail1,avail2,avail3,choice / x,y,z,1,0,1,x / z,x,y,1,1,1,y",
        "x > z / y > x = z",
    ),
    "what was offered": (
        "task,item,offered,chosen / 1,x,1,1 / 1,y,0,0 / 1,z,1,0 / 2,x,1,0 / 2,y,1,1",
        "x > z / y > x",
    ),
    "comparisons of the headers": (
        "left,right,judgement / Ash,Elm,left > right / Elm,Fir,right > left / Fir,Ash,left = right",
        DUELS,
    ),
    "bare comparisons": ("a,b,result / Ash,Elm,> / Elm,Fir,< / Fir,Ash,=", DUELS),
    "what is sold out": (
        "task,item,sold out,chosen / 1,x,,1 / 1,y,yes,0 / 1,z,,0 / 2,x,,0 / 2,y,,1",
        "x > z / y > x",
    ),
    "the pick's number with no column to number the rows": (
        "task,item,choice / 1,x,2 / 1,y,2 / 1,z,2 / 2,z,3 / 2,x,3 / 2,y,3",
        "y > x = z / y > x = z",
    ),
    "a likely voter": (
        "Likely voter,Rank 1,Rank 2,Rank 3 / yes,Blank,Tax | VAT,Parks / no,Parks,Blank,Tax | VAT",
        "Blank > Tax | VAT > Parks / Parks > Blank > Tax | VAT",
    ),
    "Clear Ballot's write-ins": (
        ",".join(
            f"Choice_{n}_1:Mayor:{place}:Vote For 1:{name}:NON"
            for place in (1, 2)
            for n, name in enumerate(["Ann", "Write-in-118", "Write-in-119"])
        )
        + " / 0,1,0,1,0,0 / 1,0,0,0,0,1",
        "Write-in > Ann / Ann > Write-in",
    ),
    "Dominion": (
        "General Election,5.10,,,,"
        " / ,," + ",".join(['"Mayor (Number of positions=1, Number of ranks=2)"'] * 4) + " / "
        ',,Ann(1),Bo(1),Ann(2),Bo(2) / CvrNumber,TabulatorNum,,,, / ="1",="4",0,1,1,0'
        ' / ="2",="4",1,0,0,0',
        "Bo > Ann / Ann",
    ),
    "ES&S": (
        "Cast Vote Record,Precinct,Mayor,, / 1,North,Ann,Bo,Cy / 2,South,Bo,Ann,undervote",
        "Ann > Bo > Cy / Bo > Ann",
    ),
    "a list beside grid questions": (
        "ID,Staff,Rooms,Put these in order / 1,Good,Poor,x;y;z; / 2,Poor,Fair,z;x;y;"
        " / 3,Fair,Good,y;x;z;",
        "x > y > z / z > x > y / y > x > z",
    ),
}


@pytest.mark.parametrize("name", CLEAR)
def test_a_kind_of_file_needs_no_option(saved, name):
    text, expected = CLEAR[name]
    assert as_text(read(saved(text)).rankings) == expected


@pytest.mark.parametrize("word", ["A+", "A worse", "A/B", "not A", "A>C", "meh"])
def test_a_result_that_is_not_understood_is_refused_with_its_row(saved, word):
    text = "a,b,verdict / " + "Ash,Elm,A / Elm,Fir,B / " * 20 + f"Fir,Ash,{word}"
    with pytest.raises(RankwrightError, match=r"row 42: .* has no known meaning"):
        read(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "task,item,position,answer / 1,x,1,hm / 1,y,2,ha / 2,y,1,ho / 2,x,2,he",
        "task,item,order,response / 1,x,1,17 / 1,y,2,40 / 2,y,1,55 / 2,x,2,12",
        "task,item,position,valinta / 1,x,1,ei / 1,y,2,kyllä / 2,y,1,ei / 2,x,2,kyllä",
        "id,order,choice / 1,x|y|z,K / 2,x|z|y,L / 3,z|y|x,M",
        "Shown [x],Shown [y],Shown [z] / 1,2,3 / 3,1,2",
        "o1,o2,o3,answer / x,y,z,left / z,x,y,middle",
    ],
)
def test_the_order_on_the_screen_is_no_ranking(saved, text):
    with pytest.raises(RankwrightError):
        read(saved(text))


def test_letters_do_not_shift_when_a_column_of_items_is_lost(saved):
    with pytest.raises(RankwrightError):
        read(saved("item_b,item_c,best / x,y,A / y,z,B / z,x,A / x,z,C"))


def test_an_availability_that_fits_no_option_is_not_passed_over(saved):
    text = "cost.Bus,cost.Car,car_available,choice / 2,3,0,Bus / 2,4,1,Car"
    with pytest.raises(RankwrightError, match="'car_available' seems to say"):
        read(saved(text))


def test_a_pick_of_what_was_not_available_is_refused(saved):
    with pytest.raises(RankwrightError, match=r"row 2: .*not available"):
        read(saved("task,item,avail,chosen / 1,x,0,1 / 1,y,1,0 / 2,x,1,0 / 2,y,1,1"))


def test_the_attributes_of_wide_choices_vary_with_their_options(fixtures):
    responses = read(fixtures / "readings/choices-wide.csv")
    assert responses.rankings.order(0) == ["Car", ["Air", "Bus", "Train"]]
    assert responses.varying["price"].tolist()[:4] == [3.9, 35.4, 12.5, 22.8]
    assert list(read(fixtures / "readings/choices-wide.csv", varying="time").varying) == ["time"]


@pytest.mark.parametrize(
    ("header", "low", "high"), [("weight", 50, 110), ("count", 0, 5), ("count", 1, 5)]
)
def test_kilograms_and_children_are_no_weights(write, header, low, high):
    rng = np.random.default_rng(1)
    rows = [[rng.integers(low, high), *rng.permutation(9) + 1] for _ in range(60)]
    text = "\n".join(",".join(map(str, row)) for row in [[header, *"abcdefghi"], *rows])
    with pytest.raises(RankwrightError, match=f"--weight {header}"):
        read(write(text))
    assert read(write(text), covariates=header).account.total_weight == 60


def test_weights_may_stand_in_the_table_of_respondents(saved, write):
    survey = saved("id,a,b / p,1,2 / q,2,1 / r,2,1")
    people = write("id,age,weight\nr,30,0.5\nq,40,1.25\np,55,1.25\n", "people.csv")
    for options in ({}, {"weight": "Weight"}):
        inputs = load_inputs(survey, InputOptions(respondents=people, min_group=1, **options))
        assert list(inputs.survey.respondents) == ["age"]
        assert read(survey, respondents=people, **options).rankings.weights.tolist() == [
            1.25,
            1.25,
            0.5,
        ]


def test_an_empty_row_is_somebodys(fixtures):
    people = fixtures / "needs/empty-row-people.csv"
    groups = analyze(fixtures / "needs/empty-row.csv", respondents=people, by="town").groups
    tea = groups[groups["item"] == "Tea"]
    assert tea["respondents"].tolist() == [21, 18]
    assert tea["mean_rank"].tolist() == pytest.approx([1.143, 4], abs=1e-3)


def test_an_empty_row_that_the_table_of_respondents_does_not_count_is_refused(saved, write):
    people = write("row,age\n1,30\n2,40\n3,50\n", "people.csv")
    with pytest.raises(RankwrightError, match=r"row 4: .*who is who"):
        read(saved("a,b / 1,2 / , / 2,1 / 1,2"), respondents=people)


def test_ages_that_happen_to_differ_are_no_key(saved, write):
    survey = saved("age,a,b,c / 3,1,2,3 / 41,2,1,3 / 29,3,2,1")
    assert read(survey).rankings.respondent_names == ("1", "2", "3")
    people = write("id,town\n1,x\n2,y\n3,x\n", "people.csv")
    with pytest.raises(RankwrightError, match="whether 'age' is the key") as refusal:
        read(survey, respondents=people)
    keys = [
        read(survey, respondents=people, **piece.options).rankings.respondent_names
        for piece in refusal.value.advice
    ]
    assert keys == [("3", "41", "29"), ("1", "2", "3")]


def test_an_attribute_does_not_stand_in_for_an_empty_item(saved, capsys):
    path = saved("task,item,colour,chosen / 1,,red,1 / 1,,blue,0 / 2,,red,0 / 2,,blue,1")
    assert follow_advice(path, capsys) == {
        "--layout choices --columns task colour chosen": "red > blue / blue > red",
        "--layout products": "option 1 > option 2 / option 2 > option 1",
    }


@pytest.mark.parametrize("flag", ["--weight", "--respondents"])
def test_an_option_given_twice_is_refused(saved, capsys, flag):
    with pytest.raises(SystemExit):
        main(["check", str(saved("a,b / 1,2")), flag, "a", flag, "b"])
    assert f"{flag} takes one value" in capsys.readouterr().err


def test_an_option_without_effect_is_named(saved):
    notes = read(saved("Rank 1,Rank 2 / x,y"), best="highest").account.notes
    assert notes == ["--best has no effect on this file."]


def test_a_zero_among_ratings_is_asked_about(saved, capsys):
    path = saved("x,y,z / 0,5,3 / 4,4,1")
    assert follow_advice(path, capsys, "--best", "highest", "--unranked", "not-shown") == {
        "--unranked not-shown --best highest --missing none": "y > z > x / x = y > z",
        "--unranked not-shown --best highest --missing 0": "y > z / x = y > z",
    }


def test_a_preflib_graph_is_refused_by_its_type(write):
    text = "# DATA TYPE: wmd\n# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n1,2,1\n"
    with pytest.raises(RankwrightError, match="wmd"):
        read_rankings(write(text, "graph.wmd"))


def test_only_the_questions_that_hold_rankings_are_listed(saved):
    blocks = [grid("How do you rate these? " + "Be frank. " * 20, f"Q{n}") for n in range(40)]
    blocks += [grid("Rank the teas", "Q50"), grid("Rank the cakes", "Q51")]
    blocks += [grid("Rank the teas - Display Order", "Q50_DO")]
    rows = [
        ",".join([ratings] * 40 + [ranks] * 3)
        for ratings, ranks in (("5,5,4", "1,2,3"), ("4,2,4", "3,1,2"))
    ]
    path = saved(qualtrics(*map(",".join, zip(*blocks, strict=True)), *rows))
    with pytest.raises(
        RankwrightError, match=r"rankings: 'Rank the teas', 'Rank the cakes'\. Choose"
    ):
        read(path)


SAWTOOTH = (
    "sys_RespNum,sys_MaxDiffVersion_MD,MD_1_b,MD_1_w,MD_2_b,MD_2_w / 7,2,4,2,1,5 / 8,1,1,3,5,2"
)
DESIGN = "Version,Set,Item1,Item2,Item3\n1,1,1,2,3\n1,2,2,4,5\n2,1,4,3,2\n2,2,5,1,3\n"


def test_sawtooths_answers_are_joined_to_their_design(saved, write):
    design = write(DESIGN, "design.csv")
    responses = read(saved(SAWTOOTH), design=design)
    assert as_text(responses.rankings) == "4 > 3 > 2 / 1 > 3 > 5 / 1 > 2 > 3 / 5 > 4 > 2"
    assert responses.rankings.respondent_names == ("7", "8")
    again = read(saved(SAWTOOTH), design=design, reading=responses.account.reading)
    assert as_text(again.rankings) == as_text(responses.rankings)


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (DESIGN.replace("\n2,", "\n3,"), "row 2: .* has no version '2'"),
        (DESIGN.replace("2,1,4,3,2", "2,1,1,3,2"), "row 2: '4' in column 'MD_1_b'"),
        (DESIGN + "1,1,1,2,3\n", "row 6: this version and task"),
    ],
)
def test_a_design_that_does_not_fit_is_refused(saved, write, design, cause):
    with pytest.raises(RankwrightError, match=cause):
        read(saved(SAWTOOTH), design=write(design, "design.csv"))
