"""Own scores from a MaxDiff survey, beside hierarchical Bayes in R's bayesm."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream, turns_of
from rankwright.benchmark.individuals import own_scores
from rankwright.benchmark.peers import one_thread
from rankwright.benchmark.timing import Line, Timed, line, timed
from rankwright.errors import RankwrightError
from rankwright.options import InputOptions
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.people import Respondents
from rankwright.survey.data import Split, Survey
from rankwright.survey.inputs import load_inputs

N_HELD_OUT = 4
N_SPLITS = 3
DRAWS = 20_000
# The made-up survey has as many items as tasks for each person.
MADE_UP_PEOPLE = 350
MADE_UP_ITEMS = 13


def read_maxdiff(path: str) -> Survey:
    """A survey that bayesm can take: tasks of one size, each with a best and a worst."""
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
    """Tasks of four items, answered by people whose tastes vary along three factors."""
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


def hold_out_tasks(survey: Survey, rng: np.random.Generator) -> Split:
    person = Respondents.of(survey.rankings).of_ranking
    is_held = turns_of(person, queue=rng.permutation(len(person))) < N_HELD_OUT
    return Split(survey.take(np.flatnonzero(~is_held)), survey.take(np.flatnonzero(is_held)))


def against_bayesm(survey: Survey, title: str, rscript: str, seed: int) -> Iterator[Line]:
    """The means over the splits."""
    has_peer = has_bayesm(rscript)
    ours = []
    theirs = []
    for number in range(N_SPLITS):
        training, held_out = hold_out_tasks(survey, stream(seed, "held-out tasks", number))
        ours.append(_judged(held_out.rankings, timed(partial(own_scores, training, seed))))
        if has_peer:
            answer = bayesm_scores(training.rankings, rscript, seed + number)
            theirs.append(_judged(held_out.rankings, answer))
    means = [Timed(*np.mean(side, axis=0)) for side in (ours, theirs) if side]
    yield line(f"Own scores, {title}", "bayesm", "held-out pairs wrong", *means)


def has_bayesm(rscript: str) -> bool:
    if not shutil.which(rscript):
        return False
    asked = subprocess.run([rscript, "-e", "library(bayesm)"], capture_output=True, check=False)
    return asked.returncode == 0


def bayesm_scores(tasks: Rankings, rscript: str, seed: int) -> Timed[Array]:
    """Person × item posterior means, and the CPU seconds of the sampler."""
    best_first = tasks.listed.reshape(len(tasks), -1)
    person = Respondents.of(tasks).of_ranking
    with tempfile.TemporaryDirectory() as folder:
        given, answer = (Path(folder) / name for name in ("tasks.txt", "scores.txt"))
        np.savetxt(given, np.column_stack([person, best_first]) + 1, "%d")
        arguments = [Path(__file__).with_name("bayesm.R"), given, answer, DRAWS, seed]
        done = subprocess.run(
            [rscript, *map(str, arguments)], env=one_thread(), stdout=subprocess.PIPE, check=False
        )
        if done.returncode:
            raise RankwrightError("bayesm failed, with the error above.")
        return Timed(np.loadtxt(answer), float(done.stdout.split()[-1]))


def _judged(held_out: Rankings, fit: Timed[Array]) -> Timed[float]:
    person = Respondents.of(held_out).of_ranking
    pairs = pairs_wrong(held_out, fit.answer[person[held_out.owners], held_out.listed])
    return Timed(pairs.wrong.sum() / pairs.ordered.sum(), fit.seconds)
