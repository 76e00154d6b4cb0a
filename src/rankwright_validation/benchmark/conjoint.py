"""This module compares our part-worths with those of bayesm and xlogit, and times them at scale."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError
from rankwright.experiments.splits import Fold
from rankwright.experiments.trial import Timed
from rankwright.options import InputOptions
from rankwright.rankings.people import Respondents
from rankwright.survey.checks.held_out import chances_in
from rankwright.survey.checks.model import as_modelled, check_model
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import obstacle
from rankwright.survey.inputs.loading import load_inputs
from rankwright.survey.products.partworths import find_partworths
from rankwright_validation.benchmark.held_out_tasks import Contest, OtherPackages, folds_of
from rankwright_validation.benchmark.samplers import ChoiceTasks, Sampler
from rankwright_validation.benchmark.timing import BenchmarkRow, timed

N_HELD_OUT = 3
N_DRAWS = 1000
# The large survey has five categories of five levels, nine quantities, and an opt-out.
N_TASKS = 12
N_CATEGORIES = 5
N_LEVELS = 5
N_QUANTITIES = 9


def read_conjoint(path: str) -> Survey:
    """Read choices in tasks of one size, which bayesm needs. Effects of position are left out."""
    survey, account = load_inputs(path, InputOptions())
    n_tasks = np.bincount(Respondents.of(survey.rankings).of_ranking)
    is_regular = not np.ptp(survey.rankings.lengths) and n_tasks.min() > 2 * N_HELD_OUT
    if not (account.layout == "products" and account.kind == "choices" and is_regular) or obstacle(
        survey
    ):
        raise RankwrightError(
            f"benchmark.conjoint: {path} must hold choices among products, in tasks of one size, "
            f"with more than {2 * N_HELD_OUT} for every person."
        )
    return replace(survey, coding=survey.coding_without_position)


def against_peers(
    survey: Survey, title: str, others: OtherPackages, seed: int
) -> Iterator[BenchmarkRow]:
    """Compare the log loss of held-out picks, from draws of each person's coefficients."""

    def by_us(fold: Fold[Survey]) -> Timed[float]:
        model, seconds = timed(partial(check_model, fold.training, seed))
        hidden, shown = (as_modelled(part, model) for part in (fold.held_out, fold.training))
        predict = partial(chances_in, hidden, shown, model.tastes, stream(seed, "draws"), N_DRAWS)
        chances, more_seconds = timed(predict)
        return Timed(_log_loss(chances[hidden.rankings.offsets[:-1]]), seconds + more_seconds)

    def by_peer(categories: list[str], sampler: Sampler, fold: Fold[Survey]) -> Timed[float]:
        person = Respondents.of(fold.training.rankings).of_ranking
        choices = ChoiceTasks(person, 0 * person, _dummies(fold.training, categories))
        draws, seconds = sampler(choices, seed + fold.split.repeat)
        design = _dummies(fold.held_out, categories)
        return Timed(_log_loss(_pick_chances(fold.held_out, design, draws)), seconds)

    folds = folds_of(survey, N_HELD_OUT, seed)
    ours = list(map(by_us, folds))

    def contest(coding: str, categories: list[str]) -> Contest:
        job = f"Own part-worths, {title}, against {coding}"
        return Contest(job, "held-out log loss", folds, ours, partial(by_peer, categories))

    straight = contest("straight lines", [])
    yield from straight.against_bayesm(others.rscript)
    yield from straight.against_xlogit(others.peers)
    if survey.price:
        yield from contest("price as categories", [survey.price]).against_bayesm(others.rscript)


def _log_loss(chances: Array) -> float:
    return float(-np.log(chances).mean())


def _dummies(survey: Survey, categories: list[str]) -> Array:
    """Return the task × option × term design, coded as in bayesm's own examples.

    An opt-out is all zeros, and the first category then has a dummy for every level. A quantity is
    divided by the power of ten that keeps it below 10, as bayesm's camera data give price in
    hundreds. The quantities that `categories` names get a dummy for each value but the least.
    """
    columns = []
    has_constant = not survey.coding.has_opt_out
    for attribute in survey.coding.attributes:
        values = survey.varying[attribute.name]
        columns += [values == level for level in attribute.levels[has_constant:]]
        has_constant |= bool(attribute.levels)
        if attribute.name in categories:
            columns += [values == value for value in attribute.values[1:]]
        elif not attribute.levels:
            unit = 10 ** np.floor(np.log10(np.abs(attribute.values).max()))
            columns.append(values.fillna(0) / unit)
    if not has_constant:
        columns.append(survey.varying.notna().any(axis=1))
    return np.column_stack(columns).astype(float).reshape(len(survey.rankings), -1, len(columns))


def _pick_chances(held_out: Survey, design: Array, draws: Array) -> Array:
    """Return the predicted probability of the option that was picked in each task."""
    person = Respondents.of(held_out.rankings).of_ranking
    return np.asarray(softmax(design @ draws[person], axis=1)[:, 0].mean(axis=1))


def large_survey(n_people: int, seed: int) -> pd.DataFrame:
    """Generate choices among three products or none, with 30 coefficients."""
    rng = stream(seed, "large conjoint")
    person, task, _ = np.indices((n_people, N_TASKS, 3)).reshape(3, -1)
    table = pd.DataFrame({"respondent": person, "task": task})
    utilities = rng.gumbel(size=len(person))
    for number in range(N_CATEGORIES + N_QUANTITIES):
        width = N_LEVELS if number < N_CATEGORIES else 2
        worths = 0.4 * (rng.normal(size=width) + rng.normal(size=(n_people, width)))
        level = rng.integers(width, size=len(person))
        utilities += (worths - worths.mean(axis=1, keepdims=True))[person, level]
        names = pd.Categorical.from_codes(level, pd.Index(list("abcde")))
        table[f"feature {'abcdefghijklmn'[number]}"] = names if width > 2 else level
    by_task = utilities.reshape(-1, 3)
    best = np.maximum(by_task.max(axis=1), rng.gumbel(size=len(by_task)))
    return table.assign(chosen=1 * (by_task == best[:, None]).ravel())


def time_partworths(table: pd.DataFrame, seed: int) -> float:
    """Return the CPU seconds from the table to everybody's part-worths and the market."""

    def work() -> None:
        survey = load_inputs(table, InputOptions(no_pick="none")).survey
        find_partworths(survey, check_model(survey, seed), seed)

    return timed(work).seconds
