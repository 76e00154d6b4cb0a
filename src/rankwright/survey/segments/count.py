"""This module chooses the number of segments by cross-validation."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.experiments.significance import paired_t
from rankwright.experiments.splits import Fold
from rankwright.experiments.trial import cross_validate
from rankwright.rankings.people import Respondents
from rankwright.survey import thinning
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.individuals.divisive import divisive_items
from rankwright.survey.individuals.split_half import split_half_test, split_in_half
from rankwright.survey.individuals.tastes import says_too_little
from rankwright.survey.segments.segmenters import ByTaste, Segmenter
from rankwright.survey.subjects import subject_of

# More segments must beat fewer on held-out respondents by this many standard errors.
EVIDENCE = 2.0
# The search fits many mixtures, so it takes a sample if there are more people and more rankings.
ENOUGH_PEOPLE = 600
ENOUGH_RANKINGS = 9000


@dataclass(frozen=True)
class HeldOutGain:
    """This holds the held-out log-likelihood per respondent that `segments` gain over one."""

    segments: int
    gain: float
    se: float


def choose_count(
    segmenter: type[Segmenter], survey: Survey, rng: np.random.Generator, seed: int
) -> tuple[int, list[HeldOutGain]]:
    """Add segments until two in a row fail to improve on the number chosen so far.

    Return that number, and the gain of each number tried. In too small a survey none is tried.
    """
    if len(survey.people) < FEWEST_TO_VALIDATE or (
        segmenter is ByTaste and says_too_little(survey)
    ):
        return 1, []
    folds = survey.folds(rng)
    weights = np.concatenate([Respondents.of(fold.held_out.rankings).weights for fold in folds])
    held_out: dict[int, Array] = {}
    trials = []
    chosen = 1
    for count in range(1, min(subject_of(survey).most_segments, len(survey.people) // 5) + 1):
        fits = cross_validate({count: partial(_log_likelihoods, segmenter, count, rng)}, folds)
        held_out[count] = weights * np.concatenate([fit.predicted for fit in fits])
        gains = (held_out[count] - held_out[1]) / weights.mean()
        trials.append(HeldOutGain(count, gains.mean(), gains.std() / np.sqrt(len(gains))))
        lead = held_out[count] - held_out[chosen]
        if paired_t(lead).t > EVIDENCE and lead.sum() > EVIDENCE:
            chosen = count
        if count >= chosen + 2:
            break
    if segmenter is ByTaste and _only_fit_the_noise(survey, chosen, seed):
        chosen = 1
    return chosen, trials


def enough_to_count(survey: Survey, rng: np.random.Generator) -> Survey:
    """Return the people on whom the number of segments is chosen."""
    n_people = max(ENOUGH_PEOPLE, ENOUGH_RANKINGS * len(survey.people) // len(survey.rankings))
    return thinning.draw_people(survey, rng, n_people).survey


def _log_likelihoods(
    segmenter: type[Segmenter], count: int, rng: np.random.Generator, fold: Fold[Survey]
) -> Array:
    return segmenter(fold.training, count, rng).log_likelihoods(fold.held_out)


def _only_fit_the_noise(survey: Survey, count: int, seed: int) -> bool:
    """Return whether the segments could be one taste with other noise than the model assumes.

    Segments fit such answers better too. If the segments are real, either some item divides people,
    or some of a person's answers predict their others.
    """
    if divisive_items(survey):
        return False
    rng = stream(seed, "segments foretell")
    halves = split_in_half(survey, rng) if count > 1 else None
    if halves is None:
        return False
    fit = ByTaste(halves.shown, count, rng)
    return not split_half_test(halves, fit.memberships(halves.shown) @ fit.scores.T).is_shown
