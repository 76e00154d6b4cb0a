import pandas as pd

from rankwright_validation.manual import MEASURED, with_tables
from rankwright_validation.measured_tables import TABLES

PAGE = "Before\n\n<!-- measured: clustering -->\n\n| old |\n|---|\n| .1 |\n\nAfter\n"


def test_every_table_stands_once_in_the_docs(root):
    pages = (path.read_text(encoding="utf-8") for path in root.glob("docs/*.md"))
    names = [found["name"] for page in pages for found in MEASURED.finditer(page)]
    assert sorted(names) == sorted(TABLES)


def test_without_results_every_page_stays_as_it_is(root, tmp_path):
    for path in root.glob("docs/*.md"):
        page = path.read_text(encoding="utf-8")
        assert with_tables(page, tmp_path) == page


def test_a_table_is_rewritten_only_from_results_that_are_there(tmp_path, capsys):
    assert with_tables(PAGE, tmp_path) == PAGE
    assert "comparison.csv has not been made" in capsys.readouterr().out
    lines = {
        "table": ["clustering, 0% missing", "clustering, 30% missing", "prediction, 0% missing"],
        "row": "mean",
        "column": "MM-PL",
        "published": [0.258, None, 0.255],
        "ours": [0.2664, 0.272, 0.252],
        "tolerance": 0.006,
        "verdict": ["not reproduced", "not judged", "reproduced"],
        "note": "",
    }
    (tmp_path / "full/label_ranking").mkdir(parents=True)
    pd.DataFrame(lines).to_csv(tmp_path / "full/label_ranking/comparison.csv", index=False)
    table = (
        "| Clustering | 0% missing | 30% missing |\n|---|---|---|\n"
        "| MM-PL | .266 (.258) ✗ | .272 |\n"
    )
    assert with_tables(PAGE, tmp_path) == PAGE.replace("| old |\n|---|\n| .1 |\n", table)
