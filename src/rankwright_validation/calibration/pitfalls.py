"""This module simulates surveys of choices and duels that would mislead a plain fit.

Each public function simulates and analyses one survey, and returns its measures.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.survey.findings.order import on_the_consensus
from rankwright.survey.findings.people import on_variety
from rankwright.survey.findings.quality import on_pull
from rankwright.survey.privacy.results import Results
from rankwright_validation.calibration.markets import FALSE_DIFFERENCE, FALSE_FLAGS, ONE_SEGMENT
from rankwright_validation.calibration.simulate import answers_to

NET_COVERAGE = "coverage of scores net of the side"
FALSE_WINNER = "wrong winner beside a side's advantage"
CLICKERS_FLAGGED = "random clickers flagged"
CLICKERS_SEGMENT = "a segment of random clickers"
PULL_TOLD = "a heavy judge's pull told"
FALSE_PULL = "pull told of a fair judge"
N_PEOPLE = 350
N_CLICKERS = 70


def one_taste_and_prices(rng: np.random.Generator) -> dict[str, float]:
    """Simulate 120 people with one taste, who each see fares that change little between tasks."""
    person, task, item = np.indices((120, 10, 3)).reshape(3, -1)
    prices = rng.uniform(2, 8, (120, 3))[person, item] + rng.uniform(-1, 1, len(item))
    utilities = np.array([0, 0.6, 0.3])[item] - 0.55 * prices + rng.gumbel(size=len(item))
    columns = {
        "respondent": person,
        "task": task,
        "item": np.array(["Bus", "Car", "Train"])[item],
        "price": prices.round(1),
        "chosen": 1 * (np.repeat(utilities.reshape(-1, 3).argmax(axis=1), 3) == item),
    }
    answers = answers_to(pd.DataFrame(columns), varying=["price"])
    return {
        ONE_SEGMENT: len(answers.segments.segments) == 1,
        FALSE_DIFFERENCE: answers.variety.people_differ,
    }


def first_side(advantage: float, rng: np.random.Generator) -> dict[str, float]:
    """Simulate 600 duels of five items, in which the second best mostly has the first side."""
    scores = np.linspace(0.5, -0.5, 5)
    sides = rng.random((600, 5)).argsort(axis=1)[:, :2]
    is_swapped = (sides[:, 1] == 1) & (rng.random(600) < 0.8)
    sides[is_swapped] = sides[is_swapped, ::-1]
    answers = answers_to(_duels(sides, scores[sides] + [advantage, 0], rng))
    items = answers.consensus.items.set_index("item").loc[_names(np.arange(5))]
    winners = [
        finding.about["item"]
        for finding in on_the_consensus(Results(answers))
        if finding.kind == "winner"
    ]
    return {
        NET_COVERAGE: (abs(items["score"] - scores) <= Z_95 * items["se"]).mean(),
        FALSE_WINNER: bool(winners) and winners != [items.index[0]],
    }


def clickers(rng: np.random.Generator) -> dict[str, float]:
    """Simulate a MaxDiff of 13 items in 13 tasks, by two camps and some who click at random."""
    camps = rng.normal(size=(2, 13))[np.arange(N_PEOPLE) % 2]
    scores = rng.normal(size=13) + camps + 0.5 * rng.normal(size=camps.shape)
    scores[:N_CLICKERS] = 0
    person = np.repeat(np.arange(N_PEOPLE), 13)
    shown = rng.random((len(person), 13)).argsort(axis=1)[:, :4]
    places = (-scores[person[:, None], shown] - rng.gumbel(size=shown.shape)).argsort().argsort()
    columns = {
        "respondent": np.repeat(person, 4),
        "task": np.repeat(np.arange(len(person)), 4),
        "item": _names(shown.ravel()),
        "value": np.array([1, 0, 0, -1])[places.ravel()],
    }
    answers = answers_to(pd.DataFrame(columns))
    segment = answers.segments.members["segment"].to_numpy()
    is_clicker = np.arange(N_PEOPLE) < N_CLICKERS
    by_segment = pd.Series(is_clicker[segment > 0]).groupby(segment[segment > 0]).mean()
    return {
        CLICKERS_FLAGGED: answers.careless[is_clicker].mean(),
        FALSE_FLAGS: answers.careless[~is_clicker].mean(),
        CLICKERS_SEGMENT: by_segment.max() > 0.5,
    }


def heavy_judge(favour: float, rng: np.random.Generator) -> dict[str, float]:
    """Simulate 3,000 duels of ten items by 31 judges, one of whom gives a quarter of them.

    That judge adds `favour` to the score of the fifth item.
    """
    judge = np.where(rng.random(3000) < 0.25, 0, rng.integers(1, 31, 3000))
    sides = rng.random((3000, 10)).argsort(axis=1)[:, :2]
    utilities = np.linspace(0.7, -0.7, 10)[sides] + favour * ((sides == 4) & (judge[:, None] == 0))
    answers = answers_to(_duels(sides, utilities, rng).assign(judge=judge))
    named_items = [finding.about["item"] for finding in on_pull(Results(answers))]
    if not favour:
        return {FALSE_PULL: bool(named_items)}
    is_denied = any(finding.kind == "people alike" for finding in on_variety(Results(answers)))
    return {PULL_TOLD: named_items == list(_names(np.array([4]))) and not is_denied}


def _names(items: Array) -> Array:
    return np.char.add("item ", np.array(list("abcdefghijklm"))[items])


def _duels(sides: Array, utilities: Array, rng: np.random.Generator) -> pd.DataFrame:
    winners = (utilities + rng.gumbel(size=sides.shape)).argmax(axis=1)
    left, right = _names(sides).T
    return pd.DataFrame(
        {"left": left, "right": right, "winner": np.array(["left", "right"])[winners]}
    )


MEASURES: dict[str, Callable[[np.random.Generator], dict[str, float]]] = {
    "own-prices": one_taste_and_prices,
    "first-side": partial(first_side, 1.3),
    "slight-first-side": partial(first_side, 0.25),
    "clickers": clickers,
    "heavy-judge": partial(heavy_judge, 3.0),
    "fair-judge": partial(heavy_judge, 0.0),
}
