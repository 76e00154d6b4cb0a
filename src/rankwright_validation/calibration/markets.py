"""This module measures how often the results on products are right."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.covariance import Z_95
from rankwright.survey.answers import Answers
from rankwright.survey.findings.model import on_the_model
from rankwright.survey.findings.people import on_variety
from rankwright.survey.findings.products import on_partworths
from rankwright.survey.findings.segments import on_segments
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.shares import shares_of
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign
from rankwright_validation.calibration.market_sentences import false_sentences
from rankwright_validation.calibration.market_truth import MarketTruth
from rankwright_validation.calibration.simulate import answers_to
from rankwright_validation.calibration.tally import Measures

POPULATION = 100_000
# The first product is tried at each price, against the other two.
MARKET = {
    "brand": buyers.BRANDS,
    "quiet": [1, 0, 1],
    "steel": [0, 1, 0],
    "price": [30, 30, 30],
    "litres": [1.5, 1.0, 2.0],
}

PARTWORTH_COVERAGE = "mean part-worth coverage"
CURVE_COVERAGE = "curve coverage"
WILLINGNESS_COVERAGE = "willingness to pay coverage"
MARKET_COVERAGE = "market share coverage"
MARKET_ERROR = "mean error of a market share"
PRICE_ERROR = "mean error of a share over the prices"
IMPORTANCE_COVERAGE = "importance coverage"
OWN_COVERAGE = "own part-worth coverage"
FALSE_SHAPE = "a bend or an interaction claimed of straight lines"
SHAPE_FOUND = "a real bend or interaction found"
ONE_SEGMENT = "one segment in one taste"
FALSE_DIFFERENCE = "differences found under varying prices"
FALSE_FLAGS = "attentive people flagged"


@cache
def _truth(design: MarketDesign) -> MarketTruth:
    return MarketTruth(design, buyers.draw_buyers(design, POPULATION, stream(0, design.title)))


def measure_market(design: MarketDesign, rng: np.random.Generator) -> Measures:
    """Simulate and analyse one survey. Each measure is a share, or 0 or 1."""
    people = buyers.draw_buyers(design, design.people, rng)
    options = {} if design.cheapest or design.dual_response else {"no_pick": "none"}
    answers = answers_to(buyers.choices_of(design, people, rng), **options)
    if not (design.with_segments or design.has_one_taste):
        answers.n_segments = 1
    answers.held_out = None  # it is slow, and only adds a figure to a sentence
    results, truth = Results(answers), _truth(design)
    findings = [*on_partworths(results), *on_the_model(results), *on_variety(results)]
    if design.with_segments:
        findings += on_segments(results)
    claims_a_shape = any(finding.kind in ("curve", "interaction") for finding in findings)
    measures = {
        **_of_tables(results, truth),
        **_of_shares(answers, truth, rng),
        **false_sentences(findings, truth),
        FALSE_SHAPE if design.is_straight else SHAPE_FOUND: claims_a_shape,
        FALSE_FLAGS: answers.careless.mean(),
    }
    if not (design.shunned or design.cheapest or design.normal_noise):
        own = answers.partworths.people
        true_own = MarketTruth(design, people).own_partworths[answers.table("partworths")["item"]]
        measures[OWN_COVERAGE] = ((true_own - own.values).abs() <= Z_95 * own.errors).mean()
    if design.has_one_taste:
        measures[ONE_SEGMENT] = len(answers.segments.segments) == 1
    return measures


def _of_tables(results: Results, truth: MarketTruth) -> dict[str, Any]:
    """Return whether each interval of the tables holds the truth."""
    willingness = results.table("willingness")
    items = willingness["attribute"] + ("=" + willingness["level"]).fillna("")
    measures = {
        IMPORTANCE_COVERAGE: _covers(
            results.table("importance").set_index("attribute"), "importance", truth.importance
        ),
        WILLINGNESS_COVERAGE: _covers(willingness.set_index(items), "value", truth.willingness),
    }
    if not truth.design.normal_noise:  # with other noise, part-worths have another scale
        partworths = results.table("partworths").set_index("item")
        curves = results.table("curves").query("given.isna()")
        points = list(zip(curves["attribute"], curves["value"], strict=True))
        curves.index = pd.Index([f"{name} {value:g}" for name, value in points])
        true_curves = pd.Series([truth.curves[name][value] for name, value in points], curves.index)
        measures[PARTWORTH_COVERAGE] = _is_near(partworths, "mean", truth.partworths)
        measures[CURVE_COVERAGE] = _is_near(curves, "partworth", true_curves)
    return {name: covered for name, covered in measures.items() if len(covered)}


def _of_shares(answers: Answers, truth: MarketTruth, rng: np.random.Generator) -> dict[str, Any]:
    """Measure the shares of one market at each price of its first product, and of a random one."""
    design = truth.design
    market = pd.DataFrame(MARKET)[list(buyers.attributes_of(design))]
    prices = buyers.PRICES[design.own_prices :]
    markets = {
        f"at {price}": buyers.as_shown(design, market.assign(price=[price, *market["price"][1:]]))
        for price in prices
    }
    markets["at random"] = distinct_products(design, rng)
    by_market = {
        name: shares_of(answers.partworths.market, products.replace({"price": {0: np.nan}})).assign(
            truth=buyers.true_shares(design, truth.buyers, products)
        )
        for name, products in markets.items()
    }
    shares = pd.concat(by_market)
    errors = (shares["share"] - shares["truth"]).abs()
    shares.index = pd.Index([f"product {row + 1} {market}" for market, row in shares.index])
    return {
        MARKET_COVERAGE: _covers(shares, "share", shares["truth"]),
        MARKET_ERROR: errors["at random"].mean(),
        PRICE_ERROR: errors.drop("at random").xs(0, level=1).mean(),
    }


def distinct_products(design: MarketDesign, rng: np.random.Generator) -> pd.DataFrame:
    """Return a random market without copies, which these buyers would wrongly tell apart."""
    while (products := buyers.draw_products(design, buyers.N_PRODUCTS, rng)).duplicated().any():
        pass
    return products


def _covers(table: pd.DataFrame, column: str, truth: "pd.Series[float]") -> "pd.Series[bool]":
    """Return for each term that has an interval whether it holds the truth."""
    table = table[table.index.isin(truth.index)].dropna(subset=f"{column}_low")
    return truth[table.index].between(table[f"{column}_low"], table[f"{column}_high"])


def _is_near(table: pd.DataFrame, column: str, truth: "pd.Series[float]") -> "pd.Series[bool]":
    margins = Z_95 * table["se"]
    ends = {f"{column}_low": table[column] - margins, f"{column}_high": table[column] + margins}
    return _covers(table.assign(**ends), column, truth)
