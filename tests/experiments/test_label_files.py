import numpy as np
import pytest

from rankwright import RankwrightError
from rankwright.studies.design import LabelFile
from rankwright.studies.label_files import read_label_file

NAN = np.nan
PANEL = """id,age,region,tea,milk,soda
7,19.5,north,3,2,1
9,,south,1,1,3
8,64,South,1,,3
5,30,north,,1,
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **keys):
        (tmp_path / "p.csv").write_text(text, encoding="utf-8")
        return read_label_file(
            LabelFile("p", str(tmp_path / "p.csv"), ("tea", "milk", "soda"), **keys)
        )

    return read


@pytest.mark.parametrize(
    "text", [PANEL, "\ufeffMy panel\n\n" + PANEL.replace(",", ";").replace(".", ",")]
)
def test_categories_gaps_and_ties(read, text):
    problem, notes = read(text)
    expected = [[19.5, 0, 1, 0], [NAN, 1, 0, 1], [64, 0, 0, 1]]
    np.testing.assert_array_equal(problem.features, expected)
    np.testing.assert_array_equal(problem.ranks, [[3, 2, 1], [1, 1, 3], [1, NAN, 2]])
    for words in ("Left out 'id'", "'age' is missing in 1", "fewer than two labels", "blank in 2"):
        assert words in " ".join(notes)


@pytest.mark.parametrize("spelling", ["2024-03-0{}", "{}/3/2024", "{} Mar 2024", "March {} 2024"])
def test_neither_dates_nor_the_sequence_of_columns_change_the_features(read, spelling):
    days = ["visit", *map(spelling.format, [1, 2, 1, 3])]
    rows = zip(days, PANEL.splitlines(), strict=True)
    text = "\n".join(",".join([day, *reversed(row.split(","))]) for day, row in rows)
    np.testing.assert_array_equal(read(text).problem.features, read(PANEL).problem.features)


def test_blanks_may_rank_last(read):
    ranks = read(PANEL, unranked="below").problem.ranks
    np.testing.assert_array_equal(ranks[2:], [[1, 3, 2], [2, 1, 2]])


def test_columns_may_be_ignored_or_taken_as_categories(read):
    problem, _ = read(PANEL, ignore=("region",), categorical=("age",))
    np.testing.assert_array_equal(problem.features, [[1, 0, 0], [0, 0, 1], [0, 1, 0]])


@pytest.mark.parametrize("cell", ["0", "99", "good"])
def test_a_cell_that_is_no_rank_is_refused_with_its_row(read, cell):
    with pytest.raises(RankwrightError, match=f"row 3: '{cell}' in column 'soda' is not a rank"):
        read(PANEL.replace("1,1,3", f"1,1,{cell}"))


@pytest.mark.parametrize(
    "rows", ["2,1,2,3\n3,3,2,1", "2,,,\n3,3,2,1", "2,1,2,3\n3,3,2,1\nsource: a panel,,,"]
)
def test_row_numbers_are_no_feature(read, rows):
    with pytest.raises(RankwrightError, match="no column is left to be a feature"):
        read(f"case,tea,milk,soda\n1,1,2,3\n{rows}\n")


@pytest.mark.parametrize("row", [",years,-,-,-,-", "4,,west,,,", "7,22,,1,,"])
def test_a_row_that_is_left_out_does_not_shape_the_features(read, row):
    header, *rows = PANEL.splitlines()
    with_row = read("\n".join([header, row, *rows])).problem
    np.testing.assert_array_equal(with_row.features, read(PANEL).problem.features)


def test_a_file_with_nothing_compared_is_refused(read):
    with pytest.raises(RankwrightError, match="no row ranks two of the `labels`"):
        read("age,tea,milk,soda\n19,1,,\n30,,1,\n")


REPEATED = "Person,age,tea,milk,soda\nx,19,1,2,3\ny,30,3,2,1\nx,19,1,2,3\n,41,1,3,2\n,52,1,3,2\n"


@pytest.mark.parametrize("keys", [{}, {"ignore": ("Person",)}])
def test_a_respondents_rows_are_one_unit_and_their_name_is_no_feature(read, keys):
    problem, notes = read(REPEATED, **keys)
    assert problem.units.tolist() == [2, 3, 2, 5, 6]
    assert problem.features.shape == (5, 1)
    assert "stay in one fold" in " ".join(notes)


def test_a_category_with_a_respondents_name_is_a_feature(read):
    problem, _ = read(REPEATED, categorical=("Person",))
    assert problem.units.tolist() == [2, 3, 4, 5, 6]
    assert problem.features.shape == (5, 4)


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "index"])
def test_an_index_with_gaps_is_no_feature(read, name):
    problem, _ = read(f"{name},age,tea,milk,soda\n3,19,1,2,3\n7,30,3,2,1\n8,19,1,2,3\n")
    assert problem.features.tolist() == [[19], [30], [19]]
