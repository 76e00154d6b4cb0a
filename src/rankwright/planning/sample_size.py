"""This module holds `rankwright.power`, and the steps that the workflow's rules share with it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.errors import RankwrightError, listing
from rankwright.files import Location
from rankwright.fitting.coding import OPT_OUT
from rankwright.planning.curves import PowerCurves
from rankwright.planning.request import require_whole
from rankwright.planning.sizes import (
    FEWEST_PEOPLE,
    MOST_PEOPLE,
    USUAL_SIZES,
    simulated_sizes,
    surveys_at,
)
from rankwright.planning.study import PlannedStudy, plan_study
from rankwright.progress import with_bar

WANTED_POWER = 0.8
# The huge survey ends at the first of these limits. Its equal answers share a row.
PEOPLE_FOR_LIMIT = 400_000
OPTIONS_FOR_LIMIT = 30_000_000
CELLS_FOR_LIMIT = 4_000_000
OPTIONS_AT_ONCE = 1_000_000


def power(
    design: Location | pd.DataFrame,
    effects: Location | pd.DataFrame | None = None,
    sizes: Iterable[int] = USUAL_SIZES,
    *,
    pilot: Location | None = None,
    answer: str | None = None,
    seed: int = 1,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Predict the error and the power of each score or part-worth, like `rankwright power`.

    Args:
        design: What `rankwright.design` returned, or its file.
        effects: A table with `item`, `score` and `sd`, or with the columns of partworths.csv.
        sizes: The numbers of respondents to consider.
        pilot: Instead of `effects`, the folder that `analyze` wrote for a pilot.
        answer: What people give in a task of items: "rank", "best" or "best-worst".
        seed: One seed gives the numbers that the command gives.
        encoding: The files' encoding, if it is not UTF-8.

    Returns:
        The rows of power.csv. `attrs["notes"]` holds the sentence on how many people to ask.
    """
    sizes = checked_sizes(sizes)
    require_whole("seed", seed, 0, 2**63)
    study = plan_study(design, effects, pilot, answer, encoding)
    runs = [
        analyse_surveys(study, simulate_surveys(study, size, seed))
        for size in with_bar(simulated_sizes(sizes), "Simulating surveys")
    ]
    table = power_table(study, pd.concat(runs), sizes, seed)
    table.attrs["notes"] = [advice(table)]
    return table


def checked_sizes(sizes: Any) -> list[int]:
    sizes = list(sizes) if isinstance(sizes, Iterable) else [sizes]
    if not sizes:
        raise RankwrightError("sizes needs at least one number of respondents.")
    for size in sizes:
        require_whole("A sample's size", size, FEWEST_PEOPLE, MOST_PEOPLE)
    return sorted(set(map(int, sizes)))


def simulate_surveys(study: PlannedStudy, size: int, seed: int) -> pd.DataFrame:
    """Return the answers of several surveys of one size, which the column `survey` numbers."""
    rng = stream(seed, "power", size)
    count = surveys_at(size, study.is_of_items)
    return pd.concat([study.simulate(size, rng).assign(survey=n + 1) for n in range(count)])


def analyse_surveys(study: PlannedStudy, answers: pd.DataFrame) -> pd.DataFrame:
    """Return the estimates of each of those surveys, with its number of `respondents`."""
    runs = [
        study.analyse(own.drop(columns="survey").reset_index(drop=True)).assign(survey=number)
        for number, own in answers.groupby("survey")
    ]
    return pd.concat(runs).assign(respondents=answers["respondent"].max())


def power_table(
    study: PlannedStudy, runs: pd.DataFrame, sizes: list[int], seed: int
) -> pd.DataFrame:
    """Return power.csv, with a row for each size and each score or part-worth."""
    limits = _huge_survey(study, seed, spread=1)
    if runs["is_pooled"].all():
        runs = runs.assign(luck=0.0)
    else:
        runs = runs.assign(
            luck=runs["pooled"] - runs["term"].map(limits.set_index("term")["pooled"])
        )
        # The analysis estimates the mean taste, as a pooled fit does if everybody has that taste.
        limits = _huge_survey(study, seed, spread=0)
    limits = limits[limits["term"].isin(runs["term"])]
    names = limits[["item"] if study.is_of_items else ["attribute", "level"]]
    # Levels, quantities and "none of these" are each biased in their own way in a small sample.
    kinds = np.zeros(len(limits))
    if not study.is_of_items:
        kinds = np.where(limits["level"].isna(), limits["attribute"], "")
    predicted = pd.concat([_predicted(runs, own, sizes) for _, own in limits.groupby(kinds)])
    table = pd.DataFrame({"respondents": sizes}).merge(names.assign(term=limits["term"]), "cross")
    return table.merge(predicted, "left", ["respondents", "term"]).drop(columns="term")


def _predicted(runs: pd.DataFrame, limits: pd.DataFrame, sizes: list[int]) -> pd.DataFrame:
    """Return the figures of the terms in `limits`, which share one pattern."""
    own_runs = runs[runs["term"].isin(limits["term"])]
    curves = PowerCurves.fit(own_runs, limits.set_index("term")["value"])
    return (
        pd.DataFrame({"respondents": sizes})
        .merge(limits[["term"]], "cross")
        .assign(
            se=curves.errors(np.array(sizes)).ravel(),
            power=curves.power(np.array(sizes)).ravel(),
            effect=np.tile(curves.limits, len(sizes)),
            needed=np.tile(_needed(curves), len(sizes)),
        )
    )


def _huge_survey(study: PlannedStudy, seed: int, spread: float) -> pd.DataFrame:
    """Return the estimates of one huge survey, by a fit of one taste for everybody."""
    rng = stream(seed, "power", "limit")
    _, n_tasks, shown = study.shape
    n_people = min(PEOPLE_FOR_LIMIT, OPTIONS_FOR_LIMIT // (n_tasks * shown))
    at_once = min(OPTIONS_AT_ONCE // (n_tasks * shown), n_people)
    counts = None
    for _ in range(n_people // at_once):
        answers = study.simulate(at_once, rng, spread).drop(columns="respondent")
        batch = answers.value_counts(sort=False)
        counts = batch if counts is None else counts.add(batch, fill_value=0)
        if len(counts) * shown > CELLS_FOR_LIMIT:
            break
    assert counts is not None
    limits = study.analyse(counts.reset_index(), weight="count", weight_kind="frequency")
    return limits.sort_values("value", ascending=False) if study.is_of_items else limits


def _needed(curves: PowerCurves) -> Any:
    """Return the fewest people, in tens, from which on each term has the wanted power, or NaN."""
    sizes = np.arange(-(-curves.sizes[0] // 10) * 10, MOST_PEOPLE + 1, 10)
    stays_enough = np.logical_and.accumulate(curves.power(sizes)[::-1] >= WANTED_POWER)[::-1]
    return np.where(stays_enough[-1], sizes[stays_enough.argmax(axis=0)], np.nan)


def names_in_table(table: pd.DataFrame) -> "pd.Series[str]":
    """Return a name for each row of power.csv, such as "Mango", "brand=Alder" or "price"."""
    if "item" in table:
        return table["item"]
    level = table["level"].fillna("")
    return table["attribute"].where(level == "", table["attribute"] + "=" + level)


def advice(table: pd.DataFrame) -> str:
    """Return one sentence on how many people to ask, within the sizes that were considered."""
    noun, level = ("scores", "the average item") if "item" in table else ("part-worths", "zero")
    needed = table["needed"].set_axis(names_in_table(table))
    # Zero is no natural mark for "none of these".
    needed = needed[~needed.index.duplicated() & (("item" in table) | (needed.index != OPT_OUT))]
    finding = f"at least an {WANTED_POWER:.0%} chance of being told apart from {level}"
    if needed.isna().all():
        return (
            f"Look for larger effects, or give each person more tasks: even {MOST_PEOPLE:,} people "
            f"would give none of the {noun} {finding}."
        )
    enough = needed[needed <= max(table["respondents"].max(), needed.min())].max()
    missed = needed[~(needed <= enough)].sort_values()
    if missed.empty:
        return (
            f"Ask {enough:,.0f} people: each of the {len(needed)} {noun} then has {finding}, and "
            f"the hardest to find is '{needed.idxmax()}'."
        )
    rest = f"would need {missed.min():,.0f}{' or more' * (len(missed) > 1)}"
    if missed.isna().all():
        rest = f"would not be found even by {MOST_PEOPLE:,}"
    return (
        f"Ask {enough:,.0f} people to give {len(needed) - len(missed)} of the {len(needed)} {noun} "
        f"{finding}; {listing(missed.index, 4)} {rest}."
    )
