"""This module analyses many simulated surveys, and counts how often the answers were right.

A *design* is one kind of simulated survey. `designs.py` lists them.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.covariance import Z_95
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.findings.drivers import on_drivers
from rankwright.survey.findings.groups import on_groups
from rankwright.survey.findings.order import on_the_consensus
from rankwright.survey.privacy.results import Results
from rankwright_validation.calibration import pitfalls, trackers
from rankwright_validation.calibration.decisions import measure_decisions
from rankwright_validation.calibration.designs import ALL_DESIGNS, Design
from rankwright_validation.calibration.market_designs import MarketDesign
from rankwright_validation.calibration.markets import measure_market
from rankwright_validation.calibration.segments import measure_segments
from rankwright_validation.calibration.sentences import FALSE, false_sentences, has_false_letter
from rankwright_validation.calibration.simulate import analysed, simulate
from rankwright_validation.calibration.tally import Measures, tally
from rankwright_validation.calibration.truth import Truth, find_truth

SCORE_COVERAGE = "score coverage"
MODEL_COVERAGE = "score coverage by se_model"
SHARE_OF_100_COVERAGE = "share of 100 coverage"
OBSERVED_COVERAGE = "head-to-head coverage"
EFFECT_COVERAGE = "effect coverage"
SCALE = "scale of the scores"
# A column with no true effect came out as significant.
FALSE_COLUMN = "idle column found"
FALSE_ORDER = "order found in noise"
POWER = "real effect found"
# Among more items, the worst of all the pairs would be worst by chance alone.
MOST_ITEMS_BY_PAIR = 12


def measure_consensus(design: Design, truth: Truth, rng: np.random.Generator) -> Measures:
    """Simulate and analyse one survey, and return its measures.

    `SCALE` is the slope of the estimated scores on the true ones. Every other measure is 0 or 1,
    and a coverage has such a value for each term.
    """
    answers = analysed(simulate(design, rng))
    answers.n_segments = 1  # the search for them is slow, and is measured with the decisions
    results = Results(answers)
    items = answers.consensus.items.set_index("item")
    true_scores = truth.scores[items.index]
    centre = Bounds.of(answers.fitted.fit).centre
    true_scores -= true_scores[centre].mean()
    measures: dict[str, Any] = {
        SCORE_COVERAGE: _scores_covered(items, true_scores, "se"),
        MODEL_COVERAGE: _scores_covered(items, true_scores, "se_model"),
        SHARE_OF_100_COVERAGE: _shares_covered(items, true_scores),
        OBSERVED_COVERAGE: _pairs_covered(answers.head_to_head.pairs, truth),
    }
    if design.spread:  # the items' true scores differ
        measures[SCALE] = items["score"] @ true_scores / (true_scores @ true_scores)
    else:
        measures[FALSE_ORDER] = results.shows_preference
    findings = [*on_the_consensus(results), *on_groups(results), *on_drivers(results)]
    measures |= false_sentences(findings, design, truth)
    if len(groups := results.table("groups")):
        measures[FALSE + "letter"] = has_false_letter(groups, design)

    fit = answers.attributes if design.column == "attribute" else answers.covariates
    # These p-values are without Holm's correction, which could only make false findings fewer.
    is_significant = (fit.tests["p"][fit.tests["column"] == design.column] < 0.05).any()
    measures[POWER if design.effect else FALSE_COLUMN] = bool(is_significant)
    effects = fit.effects[fit.effects["column"] == design.column]
    if not design.effect:
        is_covered = effects["estimate"].abs() <= Z_95 * effects["se"]
        measures[EFFECT_COVERAGE] = is_covered.set_axis(
            effects[["term", "item"]].fillna("").agg(" ".join, axis=1)
        )
    return measures


def _scores_covered(items: pd.DataFrame, true: "pd.Series[float]", error: str) -> "pd.Series[bool]":
    """Return whether each score's interval, which is open on an `unbounded` side, is right."""
    margins = Z_95 * items[error]
    is_low_right = (items["score"] - margins <= true) | items["unbounded"].isin(["below", "both"])
    is_high_right = (items["score"] + margins >= true) | items["unbounded"].isin(["above", "both"])
    return is_low_right & is_high_right


def _shares_covered(items: pd.DataFrame, true_scores: "pd.Series[float]") -> "pd.Series[bool]":
    items = items.dropna(subset="share")
    worths = np.e ** true_scores[items.index]
    true_shares = 100 * worths / worths.groupby(items["group"]).transform("sum")
    return true_shares.between(items["share_low"], items["share_high"])


def _pairs_covered(pairs: pd.DataFrame, truth: Truth) -> "pd.Series[float]":
    """Return whether each head-to-head's interval is right, or the mean for each of many items."""
    pairs = pairs.dropna(subset="observed").set_index(["item", "other"])
    true_shares = truth.shares.reindex(pairs.index)
    covered = true_shares.between(pairs["observed_low"], pairs["observed_high"]).astype(float)
    if len(truth.scores) > MOST_ITEMS_BY_PAIR:
        return covered.groupby("item").mean()
    return covered.set_axis(covered.index.map(" over ".join))


def calibrate(name: str, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """Return each measure's mean over the runs of the named design, and that mean's error."""
    design = ALL_DESIGNS[name]
    measure: Callable[[np.random.Generator], Measures]
    if isinstance(design, Design) and design.measured == "segments":
        measure = partial(measure_segments, design)
    elif isinstance(design, Design):
        of_rankings = measure_decisions if design.measured == "decisions" else measure_consensus
        measure = partial(of_rankings, design, find_truth(design, seed))
    elif isinstance(design, MarketDesign):
        measure = partial(measure_market, design)
    else:  # a pitfall, or a change between waves or categories
        measure = (pitfalls.MEASURES | trackers.MEASURES)[name]
    table = tally(measure(stream(seed, name, run)) for run in runs)
    return pd.DataFrame({"survey": name, "title": design.title, **table})
