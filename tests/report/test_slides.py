"""slides.pptx, read back with python-pptx and, for the charts' workbooks, with openpyxl."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation

from rankwright import RankwrightError, analyze
from rankwright.report.survey_files import write_report

LONG = "A long statement about what matters in a provider of home insurance, " * 4
NAMES = ["=1+1", "<r><t>x</t></r>", "a\x01b\x0bc {x} %s", "寿司 & co", "https://example.org", "007"]
NAMES += [f"{LONG}one", f"{LONG}two", *(f"item {number}" for number in range(22))]


def ranks(scores, n_people, seed=0):
    noisy = np.asarray(scores) + np.random.default_rng(seed).gumbel(size=(n_people, len(scores)))
    return pd.DataFrame((-noisy).argsort().argsort() + 1)


def chart_slides(path):
    """Yield each chart, with its slide's title and all of that slide's other text."""
    for slide in Presentation(path).slides:
        text = " ".join(shape.text for shape in slide.shapes if shape.has_text_frame)
        for shape in slide.shapes:
            if shape.has_chart:
                yield shape.chart, slide.shapes.title.text, text


def workbook_of(chart):
    return openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))


@pytest.fixture(scope="module")
def surveys(fixtures, tmp_path_factory):
    """A survey of many awkward names, and one of products on a market, each with its slides."""
    table = ranks([*-np.arange(29) / 8, -8], 60).add_prefix("c").assign(team=["=A1", "@b"] * 30)
    labels = pd.DataFrame({"label": NAMES}, table.columns[:30])
    kettles = pd.read_csv(fixtures / "needs/kettles.csv")[:1600]
    kettles["price"] = kettles["price"].map("£{}".format)
    market = pd.DataFrame({"name": ["=ours", "b"], "brand": "Alder", "quiet": [1, 0], "price": 35})
    analyses = {
        "items": analyze(table, by="team", labels=labels, segments=1),
        "products": analyze(kettles, products=market, segments=1),
    }
    saved = {}
    for kind, analysis in analyses.items():
        folder = tmp_path_factory.mktemp(kind)
        write_report(analysis._results, folder, "\x02=title", 1)
        saved[kind] = analysis, folder / "slides.pptx"
    return saved


@pytest.mark.parametrize("kind", ["items", "products"])
def test_each_chart_has_a_finding_as_its_title_and_its_base(surveys, kind):
    analysis, path = surveys[kind]
    findings = re.sub(r" \(p [<=] [\d.]+\)", "", " ".join(analysis.findings))
    slides = list(chart_slides(path))
    assert len(slides) >= 5
    for _, title, text in slides:
        parts = title.replace("a b c", "a\x01b\x0bc").split("…")
        assert all(part in findings for part in parts)
        assert f"Base: {analysis.summary['base']}." in text


@pytest.mark.parametrize("kind", ["items", "products"])
def test_a_workbook_holds_what_its_chart_draws_and_no_more(surveys, kind):
    for chart, _, _ in chart_slides(surveys[kind][1]):
        book = workbook_of(chart)
        (sheet,) = book
        cells = [cell for row in sheet for cell in row if cell.value is not None]
        assert {cell.data_type for cell in cells} == {"s", "n"}
        assert not [cell for cell in cells if cell.hyperlink]
        drawn = set()
        for reference in chart.element.xpath(".//c:numRef | .//c:strRef"):
            area = reference.findtext("{*}f").partition("!")[2].replace("$", "")
            source = [cell for cell in np.ravel(sheet[area]) if cell.value is not None]
            cached = [value.text for value in reference.iterfind(".//{*}v")]
            if reference.tag.endswith("numRef"):
                cached = pytest.approx(list(map(float, cached)))
            assert [cell.value for cell in source] == cached
            drawn |= {cell.coordinate for cell in source}
        assert {cell.coordinate for cell in cells if cell.row > 1} <= drawn


def test_the_bars_are_the_items_shares_with_their_ranges_down_to_the_last_item(surveys):
    analysis, path = surveys["items"]
    sheets = [workbook_of(chart).active for chart, *_ in chart_slides(path)]
    rows = [
        row
        for sheet in sheets
        if sheet["B1"].value == "Preference points"
        for row in list(sheet.values)[1:]
    ]
    labels, shares, below, above = map(np.array, zip(*rows, strict=True))
    items = analysis.items.iloc[[*range(24), 29]]
    assert shares == pytest.approx(items["share"].to_numpy(), abs=0.11)
    assert shares - below == pytest.approx(items["share_low"].to_numpy(), abs=0.11)
    assert shares + above == pytest.approx(items["share_high"].to_numpy(), abs=0.11)
    assert {*NAMES[:2], *NAMES[3:6], "a b c {x} %s"} < set(labels)
    assert len(set(labels)) == 25
    assert max(map(len, labels)) < 100


def test_the_slides_open_on_the_market_and_money_has_its_unit(surveys):
    analysis, path = surveys["products"]
    (market, title, _), *others = chart_slides(path)
    assert "would pick =ours" in title
    shares = 100 * analysis.market_shares["share"].to_numpy()
    assert market.series[0].values == pytest.approx(shares, abs=1)
    curve = 100 * analysis.market_curves.query("product == '=ours'")["share"].to_numpy()
    assert others[0][0].series[0].values == pytest.approx(curve, abs=1)
    (money,) = (chart for chart, title, _ in others if "would pay about £" in title)
    assert money.element.xpath(".//c:dLbls/c:numFmt/@formatCode")[0].startswith("\\£")


def test_a_series_parts_are_in_the_order_that_powerpoint_requires(surveys):
    order = "idx order tx spPr invertIfNegative marker dPt dLbls errBars cat val xVal yVal smooth"
    for _, path in surveys.values():
        for chart, _, _ in chart_slides(path):
            for series in chart.element.xpath(".//c:ser"):
                places = [order.split().index(part.tag.partition("}")[2]) for part in series]
                assert places == sorted(places)


def test_the_file_has_no_date_or_author(surveys):
    _, path = surveys["items"]
    assert {part.date_time[0] for part in zipfile.ZipFile(path).infolist()} == {1980}
    properties = Presentation(path).core_properties
    assert (properties.author, properties.last_modified_by) == ("", "")


def test_a_study_has_one_deck_and_slides_of_the_users_are_never_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("rankwright.report.survey_charts.save_charts", lambda *_: True)
    first = ranks([3, 0, -1], 9).set_axis([f"Best taste [{item}]" for item in "ABC"], axis=1)
    second = ranks([-1, 0, 3], 9).set_axis([f"Best look [{item}]" for item in "ABC"], axis=1)
    study = analyze(first.join(second), question="all")
    study.save(tmp_path)
    (_, taste, on_taste), (_, look, on_look) = chart_slides(tmp_path / "slides.pptx")
    assert (taste[:1], look[:1]) == ("A", "C")
    assert "Best taste" in on_taste
    assert "Best look" in on_look
    assert len(list(tmp_path.glob("[12]-*/slides.pptx"))) == 2

    (tmp_path / "slides.pptx").write_text("mine")
    for analysis in (study, study["Best look"]):
        with pytest.raises(RankwrightError, match=r"holds 'slides\.pptx'"):
            analysis.save(tmp_path)
    assert (tmp_path / "slides.pptx").read_text() == "mine"
