"""This module estimates the advantage of being the first side, or of a place on the screen."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.coding import POSITION
from rankwright.survey import thinning
from rankwright.survey.consensus.places import Standing, standing_of
from rankwright.survey.data import Survey
from rankwright.survey.drivers.effects import no_effects, no_tests, tests_frame
from rankwright.survey.inputs.options_shown import holding_positions, is_confounded
from rankwright.survey.subjects import subject_of

MOST_DESIGN_CELLS = 4_000_000
MOST_RANKINGS = 100_000


@dataclass(frozen=True)
class Position:
    """This holds each place's advantage over the last. It is empty if no places were recorded.

    Attributes:
        is_confounded: Whether places were recorded, but the options shown determine them.
        standing: The items that could be first or last, with the places and the varying columns
            held equal.
    """

    effects: pd.DataFrame = field(default_factory=no_effects)
    tests: pd.DataFrame = field(default_factory=no_tests)
    is_confounded: bool = False
    standing: Standing | None = None


def fit_position(survey: Survey, seed: int) -> Position:
    """Estimate and test the advantage of each place on the screen over the last one."""
    if not len(survey.positions):
        return Position()
    with_positions = holding_positions(survey)
    if not survey.holds_positions and is_confounded(with_positions):
        return Position(is_confounded=True)
    coding = with_positions.coding
    n_affordable = MOST_DESIGN_CELLS // int(coding.size * survey.rankings.compared.mean())
    most_rankings = min(MOST_RANKINGS, n_affordable)
    is_whole = len(survey.rankings) <= most_rankings
    sample = with_positions
    if not is_whole:
        sample = thinning.sample(sample, stream(seed, "position"), most_rankings, most_rankings)
    tasks = sample.tasks

    (attribute,) = coding.only([POSITION]).attributes
    last, *places = attribute.levels
    advantages = np.zeros((len(places), tasks.size))
    is_position_term = np.pad(coding.terms_of(POSITION), (tasks.n_scores, 0))
    advantages[:, is_position_term] = (attribute.rows[1:] - attribute.rows[0])[::-1]
    names = ["first side"] if last == "2" else [f"position {place}" for place in places[::-1]]
    effects = tasks.estimates.contrast(advantages, pd.DataFrame({"term": names}))
    standing = None
    if tasks.n_scores and is_whole:
        subject = subject_of(with_positions)
        scores = tasks.estimates.contrast(subject.from_coefficients(coding), subject.terms)
        standing = standing_of(scores, survey.is_contender)
    return Position(effects.summary(), tests_frame({"position": effects.test()}), standing=standing)
