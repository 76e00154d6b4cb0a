"""This module compares our designs with those of choicedesign and AlgDesign, and with random ones.

The peers search for as long as they are allowed, so each gets many times our time. One function
then measures every design's D-error.
"""

import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import rankwright
from rankwright.arrays import stream
from rankwright.experiments.trial import Timed
from rankwright.planning.efficiency import item_efficiency
from rankwright.planning.product_designs import design_error, space_of
from rankwright_validation.benchmark.peers import Installation, one_thread
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, best_of, timed

PEER_SECONDS = 5
# choicedesign's algorithm "federov" lists every possible task, so it suits only small problems.
MOST_TASKS_FOR_FEDEROV = 20_000
D_ERROR = "D-error"


class ChoiceProblem(NamedTuple):
    """This describes a design. Its priors run evenly from −`prior` to `prior` in each attribute."""

    levels: tuple[int, ...]
    shown: int
    tasks: int
    prior: float = 0.0
    versions: int = 1

    @property
    def title(self) -> str:
        return (
            f"Design {f'{self.versions} versions of ' * (self.versions > 1)}{self.tasks} tasks of "
            f"{self.shown} products, levels {'×'.join(map(str, self.levels))}"
            + ", with priors"
            * bool(self.prior)
        )

    @property
    def attributes(self) -> dict[str, list[Any]]:
        return {f"a{number}": list(range(count)) for number, count in enumerate(self.levels)}

    @property
    def priors(self) -> dict[str, dict[int, float]]:
        return {
            name: dict(enumerate(np.linspace(-self.prior, self.prior, len(levels)).tolist()))
            for name, levels in self.attributes.items()
        }


PROBLEMS = (
    ChoiceProblem((3, 3, 3, 2, 2), 2, 12),
    ChoiceProblem((4, 4, 3, 3, 2), 3, 12),
    ChoiceProblem((4, 4, 3, 3, 2), 3, 12, prior=0.7),
    ChoiceProblem((5, 4, 4, 3, 3, 2), 4, 12),
    ChoiceProblem((5, 4, 4, 3, 3, 2), 3, 36),
)
LARGE_PROBLEM = ChoiceProblem((4,) * 10, 4, 12, versions=100)
LARGE_LIST = {"items": 200, "shown": 5, "tasks": 120, "versions": 100}


def _ours(problem: ChoiceProblem, seed: int) -> Timed[Any]:
    options = {
        name: getattr(problem, name) for name in ("attributes", "shown", "tasks", "versions")
    }
    priors = problem.priors if problem.prior else None
    return timed(lambda: rankwright.design(**options, priors=priors, seed=seed).attrs)


def _against_random(problem: ChoiceProblem, ours: Timed[Any]) -> BenchmarkRow:
    figures, seconds = ours
    theirs = Timed(figures["random_d_error"], np.nan)
    return benchmark_row(
        problem.title, "random", D_ERROR, Timed(figures["d_error"], seconds), theirs
    )


def compare_designs(
    installed: Installation, rscript: str, seed: int, problems: tuple[ChoiceProblem, ...] = PROBLEMS
) -> Iterator[BenchmarkRow]:
    """Yield a row for each problem and each peer. AlgDesign takes no priors."""
    has_algdesign = _has_algdesign(rscript)
    for problem in problems:
        (made,) = best_of(partial(_ours, problem, seed))
        ours = Timed(made.answer["d_error"], made.seconds)
        row = partial(benchmark_row, problem.title, measure=D_ERROR, ours=ours)
        yield _against_random(problem, made)
        is_there = "choicedesign" in installed.versions
        theirs = _choicedesign(problem, installed.python, seed) if is_there else None
        yield row("choicedesign", theirs=theirs)
        if not problem.prior:
            for peer, seconds in (("AlgDesign", PEER_SECONDS), ("AlgDesign, one search", 0)):
                theirs = _algdesign(problem, rscript, seconds, seed) if has_algdesign else None
                yield row(peer, theirs=theirs)


def _choicedesign(problem: ChoiceProblem, python: str, seed: int) -> Timed[float]:
    """Return the result and the time of whichever of its algorithms does best."""
    asked = {
        "priors": [list(own.values()) for own in problem.priors.values()],
        "shown": problem.shown,
        "tasks": problem.tasks,
        "seconds": PEER_SECONDS,
        "seed": seed,
    }
    command = [python, "-I", "-Wignore", Path(__file__).with_name("choicedesign_runner.py")]
    is_small = prod(problem.levels) ** problem.shown <= MOST_TASKS_FOR_FEDEROV
    return min(
        _measured(problem, [*command, json.dumps(asked | {"algorithm": algorithm})])
        for algorithm in ["swap", "rsc", *["federov"] * is_small]
    )


def _has_algdesign(rscript: str) -> bool:
    command = [rscript, "-e", "library(AlgDesign)"]
    return (
        bool(shutil.which(rscript)) and not subprocess.run(command, capture_output=True).returncode
    )


def _algdesign(problem: ChoiceProblem, rscript: str, seconds: float, seed: int) -> Timed[float]:
    script = Path(__file__).with_name("algdesign.R")
    arguments = [problem.shown, problem.tasks, seconds, seed, *problem.levels]
    return _measured(problem, [rscript, script, *arguments])


def _measured(problem: ChoiceProblem, command: list[Any]) -> Timed[float]:
    """Run a peer, and return the D-error of the design that it prints, with its seconds."""
    printed = subprocess.check_output(list(map(str, command)), env=one_thread(), text=True)
    seconds, *levels = printed.splitlines()[-1].split()
    space = space_of(problem.attributes, (), problem.priors, False, None)
    design = np.array(levels, dtype=int).reshape(1, problem.tasks, problem.shown, -1)
    return Timed(design_error(space, design + space.starts[:-1]), float(seconds))


def time_large_designs(seed: int) -> Iterator[BenchmarkRow]:
    """Yield the times of two designs that are larger than most studies need."""
    yield _against_random(LARGE_PROBLEM, _ours(LARGE_PROBLEM, seed))
    n_items, shown, tasks, versions = LARGE_LIST.values()
    made = timed(
        lambda: rankwright.design(
            range(n_items), shown=shown, tasks=tasks, versions=versions, seed=seed
        )
    )
    at_random = stream(seed, "random design").random((versions * tasks, n_items)).argsort()
    yield benchmark_row(
        f"Design {versions} versions of {tasks} tasks of {shown} from {n_items} items",
        "random",
        "D-efficiency",
        Timed(made.answer.attrs["efficiency"], made.seconds),
        Timed(item_efficiency(at_random[:, :shown], n_items), np.nan),
    )
