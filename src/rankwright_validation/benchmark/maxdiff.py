"""This module compares our own scores on a MaxDiff survey with hierarchical Bayes in bayesm."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError
from rankwright.experiments.splits import Fold
from rankwright.experiments.trial import Timed
from rankwright.options import InputOptions
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.people import Respondents
from rankwright.survey.data import Survey
from rankwright.survey.inputs.loading import load_inputs
from rankwright_validation.benchmark.bayesm import (
    ChoiceTasks,
    bayesm_draws,
    has_bayesm,
    mean_losses,
)
from rankwright_validation.benchmark.individuals import own_scores
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, timed

N_HELD_OUT = 4
# The made-up survey has as many items as tasks for each person.
MADE_UP_PEOPLE = 350
MADE_UP_ITEMS = 13


def read_maxdiff(path: str) -> Survey:
    """Read a survey that bayesm can take: tasks of one size, each with a best and a worst."""
    survey, account = load_inputs(path, InputOptions())
    rankings = survey.rankings
    n_tasks = np.bincount(Respondents.of(rankings).of_ranking)
    n_ends = np.bincount(rankings.owners, rankings.tie_sizes == 1)
    is_regular = not np.ptp(rankings.lengths) and n_ends.min() >= 2
    if account.kind != "maxdiff" or not is_regular or n_tasks.min() <= N_HELD_OUT:
        raise RankwrightError(
            f"benchmark.maxdiff: {path} must be a MaxDiff survey with tasks of one size, each "
            f"with a best and a worst, and more than {N_HELD_OUT} for every person."
        )
    return Survey(rankings)


def made_up_maxdiff(seed: int) -> Survey:
    """Generate tasks of four items, answered by people whose tastes vary along three factors."""
    rng = stream(seed, "maxdiff")
    tastes = rng.normal(size=(MADE_UP_PEOPLE, 3)) @ rng.normal(size=(3, MADE_UP_ITEMS))
    scores = tastes + rng.normal(size=MADE_UP_ITEMS)
    person = np.repeat(np.arange(MADE_UP_PEOPLE), MADE_UP_ITEMS)
    shown = rng.random((len(person), MADE_UP_ITEMS)).argsort(axis=1)[:, :4]
    utilities = scores[person[:, None], shown] + rng.gumbel(size=shown.shape)
    places = (-utilities).argsort(axis=1).argsort(axis=1)
    columns = {
        "respondent": np.repeat(person, 4),
        "task": np.repeat(np.arange(len(person)), 4),
        "item": np.char.add("item ", shown.ravel().astype(str)),
        "value": np.array([1, 0, 0, -1])[places.ravel()],
    }
    return load_inputs(pd.DataFrame(columns), InputOptions()).survey


def against_bayesm(survey: Survey, title: str, rscript: str, seed: int) -> Iterator[BenchmarkRow]:
    """Compare the share of held-out pairs that each side orders wrongly."""

    def by_us(fold: Fold[Survey]) -> Timed[Array]:
        return timed(partial(own_scores, fold.training, seed))

    def by_bayesm(fold: Fold[Survey]) -> Timed[Array]:
        return bayesm_scores(fold.training.rankings, rscript, seed + fold.split.repeat)

    sides = {"ours": by_us} | ({"bayesm": by_bayesm} if has_bayesm(rscript) else {})
    means = mean_losses(sides, _share_wrong, survey, N_HELD_OUT, seed)
    yield benchmark_row(f"Own scores, {title}", "bayesm", "held-out pairs wrong", *means)


def bayesm_scores(tasks: Rankings, rscript: str, seed: int) -> Timed[Array]:
    """Return bayesm's posterior mean scores, as person × item.

    The worst pick is passed as a second choice, with the design negated.
    """
    person = Respondents.of(tasks).of_ranking
    indicators = np.eye(tasks.n_items)[:, :-1]  # the last item's score is 0
    best_first = indicators[tasks.listed.reshape(len(tasks), -1)]
    picks = np.repeat([0, best_first.shape[1] - 1], len(tasks))
    choices = ChoiceTasks(np.tile(person, 2), picks, np.concatenate([best_first, -best_first]))
    draws, seconds = bayesm_draws(choices, rscript, seed)
    return Timed(draws.mean(axis=2) @ indicators.T, seconds)


def _share_wrong(held_out: Survey, scores: Array) -> float:
    rankings = held_out.rankings
    person = Respondents.of(rankings).of_ranking
    pairs = pairs_wrong(rankings, scores[person[rankings.owners], rankings.listed])
    return float(pairs.wrong.sum() / pairs.ordered.sum())
