"""A table in JSON lines, Parquet, SPSS or another encoding is read as it is from CSV."""

import pandas as pd
import pyreadstat
import pytest

from rankwright import RankwrightError, read_rankings
from rankwright.readers.side_tables import read_side_table

from .small_files import as_text

SAVERS = {
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=1),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "sav": pyreadstat.write_sav,
}


@pytest.mark.parametrize("ending", SAVERS)
@pytest.mark.parametrize("name", ["battle-log", "choice-tasks-long", "top-three-one-never-picked"])
def test_a_format_reads_as_its_csv_does(fixtures, tmp_path, ending, name):
    source = fixtures / f"cases/{name}.csv"
    options = {"unranked": "below"} if name.startswith("top") else {}
    SAVERS[ending](pd.read_csv(source), path := tmp_path / f"survey.{ending}")
    ours, plain = read_rankings(path, **options), read_rankings(source, **options)
    assert (as_text(ours), ours.respondent_names) == (as_text(plain), plain.respondent_names)


@pytest.mark.parametrize("ending", SAVERS)
def test_a_side_table_may_be_in_any_format(tmp_path, ending):
    frame = pd.DataFrame({"item": ["007", "b"], "price": [1.234, None]})
    SAVERS[ending](frame, path := tmp_path / f"items.{ending}")
    assert read_side_table(path).frame["price"].fillna(0).to_dict() == {"007": 1.234, "b": 0}


@pytest.mark.parametrize("ending", SAVERS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, ending):
    SAVERS[ending](pd.DataFrame({"a": [1, 2] * 50, "b": [2, 1] * 50}), path := tmp_path / "cut")
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(RankwrightError, match=r"not a whole|must be one JSON record"):
        read_rankings(path)


def test_spss_labels_name_the_items(tmp_path):
    path = tmp_path / "survey.sav"
    frame = pd.DataFrame({"Q1_1": [2, 1], "Q1_2": [1, 9], "Q1_3": [3, 2]})
    labels = [f"Rank these - {item}" for item in ("Tea", "Café", "Juice")]
    values = {name: {1: "Best", 9: "No answer"} for name in frame}
    pyreadstat.write_sav(frame, path, column_labels=labels, variable_value_labels=values)
    assert as_text(read_rankings(path, unranked="below")) == "Café > Tea > Juice / Tea > Juice"

    frame = pd.DataFrame({"rank1": [2, 1], "rank2": [1, 2]})
    values = {name: {1: "Tea", 2: "Juice"} for name in frame}
    pyreadstat.write_sav(frame, path, variable_value_labels=values)
    assert as_text(read_rankings(path)) == "Juice > Tea / Tea > Juice"


def test_a_list_in_a_record_is_an_order(write):
    path = write(
        '{"id": 1, "order": ["x", "y, z"]}\n\n{"id": 2, "order": ["y, z", "x"]}\n', "a.jsonl"
    )
    assert as_text(read_rankings(path)) == "x > y, z / y, z > x"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "mac_roman"])
def test_text_that_is_not_utf8_is_read_only_in_the_encoding_named(tmp_path, encoding):
    (path := tmp_path / "survey.csv").write_bytes("Thé,Café\n2,1\n".encode(encoding))
    with pytest.raises(RankwrightError, match=r"row 1: .*--encoding"):
        read_rankings(path)
    assert as_text(read_rankings(path, encoding=encoding)) == "Café > Thé"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    (path := tmp_path / "survey.txt").write_bytes("\ufeffThé\tCafé\r\n2\t1\r\n".encode(encoding))
    assert as_text(read_rankings(path)) == "Café > Thé"


@pytest.mark.parametrize(
    ("text", "fault"),
    [('[{"a": 1, "b": 2}, 3]', "row 2: each entry"), ('[{"a": 1},\n{"a"', "JSON array .*line 2")],
)
def test_a_faulty_json_array_is_refused(write, text, fault):
    with pytest.raises(RankwrightError, match=fault):
        read_rankings(write(text, "a.json"))


def test_spss_labels_stay_beside_a_code_that_has_none(tmp_path):
    frame = pd.DataFrame({"rank1": [2, 1], "rank2": [1, 7], "rank3": [3, 3]})
    values = {name: {1: "Tea", 2: "Juice", 3: "Milk"} for name in frame}
    pyreadstat.write_sav(frame, path := tmp_path / "survey.sav", variable_value_labels=values)
    rankings = read_rankings(path, unranked="below")
    assert as_text(rankings) == "Juice > Tea > Milk / Tea > 7 > Milk"


@pytest.mark.parametrize(("length", "place"), [(9, 3), (255, 33), (300, 39), (600, 77)])
def test_the_weight_in_an_spss_header_is_used(tmp_path, length, place):
    frame = pd.DataFrame({"remark": ["x" * length, "y"], "gew": [3.0, 1], "a": [1, 2], "b": [2, 1]})
    pyreadstat.write_sav(frame, path := tmp_path / "survey.sav")
    content = bytearray(path.read_bytes())
    content[76] = place
    path.write_bytes(content)
    assert read_rankings(path).weights.tolist() == [3, 1]
    assert read_rankings(path, weight="none", unused="gew").weights.tolist() == [1, 1]
