"""The market simulator in the report, in a real browser."""

import io

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from rankwright import analyze
from rankwright.cli import main
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign

BRANDS = {"Alder": "</script><b>x", "Birch": '"><img src=x>', "Cedar": "=寿司"}
BRAND = "<i>brand</i>"
# Removes the last product, changes the first, and adds a copy of the second.
STEPS = """
  all(".remove").at(-1).click();
  const [brand, quiet, price] = all(".product:first-child select, .product:first-child input");
  [brand.selectedIndex, quiet.selectedIndex, price.value] = [2, 0, 23.5];
  price.dispatchEvent(new Event("input", {bubbles: true}));
  all("#add")[0].click();
  const facts = {
    share: all(".cards .share").map(line => line.dataset.share),
    range: all(".cards .share small").map(line => line.innerText),
    curve: all("#curve tbody tr").map(line => line.dataset.share),
    value: all(".product select, .product input")
      .map(own => own.selectedOptions?.[0].text ?? own.value),
    markup: all("img, i").map(element => element.outerHTML),
  };
"""


@pytest.fixture(scope="module")
def folder(fixtures, tmp_path_factory):
    table = pd.read_csv(fixtures / "needs/kettles.csv")[:1600]
    table["brand"] = table["brand"].replace(BRANDS)
    table["respondent"] = "person" + table["respondent"].astype(str) + "@example.org"
    out = tmp_path_factory.mktemp("market")
    analyze(table.rename(columns={"brand": BRAND}), segments=1).save(out)
    return out


def test_a_changed_product_gets_the_commands_shares(folder, browse, tmp_path, capsys):
    found = browse(folder, STEPS)
    products = pd.DataFrame(np.reshape(found("value"), (3, 3)), columns=[BRAND, "quiet", "price"])
    assert products.iloc[0].tolist() == [BRANDS["Cedar"], "no", "23.5"]
    products.replace({"no": "0", "yes": "1"}).to_csv(tmp_path / "products.csv", index=False)

    def by_command(*flags):
        assert (
            main(["shares", str(folder), "--products", str(tmp_path / "products.csv"), *flags]) == 0
        )
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    shares = by_command()
    assert np.array(found("share"), float) == pytest.approx(shares["share"], abs=0.001)
    ends = np.array([text.replace("%", "").split(" to ") for text in found("range")], float)
    assert ends == pytest.approx(100 * shares[["share_low", "share_high"]].to_numpy(), abs=0.7)
    assert np.array(found("curve"), float) == pytest.approx(
        by_command("--curves")["share"][:9], abs=0.001
    )
    assert (found("markup"), found("fetched"), found("overflow")) == ([], [], ["0"])


def test_without_javascript_the_page_has_shares_and_it_names_nobody(folder):
    text = (folder / "report.html").read_text(encoding="utf-8")
    page = BeautifulSoup(text, "html.parser")
    assert sum(float(line["data-share"]) for line in page.select(".share")) == pytest.approx(
        1, abs=0.01
    )
    assert {option.text for option in page.select(".product option")} >= set(BRANDS.values())
    assert "example.org" not in text
    assert b"example.org" not in (folder / "market.npz").read_bytes()


def test_the_page_follows_curves_interactions_and_absent_values(browse, tmp_path):
    design = MarketDesign("", people=200, threshold=2.5, price_by_brand=0.1, rented=True)
    rng = np.random.default_rng(0)
    table = buyers.choices_of(design, buyers.draw_buyers(design, design.people, rng), rng)
    analysis = analyze(table, no_pick="none", segments=1)
    assert {"fitted a curve", "fitted the interaction"} <= set(analysis.checks["action"])
    analysis.save(tmp_path / "out")
    steps = """
      const typed = [[0, 1, 0, 33], [1, 0, 1, ""], [2, 1, 0, 47]].flat();
      all(".product select, .product input").forEach((field, index) => field.value = typed[index]);
      all("#simulator")[0].dispatchEvent(new Event("input"));
      const facts = {
        share: all(".cards .share").map(line => line.dataset.share),
        curve: all("#curve tbody tr").map(line => line.dataset.share),
        warned: all("#outside:not([hidden])").map(line => line.innerText),
      };
    """
    found = browse(tmp_path / "out", steps)
    products = pd.DataFrame(
        {"brand": buyers.BRANDS, "quiet": [1, 0, 1], "steel": [0, 1, 0], "price": [33, None, 47]}
    )
    shares, curves = analysis.shares(products=products), analysis.price_curves(products)
    assert np.array(found("share"), float) == pytest.approx(shares["share"], abs=0.001)
    of_first = curves["share"][curves["product"] == "product 1"]
    assert np.array(found("curve"), float) == pytest.approx(of_first, abs=0.001)
    assert found("warned") == []
