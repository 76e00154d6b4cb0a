"""This module times `optimize` on a million possible products, and beside brute force on a few."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import pandas as pd

import rankwright
from rankwright.analysis import Analysis
from rankwright.arrays import stream
from rankwright.experiments.trial import Timed
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, timed
from rankwright_validation.calibration.many_features import FeatureMarket

N_PEOPLE = 1000
# With four prices, these make 4¹⁰ = 1,048,576 products.
LARGE = FeatureMarket(n_features=9, n_levels=4)
LINE = ["first", "second", "third"]
N_FREE_FOR_BRUTE_FORCE = 4
MEASURE = "estimated profit"


def optimize_rows(
    seed: int, truth: FeatureMarket = LARGE, people: int = N_PEOPLE
) -> Iterator[BenchmarkRow]:
    rng = stream(seed, "optimize")
    table = truth.choices_of(truth.draw_buyers(people, rng), rng)
    analysis = rankwright.analyze(table, no_pick="none", seed=seed)
    fitting = timed(lambda: analysis.estimates).seconds
    n_products = math.prod(map(len, truth.attributes.values()))
    job = f"A line of three among {n_products:,} products, {people:,} people"
    at_once = timed(partial(_line_at_once, analysis, truth))
    in_turn = timed(partial(_line_in_turn, analysis, truth))
    yield benchmark_row(job, "one product at a time", MEASURE, at_once, in_turn)
    ours, theirs = (Timed(run.answer, run.seconds + fitting) for run in (at_once, in_turn))
    yield benchmark_row(f"{job}, with the fit", "one product at a time", MEASURE, ours, theirs)

    free = list(truth.attributes)[-N_FREE_FOR_BRUTE_FORCE:]
    on_sale = truth.on_sale([])
    on_sale.loc["ours"] = truth.draw_products(1, rng).iloc[0]
    candidates = pd.DataFrame(product(*(truth.attributes[name] for name in free)), columns=free)
    yield benchmark_row(
        f"One product among {len(candidates):,}",
        "`shares` for each",
        MEASURE,
        timed(partial(_by_search, analysis, truth, on_sale, free)),
        timed(partial(_by_brute_force, analysis, truth, on_sale, candidates)),
    )


def _profit(best: pd.DataFrame) -> float:
    """Return a solution's profit before its luck is taken off, so that any two can be compared."""
    return float(best["share"] @ (best["price"] - best["unit_cost"]))


def _line_at_once(analysis: Analysis, truth: FeatureMarket) -> float:
    return _profit(analysis.optimize(truth.on_sale(LINE), LINE, costs=truth.costs)[: len(LINE)])


def _line_in_turn(analysis: Analysis, truth: FeatureMarket) -> float:
    """Add the best product to the line three times."""
    on_sale = truth.on_sale([])
    for number, name in enumerate(LINE):
        on_sale = on_sale.reindex([*on_sale.index, name])
        best = analysis.optimize(on_sale, name, costs=truth.costs, ours=LINE[:number])[: number + 1]
        on_sale.loc[name] = best.set_index("product").loc[name]
    return _profit(best)


def _by_search(
    analysis: Analysis, truth: FeatureMarket, on_sale: pd.DataFrame, free: list[str]
) -> float:
    fixed = [name for name in truth.attributes if name not in free]
    return _profit(analysis.optimize(on_sale, "ours", fixed, truth.costs)[:1])


def _by_brute_force(
    analysis: Analysis, truth: FeatureMarket, on_sale: pd.DataFrame, candidates: pd.DataFrame
) -> float:
    profits = []
    for _, candidate in candidates.iterrows():
        changed = on_sale.copy()
        changed.loc["ours", list(candidates)] = candidate
        share = analysis.shares(products=changed).set_index("product")["share"]["ours"]
        profits.append(share * truth.margin(changed.loc[["ours"]]))
    return float(max(profits))
