"""This module samples a survey that is too large for some step, or that is to be split.

People are drawn, not rows: a row with a count of 40 is 40 people, each as likely to be drawn as
anybody else. Sampling weights stay with their people.

`heads` is how many people each respondent stands for, which is 1 without frequency weights.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, at_most, turns_of
from rankwright.rankings.people import Respondents, heads_of, on_effective_scale
from rankwright.survey.data import Survey

_ANY_NUMBER = 10**7


class Drawn(NamedTuple):
    """This holds a sample in which each respondent stands for one person.

    Attributes:
        rows: For each of the sample's rankings, its number in the whole survey.
    """

    survey: Survey
    rows: Array


def sample(
    survey: Survey, rng: np.random.Generator, people: int, rankings: int = _ANY_NUMBER
) -> Survey:
    """Draw at most this many `people`, and keep at most about this many of their `rankings`."""
    return fewer_each(draw_people(survey, rng, people).survey, rng, rankings)


def draw_people(survey: Survey, rng: np.random.Generator, most: int) -> Drawn:
    """Draw at most `most` people. A row with a count is expanded into separate respondents."""
    heads = heads_of(survey.rankings)
    person = Respondents.of(survey.rankings).of_ranking
    if np.all(heads == 1):
        if len(heads) <= most:
            return Drawn(survey, np.arange(len(person)))
        rows = np.flatnonzero(np.isin(person, at_most(len(heads), most, rng)))
        subset = survey.take(rows)
        return Drawn(replace(subset, rankings=on_effective_scale(subset.rankings)), rows)
    drawn = _draw(heads, most, rng)
    n_rankings = np.bincount(person)
    new_person = np.repeat(np.arange(len(drawn)), n_rankings[drawn])
    turn = turns_of(new_person, queue=np.arange(len(new_person)))
    starts = np.cumsum(n_rankings) - n_rankings
    rows = np.argsort(person, kind="stable")[starts[drawn][new_person] + turn]
    subset = survey.take(rows)
    covariates = survey.respondents
    if not covariates.empty:
        covariates = covariates.iloc[survey.people[drawn]].reset_index(drop=True)
    expanded = replace(subset.rankings, weights=np.ones(len(rows)), respondents=new_person)
    return Drawn(replace(subset, rankings=expanded, respondents=covariates), rows)


def fewer_each(survey: Survey, rng: np.random.Generator, most: int) -> Survey:
    """Keep about `most` rankings: the same share of each person's, and at least one of them."""
    rankings = survey.rankings
    person = Respondents.of(rankings).of_ranking
    times = rankings.weights / heads_of(rankings)[person]
    # A count that differs within a respondent says how often that one person gave the answer.
    if rankings.weight_kind == "frequency" and not np.allclose(times, 1):
        first_of_each = np.unique(person, return_index=True)[1]
        rows = _draw(times, most, rng)
        rows = np.sort(
            np.append(rows, first_of_each[~np.isin(person[first_of_each], person[rows])])
        )
        subset = survey.take(rows)
        return replace(subset, rankings=subset.rankings.reweighted(np.ones(len(rows))))
    if len(rankings) <= most:
        return survey
    allowed = np.maximum(np.bincount(person) * most // len(rankings), 1)
    turns = turns_of(person, queue=rng.random(len(rankings)).argsort())
    return survey.take(np.flatnonzero(turns < allowed[person]))


def _draw(counts: Array, most: int, rng: np.random.Generator) -> Array:
    """Return each row's number as often as its count, or a random `most` of those numbers."""
    ends = np.cumsum(counts)
    drawn = at_most(max(round(ends[-1]), 1), most, rng) + 0.5
    return np.minimum(np.searchsorted(ends, drawn), len(counts) - 1)
