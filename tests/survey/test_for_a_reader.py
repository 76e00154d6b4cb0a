"""What a reader with no statistics meets: titles, units, money, and only useful sections."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from rankwright import analyze
from rankwright.report.outline import outline_of
from rankwright.survey.findings import segment_tastes
from rankwright.survey.findings.amounts import NumberFormat
from rankwright.survey.findings.wording import name, say
from rankwright.survey.labels import Labels


@pytest.fixture(scope="module")
def bikes(root):
    """The example's bikes, with prices in euros, on the example's market."""
    table = pd.read_csv(root / "data/example/bikes.csv").query("respondent <= 120")
    table = table.rename(columns={"price": "Price (€)"})
    market = pd.read_csv(root / "data/example/bikes_on_sale.csv")
    market = market.rename(columns={"price": "Price (€)"})
    return analyze(table, by="use", price="Price (€)", products=market, segments=2)


def cells_of(page, chart):
    rows = page.select(f"#chart-{chart} tbody tr")
    return [[cell.text for cell in row.select("th, td:not(.plot)")] for row in rows]


def test_the_report_opens_on_the_market_with_a_curve_for_each_product(bikes, page_of):
    page = page_of(bikes)
    first = page.select_one("#findings li")
    assert first["data-kind"] == "market"
    for product, share in bikes.market_shares[["product", "share"]][:3].to_numpy():
        percent = re.search(rf"(\d+)% would pick {product}", first.text)[1]
        assert int(percent) == pytest.approx(100 * share, abs=1)
    assert page.select_one(".drawn")["id"] == "chart-market"
    assert len(page.select("#chart-market + ul + #simulator polyline")) == 3


def test_a_market_beyond_what_was_shown_is_called_a_guess_in_the_first_sentence(need):
    market = pd.DataFrame({"brand": ["Alder", "Birch"], "quiet": 1, "price": [30, 55]})
    finding = outline_of(need("kettles", products=market, segments=1)._results).summary[0]
    assert "at a guess" in str(finding.text.split_first_sentence()[0])


def test_money_has_its_unit_and_one_precision_and_the_chart_makes_the_same_comparison(
    bikes, page_of
):
    page = page_of(bikes)
    rows = {label: figures for label, *figures in cells_of(page, "willingness")}
    amounts = re.findall(r"[^\s]+\d", " ".join(map(" ".join, rows.values())))
    assert len(amounts) == 12
    assert all(re.fullmatch(r"−?€[\d,]*0", amount) for amount in amounts)
    value, ends = rows["range: 110 km instead of 50 km"]
    sentence = f"{value} more for a product whose range is 110 km instead of 50 km"
    assert f"{sentence} (likely range {ends})" in page.select_one("#findings").text
    whole_range = bikes.willingness.set_index("attribute")["value"]["range_km"] * 60
    assert float(value[1:]) == pytest.approx(whole_range, abs=10)


def test_no_sentence_or_title_has_a_raw_header_or_a_files_name(bikes, page_of):
    page = page_of(bikes)
    assert page.h1.text.startswith("How people choose by Price, frame")
    opening = page.text.partition("In short")[0]
    assert "row" not in opening
    assert not re.search(
        r"range_km|\(€\)", " ".join(line.text for line in page.select(".findings"))
    )


def test_every_figure_on_products_is_in_a_table(bikes, figures_in_no_table):
    assert figures_in_no_table(bikes) == []


@pytest.mark.parametrize("survey", ["threshold", "never-chosen"])
def test_every_figure_on_a_broken_assumption_is_in_a_table(fixtures, figures_in_no_table, survey):
    table = pd.read_csv(fixtures / f"markets/{survey}.csv")
    analysis = analyze(table[: len(table) // 2], segments=1)
    assert {"curve", "one-sided"} & {line["kind"] for line in analysis.summary["findings"]}
    assert figures_in_no_table(analysis) == []


def test_a_figure_that_no_table_has_is_found(bikes, figures_in_no_table, monkeypatch):
    monkeypatch.setattr(
        "rankwright.survey.findings.products.money_format", lambda _: NumberFormat(1, "€")
    )
    assert len(figures_in_no_table(bikes)) >= 12


def test_the_number_and_the_dot_of_an_effect_are_on_one_scale(ranked, page_of):
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"pay": rng.normal(5e4, 9e3, 200), "cats": rng.normal(2, 1, 200)})
    table = ranked(np.outer((people["pay"] - 5e4) / 9e3 + people["cats"] - 2, [1, 0.2, -1]))
    page = page_of(analyze(table, respondents=people.set_axis(table.index), segments=1))
    labels, numbers, _ = zip(*cells_of(page, "covariates"), strict=True)
    dots = [float(dot["cx"][:-1]) for dot in page.select("#chart-covariates circle")]
    assert len(labels) == 6
    assert labels[0] == "A pay: 9,000 higher"
    assert np.corrcoef([float(text.replace("−", "-")) for text in numbers], dots)[0, 1] > 0.9999


@pytest.mark.parametrize("options", [{}, {"varying": "wait", "layout": "choices"}])
def test_none_of_these_is_never_the_winner(options, figures_in_no_table):
    rng = np.random.default_rng(0)
    person, task, option = np.indices((60, 6, 4)).reshape(3, -1)
    utilities = np.array([-1, 1, 0, 2])[option] + rng.gumbel(size=len(option))
    table = pd.DataFrame({"respondent": person, "task": task, "town": person % 2})
    table["item"] = np.array(["Bus", "Car", "Train", "None"])[option]
    table["chosen"] = 1 * (utilities.reshape(-1, 4).argmax(axis=1).repeat(4) == option)
    if options:
        table["wait"] = np.where(option == 3, np.nan, rng.integers(1, 9, len(option)))
    analysis = analyze(table, opt_out="None", by="town", segments=1, **options)
    assert analysis.items["item"][0] == "None"
    for rows in (analysis.items, analysis.groups):
        assert set(rows["item"][rows["could_be_first"]]) == {"Car"}
    told = {line["kind"]: line["text"] for line in analysis.summary["findings"]}
    assert all(
        "Car" in told[kind] and "None" not in told[kind] for kind in told if "winner" in kind
    )
    assert "runner-up, Train" in told["winner"]
    assert f"{table['chosen'][option == 3].mean():.0%}" in told["opt-out"]
    assert figures_in_no_table(analysis) == []


def test_duels_get_no_menus_runoff_or_methods_and_segments_only_on_request(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    judge = np.arange(600) // 20
    pairs = rng.random((600, 4)).argsort(axis=1)[:, :2]
    pairs = np.where((judge % 2 == 0)[:, None], np.sort(pairs), np.sort(pairs)[:, ::-1])
    names = np.array(list("ABCD"))
    table = pd.DataFrame(
        {"judge": judge, "winner": names[pairs[:, 0]], "loser": names[pairs[:, 1]]}
    )
    assert analyze(table, segment_by="taste").summary["n_segments"] > 1
    for step in (
        "comparison.compare_methods",
        "offers.menus.find_offers",
        "segments.segmentation.choose_count",
    ):
        monkeypatch.delattr(f"rankwright.survey.{step}")
    analyze(table).save(tmp_path)
    written = {path.stem for path in tmp_path.glob("**/*.*") if ".rankwright" not in path.parts}
    assert not written & {"menus", "methods", "runoff"}
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert not re.search("Segment|What to offer|runoff|predicts best", page.body.text)


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=6), min_size=2, max_size=8))
def test_no_two_segments_have_the_same_description(clauses):
    tastes = [segment_tastes._Taste(list(map(say, each)), 1) for each in clauses]
    texts = list(map(str, segment_tastes._told_apart(tastes)))
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize(
    ("header", "noun", "label"),
    [
        ("range_km", "range", "range (km)"),
        ("top_speed_in_mph", "top speed", "top speed (mph)"),
        ("Price [USD]", "Price", "Price ($)"),
        ("built_in", "built in", "built in"),
        ("Q5_1", "Q5_1", "Q5_1"),
        ("km", "km", "km"),
        ("size (small)", "size (small)", "size (small)"),
    ],
)
def test_a_header_becomes_words_and_a_unit(header, noun, label):
    assert (Labels().noun(header), Labels().name(header)) == (noun, label)
    assert Labels(others={header: "my_own"}).name(header) == "my_own"


@pytest.mark.parametrize(
    ("form", "value", "text"),
    [
        (NumberFormat(-1, "€"), -1234.5, "−€1,230"),
        (NumberFormat(1, "$/month"), 1.26, "$1.30/month"),
        (NumberFormat(0, "CHF"), 12.4, "12 CHF"),
        (NumberFormat(1, is_signed=True), -0.01, "0.0"),
        (NumberFormat(0, "%", is_signed=True), 7, "+7%"),
    ],
)
def test_an_amount_is_written_as_people_write_it(form, value, text):
    assert form(value) == text


def test_a_full_stop_in_a_name_ends_no_sentence():
    text = say("{item} leads, at 1.5. {item} is new. So there.", item=name("St. John. Ale"))
    first, rest = map(str, text.split_first_sentence())
    assert (first, rest) == ("St. John. Ale leads, at 1.5.", "St. John. Ale is new. So there.")
