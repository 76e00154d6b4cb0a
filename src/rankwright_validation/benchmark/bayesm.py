"""Hierarchical Bayes in R's bayesm, and the held-out tasks on which we are set beside it."""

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

N_SPLITS = 3
DRAWS = 20_000


class ChoiceTasks(NamedTuple):
    """Each task's `person` and `pick`, and its task × option × coefficient `design`."""

    person: Array
    pick: Array
    design: Array


def hold_out_tasks(survey: Survey, count: int, repeat: int, seed: int) -> Fold[Survey]:
    """So many of each person's."""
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
    """Each side's `loss` on the held-out tasks, and its seconds, as means over the splits."""
    folds = (hold_out_tasks(survey, count, repeat, seed) for repeat in range(N_SPLITS))
    judged: dict[str, list[tuple[float, float]]] = {side: [] for side in sides}
    for trial in cross_validate(sides, folds):
        judged[trial.method].append((loss(trial.fold.held_out, trial.predicted), trial.seconds))
    return [Timed(*np.mean(own, axis=0)) for own in judged.values()]


def has_bayesm(rscript: str) -> bool:
    if not shutil.which(rscript):
        return False
    asked = subprocess.run([rscript, "-e", "library(bayesm)"], capture_output=True, check=False)
    return asked.returncode == 0


def bayesm_draws(choices: ChoiceTasks, rscript: str, seed: int) -> Timed[Array]:
    """Person × coefficient × draw, and the CPU seconds of the sampler."""
    person, pick, design = choices
    _, n_shown, size = design.shape
    # bayesm wants every place picked at times, so each task's options are turned round.
    turned = (np.arange(len(pick))[:, None] + np.arange(n_shown)) % n_shown
    design = np.take_along_axis(design, turned[:, :, None], axis=1)
    is_chosen = (pick[:, None] == turned).ravel()
    rows = np.column_stack([np.repeat(person, n_shown), is_chosen, design.reshape(-1, size)])
    with tempfile.TemporaryDirectory() as folder:
        given, answer = (Path(folder) / name for name in ("options.txt", "draws.bin"))
        np.savetxt(given, rows, "%.10g")
        arguments = [Path(__file__).with_name("bayesm.R"), given, n_shown, answer, DRAWS, seed]
        done = subprocess.run(
            [rscript, *map(str, arguments)], env=one_thread(), stdout=subprocess.PIPE, check=False
        )
        if done.returncode:
            raise RankwrightError("bayesm failed, with the error above.")
        draws = np.fromfile(answer).reshape(-1, size, person.max() + 1).T
        return Timed(draws, float(done.stdout.split()[-1]))
