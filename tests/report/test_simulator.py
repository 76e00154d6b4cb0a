"""The market simulator in the report, in a real browser."""

import io
import json
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from rankwright import analyze
from rankwright.cli import main
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign

BRANDS = {"Alder": "</script><b>x", "Birch": '"><img src=x>', "Cedar": "=Cedar"}
BRAND = "<i>brand</i>"
ON_SALE = pd.DataFrame(
    {
        "product": ["<i>Ours</i>", "Theirs", "Dear"],
        BRAND: list(BRANDS.values()),
        "quiet": [1, 0, 1],
        "price": [25, 45, 55],
    }
)
# Works a report in a frame as narrow as a phone. `note` writes down what the simulator shows.
DRIVER = """<meta charset="utf-8"><iframe src="report.html" width="360"></iframe><script>
const frame = document.querySelector("iframe"), seen = {};
const all = (selector, within = frame.contentDocument) => [...within.querySelectorAll(selector)];
const texts = (...where) => all(...where).map(element => element.textContent);
const fields = card => all("select, input", all(".product")[card]);
const pause = () => new Promise(resume => setTimeout(resume, 20));
async function navigate(go) {
  await new Promise(resume => { frame.onload = resume; go(); });
  await pause();
}
function type(card, field, text) {
  const element = fields(card)[field];
  if (element.matches("select")) element.value = text;
  else {
    element.focus();
    element.select();
    frame.contentDocument.execCommand(text === "" ? "delete" : "insertText", false, text);
  }
  element.dispatchEvent(new Event("input", {bubbles: true}));
}
async function note(name) {
  while (all('[aria-busy="true"]').length) await pause();
  const page = frame.contentDocument, focused = page.activeElement.closest(".product");
  seen[name] = {
    names: texts(".product h4 span"),
    values: all(".product").map((_, card) =>
      fields(card).map(field => field.selectedOptions?.[0].text ?? field.value)),
    messages: all(".product").map(card => texts(".message", card)),
    shares: all(".cards .share").map(line => parseFloat(line.dataset.share)),
    percentages: texts(".cards .share b"),
    intervals: texts(".cards .share small"),
    curves: Object.fromEntries(all(".curve:not([hidden])").map(curve => [
      texts("figcaption b", curve)[0], all("tbody tr", curve).map(row => +row.dataset.share)])),
    heights: all(".curve polyline").map(line => [...line.points].map(point => point.y)),
    axis: texts('.curve:first-child text[text-anchor="end"]'),
    focused: focused && texts("h4 span", focused)[0],
    removable: all(".remove:not([hidden])").length,
    markup: all("img, i").map(element => element.outerHTML),
    fetched: frames[0].performance.getEntriesByType("resource").map(entry => entry.name),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  };
}
onload = async () => {
  await pause();
  STEPS
  document.body.textContent = JSON.stringify(seen);
};
</script>"""
SESSION = """
  await note("opening");
  for (const text of ["", "e", "-500", "999999"]) { type(0, 2, text); await note(`typed ${text}`); }
  type(0, 2, "23.5");
  type(0, 0, 2);
  all("#add")[0].click();
  await note("copied");
  type(3, 2, "50");
  all("#add")[0].click();
  type(4, 2, "48");
  await note("changed");
  await navigate(() => frames[0].location.assign("elsewhere.html"));
  await navigate(() => history.back());
  await note("back");
  all(".remove")[0].focus();
  all(".remove")[0].click();
  await note("removed");
  await navigate(() => history.forward());
  await navigate(() => history.back());
  await note("back again");
  while (all(".remove:not([hidden])").length) all(".remove")[0].click();
  await note("alone");
  all("#reset")[0].click();
  await note("undone");
"""


def drive(folder, steps):
    """Run the steps on the folder's report, and return what they noted."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    (folder / "driver.html").write_text(DRIVER.replace("STEPS", steps))
    (folder / "elsewhere.html").write_text("<p>Another page</p>")
    command = [
        *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *("--allow-file-access-from-files", f"--user-data-dir={folder / 'profile'}"),
        *["--no-sandbox"] * (os.geteuid() == 0),
        *("--virtual-time-budget=600000", "--dump-dom", (folder / "driver.html").as_uri()),
    ]
    done = subprocess.run(command, capture_output=True, timeout=120, check=True)
    return json.loads(BeautifulSoup(done.stdout, "html.parser").body.text)


def assert_shows(seen, shares, curves):
    assert seen["shares"] == pytest.approx(shares["share"].tolist(), abs=0.001)
    ends = np.array([text.replace("%", "").split(" to ") for text in seen["intervals"]], float)
    assert ends == pytest.approx(100 * shares[["share_low", "share_high"]].to_numpy(), abs=0.7)
    assert list(seen["curves"]) == curves["product"].unique().tolist()
    assert np.concatenate(list(seen["curves"].values())) == pytest.approx(
        curves["share"], abs=0.001
    )


@pytest.fixture(scope="module")
def folder(fixtures, tmp_path_factory):
    table = pd.read_csv(fixtures / "needs/kettles.csv")[:1600]
    table["brand"] = table["brand"].replace(BRANDS)
    table["respondent"] = "person" + table["respondent"].astype(str) + "@example.org"
    out = tmp_path_factory.mktemp("market")
    analyze(table.rename(columns={"brand": BRAND}), segments=1, products=ON_SALE).save(out)
    return out


@pytest.fixture(scope="module")
def session(folder):
    return drive(folder, SESSION)


@pytest.mark.parametrize("moment", ["opening", "copied", "changed", "removed", "alone"])
def test_the_shares_and_curves_are_the_commands(session, folder, moment, tmp_path, capsys):
    seen = session[moment]
    products = pd.DataFrame(seen["values"], seen["names"], [BRAND, "quiet", "price"])
    products.replace({"no": "0", "yes": "1"}).to_csv(
        tmp_path / "on sale.csv", index_label="product"
    )

    def by_command(*flags):
        assert (
            main(["shares", str(folder), "--products", str(tmp_path / "on sale.csv"), *flags]) == 0
        )
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    assert_shows(seen, by_command(), by_command("--curves"))
    assert sum(int(text.removesuffix("%")) for text in seen["percentages"]) == 100


def test_it_opens_on_the_given_market_and_marks_a_guess_at_its_field(session):
    seen = session["opening"]
    assert seen["names"] == ON_SALE["product"].tolist()
    assert seen["values"][0] == [BRANDS["Alder"], "yes", "25"]
    guess = "The survey showed only 20 to 50, so the shares are a guess."
    assert seen["messages"] == [["", "", ""], ["", "", ""], ["", "", guess]]


def test_a_chart_draws_its_figures_against_its_axis(session):
    seen = session["changed"]
    axis_end = float(seen["axis"][-1].removesuffix("%")) / 100
    drawn = (176 - np.array(seen["heights"])) / 168 * axis_end
    assert drawn == pytest.approx(np.array(list(seen["curves"].values())), abs=1e-4)


@pytest.mark.parametrize("text", ["", "e", "-500", "999999"])
def test_an_empty_or_absurd_price_gives_no_share_but_a_message_at_its_field(session, text):
    seen = session[f"typed {text}"]
    assert seen["messages"][0] == [
        "",
        "",
        "Enter a number in the range that the survey showed, 20 to 50.",
    ]
    assert (set(seen["percentages"]), seen["curves"]) == ({"–"}, {})


def test_an_added_copy_only_splits_its_originals_share(session):
    seen = session["copied"]
    assert (seen["names"][-1], seen["focused"]) == ("Product 4", "Product 4")
    assert seen["shares"][2] == pytest.approx(seen["shares"][3])


def test_going_back_and_forward_keeps_the_products_and_their_shares(session):
    for before, after in (("changed", "back"), ("removed", "back again"), ("opening", "undone")):
        for fact in ("names", "values", "shares", "curves"):
            assert session[after][fact] == session[before][fact]


def test_removing_a_product_keeps_the_others_names_and_the_focus(session):
    seen = session["removed"]
    assert seen["names"] == list(seen["curves"]) == ["Theirs", "Dear", "Product 4", "Product 5"]
    assert seen["focused"] == "Theirs"
    assert (session["alone"]["names"], session["alone"]["removable"]) == (["Product 5"], 0)


def test_it_fits_a_phone_and_users_text_stays_text(session):
    for seen in session.values():
        assert (seen["overflow"], seen["markup"], seen["fetched"]) == (0, [], [])


def test_without_javascript_the_page_has_shares_and_charts_and_it_names_nobody(folder):
    text = (folder / "report.html").read_text(encoding="utf-8")
    page = BeautifulSoup(text, "html.parser")
    assert sum(int(share.text.removesuffix("%")) for share in page.select(".share b")) == 100
    assert len(page.select(".curve polyline")) == len(ON_SALE)
    assert {option.text for option in page.select(".product option")} >= set(BRANDS.values())
    assert "example.org" not in text
    assert b"example.org" not in (folder / "market.npz").read_bytes()


def test_the_page_follows_curves_interactions_absent_values_and_a_shunned_brand(tmp_path):
    design = MarketDesign(
        "", people=200, threshold=2.5, price_by_brand=0.1, rented=True, shunned=True
    )
    rng = np.random.default_rng(0)
    table = buyers.choices_of(design, buyers.draw_buyers(design, design.people, rng), rng)
    analysis = analyze(table, no_pick="none", segments=1)
    analysis.save(tmp_path)
    assert {"fitted a curve", "fitted the interaction"} <= set(analysis.checks["action"])
    assert analysis._results.market.extremes
    steps = """
      [[0, 1, 0, "33"], [1, 0, 1, ""], [2, 1, 0, "47"]].forEach((values, card) =>
        values.forEach((value, field) => type(card, field, value)));
      await note("typed");
      type(1, 3, "30");
      await note("never shown");
    """
    seen = drive(tmp_path, steps)
    products = pd.DataFrame(
        {"brand": buyers.BRANDS, "quiet": [1, 0, 1], "steel": [0, 1, 0], "price": [33, None, 47]},
        ["Product 1", "Product 2", "Product 3"],
    )
    assert_shows(seen["typed"], analysis.shares(products=products), analysis.price_curves(products))
    assert not any(map(any, seen["typed"]["messages"]))
    warning = "With steel “yes” the survey never showed this, so the shares are a guess."
    assert seen["never shown"]["messages"][1] == ["", "", "", warning]
