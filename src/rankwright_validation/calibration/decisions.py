"""This module measures the coverage of the intervals of people's own scores, shares and menus."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.survey.findings.listing import list_findings
from rankwright.survey.offers import menus as offers
from rankwright.survey.offers.completions import Completions
from rankwright.survey.offers.proportions import proportion
from rankwright.survey.privacy.results import Results
from rankwright_validation.calibration.designs import Design
from rankwright_validation.calibration.sentences import false_sentences
from rankwright_validation.calibration.simulate import analysed, item_names, simulate
from rankwright_validation.calibration.tally import Measures
from rankwright_validation.calibration.truth import Truth

MENU_SIZE = 2
TOP = 2
OFFER_SIZE = 3

OWN_COVERAGE = "own score coverage"
SHARE_COVERAGE = "share coverage"
REACH_COVERAGE = "reach coverage"
BEST_REACH_COVERAGE = "best menu's reach coverage"
FALSE_DIFFERENCE = "differences found in one taste"
DIFFERENCE = "real differences found"


def measure_decisions(design: Design, truth: Truth, rng: np.random.Generator) -> Measures:
    """Simulate and analyse one survey. Each measure is a share or 0 or 1, perhaps for each item."""
    simulated = simulate(design, rng)
    names = item_names(design)
    menus = [rng.choice(names, MENU_SIZE, replace=False).tolist() for _ in range(3)]
    if rng.random() < 0.5:  # without covariates, segments are by taste
        simulated = simulated._replace(options=simulated.options | {"covariates": []})
    answers = analysed(simulated)
    completions = answers.completions
    # Shares and menus are among the items that enough people saw.
    well_seen = set(completions.items) - set(answers.consensus.too_little_seen)
    are_well_seen = well_seen.issuperset
    truth = truth.without(sorted(set(names) - well_seen))

    measures: dict[str, Any] = false_sentences(list_findings(Results(answers)), design, truth)
    measures[SHARE_COVERAGE] = _shares_covered(
        completions, rng.permutation(sorted(well_seen)), truth
    )
    picks = offers.Tops.of(completions, TOP).picks
    covered = []
    for menu in filter(are_well_seen, menus):
        reach = proportion(picks, picks.reached(list(map(completions.items.index, menu))))
        covered.append(reach.low <= truth.reach(menu, TOP) <= reach.high)
    measures[REACH_COVERAGE] = float(np.mean(covered)) if covered else np.nan
    best = offers.menu(completions, MENU_SIZE, TOP).table.iloc[0]
    true_best = truth.reach(best["items"].split(offers.JOINT), TOP)
    measures[BEST_REACH_COVERAGE] = best["reach_low"] <= true_best <= best["reach_high"]

    people = answers.person_scores
    measures[FALSE_DIFFERENCE if design.shares_one_model else DIFFERENCE] = (
        answers.variety.people_differ
    )
    if not design.normal_noise:  # normal noise puts the true scores on another scale
        rows = np.array(answers.survey.respondent_names, dtype=int)
        columns = np.searchsorted(names, completions.items)
        true_scores = simulated.person_scores[np.ix_(rows, columns)]
        errors = people.values - true_scores + true_scores.mean(axis=1, keepdims=True)
        is_covered = np.abs(errors) <= Z_95 * people.errors
        measures[OWN_COVERAGE] = pd.Series(is_covered.mean(axis=0), completions.items)
    return measures


def _shares_covered(completions: Completions, items: Array, truth: Truth) -> "pd.Series[float]":
    """Offer each three items that follow each other, and return each item's mean coverage."""
    covered = []
    for start in range(len(items)):
        offer = np.roll(items, -start)[:OFFER_SIZE].tolist()
        shares = offers.shares(completions, offer).table.set_index("item").loc[offer]
        choices = truth.places(offer).argmin(axis=1)
        true_shares = [truth.share_where(choices == index) for index in range(len(offer))]
        covered.append((shares["share_low"] <= true_shares) & (shares["share_high"] >= true_shares))
    by_item: pd.Series[float] = pd.concat(covered).groupby(level=0).mean()
    return by_item
