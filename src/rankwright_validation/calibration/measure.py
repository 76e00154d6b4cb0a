"""This module analyses many simulated surveys, and counts how often the answers were right.

A *design* is one kind of simulated survey. `designs.py` lists them.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.covariance import Z_95
from rankwright.survey.findings.drivers import on_drivers
from rankwright.survey.findings.groups import on_groups
from rankwright.survey.findings.order import on_the_consensus
from rankwright.survey.privacy.results import Results
from rankwright_validation.calibration import pitfalls, trackers
from rankwright_validation.calibration.decisions import measure_decisions
from rankwright_validation.calibration.designs import ALL_DESIGNS, Design
from rankwright_validation.calibration.market_designs import MarketDesign
from rankwright_validation.calibration.markets import measure_market
from rankwright_validation.calibration.sentences import false_sentences
from rankwright_validation.calibration.simulate import analysed, simulate
from rankwright_validation.calibration.tally import Measures, tally
from rankwright_validation.calibration.truth import Truth, find_truth

SCORE_COVERAGE = "score coverage"
MODEL_COVERAGE = "score coverage by se_model"
OBSERVED_COVERAGE = "head-to-head coverage"
EFFECT_COVERAGE = "effect coverage"
SCALE = "scale of the scores"
# A column with no true effect came out as significant.
FALSE_COLUMN = "idle column found"
FALSE_ORDER = "order found in noise"
POWER = "real effect found"


def measure_consensus(design: Design, truth: Truth, rng: np.random.Generator) -> dict[str, float]:
    """Simulate and analyse one survey, and return its measures.

    `SCALE` is the slope of the estimated scores on the true ones. Every other measure is a share,
    or 0 or 1.
    """
    answers = analysed(simulate(design, rng))
    results = Results(answers)
    items = answers.consensus.items.set_index("item")
    true_scores = truth.scores[items.index] - truth.scores[items.index].mean()
    errors = (items["score"] - true_scores).abs()
    pairs = answers.head_to_head.pairs.dropna(subset="observed").set_index(["item", "other"])
    true_shares = truth.shares.reindex(pairs.index)
    measures = {
        SCORE_COVERAGE: (errors <= Z_95 * items["se"]).mean(),
        MODEL_COVERAGE: (errors <= Z_95 * items["se_model"]).mean(),
        OBSERVED_COVERAGE: true_shares.between(
            pairs["observed_low"], pairs["observed_high"]
        ).mean(),
    }
    if design.spread:  # the items' true scores differ
        measures[SCALE] = items["score"] @ true_scores / (true_scores @ true_scores)
    else:
        measures[FALSE_ORDER] = results.shows_preference
    findings = [*on_the_consensus(results), *on_groups(results), *on_drivers(results)]
    measures |= false_sentences(findings, design, truth)

    fit = answers.attributes if design.column == "attribute" else answers.covariates
    # These p-values are without Holm's correction, which could only make false findings fewer.
    is_significant = (fit.tests["p"][fit.tests["column"] == design.column] < 0.05).any()
    measures[POWER if design.effect else FALSE_COLUMN] = bool(is_significant)
    effects = fit.effects[fit.effects["column"] == design.column]
    if not design.effect:
        measures[EFFECT_COVERAGE] = (effects["estimate"].abs() <= Z_95 * effects["se"]).mean()
    return {name: float(value) for name, value in measures.items()}


def calibrate(name: str, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """Return each measure's mean over the runs of the named design, and that mean's error."""
    design = ALL_DESIGNS[name]
    measure: Callable[[np.random.Generator], Measures]
    if isinstance(design, Design):
        of_rankings = measure_decisions if design.decisions else measure_consensus
        measure = partial(of_rankings, design, find_truth(design, seed))
    elif isinstance(design, MarketDesign):
        measure = partial(measure_market, design)
    else:  # a pitfall, or a change between waves or categories
        measure = (pitfalls.MEASURES | trackers.MEASURES)[name]
    table = tally(measure(stream(seed, name, run)) for run in runs)
    return pd.DataFrame({"survey": name, "title": design.title, **table})
