"""This module measures the coverage of intervals of part-worths, willingness to pay and shares."""

from functools import cache

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.fitting.covariance import Z_95
from rankwright.survey.products.market import shares_of
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign
from rankwright_validation.calibration.simulate import answers_to

POPULATION = 100_000
MARKETS_IN_RUN = 3

PARTWORTH_COVERAGE = "mean part-worth coverage"
WILLINGNESS_COVERAGE = "willingness to pay coverage"
MARKET_COVERAGE = "market share coverage"
MARKET_ERROR = "mean error of a market share"
IMPORTANCE_COVERAGE = "importance coverage"
OWN_COVERAGE = "own part-worth coverage"
ONE_SEGMENT = "one segment in one taste"
FALSE_DIFFERENCE = "differences found under varying prices"
FALSE_FLAGS = "attentive people flagged"


@cache
def _population(design: MarketDesign) -> Array:
    return buyers.draw_buyers(design, POPULATION, stream(0, design.title))


def measure_market(design: MarketDesign, rng: np.random.Generator) -> dict[str, float]:
    """Simulate and analyse one survey. Each measure is a share, or 0 or 1."""
    people = buyers.draw_buyers(design, design.people, rng)
    answers = answers_to(buyers.choices_of(design, people, rng), no_pick="none")
    fit = answers.partworths
    partworths = answers.table("partworths")
    against_first = buyers.MEANS[: buyers.PRICE].copy()
    against_first[: len(buyers.BRANDS)] -= buyers.MEANS[0]
    true_worths = against_first[1:] / -buyers.MEANS[buyers.PRICE]
    importance = answers.table("importance")
    true_importance = buyers.true_importance(_population(design))[importance["attribute"]]
    markets = [buyers.draw_products(buyers.N_PRODUCTS, rng) for _ in range(MARKETS_IN_RUN)]
    shares = pd.concat([shares_of(fit.market, products) for products in markets])
    true_shares = [buyers.true_shares(_population(design), products) for products in markets]
    measures = {
        PARTWORTH_COVERAGE: np.mean(
            abs(partworths["mean"] - buyers.MEANS) <= Z_95 * partworths["se"]
        ),
        WILLINGNESS_COVERAGE: _coverage(answers.table("willingness")[1:], "value", true_worths),
        MARKET_COVERAGE: _coverage(shares, "share", np.concatenate(true_shares)),
        MARKET_ERROR: np.mean(abs(shares["share"] - np.concatenate(true_shares))),
        IMPORTANCE_COVERAGE: _coverage(importance, "importance", true_importance.to_numpy()),
        OWN_COVERAGE: np.mean(abs(fit.people.values - people) <= Z_95 * fit.people.errors),
        FALSE_FLAGS: answers.careless.mean(),
    }
    if not (design.taste or design.camps):
        measures[ONE_SEGMENT] = len(answers.segments.segments) == 1
        measures[FALSE_DIFFERENCE] = answers.variety.people_differ
    return {name: float(value) for name, value in measures.items()}


def _coverage(table: pd.DataFrame, column: str, truth: Array) -> float:
    """Return the share of the rows in which a column's interval holds the truth."""
    low, high = table[[f"{column}_low", f"{column}_high"]].to_numpy(float).T
    return float(np.mean((low <= truth) & (truth <= high))) if len(table) else np.nan
