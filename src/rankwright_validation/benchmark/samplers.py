"""This module gets draws of each person's coefficients from R's bayesm, and from xlogit."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import log_softmax, softmax

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError
from rankwright.experiments.trial import Timed
from rankwright_validation.benchmark.peers import Peers, one_thread

XLOGIT_DRAWS = 600
POPULATION_DRAWS = 20_000
POSTERIOR_DRAWS = 1000


class ChoiceTasks(NamedTuple):
    """Holds each task's `person` and `pick`, and the task × option × coefficient `design`."""

    person: Array
    pick: Array
    design: Array


# From tasks and a seed to the person × coefficient × draw posterior, and the fit's CPU seconds.
Sampler: TypeAlias = Callable[[ChoiceTasks, int], Timed[Array]]


def has_bayesm(rscript: str) -> bool:
    if not shutil.which(rscript):
        return False
    attempt = subprocess.run([rscript, "-e", "library(bayesm)"], capture_output=True, check=False)
    return attempt.returncode == 0


def bayesm_draws(rscript: str, length: int, choices: ChoiceTasks, seed: int) -> Timed[Array]:
    """Run a chain of hierarchical Bayes with `length` draws, and return its later half."""
    rows = _option_rows(choices)
    _, n_shown, size = choices.design.shape
    with tempfile.TemporaryDirectory() as folder:
        options_file, draws_file = (Path(folder) / name for name in ("options.txt", "draws.bin"))
        np.savetxt(options_file, rows, "%.10g")
        arguments = [
            Path(__file__).with_name("bayesm.R"),
            options_file,
            n_shown,
            draws_file,
            length,
            seed,
        ]
        done = subprocess.run(
            [rscript, *map(str, arguments)], env=one_thread(), stdout=subprocess.PIPE, check=False
        )
        if done.returncode:
            raise RankwrightError("bayesm failed, with the error above.")
        draws = np.fromfile(draws_file).reshape(-1, size, choices.person.max() + 1).T
        return Timed(draws, float(done.stdout.split()[-1]))


def xlogit_draws(peers: Peers, choices: ChoiceTasks, seed: int) -> Timed[Array]:
    """Fit xlogit's mixed logit, whose coefficients are independent and normal.

    xlogit gives only the population. We add each person's posterior by importance sampling, and
    that is not timed.
    """
    _, n_shown, size = choices.design.shape
    arrays = {"rows": _option_rows(choices)}
    (means, spreads), seconds = peers.ask("xlogit", arrays, n_shown=n_shown, n_draws=XLOGIT_DRAWS)
    rng = stream(seed, "xlogit")
    population = rng.normal(means, np.abs(spreads), (POPULATION_DRAWS, size)).T
    draws = []
    for person in range(choices.person.max() + 1):
        is_theirs = choices.person == person
        log_chances = log_softmax(choices.design[is_theirs] @ population, axis=1)
        of_picks = log_chances[np.arange(len(log_chances)), choices.pick[is_theirs]]
        weights = softmax(of_picks.sum(axis=0))
        draws.append(population[:, rng.choice(POPULATION_DRAWS, POSTERIOR_DRAWS, p=weights)])
    return Timed(np.array(draws), seconds)


def _option_rows(choices: ChoiceTasks) -> Array:
    """Return a row for each option, by person: the person, 1 if it was picked, and its design."""
    by_person = np.argsort(choices.person, kind="stable")
    person, pick, design = (values[by_person] for values in choices)
    _, n_shown, size = design.shape
    # bayesm requires that every position is picked sometimes, so rotate each task's options.
    rotated = (np.arange(len(pick))[:, None] + np.arange(n_shown)) % n_shown
    design = np.take_along_axis(design, rotated[:, :, None], axis=1)
    is_chosen = (pick[:, None] == rotated).ravel()
    return np.column_stack([np.repeat(person, n_shown), is_chosen, design.reshape(-1, size)])
