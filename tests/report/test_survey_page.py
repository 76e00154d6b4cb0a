import csv

import numpy as np
import openpyxl
import pytest

from rankwright import analyze

NAMES = ["<b>x</b>", "=1+1", "$a_b$", "NA", "007", "寿司", "</title><script>alert(1)</script>"]
STEPS = """const facts = {
    name: all("#chart-items tbody th").map(cell => cell.innerText),
    dot: all("#chart-items circle").map(dot => dot.getBoundingClientRect().x),
    hidden: all("th, td").filter(cell => cell.innerText && !cell.closest(".reflow, details"))
      .filter(cell => !cell.checkVisibility()).map(cell => cell.innerText),
    script: all("script").map(script => script.text),
  };"""


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("names"), np.random.default_rng(0)
    ranks = (np.arange(len(NAMES)) - rng.gumbel(size=(60, len(NAMES)))).argsort().argsort() + 1
    tables = {
        "file": [["id", *NAMES], *([f"@{n}", *row] for n, row in enumerate(ranks))],
        "items": [["item", "<i>size</i>"], *zip(NAMES, rng.random(len(NAMES)), strict=True)],
        "respondents": [["id", "+club"], *([f"@{n}", NAMES[n % 2]] for n in range(60))],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    sides = {name: folder / name for name in ("items", "respondents")}
    analyze(folder / "file", **sides, by=["+club"], segments=2, title=NAMES[-1]).save(
        folder / "out"
    )
    return folder / "out"


def test_names_stay_text_in_the_tables(analysed):
    for path in analysed.glob("*.csv"):
        rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
        texts = [
            cell for row in rows for cell in row.values() if not cell.lstrip("-")[:1].isdigit()
        ]
        assert not [text for text in texts if text.startswith(("=", "+", "-", "@"))]
        if path.name == "items.csv":
            assert [row["item"].removeprefix("'") for row in rows] == NAMES


def test_the_workbook_has_every_table_but_those_by_person_and_names_stay_text(analysed):
    book = openpyxl.load_workbook(analysed / "tables.xlsx")
    with_rows = {path.stem for path in analysed.glob("*.csv") if path.read_text().count("\n") > 1}
    assert set(book.sheetnames) == with_rows - {"individuals", "segments", "quality"}
    assert [cell.value for cell in book["items"]["A"]][1:] == NAMES
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_the_page_in_a_browser(analysed, browse):
    found = browse(analysed, STEPS)
    assert found("name") == NAMES
    assert (np.diff(np.array(found("dot"), dtype=float)) < 0).tolist() == [True] * (len(NAMES) - 1)
    assert found("hidden") == []
    assert (found("fetched"), found("script"), found("overflow")) == ([], [], ["0"])
