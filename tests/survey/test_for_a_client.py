"""Filters, labels, several questions, and charts."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from rankwright import RankwrightError, analyze
from rankwright.cli import main
from rankwright.report import fonts

HOSTILE = ['<img src=x onerror="a">', "=1+1 $x^2$", "../../up", "通义 نموذج"]


@pytest.fixture
def table(ranked):
    ranks = ranked([1, 0.5, 0, -1], 90).reset_index()
    return ranks.assign(wave=[1, 2, 3] * 30, town=["North", "south"] * 45)


@pytest.fixture
def questions(ranked):
    first = ranked([2, 0, -1], 40).add_prefix("Which is most important? [").add_suffix("]")
    second = ranked([-1, 0, 2], 40, seed=1).add_prefix("Best </h1> ../taste [").add_suffix("]")
    return first.join(second[3:]).reset_index()


@pytest.mark.parametrize("beside", [False, True])
def test_a_filter_gives_what_the_file_cut_by_hand_gives(table, beside):
    where = ["wave=1", "Wave = 3.0", "town=north"]
    is_kept = table["wave"].isin([1, 3]) & (table["town"] == "North")
    people = table.set_index("respondent")[["wave", "town"]]
    survey = table.drop(columns=people.columns) if beside else table
    options = {"respondents": people} if beside else {"unused": ["wave"]}
    filtered = analyze(survey, where=where, **options)
    by_hand = analyze(survey[is_kept].reset_index(drop=True), **options)
    assert filtered.summary["base"] == "30 respondents, where wave is 1 or 3 and town is North"
    assert filtered.findings == by_hand.findings
    for name in ("items", "individuals", "segments", "menus"):
        pd.testing.assert_frame_equal(getattr(filtered, name), getattr(by_hand, name))


def test_a_column_of_ones_that_a_filter_leaves_is_no_item(table):
    assert sorted(analyze(table, where="wave=1").items["item"]) == list("ABCD")


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["city=x"], "no column is called 'city'. There are .*'wave', 'town'"),
        (["town=east"], "has no value 'east'. It has 'North', 'south'"),
        (["town"], "takes COLUMN=VALUE"),
        (["respondent=r0", "wave=2"], "nobody meets"),
        (["respondent=r0"], "no group of fewer than 5"),
    ],
)
def test_a_filter_that_cannot_be_used_says_what_could(table, where, message):
    with pytest.raises(RankwrightError, match=message):
        analyze(table, where=where, unused=["wave"])


def test_the_base_stands_with_every_table_sheet_and_chart(table, tmp_path):
    analyze(table, where="town=south", by="wave", segments=2).save(tmp_path)
    base = "45 respondents, where town is south"
    page = (tmp_path / "report.html").read_text()
    assert page.count("<table") == page.count(f"<caption>Base: {base}") > 5
    sheets = pd.read_excel(tmp_path / "tables.xlsx", None)
    assert {value for sheet in sheets.values() for value in sheet["base"]} == {base}
    assert list(sheets["items"].columns[:3]) == ["item", "label", "share"]
    charts = list(tmp_path.glob("charts/*.svg"))
    assert len(charts) == page.count('class="drawn"')
    assert all(base in path.read_text() and path.with_suffix(".png").exists() for path in charts)


def test_labels_reach_the_findings_and_the_codes_stay_in_the_results(ranked):
    table = ranked(np.outer([0, 1] * 100, [0, 2, 0, 0]) + np.array([4, 0, 0, -3]))
    table = table.set_axis(list("1234"), axis=1).assign(w=[1, 2] * 100)
    codes = {"1": "Price", "2": "Speed", "w": "season", "W=2": "autumn", "9": "Nothing"}
    labels = pd.DataFrame({"label": codes})
    analysis = analyze(table, by="w", labels=labels, wording="urgent", columns=list("1234"))
    sentences = " ".join(analysis.findings)
    assert (
        "season, Speed is clearly more urgent in the group autumn than in the group 1 " in sentences
    )
    assert re.search("Price comes first: .* the most urgent", sentences)
    assert analysis.items["item"].tolist() == list("1234")
    assert analysis.items["label"].tolist() == ["Price", "Speed", "3", "4"]
    assert analysis.shares(["1", "2"])["item"].tolist() == ["1", "2"]


@pytest.mark.parametrize(("cells", "labels"), [("wxyz", "wxyz"), ("xxyy", "ABCD")])
def test_a_column_label_of_the_items_names_them_unless_it_sorts_them(ranked, cells, labels):
    items = pd.DataFrame({"Label": list(cells)}, list("ABCD"))
    analysis = analyze(ranked([3, 1, -1, -3], 40), items=items)
    assert analysis.items["label"].tolist() == list(labels)
    assert analysis.effects.empty == (cells == labels)


def coded_rows(header, answer):
    """Thirty people rank three wines, a row for each. Only their favourite is `chosen`."""
    rows = pd.DataFrame({"respondent": np.repeat(range(30), 3), "wine": ["w1", "w2", "w3"] * 30})
    ranks = pd.Series([1, 2, 3] * 20 + [2, 1, 3] * 6 + [2, 3, 1] * 4)
    rows[header] = ["Rioja", "Soave", "Tokaji"] * 30
    rows[answer] = ranks if answer == "rank" else (ranks == 1).astype(int)
    return rows


@pytest.mark.parametrize("answer", ["rank", "chosen"])
@pytest.mark.parametrize("header", ["Label", "wine_name"])
def test_a_column_beside_the_codes_labels_the_items(header, answer):
    analysis = analyze(coded_rows(header, answer))
    assert analysis.items["label"].tolist() == ["Rioja", "Soave", "Tokaji"]


def test_the_name_of_something_else_labels_no_item():
    rows = coded_rows("grower_name", "rank")
    analysis = analyze(rows, layout="long", columns=["respondent", "wine", "rank"])
    assert analysis.items["label"].tolist() == ["w1", "w2", "w3"]


def test_a_declared_label_is_one_for_each_item(tmp_path):
    rows = coded_rows("shown as", "rank")
    roles = {"ranking": "respondent", "item": "wine", "rank": "rank", "label": "shown as"}
    reading = {"layout": "long", "roles": roles}
    rows.loc[3:, "shown as"] = ""
    assert analyze(rows, reading=reading).items["label"].tolist() == ["Rioja", "Soave", "Tokaji"]
    rows.loc[4, "shown as"] = "Gavi"
    rows.to_csv(tmp_path / "wines.csv", index=False)
    with pytest.raises(RankwrightError, match="row 6: 'w2' has two labels, 'Soave' and 'Gavi'"):
        analyze(tmp_path / "wines.csv", reading=reading)


def test_labels_may_stand_before_their_codes_and_hold_control_characters(ranked, tmp_path):
    (tmp_path / "labels.csv").write_text("Label;Code\n\x1b[1mTea;a\n")
    analysis = analyze(ranked([3, 0], 20), labels=tmp_path / "labels.csv")
    analysis.save(tmp_path / "out")
    chart = ElementTree.parse(tmp_path / "out/charts/items.svg")
    assert " [1mTea" in {element.text for element in chart.iterfind(".//{*}text")}


def test_a_label_for_nothing_is_told_to_the_analyst_alone(ranked, write, capsys):
    survey = write(ranked([1, 0], 9).to_csv())
    labels = write("code,label\nZ,Zest\n", "labels.csv")
    assert main(["check", str(survey), "--labels", str(labels)]) == 0
    assert "not in the results: 'Z'" in capsys.readouterr().out
    assert "'Z'" not in json.dumps(analyze(survey, labels=labels).summary)


def test_two_items_cannot_share_a_label(ranked):
    with pytest.raises(RankwrightError, match="Several items have the label 'B'"):
        analyze(ranked([1, 0], 9), labels=pd.DataFrame({"label": {"A": "B"}}))


def test_users_text_stays_text_in_labels_charts_and_file_names(table, tmp_path, recwarn):
    labels = pd.DataFrame({"label": dict(zip([*"ABD", "town"], np.roll(HOSTILE, 1), strict=True))})
    analyze(table, by="town", unused=["wave"], labels=labels).save(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(list(tmp_path.glob("out/charts/groups-*"))) == 2
    assert "<img" not in (tmp_path / "out/report.html").read_text()
    chart = ElementTree.parse(tmp_path / "out/charts/items.svg")
    assert set(labels["label"][:3]) <= {element.text for element in chart.iterfind(".//{*}text")}
    sheet = pd.read_excel(tmp_path / "out/tables.xlsx")
    assert set(labels["label"][:3]) <= set(sheet["label"])


@pytest.mark.parametrize(
    ("name", "drawn"), [("Łódź Ωж", "Łódź Ωж"), ("a 通义模", "a [U+901A U+4E49…]")]
)
def test_a_figure_says_so_where_it_has_no_font(monkeypatch, name, drawn):
    monkeypatch.setattr(fonts, "_installed", list)
    figure = Figure()
    figure.text(0, 0, name)
    assert fonts.make_legible(figure) == (name == drawn)
    assert [text.get_text() for text in figure.texts] == [drawn, *[fonts.NO_FONT] * (name != drawn)]


def test_a_font_that_has_the_script_is_used():
    figure = Figure()
    text = figure.text(0, 0, "a ⌓")  # Matplotlib brings a font with it, though not its usual one
    assert fonts.make_legible(figure)
    assert len(text.get_fontfamily()) == 2


def test_several_questions_give_what_each_gives_alone(questions, tmp_path):
    study = analyze(questions, question="all")
    study.save(tmp_path)
    folders = sorted(tmp_path.glob("[0-9]*"))
    assert len(folders) == len(study) == 2
    for question, folder in zip(["important", "taste"], folders, strict=True):
        alone = analyze(questions, question=question)
        assert (
            json.loads((folder / "summary.json").read_text())["findings"]
            == alone.summary["findings"]
        )
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r"Base: (\d+)(?:.* (\d+) skipped it)?", page)[:2] == [("40", ""), ("37", "3")]
    assert "the most important" in page
    assert "Best &lt;/h1&gt;" in page
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r' href="#([^"]+)"', page)) <= set(anchors)
    sheet = pd.read_excel(tmp_path / "tables.xlsx")
    assert sheet.groupby("question", sort=False)["item"].first().tolist() == ["A", "C"]

    (folders[0] / "items.csv").write_text("mine")
    analyze(questions, question="taste").save(tmp_path)
    assert [path.name for path in tmp_path.glob("[0-9]*/*")] == ["items.csv"]
