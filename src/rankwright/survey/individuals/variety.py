"""This module decides whether people differ in taste at all."""

from dataclasses import dataclass, field

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.survey import thinning
from rankwright.survey.data import Survey
from rankwright.survey.individuals.divisive import Divisive, divisive_items
from rankwright.survey.individuals.split_half import SplitHalfTest, split_half_test, split_in_half
from rankwright.survey.individuals.tastes import POPULATION_WORK, Tastes, affordable, obstacle

MOST_TO_VALIDATE = 3000
# A large survey is first tested on this many people, and on more only if that is not decisive.
FIRST_TO_VALIDATE = 300
DECISIVE_T = 6.0


@dataclass(frozen=True)
class Variety:
    """This holds the evidence that people differ.

    Attributes:
        careless: A mask of the respondents whose answers are no better than chance.
        split_half: The test of whether some of a person's answers predict their others. It is None
            if people gave too few answers.
        divisive: The items that many put first and many put last. They reveal people who differ on
            one item alone, which the split-half test cannot.
    """

    careless: Array
    split_half: SplitHalfTest | None = None
    divisive: list[Divisive] = field(default_factory=list)

    @property
    def people_differ(self) -> bool:
        return bool(self.divisive or (self.split_half and self.split_half.is_shown))


def find_variety(survey: Survey, careless: Array, seed: int) -> Variety:
    """Test whether the attentive people differ in taste, and find the items that divide opinion."""
    if obstacle(survey):
        return Variety(careless)
    attentive = survey.only(~careless)
    split_half = None
    if attentive.n_heads > 2 * FIRST_TO_VALIDATE:
        split_half = _split_half(attentive, FIRST_TO_VALIDATE, stream(seed, "first individuals"))
    if split_half is None or split_half.t < DECISIVE_T:
        split_half = _split_half(attentive, MOST_TO_VALIDATE, stream(seed, "individuals"))
    return Variety(careless, split_half, divisive_items(survey))


def _split_half(survey: Survey, most_people: int, rng: np.random.Generator) -> SplitHalfTest | None:
    """Fit the hierarchical model to half of each person's answers, and test it on the rest."""
    sample = affordable(thinning.sample(survey, rng, most_people), POPULATION_WORK, rng)
    halves = split_in_half(sample, rng)
    if halves is None:
        return None
    return split_half_test(halves, Tastes.fit(halves.shown, rng).own_scores(halves.shown).scores)
