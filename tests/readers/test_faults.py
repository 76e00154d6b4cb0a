import io
import resource
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from rankwright import RankwrightError, read_rankings
from rankwright.cli import main
from rankwright.options import ReadOptions
from rankwright.readers import limits
from rankwright.readers.read import read_survey
from rankwright.readers.side_tables import read_side_table


def test_a_terminal_without_an_items_letters_gets_them_escaped(write, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    assert main(["check", str(write("id,thé,b,c\n1,1,2,3\n2,1,3,2\n"))]) == 0
    assert rb"th\xe9 first" in terminal.buffer.getvalue()


def test_check_echoes_the_first_ranking_in_words(write, capsys):
    assert main(["check", str(write("id,a,b,c\n1,2,3,1\n2,1,2,3\n"))]) == 0
    assert "c first; then a; then b" in capsys.readouterr().out


def test_check_long_can_be_read_back(write, capsys):
    path = write("id,=a,b,c,weight\nx,2,2,1,0.3\ny,1,2,3,2\n")
    assert main(["check", "--long", str(path)]) == 0
    again = read_rankings(write(capsys.readouterr().out, "long.csv"))
    assert (again.order(0), again.weights.tolist()) == (["c", ["=a", "b"]], [0.3, 2])


def test_codes_for_no_answer_are_read_and_every_dropped_row_is_counted(write):
    rows = ["1,0,2,1", "2,NA,1,3", "3,-99,N/A,1", "4,,,", "5,2,2,2", "6,1,2,3"]
    path = write("\n".join(["id,a,b,c", *rows]))
    reading = read_survey(path, ReadOptions(unranked="not-shown"))
    assert [reading.rankings.order(n) for n in range(3)] == [list("cb"), list("bc"), list("abc")]
    dropped = {line.reason: line.rows for line in reading.account.dropped}
    assert dropped == {"only one item ranked": [4], "no item ranked": [5], "all items tied": [6]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,a,b,c\n1,1,2,\n2,1,2,3\n", "'c', is in 1 .* not in row 2.*--unranked below"),
        ("Rank 1,Rank 2,Rank 3\na,b,c\nb,c,b\n", "row 3: 'b' stands twice"),
        ("ranking,item,rank\n1,a,1\n1,b,2\n1,a,3\n", "row 4: 'a' stands twice"),
        ("id,a,b\n1,1,2\n2,2,1\n3,one,2\n", "row 4: 'one' in column 'a' is not a rank"),
        ("id,a,b,weight\n1,1,2,1\n2,2,1,-1\n", "row 3: 'weight' must be a number"),
        ("1,2,3\n2,3,1\n3,1,2\n", "--layout"),
        ('id,a,b\n1,1,2\n2,"2,1\n', "row 3: a quotation mark"),
        ("item,acid,sugar\nA,0.5,0\nB,0.5,10\nC,1.0,0\nD,0,10\n", "found no rankings"),
        ("", "is empty"),
        ("id,a,b\n", "no rows"),
    ],
)
def test_faults_name_the_file_and_the_cause(write, text, message):
    with pytest.raises(RankwrightError, match=f"survey.csv.*{message}"):
        read_rankings(write(text))


@pytest.mark.parametrize(
    "text",
    [
        "id,a - b,c,d\n1,2E+00,3,1\n2,1E+00,2,3\n",
        "Rank 1,Rank 2,Rank 3\nd,a - b,c\nA – B,ｃ.,d\nc,d,a - b\n",
        "Who,,What\nranking,item,rank\n1,d,1\n1,a - b,2\n1,c,3\n",
    ],
)
def test_other_spellings_and_a_row_of_group_names_change_nothing(write, text):
    assert read_rankings(write(text)).order(0) == ["d", "a - b", "c"]


@pytest.mark.parametrize("row", [66_665, 66_666, 66_667])
def test_a_row_with_too_many_cells_is_named_wherever_it_falls(write, row):
    lines = ["id,a,b", *(f"{n},1,2" for n in range(70_000))]
    lines[row - 1] += ",3"
    with pytest.raises(RankwrightError, match=f"row {row}: 4 cells"):
        read_rankings(write("\n".join(lines)))


def test_side_tables_are_read_as_people_save_them(write):
    text = "Our items\n\nitem;price;kind\n007;1.200,50;Cream\n\nNA;2,5;cream\nx;;Cream\n"
    table, _ = read_side_table(write(text))
    assert table.index.tolist() == ["007", "NA", "x"]
    assert table["price"].fillna(-1).tolist() == [1200.5, 2.5, -1]
    assert set(table["kind"]) == {"Cream"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('item,price\na,"1,234"\nb,2\n', "row 2: .* decimals or for thousands"),
        ("item,price\na,1\nb,2\nc,dear\n", "row 4: 'dear' .* not a number"),
        ("item,price\na,1\na,2\n", "row 3: the key 'a'"),
    ],
)
def test_faults_in_side_tables_name_the_row(write, text, message):
    with pytest.raises(RankwrightError, match=message):
        read_side_table(write(text))


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


def huge_count(path):
    path.write_text(f"# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n{10**12}: 1,2\n")


def swelling_workbook(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(limits.UNPACKED_WORKBOOK_BYTES // 10**7 + 1):
            sheet.write(b" " * 10**7)


def swelling_zip(path):
    """Its directory states the size, so nothing has to be unpacked."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("survey.csv", "a,b\n1,2\n")
        archive.getinfo("survey.csv").file_size = limits.FILE_BYTES + 1


def many_items(path):
    path.write_text(
        "ranking,item,rank\n" + "".join(f"{n // 2},i{n},{n % 2 + 1}\n" for n in range(10**4))
    )


def many_rankings(path):
    path.write_text("a,b\n" + "1,2\n" * (limits.RANKINGS + 1))


def swelling_parquet(path):
    column = np.ones(limits.ROWS + 1, dtype=np.int8)
    pd.DataFrame({"a": column}).to_parquet(path)


def wide_json_lines(path):
    path.write_text("".join(f'{{"key {n}": 1}}\n' for n in range(10 * limits.COLUMNS)))


def swelling_spss(path):
    """Its header states the count of rows."""
    pyreadstat.write_sav(pd.DataFrame({"a": [1], "b": [2]}), path)
    content = path.read_bytes()
    path.write_bytes(content[:80] + (limits.ROWS + 1).to_bytes(4, "little") + content[84:])


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize(
    "make",
    [
        *(huge_file, huge_count, swelling_workbook, swelling_zip, many_items, many_rankings),
        *(swelling_parquet, wide_json_lines, swelling_spss),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, make):
    make(tmp_path / "large")
    command = [sys.executable, "-m", "rankwright", "check", tmp_path / "large"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory_and_time)
    assert done.returncode == 1
    assert "past the limit of" in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("second", "keyed_by_numbers"),
    [(lambda n: f"R{n}", False), (lambda n: n % 2, True), (lambda n: n + 0.5, True)],
)
@pytest.mark.parametrize("n_rows", [4, 1200])
def test_row_numbers_are_the_key_only_if_the_next_column_is_none(
    write, second, keyed_by_numbers, n_rows
):
    path = write(",x,age\n" + "".join(f"{n},{second(n)},{20 + n % 7}\n" for n in range(n_rows)))
    table, _ = read_side_table(path)
    assert (table.index[1], list(table)) == (
        ("1", ["x", "age"]) if keyed_by_numbers else ("R1", ["age"])
    )
