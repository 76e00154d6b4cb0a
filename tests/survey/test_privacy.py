"""The files that get passed on hold no key, no free text, and no group of a few."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from rankwright import analyze
from rankwright.cli import main

TO_PASS_ON = ("report.html", "summary.json", "model.json", "tables.xlsx")


def passed_on(analysis, folder):
    """All their text. The report's figures are inline SVG, so that covers them."""
    analysis.save(folder)
    with zipfile.ZipFile(folder / "tables.xlsx") as book:
        sheets = [book.read(name).decode() for name in book.namelist()]
    texts = [(folder / name).read_text(encoding="utf-8") for name in TO_PASS_ON[:-1]]
    assert "data:image" not in texts[0].partition("<body")[2]
    return "\n".join([*texts, *sheets])


def test_the_staff_report_can_be_passed_round(need, fixtures, tmp_path, capsys):
    people = fixtures / "needs/staff-people.csv"
    analysis = need("staff", respondents=people, by="team")
    text = passed_on(analysis, tmp_path)
    comments = set(pd.read_csv(people)["comment"]) - {"none"}
    assert not [
        secret
        for secret in ("example.org", "Director", *comments)
        if re.search(rf"\b{secret}\b", text)
    ]
    assert "Stores" in text and "person2@example.org" in (tmp_path / "individuals.csv").read_text()
    # Otherwise everybody's mean ranks, less those of the groups, would be the director's ranks.
    assert analysis.groups.drop_duplicates("group")["respondents"].sum() == 55 - 5
    assert main(["check", str(fixtures / "needs/staff.csv"), "--respondents", str(people)]) == 0
    assert "Not in the table of respondents: 'person0@example.org'" in capsys.readouterr().out


@pytest.mark.parametrize("segment_by", ["taste", "covariates"])
def test_nothing_that_was_planted_is_passed_on(ranked, tmp_path, segment_by):
    scores = np.tile([[2, 0, 0, -2], [-2, 0, 0, 2]], (30, 1))
    survey = ranked(scores).astype(float).set_axis([f"p{n}@secret.example" for n in range(60)])
    survey.iloc[7] = np.nan
    survey["remark"] = ["fine"] * 53 + [f"SECRET remark {n}" for n in range(7)]
    people = pd.DataFrame({"team": ["SECRET office", *["Sales", "Stores"] * 30]})
    people["is_boss"] = [77777] + [0] * 60
    people.index = [*survey.index[:-1], "x@secret.example", "y@secret.example"]
    options = {"covariates": "remark", "by": ["team", "remark"], "columns": list("ABCD")}
    analysis = analyze(survey, respondents=people, segment_by=segment_by, segments=8, **options)
    text = passed_on(analysis, tmp_path)
    assert "secret" not in text.lower() and "first ranking" not in text
    assert "is_boss" not in set(analysis.effects["term"])
    assert analysis.segments["segment"].value_counts().min() >= 5
    assert analysis.summary["dropped"] == [{"reason": "no item ranked", "count": 1}]


def test_judges_who_head_columns_are_not_named(tmp_path):
    ranks = np.random.default_rng(0).random((4, 6)).argsort(axis=0) + 1
    judges = pd.DataFrame(ranks, columns=[f"secret{name}@x.example" for name in "abcdef"])
    analysis = analyze(judges.assign(Product=list("wxyz")))
    assert "secret" not in passed_on(analysis, tmp_path)


def test_the_smallest_group_can_be_set(need, fixtures):
    people = fixtures / "needs/staff-people.csv"
    groups = need("staff", respondents=people, by="team", min_group=1).groups
    assert "Director's office" in set(groups["group"])


def test_a_newcomer_with_a_value_that_was_hidden_is_still_predicted(ranked):
    survey = ranked([1, 0, -1], 40).assign(team=["x"] * 20 + ["y"] * 19 + ["rare"])
    with pytest.warns(UserWarning, match="Few or none in the survey had 'rare'"):
        table = analyze(survey, covariates="team").predict(
            respondents=pd.DataFrame({"team": ["rare"]}, ["n"])
        )
    assert table["order"].tolist() == ["A > B > C"]
