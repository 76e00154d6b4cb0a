"""These tests read made-up files shaped like real exports. `cases.json` has the right answers."""

import json
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from rankwright import RankwrightError, read_rankings
from rankwright.options import ReadOptions
from rankwright.readers.read import read_survey

from .small_files import options_from
from .writers import orders_of, tiers

FIXTURES = Path(__file__).parent.parent / "fixtures"
FOLDER = FIXTURES / "cases"
CASES = [
    case | {"file": FIXTURES / folder / case["file"]}
    for folder in ("cases", "readings", "roles")
    for case in json.loads((FIXTURES / folder / "cases.json").read_text(encoding="utf-8"))
]
# These have one right reading, which only an option can tell.
NEEDS = {
    "body-weight.csv": "--weight none",
    "shift-jis.csv": "--encoding cp932",
    "option-then-attribute.dat": "--role names=BOAT,TRAM,BIKE --role chosen=CHOICE "
    "--role available=BOAT_AV,TRAM_AV,BIKE_AV --role 'varying wait=BOAT_HE,TRAM_HE,-' "
    "--results BOAT=1 TRAM=2 BIKE=3 --missing 0 --no-pick skipped",
    "numbered-items-shown.csv": "--role shown=prodID1,prodID2,prodID3 --role chosen=choice",
    "race-with-bonus-column.csv": "--role ranking=Track --role item=Driver --role rank=Position "
    "--results last=NC --unranked not-shown",
    "both-orders-in-a-row.jsonl": "--role first=model_1 --role second=model_2 "
    "--role result=g1_winner,g2_winner",
    "preference-between-1-and-2.jsonl": "--role chance=preference --results first=1 second=2",
    "preference-beside-lengths.jsonl": "--role first=generator_1 --role second=generator_2 "
    "--role chance=preference --results first=1 second=2",
    "person-oddly-named.csv": "--role respondent=wrkid",
}


def read(name, **options):
    return read_survey(FOLDER / name, ReadOptions(**options))


def options_of(case, flags=""):
    given = options_from(f"{shlex.join(case['options'])} {flags}")
    if given["design"]:
        given["design"] = case["file"].with_name(given["design"])
    return {name: value for name, value in given.items() if value}


def tally_of(rankings):
    tally = Counter()
    for order, weight in zip(orders_of(rankings), rankings.weights, strict=True):
        tally[tuple(order)] += weight
    return tally


def right_tally(case):
    return Counter(tuple(tiers(order)) for order in case["rankings"])


@pytest.mark.parametrize(
    "case", [c for c in CASES if "rankings" in c], ids=lambda c: c["file"].name
)
def test_each_case_gives_its_rankings(case):
    needed = NEEDS.get(case["file"].name, "")
    if needed:
        with pytest.raises(RankwrightError, match=case["or_refused_naming"][0]):
            read(case["file"])
    options = options_of(case, needed)
    reading = read(case["file"], **options)
    assert tally_of(reading.rankings) == right_tally(case)
    again = read(case["file"], reading=reading.account.reading, design=options.get("design"))
    assert orders_of(again.rankings) == orders_of(reading.rankings)
    assert again.account.reading == reading.account.reading
    for count in {"respondents", "items"} & case.keys():
        assert getattr(reading.account, count) == case[count]


@pytest.mark.parametrize(
    "case", [c for c in CASES if "rankings" not in c], ids=lambda c: c["file"].name
)
def test_a_case_without_one_reading_is_refused_with_its_cause(case):
    with pytest.raises(RankwrightError, match=".*".join(case["refused_naming"])):
        read(case["file"], **options_of(case))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("battle-log.csv", "pairs"),
        ("choice-tasks-long.csv", "choices"),
        ("maxdiff-long.csv", "maxdiff"),
        ("maxdiff-qualtrics-words.csv", "maxdiff"),
        ("cast-votes-as-marks.csv", "ballots"),
        ("tricot-local-check.csv", "ranking"),
    ],
)
def test_the_account_says_what_people_were_asked_to_do(name, kind):
    assert read(name).account.kind == kind


def test_what_ballots_pass_over_is_counted():
    account = read("ballots-undervote-overvote.xlsx").account
    assert account.unranked == "below"
    assert [(line.reason, line.rows) for line in account.dropped] == [
        ("an overvote before any candidate", [9]),
        ("no item ranked", [11]),
    ]
    assert "10 undervotes, on 6 ballots" in account.notes[0]
    assert "overvote on 3 ballots" in account.notes[1]
    assert "overvote in row 6, 9, 10" in account.private_notes[1]
    assert "9 repeats" in read("ballots-repeated-candidate.csv").account.notes[-1]


def test_previews_are_counted_and_can_be_kept():
    dropped = read("qualtrics-previews.csv").account.dropped
    assert [line.rows for line in dropped] == [[4, 5], [6, 7], [11]]
    assert read("qualtrics-previews.csv", keep_previews=True).account.rankings == 12


def test_the_attributes_of_choices_can_vary():
    reading = read("choice-tasks-long.csv", varying=["price"])
    assert reading.rankings.order(0) == ["Sleeper train", ["Coach", "Tram"]]
    assert reading.varying["price"].tolist()[:3] == [4, 5, 6]


def test_the_local_variety_can_be_left_out():
    assert read("tricot-local-check.csv", local="none").account.rankings == 8


def test_a_hidden_sheet_is_read_when_named():
    rankings = read("workbook-with-old-draft.xlsx", sheet="Sheet1").rankings
    assert rankings.order(0) == ["Kestrel", "Heron", "Otter", "Badger"]


def test_a_real_maxdiff_survey_needs_no_option(outside_data):
    rankings = read_rankings(outside_data / "maxdiff/issues_maxdiff.csv")
    places = rankings.to_ranks()[:, rankings.items.index("abortion")]
    assert (len(rankings.respondent_names), len(rankings)) == (350, 4550)
    assert (np.sum(places == 1), np.sum(places == 4)) == (302, 352)


def test_a_real_tricot_file_with_its_local_pairs_equals_its_long_form(outside_data):
    raw = read_rankings(outside_data / "surveys/beans_tricot_wide.csv", local="Local")
    path = outside_data / "surveys/beans_with_local_rankings.csv"
    assert orders_of(raw) == orders_of(read_rankings(path, unranked="not-shown"))
