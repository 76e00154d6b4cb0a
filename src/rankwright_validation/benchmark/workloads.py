"""This module makes up the users' files on which every feature is timed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.analysis import Analysis
from rankwright.arrays import Array, stream
from rankwright_validation.benchmark.conjoint import large_survey
from rankwright_validation.benchmark.maxdiff import maxdiff_table
from rankwright_validation.benchmark.pairs import draw_pairs
from rankwright_validation.calibration.buyers import choices_of, draw_buyers, draw_products
from rankwright_validation.calibration.market_designs import MARKET_DESIGNS

SURVEY = "survey.csv"
RESULTS = "results"
N_QUESTIONS = 10


class FollowUp(NamedTuple):
    """This is something that is asked of a finished analysis, as a command and in Python."""

    words: list[str]
    call: Callable[[Analysis], object]


class Workload(NamedTuple):
    """This holds the tables to write by their files' names, and the options of `analyze`."""

    tables: dict[str, pd.DataFrame]
    options: dict[str, Any]
    follow_ups: list[FollowUp]


def rankings(n_people: int, seed: int) -> Workload:
    """Everybody ranks ten items that have attributes, and people's covariates matter."""
    rng = stream(seed, "timed rankings")
    names = [f"item {number}" for number in range(10)]
    attributes = rng.normal(size=(len(names), 2)).round(2)
    age = rng.integers(18, 80, n_people)
    tastes = rng.normal(size=(n_people, 2)) + np.outer((age - 50) / 20, [1, 0])
    ranks = _ranks(tastes @ attributes.T + rng.normal(size=len(names)), rng)
    people = pd.DataFrame({"respondent": range(n_people), "age": age})
    people["region"] = rng.choice(["north", "south", "west"], n_people)
    tables = {
        SURVEY: people[["respondent"]].join(pd.DataFrame(ranks, columns=names)),
        "items.csv": pd.DataFrame({"item": names}).join(
            pd.DataFrame(attributes, columns=["sweet", "sour"])
        ),
        "people.csv": people,
    }
    predict = FollowUp(
        ["predict", RESULTS, "--respondents", "people.csv"],
        lambda analysis: analysis.predict(respondents="people.csv"),
    )
    return Workload(tables, {"items": "items.csv", "respondents": "people.csv"}, [predict])


def maxdiff(n_people: int, seed: int) -> Workload:
    """Everybody does 15 tasks of 4 from 20 items."""
    offer = ["item 1", "item 2", "item 3"]
    follow_ups = [
        FollowUp(["shares", RESULTS, "--offer", *offer], lambda analysis: analysis.shares(offer)),
        FollowUp(["menu", RESULTS, "--size", "4"], lambda analysis: analysis.menu(4)),
    ]
    return Workload({SURVEY: maxdiff_table(n_people, 20, 15, seed)}, {}, follow_ups)


def conjoint(n_people: int, seed: int) -> Workload:
    """Everybody does 10 tasks of three products with four attributes, or none."""
    rng = stream(seed, "timed conjoint")
    design = MARKET_DESIGNS["products"]
    survey = choices_of(design, draw_buyers(design, n_people, rng), rng)
    market = draw_products(design, 4, rng).assign(product=list("ABCD"))
    tasks = survey.drop(columns="chosen")
    follow_ups = [
        FollowUp(
            ["shares", RESULTS, "--products", "market.csv", "--curves"],
            lambda analysis: analysis.price_curves("market.csv"),
        ),
        FollowUp(
            ["optimize", RESULTS, "--products", "market.csv", "--vary", "A", "B"],
            lambda analysis: analysis.optimize("market.csv", ["A", "B"]),
        ),
        FollowUp(
            ["predict", RESULTS, "--tasks", "tasks.csv"],
            lambda analysis: analysis.predict(tasks="tasks.csv"),
        ),
    ]
    tables = {SURVEY: survey, "market.csv": market, "tasks.csv": tasks}
    return Workload(tables, {"no_pick": "none"}, follow_ups)


def wide_conjoint(n_people: int, seed: int) -> Workload:
    """Everybody does 12 tasks, and the model has 30 coefficients."""
    return Workload({SURVEY: large_survey(n_people, seed)}, {"no_pick": "none"}, [])


def ten_questions(n_people: int, seed: int) -> Workload:
    """Everybody ranks six items in each of ten questions."""
    rng = stream(seed, "timed questions")
    table = pd.DataFrame({"id": range(n_people)})
    for question in range(1, N_QUESTIONS + 1):
        scores = rng.normal(size=6) + rng.normal(size=(n_people, 6))
        table[[f"Q{question}_{item}" for item in range(1, 7)]] = _ranks(scores, rng)
    return Workload({SURVEY: table}, {"question": "all"}, [])


def duels(n_duels: int, seed: int) -> Workload:
    """Each row names the winner and the loser, among 200 models."""
    names = np.char.add("model ", draw_pairs(n_duels, seed).astype(str))
    return Workload({SURVEY: pd.DataFrame(names, columns=["winner", "loser"])}, {}, [])


def planning(n_items: int, seed: int) -> Workload:
    """A MaxDiff of so many items is to be designed, and its sample size found."""
    items = pd.DataFrame({"item": [f"item {number}" for number in range(n_items)]})
    scores = stream(seed, "timed planning").normal(0, 0.7, n_items).round(2)
    return Workload({"items.csv": items, "effects.csv": items.assign(score=scores, sd=1)}, {}, [])


def _ranks(scores: Array, rng: np.random.Generator) -> Array:
    utilities = scores + rng.gumbel(size=scores.shape)
    return np.asarray((-utilities).argsort(axis=1).argsort(axis=1) + 1)


WORKLOADS: dict[str, Callable[[int, int], Workload]] = {
    make.__name__: make
    for make in (rankings, maxdiff, conjoint, wide_conjoint, ten_questions, duels, planning)
} | {"experiment": rankings}
