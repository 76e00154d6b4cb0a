"""This module checks `rankwright.power` against surveys that are run through `rankwright.analyze`.

On purpose, it does not use the library's simulator. Its people get their versions at random, and
answer by one logit pick after another.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

import rankwright
from rankwright.arrays import Array, stream
from rankwright.planning.sample_size import names_in_table
from rankwright.readers.cells import ORDINALS
from rankwright_validation.benchmark.timing import timed

SIZES = (40, 200)
VERSIONS = 20
SCORES = pd.DataFrame(
    {
        "item": [f"item {letter}" for letter in "ABCDEFGHIJKL"],
        "score": [1.0, 0.6, 0.45, 0.3, 0.2, 0.0, -0.1, -0.25, -0.35, -0.5, -0.55, -0.8],
        "sd": [1.0, 1.5, 0.7, 1.0, 1.2, 1.0, 0.5, 0.8, 1.6, 1.0, 1.2, 0.9],
    }
)
ATTRIBUTES: dict[str, list[object]] = {
    "brand": ["Alder", "Birch", "Cedar"],
    "finish": ["steel", "plastic"],
    "lid": ["hinged", "loose"],
    "price": [20, 30, 40, 50],
}
PARTWORTHS = pd.DataFrame(
    [
        ("brand", "Alder", 0.45, 0.8),
        ("brand", "Birch", -0.15, 0.8),
        ("brand", "Cedar", -0.3, 0.8),
        ("finish", "steel", 0.25, 0.45),
        ("finish", "plastic", -0.25, 0.45),
        ("lid", "hinged", 0.1, 0.3),
        ("lid", "loose", -0.1, 0.3),
        ("price", "", -0.05, 0.02),
        ("none", "", -1.8, 1.3),
    ],
    columns=["attribute", "level", "mean", "sd"],
)


class CheckedPlan(NamedTuple):
    """This describes a study. With `camps`, each score has two peaks, which `power` is not told."""

    shown: int
    tasks: int
    answer: str
    camps: bool = False


PLANS = {
    "ranks": CheckedPlan(5, 3, "rank"),
    "maxdiff": CheckedPlan(4, 9, "best-worst"),
    "maxdiff-camps": CheckedPlan(4, 9, "best-worst", camps=True),
    "pairs": CheckedPlan(2, 18, "best"),
    "products": CheckedPlan(3, 12, "best"),
}


def check_power(name: str, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """Return the predicted `se` and `power`, beside the mean `se` and the share of tests passed."""
    plan = PLANS[name]
    make = partial(
        rankwright.design, shown=plan.shown, tasks=plan.tasks, versions=VERSIONS, seed=seed
    )
    if name == "products":
        design, effects = make(attributes=ATTRIBUTES, none=True), PARTWORTHS
    else:
        design, effects = make(SCORES["item"]), SCORES
    predicted, seconds = timed(
        lambda: rankwright.power(design, effects, SIZES, answer=plan.answer, seed=seed)
    )
    found = []
    for run in runs:
        for size in SIZES:
            answers = made_up_answers(design, plan, size, stream(seed, "apart", name, size, run))
            estimates = rankwright.analyze(answers, design=design).estimates
            found.append(estimates.summary().assign(respondents=size, term=estimates.names))
    tests = pd.concat(found)
    by_cell = tests.assign(is_found=tests["p"] < 0.05).groupby(["respondents", "term"])
    observed = by_cell.agg(
        observed_se=("se", "mean"),
        observed_sd=("estimate", "std"),
        observed_power=("is_found", "mean"),
        runs=("se", "size"),
    )
    table = predicted.assign(term=names_in_table(predicted))[["respondents", "term", "se", "power"]]
    return table.join(observed, on=["respondents", "term"]).assign(study=name, seconds=seconds)


def made_up_answers(
    design: pd.DataFrame, plan: CheckedPlan, n_people: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return a row for each person and task, with the version and the positions picked."""
    if "item" in design:
        columns = design["item"].to_numpy()[:, None] == SCORES["item"].to_numpy()
        tastes = _own_scores(n_people, plan.camps, rng)
    else:
        columns, tastes = _product_columns(design), _own_partworths(n_people, rng)
    n_versions = design["version"].max()
    versions = rng.integers(n_versions, size=n_people)
    by_version = columns.reshape(n_versions, -1, tastes.shape[1])
    utilities = (by_version[versions] @ tastes[:, :, None]).reshape(n_people * plan.tasks, -1)
    order = []
    for _ in range(utilities.shape[1]):
        order.append(rng.multinomial(1, softmax(utilities, axis=1)).argmax(axis=1))
        utilities[np.arange(len(utilities)), order[-1]] = -np.inf
    picks = {
        "best": {"chosen": order[0]},
        "best-worst": {"best": order[0], "worst": order[-1]},
        "rank": dict(zip(ORDINALS, order, strict=False)),
    }
    person, task = np.indices((n_people, plan.tasks)).reshape(2, -1)
    keys = {"respondent": person, "version": versions[person], "task": task}
    return 1 + pd.DataFrame(keys | picks[plan.answer])


def _own_scores(n_people: int, in_camps: bool, rng: np.random.Generator) -> Array:
    departures = rng.normal(size=(n_people, len(SCORES)))
    if in_camps:
        sides = np.outer(rng.choice([-1, 1], n_people), np.resize([1, -1], len(SCORES)))
        departures = 0.6 * departures + 0.8 * sides
    return np.asarray(SCORES["score"].to_numpy() + SCORES["sd"].to_numpy() * departures)


def _own_partworths(n_people: int, rng: np.random.Generator) -> Array:
    """Return part-worths that sum to zero within an attribute, and have the table's spreads."""
    departures = rng.normal(size=(n_people, len(PARTWORTHS)))
    for rows in PARTWORTHS.groupby("attribute").indices.values():
        if len(rows) > 1:
            departures[:, rows] -= departures[:, rows].mean(axis=1, keepdims=True)
            departures[:, rows] /= np.sqrt(1 - 1 / len(rows))
    return np.asarray(PARTWORTHS["mean"].to_numpy() + PARTWORTHS["sd"].to_numpy() * departures)


def _product_columns(design: pd.DataFrame) -> Array:
    levels = PARTWORTHS[PARTWORTHS["level"] != ""]
    columns = [design[name] == level for name, level in levels[["attribute", "level"]].to_numpy()]
    return np.column_stack([*columns, design["price"].fillna(0), design["price"].isna()])
