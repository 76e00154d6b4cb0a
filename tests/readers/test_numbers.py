"""These tests read numbers as people write them, with marks, currencies and units."""

import csv

import pandas as pd
import pytest

from rankwright import RankwrightError, analyze
from rankwright.options import ReadOptions
from rankwright.readers.describe import describe
from rankwright.readers.read import read_survey


@pytest.fixture
def priced(tmp_path):
    def write_prices(*prices, option="{}", header="price"):
        rows = [["id", "task", "option", "make", header, "chosen"]]
        for row in range(6):
            task, position = divmod(row, 2)
            make = "Elm" if row in (1, 2) else "Ash"
            cells = [option.format(position + 1), make, prices[row % len(prices)], position]
            rows.append([1, task, *cells])
        with (tmp_path / "survey.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / "survey.csv"

    return write_prices


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        (["999 €", "1.299 €"], [999, 1299], "€"),
        (["$999", "$1,299"], [999, 1299], "$"),
        (["$1,099", "$1,299"], [1099, 1299], "$"),
        (["999", "1,299"], [999, 1299], None),
        (["$9", "$1,299"], [9, 1299], "$"),
        (["1.099", "1.299"], [1.099, 1.299], None),
        (["9,99 €", "1.299,50 €", "20,- €"], [9.99, 20, 1299.5], "€"),
        (["CHF 1'299.50", "CHF 999"], [999, 1299.5], "CHF"),
        (["1 299 kr", "999 kr"], [999, 1299], "kr"),
        (["₹1,29,999", "₹99,999"], [99_999, 129_999], "₹"),
        (["$9.99/month", "$15/month", "Free"], [0, 9.99, 15], "$/month"),
        (["1 credit", "2 credits"], [1, 2], "credits"),
        (["($5)", "-$2", "$3"], [-5, -2, 3], "$"),
    ],
)
def test_the_whole_column_settles_its_numbers(priced, cells, numbers, unit):
    responses = read_survey(priced(*cells), ReadOptions())
    assert sorted(responses.varying["price"].unique()) == numbers
    assert (responses.price, responses.account.units.get("price")) == ("price", unit)
    said = " ".join(describe(responses.account))
    assert (f"The numbers of 'price' are in {unit}." in said) == bool(unit)


@pytest.mark.parametrize(
    "cells", [["1.099 €", "1.299 €"], ["2 €", "1.299 €"], ["999", "1.299"], ["1,099", "1,299"]]
)
def test_an_option_settles_what_the_column_cannot(priced, cells):
    with pytest.raises(RankwrightError, match=r"row \d: .*--decimal point.*--decimal comma"):
        read_survey(priced(*cells), ReadOptions())
    for mark, sign in (("point", "."), ("comma", ",")):
        responses = read_survey(priced(*cells), ReadOptions(decimal=mark))
        assert responses.varying["price"][0] == (1.299 if sign in cells[1] else 1299)
        again = read_survey(priced(*cells), ReadOptions(reading=responses.account.reading))
        assert again.varying.equals(responses.varying)


@pytest.mark.parametrize(
    "cells", [["512 GB", "1 TB"], ["900", "1.2k"], ["2D", "3D"], ["Plan 1", "Plan 2"], ["4+", "6+"]]
)
def test_numbers_without_one_unit_are_categories(priced, cells):
    responses = read_survey(priced(*cells, header="size"), ReadOptions(layout="products"))
    assert (set(responses.varying["size"]), responses.account.units) == (set(cells), {})


def test_a_price_in_two_units_says_why_there_is_no_willingness_to_pay(priced):
    path = priced("$9/month", "$90/year", "$12/month")
    assert "no willingness to pay" in " ".join(read_survey(path, ReadOptions()).account.notes)
    with pytest.raises(RankwrightError, match=r"row 3: '\$90/year' .* not a number in '\$/month'"):
        read_survey(path, ReadOptions(price="price"))


def test_a_reading_without_quantities_keeps_its_categories(priced):
    path = priced("16 GB", "32 GB", header="size")
    reading = read_survey(path, ReadOptions()).account.reading
    assert reading.pop("quantities") == ["size"]
    assert read_survey(path, ReadOptions(reading=reading)).varying["size"][0] == "32 GB"


def test_options_may_be_numbered_as_pandas_writes_them(priced):
    plain = read_survey(priced("5", "7", "9"), ReadOptions())
    floats = read_survey(priced("5", "7", "9", option="{}.0"), ReadOptions())
    assert floats.account == plain.account
    assert floats.varying.equals(plain.varying)


def test_a_row_of_units_is_skipped(priced):
    plain = read_survey(path := priced("5", "7", "9"), ReadOptions())
    path.write_text(path.read_text().replace("chosen\n", "chosen\n-,-,-,,[EUR],-\n"))
    responses = read_survey(path, ReadOptions())
    assert responses.varying.equals(plain.varying)
    assert responses.account.notes == ["Skipped the units in row 2."]


def test_a_table_of_products_is_read_in_the_surveys_way(fixtures, write):
    survey = pd.read_csv(fixtures / "needs/kettles.csv")
    analysis = analyze(survey.assign(price=40 * survey["price"]))
    brand = survey["brand"][0]

    def shares(*prices):
        rows = [f'{brand},1,"{price}"' for price in prices]
        return analysis.shares(products=write("\n".join(["brand,quiet,price", *rows])))["share"]

    assert shares("1.050 €", "1.200 €").equals(shares("1050", "1200"))
    assert shares("1,050", "1,200").equals(shares("1050", "1200"))
