"""This module compares our predictions of held-out tasks with those of bayesm and xlogit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from rankwright.arrays import stream, turns_of
from rankwright.experiments.splits import Fold, Split, held_out
from rankwright.experiments.trial import Timed
from rankwright.rankings.people import Respondents
from rankwright.survey.data import Survey
from rankwright_validation.benchmark.peers import Peers
from rankwright_validation.benchmark.samplers import (
    XLOGIT_DRAWS,
    Sampler,
    bayesm_draws,
    has_bayesm,
    xlogit_draws,
)
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row

N_SPLITS = 5
# xlogit is slow, and it is so far behind that two splits show it.
XLOGIT_SPLITS = 2
CHAIN_LENGTHS = (500, 1000, 2000, 3000, 5000, 10_000)
LONGEST_CHAIN = 20_000
# A shorter chain is good enough if its loss is at most this far above that of the longest.
CLOSE_ENOUGH = 0.002


class OtherPackages(NamedTuple):
    """Holds the command that runs R, and the process of the peers that are Python packages."""

    rscript: str
    peers: Peers


def hold_out_tasks(survey: Survey, count: int, repeat: int, seed: int) -> Fold[Survey]:
    """Hold out `count` of each person's tasks at random."""
    rng = stream(seed, "held-out tasks", repeat)
    person = Respondents.of(survey.rankings).of_ranking
    is_held = turns_of(person, queue=rng.permutation(len(person))) < count
    return held_out(Split(repeat=repeat), np.where(is_held, 0, 1), survey)


def folds_of(survey: Survey, count: int, seed: int) -> list[Fold[Survey]]:
    return [hold_out_tasks(survey, count, repeat, seed) for repeat in range(N_SPLITS)]


@dataclass(frozen=True)
class Contest:
    """This is one row's job, for any peer.

    Attributes:
        ours: Our loss and seconds on each of the `folds`.
        theirs: A function that gives the loss and seconds on a fold, when a peer's sampler is used.
    """

    job: str
    measure: str
    folds: list[Fold[Survey]]
    ours: list[Timed[float]]
    theirs: Callable[[Sampler, Fold[Survey]], Timed[float]]

    def against_bayesm(self, rscript: str) -> Iterator[BenchmarkRow]:
        """Compare with the shortest chain that predicts about as well as the longest does."""
        row = partial(benchmark_row, self.job, measure=self.measure, ours=_mean(self.ours))
        if not has_bayesm(rscript):
            yield row("bayesm")
            return
        final = self._mean_of(partial(bayesm_draws, rscript, LONGEST_CHAIN))
        for length in CHAIN_LENGTHS:
            shorter = self._mean_of(partial(bayesm_draws, rscript, length))
            if shorter.answer <= final.answer + CLOSE_ENOUGH:
                yield row(f"bayesm, {length:,} draws", theirs=shorter)
                return
        yield row(f"bayesm, {LONGEST_CHAIN:,} draws", theirs=final)

    def against_xlogit(self, peers: Peers) -> Iterator[BenchmarkRow]:
        theirs = None
        if "xlogit" in peers.versions:
            theirs = self._mean_of(partial(xlogit_draws, peers), XLOGIT_SPLITS)
        ours = _mean(self.ours[:XLOGIT_SPLITS])
        yield benchmark_row(self.job, f"xlogit, {XLOGIT_DRAWS} draws", self.measure, ours, theirs)

    def _mean_of(self, sampler: Sampler, n_splits: int | None = None) -> Timed[float]:
        return _mean([self.theirs(sampler, fold) for fold in self.folds[:n_splits]])


def _mean(runs: list[Timed[float]]) -> Timed[float]:
    return Timed(*np.mean(runs, axis=0))
