"""This module measures how good the advice of `optimize` is, and what a copy gains.

The kettles of `buyers.py` get one more attribute here, a colour that nobody cares about.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from rankwright.arrays import Array, stream
from rankwright.survey.products.market import Market
from rankwright.survey.products.optimize import optimize
from rankwright.survey.products.shares import changes_of, shares_of
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.many_features import FeatureMarket
from rankwright_validation.calibration.market_designs import ADVICE_DESIGNS, AdviceDesign
from rankwright_validation.calibration.markets import distinct_products
from rankwright_validation.calibration.simulate import answers_to
from rankwright_validation.calibration.tally import Measures, tally

POPULATION = 40_000
# Each survey is asked about this many markets, with random rivals and costs.
N_MARKETS = 3
# How far each coefficient of `buyers.py` wavers from task to task, if all the error is shared. Two
# random products then differ in their errors about as much as in a logit.
WAVERING = np.array([0.9, 0.9, 0.9, 1.2, 1.2, 0.055, 1.3, 0, 0, 0])
SMALL_FEATURES = FeatureMarket(n_features=6, n_levels=3)

EARNED = "part of the best profit that the advised product earns"
EARNED_BY_LINE = "part of the best profit that the advised line earns"
PROFIT_COVERAGE = "stated profit coverage"
LINE_COVERAGE = "stated profit of a line coverage"
OVERSTATED = "stated profit above the true one"
OVERSTATED_AT_FIRST = "profit above the true one before the correction"
CHANGE_COVERAGE = "change of share coverage"
NESTED_ERROR = "mean error of distinct products' shares"
PLAIN_ERROR = "mean error of distinct products' shares by a plain logit"
COPY_GAIN = "gain from a copy"
DEARER_GAIN = "gain from a copy that is a little dearer"
COLOUR_GAIN = "gain from a copy in another colour"
PLAIN_GAIN = "gain from a copy by a plain logit"


def calibrate_advice(name: str, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """Return each measure's mean over the runs of the named design, and that mean's error."""
    design = ADVICE_DESIGNS[name]
    measure = _of_many_features if design.has_many_features else _of_kettles
    table = tally(measure(design, stream(seed, name, run)) for run in runs)
    return pd.DataFrame({"survey": name, "title": design.title, **table})


def _of_many_features(design: AdviceDesign, rng: np.random.Generator) -> Measures:
    truth = SMALL_FEATURES
    table = truth.choices_of(truth.draw_buyers(design.kettles.people, rng), rng)
    market = answers_to(table, no_pick="none").partworths.market
    advised = optimize(market, truth.on_sale(["ours"]), "ours", costs=truth.costs).table[:1]
    population = truth.draw_buyers(POPULATION, stream(0, design.title))
    return _of_stated_profit(advised, truth.true_profit(population, advised))


def _of_kettles(design: AdviceDesign, rng: np.random.Generator) -> Measures:
    kettles = design.kettles
    people = np.repeat(buyers.draw_buyers(kettles, kettles.people, rng), kettles.tasks, axis=0)
    table = buyers.choices_of(replace(kettles, tasks=1), _in_a_task(design, people, rng), rng)
    table["respondent"], table["task"] = divmod(table["respondent"], kettles.tasks)
    table["colour"] = rng.choice(["red", "grey"], len(table))
    market = answers_to(table, no_pick="none").partworths.market
    by_market = [
        {**_of_advice(design, market, rng), **_of_copies(design, market, rng)}
        for _ in range(N_MARKETS)
    ]
    return {str(name): mean for name, mean in pd.DataFrame(by_market, dtype=float).mean().items()}


def _in_a_task(design: AdviceDesign, people: Array, rng: np.random.Generator) -> Array:
    """Return the coefficients that people use in one task. Like products share that error."""
    wavering = np.sqrt(design.shared_error) * WAVERING * rng.normal(size=people.shape)
    wavering[:, buyers.NONE] += np.mean(buyers.PRICES) * wavering[:, buyers.PRICE]
    return np.asarray((people + wavering) / np.sqrt(1 - design.shared_error))


@cache
def _population(design: AdviceDesign) -> Array:
    rng = stream(0, design.title)
    return _in_a_task(design, buyers.draw_buyers(design.kettles, POPULATION, rng), rng)


def _of_advice(design: AdviceDesign, market: Market, rng: np.random.Generator) -> Measures:
    """Ask for the first brand's best product, and its best two, against the other brands."""
    rivals = buyers.draw_products(design.kettles, 2, rng).assign(
        brand=buyers.BRANDS[1:], colour="red"
    )
    base, quiet, steel = rng.uniform([5, 0, 0], [25, 10, 8])
    costs = pd.DataFrame(
        {"attribute": [None, "quiet", "steel"], "level": None, "cost": [base, quiet, steel]}
    )
    possible = pd.DataFrame(
        product([0, 1], [0, 1], buyers.PRICES), columns=["quiet", "steel", "price"]
    )
    margins = (possible["price"] - base - possible[["quiet", "steel"]] @ [quiet, steel]).to_numpy()
    profits = _true_profits(design, possible.assign(brand=buyers.BRANDS[0]), rivals, margins)

    def advice_on(count: int) -> tuple[pd.DataFrame, float, float]:
        ours = pd.DataFrame({"brand": buyers.BRANDS[0]}, [f"ours {each}" for each in range(count)])
        on_sale = pd.concat([ours, rivals])
        advised = optimize(market, on_sale, ours.index, fixed="brand", costs=costs).table[:count]
        rows = possible.reset_index().merge(advised[list(possible)].astype(int))
        # Of two that differ only in colour and price, everybody would take the cheaper.
        line = tuple(rows.drop_duplicates(["quiet", "steel"])["index"])
        best = max(profit for each, profit in profits.items() if len(each) == count)
        return advised, profits[line], best

    advised, earned, best = advice_on(1)
    line, earned_by_line, best_line = advice_on(2)
    return {
        EARNED: earned / best,
        **_of_stated_profit(advised, earned),
        EARNED_BY_LINE: earned_by_line / best_line,
        LINE_COVERAGE: line["total_low"][0] <= earned_by_line <= line["total_high"][0],
    }


def _true_profits(
    design: AdviceDesign, possible: pd.DataFrame, rivals: pd.DataFrame, margins: Array
) -> dict[tuple[int, ...], float]:
    """Return the true profit of each product, and of each two that differ in more than price."""
    population = _population(design)
    ours, theirs = (buyers.design_rows(each) @ population.T for each in (possible, rivals))
    worths = np.exp(ours)
    of_the_rest = np.exp(theirs).sum(axis=0) + np.exp(population[:, buyers.NONE])
    features = possible.groupby(["quiet", "steel"]).ngroup()
    pairs = [
        pair for pair in combinations(possible.index, 2) if features[pair[0]] != features[pair[1]]
    ]
    profits = {}
    for line in [*combinations(possible.index, 1), *pairs]:
        own = worths[list(line)]
        profits[line] = float(np.mean(margins[list(line)] @ own / (own.sum(axis=0) + of_the_rest)))
    return profits


def _of_stated_profit(advised: pd.DataFrame, earned: float) -> Measures:
    (stated,) = advised.to_dict("records")
    uncorrected = stated["share"] * (stated["price"] - stated["unit_cost"])
    return {
        PROFIT_COVERAGE: stated["profit_low"] <= earned <= stated["profit_high"],
        OVERSTATED: stated["profit"] / earned - 1,
        OVERSTATED_AT_FIRST: uncorrected / earned - 1,
    }


def _of_copies(design: AdviceDesign, market: Market, rng: np.random.Generator) -> Measures:
    """Measure three distinct products' shares, and what a copy of the first adds to its own."""
    products = distinct_products(design.kettles, rng).assign(colour="red").rename(str)
    truth = buyers.true_shares(design.kettles, _population(design), products)
    shares, plain = shares_of(market, products)["share"], _plain_shares(market, products)

    def with_copy(**changes: Any) -> pd.DataFrame:
        return pd.concat([products[:1].assign(**changes).set_axis(["copy"]), products])

    def gain(**changes: Any) -> float:
        return float(shares_of(market, with_copy(**changes))["share"][:2].sum() - shares[0])

    # The first product enters the market of the other two.
    entry = changes_of(market, products, products[1:])[1:]
    true_changes = truth[1:] - buyers.true_shares(design.kettles, _population(design), products[1:])
    return {
        NESTED_ERROR: np.abs(shares - truth).mean(),
        PLAIN_ERROR: np.abs(plain - truth).mean(),
        COPY_GAIN: gain(),
        DEARER_GAIN: gain(price=products["price"].iloc[0] + 1),
        COLOUR_GAIN: gain(colour="grey"),
        PLAIN_GAIN: _plain_shares(market, with_copy())[:2].sum() - plain[0],
        CHANGE_COVERAGE: np.mean(
            (entry["change_low"] <= true_changes) & (true_changes <= entry["change_high"])
        ),
    }


def _plain_shares(market: Market, products: pd.DataFrame) -> Array:
    design = market.coding.design(products.reindex([*products.index, "none"]))
    return np.asarray(softmax(market.buyers() @ design.T, axis=1).mean(axis=0))
