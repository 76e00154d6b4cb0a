"""The market that a report opens on: the user's, or products that were shown."""

import pandas as pd
import pytest

import rankwright
from rankwright.cli import main

ON_SALE = pd.DataFrame(
    {
        "product": ["ours", "theirs"],
        "brand": ["alder", "Birch"],
        "quiet": [1, 0],
        "price": [25.125, 45],
    }
)


@pytest.fixture(scope="module")
def choices(fixtures):
    return pd.read_csv(fixtures / "needs/kettles.csv")[:1600]


def test_the_tables_hold_the_given_market_as_the_commands_give_it(choices):
    analysis = rankwright.analyze(choices, products=ON_SALE)
    pd.testing.assert_frame_equal(analysis.market_shares, analysis.shares(products=ON_SALE))
    pd.testing.assert_frame_equal(analysis.market_curves, analysis.price_curves(ON_SALE))
    ours = analysis.market_products.query("product == 'ours'")
    assert ours["level"].tolist() == ["Alder", "1", "25.125"]


def test_without_a_market_the_examples_are_products_that_were_shown(choices):
    # No pair of features is missing here, but half of all the products are.
    is_odd = ((choices["brand"] == "Alder") + choices["quiet"] + (choices["price"] > 35)) % 2 == 1
    choices = choices.assign(quiet=choices["quiet"].mask(is_odd, 1 - choices["quiet"]))
    examples = rankwright.analyze(choices)._answers.scenario.products
    assert examples["brand"].nunique() == 3
    assert len(examples.merge(choices[list(examples)].drop_duplicates())) == 3


def test_a_bad_market_is_refused_by_its_row_before_anything_is_written(
    fixtures, write, tmp_path, capsys
):
    market = write("product,brand,quiet,price\nours,Alder,1,25\ntheirs,Oak,0,45\n", "market.csv")
    survey, out = fixtures / "needs/kettles.csv", tmp_path / "out"
    assert main(["analyze", str(survey), "--products", str(market), "--out", str(out)]) == 1
    assert "market.csv, row 3: 'Oak' is no level of 'brand'" in capsys.readouterr().err
    assert not out.exists()


def test_a_survey_of_items_takes_no_market(root):
    with pytest.raises(rankwright.RankwrightError, match="Leave out --products"):
        rankwright.analyze(root / "data/example/survey.csv", products=ON_SALE)


def test_a_price_in_cents_is_refused_by_its_row(choices):
    with pytest.raises(rankwright.RankwrightError, match="row 1: 'price' cannot be 4500"):
        rankwright.analyze(choices, products=ON_SALE.assign(price=[25, 4500]))
