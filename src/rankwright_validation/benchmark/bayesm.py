"""This module runs hierarchical Bayes in R's bayesm, and compares it with us on held-out tasks."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, stream, turns_of
from rankwright.errors import RankwrightError
from rankwright.experiments.splits import Fold, Split, held_out
from rankwright.experiments.trial import Timed, cross_validate
from rankwright.rankings.people import Respondents
from rankwright.survey.data import Survey
from rankwright_validation.benchmark.peers import one_thread

N_SPLITS = 5
DRAWS = 20_000


class ChoiceTasks(NamedTuple):
    """Holds each task's `person` and `pick`, and the task × option × coefficient `design`."""

    person: Array
    pick: Array
    design: Array


def hold_out_tasks(survey: Survey, count: int, repeat: int, seed: int) -> Fold[Survey]:
    """Hold out `count` of each person's tasks at random."""
    rng = stream(seed, "held-out tasks", repeat)
    person = Respondents.of(survey.rankings).of_ranking
    is_held = turns_of(person, queue=rng.permutation(len(person))) < count
    return held_out(Split(repeat=repeat), np.where(is_held, 0, 1), survey)


def mean_losses(
    sides: Mapping[str, Callable[[Fold[Survey]], Timed[Array]]],
    loss: Callable[[Survey, Array], float],
    survey: Survey,
    count: int,
    seed: int,
) -> list[Timed[float]]:
    """Return each side's `loss` on the held-out tasks and its seconds, averaged over the splits."""
    folds = (hold_out_tasks(survey, count, repeat, seed) for repeat in range(N_SPLITS))
    results: dict[str, list[tuple[float, float]]] = {side: [] for side in sides}
    for trial in cross_validate(sides, folds):
        results[trial.method].append((loss(trial.fold.held_out, trial.predicted), trial.seconds))
    return [Timed(*np.mean(of_side, axis=0)) for of_side in results.values()]


def has_bayesm(rscript: str) -> bool:
    if not shutil.which(rscript):
        return False
    attempt = subprocess.run([rscript, "-e", "library(bayesm)"], capture_output=True, check=False)
    return attempt.returncode == 0


def bayesm_draws(choices: ChoiceTasks, rscript: str, seed: int) -> Timed[Array]:
    """Return the person × coefficient × draw posterior, and the sampler's CPU seconds."""
    person, pick, design = choices
    _, n_shown, size = design.shape
    # bayesm requires that every position is picked sometimes, so rotate each task's options.
    rotated = (np.arange(len(pick))[:, None] + np.arange(n_shown)) % n_shown
    design = np.take_along_axis(design, rotated[:, :, None], axis=1)
    is_chosen = (pick[:, None] == rotated).ravel()
    rows = np.column_stack([np.repeat(person, n_shown), is_chosen, design.reshape(-1, size)])
    with tempfile.TemporaryDirectory() as folder:
        options_file, draws_file = (Path(folder) / name for name in ("options.txt", "draws.bin"))
        np.savetxt(options_file, rows, "%.10g")
        arguments = [
            Path(__file__).with_name("bayesm.R"),
            options_file,
            n_shown,
            draws_file,
            DRAWS,
            seed,
        ]
        done = subprocess.run(
            [rscript, *map(str, arguments)], env=one_thread(), stdout=subprocess.PIPE, check=False
        )
        if done.returncode:
            raise RankwrightError("bayesm failed, with the error above.")
        draws = np.fromfile(draws_file).reshape(-1, size, person.max() + 1).T
        return Timed(draws, float(done.stdout.split()[-1]))
