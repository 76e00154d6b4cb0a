"""A reading is shown, saved, and used with no guess."""

import numpy as np
import pytest
import yaml

from rankwright import RankwrightError, analyze, read_rankings
from rankwright.cli import main
from rankwright.readers.guess import choose

from .small_files import DUELS, as_text
from .test_cases import CASES, options_of, read
from .writers import orders_of

JUDGED = (
    "judge,model_a,model_b,verdict,question_id,seconds / j,Ash,Elm,A>>B,1,9 / j,Elm,Fir,B>A,2,8"
)
READING = """
layout: pairs
roles: {respondent: judge, first: model_a, second: model_b, result: verdict}
results: {first: ["A>B", "A>>B"], second: ["B>A", "B>>A"], draw: ["A=B"]}
unused: [question_id, seconds]
"""


def test_a_reading_that_was_typed_is_used(saved, write):
    rankings = read_rankings(
        saved(JUDGED + " / k,Fir,Ash,A=B,3,7"), reading=write(READING, "r.yaml")
    )
    assert (as_text(rankings), rankings.respondent_names) == (DUELS, ("j", "k"))


def test_a_reading_overrules_what_would_be_guessed(saved):
    reading = yaml.safe_load(READING) | {"results": {"first": ["B>A"], "second": ["A>>B"]}}
    assert as_text(read_rankings(saved(JUDGED), reading=reading)) == "Elm > Ash / Elm > Fir"


def test_check_shows_and_saves_the_reading_for_the_next_wave(saved, tmp_path, capsys):
    path = tmp_path / "reading.yaml"
    flags = ["--best", "highest", "--unranked", "below"]
    assert (
        main(
            [
                "check",
                str(saved("no,007,yes / 5,3,4 / 2,,5")),
                *flags,
                "--columns",
                "no",
                "007",
                "yes",
                "--save",
                str(path),
            ]
        )
        == 0
    )
    shown = capsys.readouterr().out
    assert all(line in shown for line in path.read_text().splitlines())
    # By itself, this wave would pass for ranks.
    next_wave = saved("yes,no,007 / 1,2,3 / 2,1,")
    assert as_text(read_rankings(next_wave, reading=path)) == "007 > no > yes / yes > no"


def test_saving_replaces_no_other_file(saved, capsys):
    survey = saved("a,b / 1,2")
    assert main(["check", str(survey), "--save", str(survey)]) == 1
    assert "is no reading" in capsys.readouterr().err
    assert survey.read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize(
    ("wave", "cause"),
    [
        ("x,y / 1,2", "no column is called 'z'"),
        ("x,y,z,w / 1,2,4,3", "does not know the column 'w'"),
        ("x,y,z / 1,2,0", "row 2: '0' in column 'z' is not a rank"),
    ],
)
def test_a_wave_that_the_reading_does_not_fit_is_refused(saved, wave, cause):
    reading = analyze(saved("x,y,z / 1,2,3 / 3,1,2")).reading
    with pytest.raises(RankwrightError, match=cause):
        read_rankings(saved(wave), reading=reading)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("layout: pairs", "layout: duels"), "layout is one of"),
        (("result: verdict", "outcome: verdict"), "cannot be read from the roles"),
        (("unused", "unsued"), "Did you mean 'unused'"),
        (('second: ["B>A", ', "second: ["), "row 3: 'B>A' in column 'verdict' has no known"),
        (('draw: ["A=B"]', 'draw: ["A>B"]'), "'A>B' two meanings"),
        (("draw:", "tie:"), "'tie' is no meaning"),
        (("roles: {", "roles: ["), "is no reading"),
    ],
)
def test_a_mistake_in_a_reading_is_named(saved, write, change, cause):
    with pytest.raises(RankwrightError, match=cause):
        read_rankings(saved(JUDGED), reading=write(READING.replace(*change), "r.yaml"))


def test_the_reading_is_stored_with_the_results_and_told_in_the_report(saved, tmp_path):
    survey = saved(JUDGED + " / k,Fir,Ash,A=B,3,7")
    analyze(survey).save(tmp_path / "out")
    assert as_text(read_rankings(survey, reading=tmp_path / "out/reading.yaml")) == DUELS
    account = (tmp_path / "out/report.html").read_text().partition('id="reading"')[2]
    assert "Each row is a duel between &#39;model_a&#39; and &#39;model_b&#39;" in account


def test_the_order_of_the_proposers_changes_nothing(monkeypatch):
    def outcomes():
        for case in CASES:
            try:
                responses = read(case["file"], **options_of(case))
                yield responses.account.reading, orders_of(responses.rankings)
            except RankwrightError as error:
                yield str(error)

    expected = list(outcomes())
    shuffled = np.random.default_rng(0).permutation(choose.PROPOSERS)
    for proposers in (choose.PROPOSERS[::-1], tuple(shuffled)):
        monkeypatch.setattr(choose, "PROPOSERS", proposers)
        assert list(outcomes()) == expected
