"""This module compares our own scores on a MaxDiff survey with those of bayesm and xlogit."""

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
from rankwright_validation.benchmark.held_out_tasks import Contest, OtherPackages, folds_of
from rankwright_validation.benchmark.individuals import own_scores
from rankwright_validation.benchmark.samplers import ChoiceTasks, Sampler
from rankwright_validation.benchmark.timing import BenchmarkRow, timed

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
    table = maxdiff_table(MADE_UP_PEOPLE, MADE_UP_ITEMS, MADE_UP_ITEMS, seed)
    return load_inputs(table, InputOptions()).survey


def maxdiff_table(n_people: int, n_items: int, n_tasks: int, seed: int) -> pd.DataFrame:
    """Generate tasks of four items, answered by people whose tastes vary along three factors."""
    rng = stream(seed, "maxdiff")
    tastes = rng.normal(size=(n_people, 3)) @ rng.normal(size=(3, n_items))
    scores = tastes + rng.normal(size=n_items)
    person = np.repeat(np.arange(n_people), n_tasks)
    shown = rng.random((len(person), n_items)).argsort(axis=1)[:, :4]
    utilities = scores[person[:, None], shown] + rng.gumbel(size=shown.shape)
    places = (-utilities).argsort(axis=1).argsort(axis=1)
    columns = {
        "respondent": np.repeat(person, 4),
        "task": np.repeat(np.arange(len(person)), 4),
        "item": np.char.add("item ", shown.ravel().astype(str)),
        "value": np.array([1, 0, 0, -1])[places.ravel()],
    }
    return pd.DataFrame(columns)


def against_peers(
    survey: Survey, title: str, others: OtherPackages, seed: int
) -> Iterator[BenchmarkRow]:
    """Compare the share of held-out pairs that each side orders wrongly."""

    def by_us(fold: Fold[Survey]) -> Timed[float]:
        scores, seconds = timed(partial(own_scores, fold.training, seed))
        return Timed(_share_wrong(fold.held_out, scores), seconds)

    def by_peer(sampler: Sampler, fold: Fold[Survey]) -> Timed[float]:
        scores, seconds = _peer_scores(sampler, fold.training.rankings, seed + fold.split.repeat)
        return Timed(_share_wrong(fold.held_out, scores), seconds)

    folds = folds_of(survey, N_HELD_OUT, seed)
    ours = list(map(by_us, folds))
    contest = Contest(f"Own scores, {title}", "held-out pairs wrong", folds, ours, by_peer)
    yield from contest.against_bayesm(others.rscript)
    yield from contest.against_xlogit(others.peers)


def _peer_scores(sampler: Sampler, tasks: Rankings, seed: int) -> Timed[Array]:
    """Return a peer's posterior mean scores, as person × item.

    The worst pick is passed as a second choice, with the design negated.
    """
    person = Respondents.of(tasks).of_ranking
    indicators = np.eye(tasks.n_items)[:, :-1]  # the last item's score is 0
    best_first = indicators[tasks.listed.reshape(len(tasks), -1)]
    picks = np.repeat([0, best_first.shape[1] - 1], len(tasks))
    choices = ChoiceTasks(np.tile(person, 2), picks, np.concatenate([best_first, -best_first]))
    draws, seconds = sampler(choices, seed)
    return Timed(draws.mean(axis=2) @ indicators.T, seconds)


def _share_wrong(held_out: Survey, scores: Array) -> float:
    rankings = held_out.rankings
    person = Respondents.of(rankings).of_ranking
    pairs = pairs_wrong(rankings, scores[person[rankings.owners], rankings.listed])
    return float(pairs.wrong.sum() / pairs.ordered.sum())
