"""This module estimates each respondent's own scores for the items."""

from dataclasses import dataclass, field, replace

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.errors import listing
from rankwright.fitting.hierarchical.panels import repeats_of
from rankwright.fitting.likelihood import Likelihood
from rankwright.rankings.people import Respondents
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import Tastes, obstacle, picks_in, within_reach

DECIMALS = 4


@dataclass(frozen=True)
class PersonEstimates:
    """This holds each person's scores or part-worths. The arrays are empty if there are none.

    Attributes:
        values: One row for each respondent and one column for each term.
        errors: The standard errors of the values.
        fit: How well each person's values explain their answers, as `fit_by_person` gives it.
        notes: What was left out, and why.
    """

    values: Array = field(default_factory=lambda: np.zeros((0, 0)))
    errors: Array = field(default_factory=lambda: np.zeros((0, 0)))
    fit: Array = field(default_factory=lambda: np.zeros(0))
    notes: list[str] = field(default_factory=list)


def find_person_scores(survey: Survey, tastes: Tastes | None, seed: int) -> PersonEstimates:
    """Return each respondent's scores under the hierarchical model, centred over the items."""
    if tastes is None:
        return PersonEstimates(notes=[f"There are no own scores: {obstacle(survey)}."])
    sample = within_reach(survey, stream(seed, "person scores"))
    if sample is None:
        note = "There are no own scores: the number of people times items is past the limit."
        return PersonEstimates(notes=[note])

    notes = []
    if sample is not survey:
        notes.append(f"Own scores come from a random {len(sample.rankings):,} of the rankings.")
    if held := survey.coding_without_position.names:
        notes.append(f"Own scores, segments, groups, shares and menus hold {listing(held)} equal.")
    coefficients, errors = tastes.own_scores(sample)
    n_items = survey.rankings.n_items
    return PersonEstimates(
        values=coefficients[:, :n_items].round(DECIMALS),
        errors=errors[:, :n_items].round(DECIMALS),
        fit=fit_by_person(sample, coefficients),
        notes=notes,
    )


def fit_by_person(survey: Survey, coefficients: Array) -> Array:
    """Return the geometric mean of the chances that each person's coefficients give their picks."""
    whole = survey.rankings.spelled_out()
    person = Respondents.of(whole).of_ranking
    utilities = replace(survey.tasks, rankings=whole).person_utilities(coefficients, person)
    repeats = repeats_of(whole)
    totals = np.bincount(person, repeats * Likelihood(whole.by_entry()).per_ranking(utilities))
    n_picks = np.bincount(person, repeats * picks_in(whole))
    return np.asarray(np.exp(totals / n_picks).round(DECIMALS))
