import csv
import io
import json
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankwright import PlackettLuce, RankwrightError, read_rankings

EXPORTS = [
    *("long", "item-columns", "item-columns-excel-de", "place-columns"),
    *("google-forms", "microsoft-forms", "qualtrics", "surveymonkey"),
]
NAMES = ["Tuna", "Crème brûlée", "Mango, ripe", 'a "b"', "<b>x</b>", "=1+1", "$a_b$", "007", "寿司"]


def orders_of(rankings):
    return [rankings.order(row) for row in range(len(rankings))]


def as_workbook(path, rows, title="Sheet"):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
        for cell in book.active[book.active.max_row]:
            cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(path)
    return path


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_expected_scores(fixtures, name):
    expected = json.loads((fixtures / "exports/expected.json").read_text())
    encoding = "cp1252" if name.endswith("excel-de") else None
    rankings = read_rankings(fixtures / f"exports/{name}.csv", encoding=encoding)
    assert len(rankings) == expected["rankings"]
    scores = PlackettLuce().fit(rankings).scores_.to_dict()
    assert scores == pytest.approx(expected["score"], abs=1e-5)


def long_rows(orders, items):
    body = [[n, name, at] for n, order in enumerate(orders) for at, name in enumerate(order, 1)]
    return [["ranking", "item", "rank"], *body]


def item_rows(orders, items):
    body = [[order.index(name) + 1 if name in order else "" for name in items] for order in orders]
    return [["id", *items], *([f"r{n}", *ranks] for n, ranks in enumerate(body))]


def place_rows(orders, items):
    header = [f"Rank {place + 1}" for place in range(len(items))]
    return [header, *(order + [""] * (len(items) - len(order)) for order in orders)]


def list_rows(orders, items):
    return [["id", "Order"], *([n, ";".join(order) + ";"] for n, order in enumerate(orders))]


def best_worst_rows(orders, items):
    rows = [["item_a", "item_b", "item_c", "best", "worst"]]
    for order in orders:
        offered = sorted(order)
        rows.append([*offered, *("ABC"[offered.index(order[end])] for end in (0, 2))])
    return rows


@st.composite
def surveys(draw):
    items = draw(st.permutations(NAMES))[: draw(st.integers(3, len(NAMES)))]
    one = st.tuples(st.permutations(items), st.integers(3, len(items)))
    orders = [order[:length] for order, length in draw(st.lists(one, min_size=1, max_size=8))]
    return [items, items[::-1], *orders], items


@pytest.mark.parametrize("rows_of", [long_rows, item_rows, place_rows, list_rows, best_worst_rows])
@given(survey=surveys(), separator=st.sampled_from([",", ";", "\t", "xlsx"]), title=st.booleans())
def test_tables_round_trip(tmp_path, rows_of, survey, separator, title):
    orders, items = survey
    orders = [order[:3] for order in orders] if rows_of is best_worst_rows else orders
    rows, path = [["Our survey"], []] * title + rows_of(orders, items), tmp_path / "survey"
    if separator == "xlsx":
        as_workbook(path, rows)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    assert orders_of(read_rankings(path, unranked="not-shown")) == orders


@given(survey=surveys(), old=st.booleans())
def test_preflib_round_trips(write, survey, old):
    orders, items = survey
    if old:
        header = [str(len(items)), *(f"{n},{name}" for n, name in enumerate(items, 1))]
        header.append(f"{2 * len(orders)},{2 * len(orders)},{len(orders)}")
    else:
        header = [f"# ALTERNATIVE NAME {n}: {name}" for n, name in enumerate(items, 1)]
    votes = [",".join(str(items.index(name) + 1) for name in order) for order in orders]
    text = "\n".join([*header, *(("2," if old else "2: ") + vote for vote in votes)])
    rankings = read_rankings(write(text, "votes.soi"), unranked="not-shown")
    assert (orders_of(rankings), set(rankings.weights)) == (orders, {2})


@settings(max_examples=300)
@given(st.sampled_from([*EXPORTS, "preflib", "xlsx"]), st.integers(0, 10**6))
def test_mangled_files_give_rankings_or_our_own_error(fixtures, tmp_path, name, seed):
    if name == "preflib":
        content = b"# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b: c\n3: 1,2\n1: {1,2}\n2: 2,1\n"
    elif name == "xlsx":
        content = as_workbook(io.BytesIO(), item_rows([NAMES] * 3, NAMES)).getvalue()
    else:
        content = (fixtures / f"exports/{name}.csv").read_bytes()
    rng = np.random.default_rng(seed)
    junk = [b"", b",", b"\n", b'"', b";", b"\0", b"\xff", b"0", b"-1", b"9" * 30, b"{", b"\r"]
    for _ in range(rng.integers(1, 6)):
        at, cut = rng.integers(len(content) + 1), rng.choice([0, 1, 5, 50, 5000])
        content = content[:at] + junk[rng.integers(len(junk))] + content[at + cut :]
    (tmp_path / "mangled").write_bytes(content)
    with suppress(RankwrightError):
        rankings = read_rankings(tmp_path / "mangled", unranked="below")
        assert (rankings.informative | rankings.drawn).all()


@pytest.mark.parametrize("name", ["cities.soi", "netflix.soc", "skaters.toc"])
def test_real_preflib_files_are_read(outside_data, name):
    rankings = read_rankings(outside_data / "preflib" / name, unranked="not-shown")
    assert np.isfinite(PlackettLuce().fit(rankings).scores_).all()


def test_the_raw_tricot_file_equals_its_long_form(outside_data):
    raw = read_rankings(outside_data / "surveys/beans_tricot_wide.csv")
    long = read_rankings(outside_data / "surveys/beans_rankings.csv", unranked="not-shown")
    assert orders_of(raw) == orders_of(long)


def test_a_tricot_tie_is_a_tie(write):
    path = write("item_a,item_b,item_c,best,worst\nx,y,z,B,Tie\nx,y,z,C,A\n")
    assert orders_of(read_rankings(path)) == [["y", ["x", "z"]], ["z", "y", "x"]]


def test_options_choose_the_question_and_the_direction(write):
    path = write("Fruit [a],Fruit [b],Fruit [c],Fish [x],Fish [y]\n2,3,1,1,2\n1,2,3,2,1\n")
    with pytest.raises(RankwrightError, match=r"'Fruit', 'Fish'.*--question"):
        read_rankings(path)
    assert read_rankings(path, question="fruit").order(0) == ["c", "a", "b"]
    assert read_rankings(path, question="fruit", best="highest").order(0) == ["b", "a", "c"]
    assert read_rankings(path, columns=["Fish [x]", "Fish [y]"]).order(1) == ["y", "x"]


def test_an_option_chooses_the_sheet(tmp_path):
    path = as_workbook(tmp_path / "book.xlsx", item_rows([["a", "b"]], "ab"), "Spring")
    book = openpyxl.load_workbook(path)
    book.copy_worksheet(book.active).title = "Autumn"
    book["Autumn"]["B2"] = 3
    book.save(path)
    with pytest.raises(RankwrightError, match="--sheet"):
        read_rankings(path)
    assert read_rankings(path, sheet="autumn").order(0) == ["b", "a"]


def test_qualtrics_codes_may_have_spaces_for_underscores(fixtures, write):
    path = fixtures / "exports/qualtrics.csv"
    retyped = write(path.read_text(encoding="utf-8").replace("Q2_", "Q2 "))
    assert read_rankings(retyped).order(0) == read_rankings(path).order(0)


def test_question_one_is_not_question_ten(write):
    ranks = np.random.default_rng(0).random((20, 2, 4)).argsort(axis=2) + 1
    header = ",".join(f"Q{question}_{item}" for question in (1, 10) for item in range(1, 5))
    path = write("\n".join([header, *(",".join(map(str, row.ravel())) for row in ranks)]))
    np.testing.assert_array_equal(read_rankings(path, question="Q1").to_ranks(), ranks[:, 0])
