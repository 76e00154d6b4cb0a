"""This module simulates waves and categories, to measure how well changes are found.

Each run analyses one survey in which one item changes, and one in which nothing does.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.survey.findings.groups import on_groups
from rankwright.survey.privacy.results import Results
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.market_designs import MarketDesign
from rankwright_validation.calibration.simulate import answers_to

FALSE_CHANGE = "some difference told where nothing changed"
CHANGE_NAMED = "the changed item named"
OTHER_NAMED = "another item named beside a change"
WAVE_CHANGE = 0.6
CATEGORY_CHANGE = 1.5
FEATURE_CHANGE = 0.8
ITEMS = np.array([f"item {letter}" for letter in "abcdefgh"])
CHANGED = 3
SCORES = np.linspace(0.8, -0.8, len(ITEMS))

Simulation = Callable[[float, np.random.Generator], tuple[pd.DataFrame, dict[str, Any]]]


def waves(
    change: float,
    rng: np.random.Generator,
    people: int = 400,
    is_panel: bool = False,
    is_weighted: bool = False,
    camps: float = 0.0,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Simulate two waves of whole rankings by people of different tastes.

    If there are weights, they are correlated with liking the first item.
    """
    wave = np.repeat([0, 1], people)
    person = np.arange(2 * people) % (people if is_panel else 2 * people)
    tastes = 0.5 * rng.normal(size=(2 * people, len(ITEMS)))
    tastes += camps * rng.choice([-1, 1], (2 * people, 1)) * np.roll(SCORES, 2)
    log_weights = 0.5 * is_weighted * rng.normal(size=2 * people)
    tastes[:, 0] += log_weights
    utilities = SCORES + tastes[person] + rng.gumbel(size=tastes.shape)
    utilities[:, CHANGED] += change * wave
    table = pd.DataFrame((-utilities).argsort().argsort() + 1, columns=ITEMS)
    table = table.assign(id=person, wave=wave + 1)
    if is_weighted:
        return table.assign(weight=np.exp(log_weights)[person]), {"by": "wave", "weight": "weight"}
    return table, {"by": "wave"}


def categories(
    change: float, rng: np.random.Generator, quirks: float = 0.0
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Simulate 5,000 duels in four categories, by five judges of different tastes.

    `quirks` is the standard deviation by which a judge's taste differs between categories.
    """
    judge, category = rng.integers(5, size=5000), rng.integers(4, size=5000)
    sides: Array = rng.random((5000, len(ITEMS))).argsort(axis=1)[:, :2]
    scores = SCORES + 0.3 * rng.normal(size=(5, 1, len(ITEMS)))
    scores = scores + quirks * rng.normal(size=(5, 4, len(ITEMS)))
    scores[:, 0, CHANGED] += change
    utilities = scores[judge[:, None], category[:, None], sides] + rng.gumbel(size=sides.shape)
    winner, loser = ITEMS[np.take_along_axis(sides, (-utilities).argsort(), axis=1)].T
    columns = {"judge": judge, "category": category, "winner": winner, "loser": loser}
    return pd.DataFrame(columns), {"by": "category"}


def buyer_groups(
    design: MarketDesign, is_panel: bool, change: float, rng: np.random.Generator
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Simulate two groups who choose among kettles. The second cares more for a quiet one."""
    first = buyers.draw_buyers(design, design.people, rng)
    second = first.copy() if is_panel else buyers.draw_buyers(design, design.people, rng)
    second[:, len(buyers.BRANDS)] += change
    table = buyers.choices_of(design, np.vstack([first, second]), rng)
    table["group"] = table["respondent"] // design.people
    if is_panel:
        table["task"] += design.tasks * table["group"]
        table["respondent"] %= design.people
    return table, {"by": "group", "no_pick": "none"}


def measure_change(
    simulate: Simulation, size: float, rng: np.random.Generator, changed: str = ITEMS[CHANGED]
) -> dict[str, float]:
    """Analyse one survey with a change of this `size` and one without, and say what is reported."""

    def reported_items(change: float) -> list[Any]:
        table, options = simulate(change, rng)
        findings = on_groups(Results(answers_to(table, **options)))
        return [finding.about.get("item") for finding in findings if "differ" in finding.kind]

    named = set(reported_items(size)) - {None}
    return {
        FALSE_CHANGE: bool(reported_items(0)),
        CHANGE_NAMED: changed in named,
        OTHER_NAMED: bool(named - {changed}),
    }


def _of_buyers(design: MarketDesign, is_panel: bool = False) -> Callable[..., dict[str, float]]:
    simulate = partial(buyer_groups, design, is_panel)
    return partial(measure_change, simulate, FEATURE_CHANGE, changed="quiet")


MEASURES: dict[str, Callable[[np.random.Generator], dict[str, float]]] = {
    "tracker": partial(measure_change, waves, WAVE_CHANGE),
    "tracker-weighted": partial(measure_change, partial(waves, is_weighted=True), WAVE_CHANGE),
    "tracker-panel": partial(measure_change, partial(waves, is_panel=True), WAVE_CHANGE),
    "tracker-camps": partial(measure_change, partial(waves, is_panel=True, camps=1.5), WAVE_CHANGE),
    "tracker-small": partial(measure_change, partial(waves, people=20), WAVE_CHANGE),
    "judges": partial(measure_change, categories, CATEGORY_CHANGE),
    "judges-quirks": partial(measure_change, partial(categories, quirks=0.3), CATEGORY_CHANGE),
    "buyers": _of_buyers(MarketDesign("", people=120)),
    "buyers-camps": _of_buyers(MarketDesign("", people=120, taste=0.5, camps=1)),
    "few-buyers": _of_buyers(MarketDesign("", people=6, tasks=60), is_panel=True),
}
