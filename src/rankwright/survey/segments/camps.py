"""This module tests whether people form distinct camps, or one smooth range of tastes.

Segments predict better than one taste whenever people differ, even if their tastes come from one
normal population. Two camps need more: a valley between them, in which few people's tastes lie. So
people are given tastes of their own along the line through two segments. On people who were kept
aside, a distribution of any shape along it must beat the best smooth one, which has a single peak.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rankwright.arrays import Array
from rankwright.experiments.splits import Fold
from rankwright.fitting.mixture import Components, Mixture
from rankwright.fitting.valleys import PLACES, LineEvidence, gain_from_a_valley
from rankwright.survey import thinning
from rankwright.survey.data import Survey
from rankwright.survey.gate import passes

MOST_PEOPLE = 2000
MOST_RANKINGS = 15_000
# This share of people may be anywhere on the line, so that one outlier cannot decide the test.
STRAY_SHARE = 0.002


@dataclass(frozen=True)
class Distinctness:
    """This holds the test of whether people form camps.

    Attributes:
        statistic: The held-out log-likelihood that a valley gains over a smooth population, for the
            two camps that are the least distinct.
        p: The inverse of that likelihood ratio, at most 1. If the smooth population is true, a
            held-out ratio reaches 1 / p with a chance of at most p (Markov's inequality).
        camps: How many camps are shown to be distinct from each other. It is 1 if none are.
    """

    statistic: float
    p: float
    camps: int

    @property
    def is_distinct(self) -> bool:
        return self.camps > 1


def find_camps(survey: Survey, most: int, rng: np.random.Generator) -> Distinctness:
    """Add camps, up to `most`, until two in a row fail to be distinct from all the others."""
    folds = thinning.sample(survey, rng, MOST_PEOPLE, MOST_RANKINGS).folds(rng)
    found = None
    for count in range(2, most + 1):
        statistic = _least_gain(folds, count, rng)
        p = float(np.exp(-max(statistic, 0)))
        if passes(p) or found is None:
            found = Distinctness(statistic, p, count if passes(p) else 1)
        if count >= found.camps + 2:
            break
    assert found is not None
    return found


def _least_gain(folds: list[Fold[Survey]], count: int, rng: np.random.Generator) -> float:
    """Fit `count` segments in each fold, and return the gain of the pair with the least valley."""
    mixtures = [(Mixture(fold.training.tasks), Mixture(fold.held_out.tasks)) for fold in folds]
    fits = [training.fit(training.tasks.consensus(), count, rng) for training, _ in mixtures]
    fits = [_numbered_like(fit, fits[0]) for fit in fits]
    least = np.inf
    for pair in sorted(combinations(range(count), 2), key=lambda pair: _distance(fits[0], pair)):
        gains = (
            gain_from_a_valley(_evidence(training, fit, pair), _evidence(held_out, fit, pair))
            for (training, held_out), fit in zip(mixtures, fits, strict=True)
        )
        least = min(least, sum(gains))
        if least <= 0:  # no other pair can change the verdict
            break
    return least


def _distance(fit: Components, pair: tuple[int, int]) -> float:
    first, second = pair
    return float(np.linalg.norm(fit.scores[:, first] - fit.scores[:, second]))


def _numbered_like(fit: Components, model: Components) -> Components:
    """Give each segment the number of the one most like it in another fit."""
    _, order = linear_sum_assignment(cdist(model.scores.T, fit.scores.T))
    return Components(fit.scores[:, order], fit.log_sizes[order])


def _evidence(mixture: Mixture, fit: Components, pair: tuple[int, int]) -> LineEvidence:
    """Return people's likelihoods along the line through two segments. The others stay fixed."""
    is_on_line = np.isin(np.arange(len(fit.log_sizes)), pair)
    first, second = fit.scores[:, is_on_line].T
    tastes = np.column_stack([first[:, None] + np.outer(second - first, PLACES), fit.scores])
    log_likelihoods = mixture.by_segment(tastes)
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    on_line, in_segments = np.split(likelihoods, [len(PLACES)], axis=1)
    sizes: Array = np.exp(fit.log_sizes)
    elsewhere = in_segments @ (sizes * ~is_on_line) + STRAY_SHARE * on_line.mean(axis=1)
    return LineEvidence(on_line * (sizes @ is_on_line), elsewhere, mixture.respondents.weights)
