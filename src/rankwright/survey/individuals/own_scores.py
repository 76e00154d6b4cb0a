"""Who wants what? Each respondent's own scores, and whether people differ at all."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.errors import listing
from rankwright.fitting.hierarchical.panels import repeats_of
from rankwright.fitting.likelihood import Likelihood
from rankwright.rankings.people import Respondents
from rankwright.survey import thinning
from rankwright.survey.data import Survey
from rankwright.survey.individuals.divisive import Divisive, divisive_items
from rankwright.survey.individuals.split_half import SplitHalfTest, split_half_test, split_in_half
from rankwright.survey.individuals.tastes import (
    POPULATION_WORK,
    Tastes,
    affordable,
    obstacle,
    picks_in,
    within_reach,
)

MOST_TO_VALIDATE = 3000
DECIMALS = 4


def _nobody() -> Array:
    return np.zeros((0, 0))


@dataclass(frozen=True)
class Individuals:
    """Respondent × item `scores`, centred over the items, and their `errors`.

    Attributes:
        fit: Of each respondent, as `fit_by_person` gives it.
        careless: A mask of those whose answers are no better than chance.
        differences: None if people said too little for one part of it to foretell the rest.
        divisive: Where people differ on one item alone, nothing foretells it, but this shows it.
        notes: What was left out, and why.
    """

    respondents: list[str] = field(default_factory=list)
    scores: Array = field(default_factory=_nobody)
    errors: Array = field(default_factory=_nobody)
    fit: Array = field(default_factory=lambda: np.zeros(0))
    careless: Array = field(default_factory=lambda: np.zeros(0, dtype=bool))
    differences: SplitHalfTest | None = None
    divisive: list[Divisive] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def people_differ(self) -> bool:
        return bool(self.divisive or (self.differences and self.differences.is_shown))


def find_individuals(
    survey: Survey, fit: Callable[[], Tastes | None], careless: Array, seed: int
) -> Individuals:
    """Products get no scores here, but part-worths."""
    return replace(_own_scores(survey, fit, careless, seed), careless=careless)


def _own_scores(
    survey: Survey, fit: Callable[[], Tastes | None], careless: Array, seed: int
) -> Individuals:
    if reason := obstacle(survey):
        return Individuals(
            notes=[] if survey.has_products else [f"There are no own scores: {reason}."]
        )
    rng = stream(seed, "individuals")
    differences = _differences(survey.only(~careless), rng)
    tastes = None if survey.has_products else fit()
    if tastes is None:
        return Individuals(differences=differences)
    divisive = divisive_items(survey)
    used = within_reach(survey, rng)
    if used is None:
        note = "There are no own scores: so many people with so many items are past the limit."
        return Individuals(differences=differences, divisive=divisive, notes=[note])

    notes = []
    if used is not survey:
        notes.append(f"Own scores come from a random {len(used.rankings):,} of the rankings.")
    if held := survey.shown_coding.names:
        notes.append(f"Own scores, segments, groups, shares and menus hold {listing(held)} equal.")
    scores, errors = tastes.own_scores(used)
    n_items = survey.rankings.n_items
    return Individuals(
        respondents=survey.respondent_names,
        scores=scores[:, :n_items].round(DECIMALS),
        errors=errors[:, :n_items].round(DECIMALS),
        fit=fit_by_person(used, scores),
        differences=differences,
        divisive=divisive,
        notes=notes,
    )


def fit_by_person(survey: Survey, own: Array) -> Array:
    """The geometric mean of the chances that people's `own` coefficients give their picks."""
    whole = survey.rankings.spelled_out()
    person = Respondents.of(whole).of_ranking
    utilities = replace(survey.tasks, rankings=whole).own_utilities(own, person)
    repeats = repeats_of(whole)
    totals = np.bincount(person, repeats * Likelihood(whole.by_entry()).per_ranking(utilities))
    return np.asarray(
        np.exp(totals / np.bincount(person, repeats * picks_in(whole))).round(DECIMALS)
    )


def _differences(survey: Survey, rng: np.random.Generator) -> SplitHalfTest | None:
    """By a fit of its own, which has not seen the hidden answers."""
    sample = affordable(thinning.sample(survey, rng, MOST_TO_VALIDATE), POPULATION_WORK, rng)
    halves = split_in_half(sample, rng)
    if halves is None:
        return None
    return split_half_test(halves, Tastes.fit(halves.shown, rng).own_scores(halves.shown).scores)
