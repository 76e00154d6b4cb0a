"""A survey ready for analysis, and parts of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, at_most, turns_of
from rankwright.fitting.design import Term, design_of
from rankwright.rankings.data import Rankings
from rankwright.rankings.folds import assign_folds
from rankwright.rankings.people import Respondents, on_effective_scale

FEWEST_TO_VALIDATE = 10


class Split(NamedTuple):
    training: Survey
    held_out: Survey


@dataclass(frozen=True)
class Survey:
    """Rankings with all that may explain them. A table that was not given is empty.

    Attributes:
        rankings: Sampling weights are on the scale of their effective size.
        items: Attributes, with a row for each ranked item.
        new_items: The attributes of items that nobody ranked.
        respondents: Covariates, with a row for each respondent's number.
        occasions: Covariates that change between one person's rankings, with a row for each.
        varying: Columns with a row for each entry of `rankings.spelled_out()`.
        groupings: The columns to compare groups by, with a row for each ranking. A part of a
            survey has none.
    """

    rankings: Rankings
    items: pd.DataFrame = field(default_factory=pd.DataFrame)
    new_items: pd.DataFrame = field(default_factory=pd.DataFrame)
    respondents: pd.DataFrame = field(default_factory=pd.DataFrame)
    occasions: pd.DataFrame = field(default_factory=pd.DataFrame)
    varying: pd.DataFrame = field(default_factory=pd.DataFrame)
    groupings: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def people(self) -> Array:
        """The numbers of the respondents who gave these rankings."""
        return np.unique(self.rankings.respondents)

    @property
    def item_names(self) -> Array:
        return np.array(self.rankings.items, dtype=object)

    def respondent_features(self, terms: Sequence[Term]) -> Array:
        """Ranking × term, from the covariates of whoever gave each ranking."""
        if not terms:
            return np.empty((len(self.rankings), 0))
        by_person = design_of(terms, self.respondents.iloc[self.people])
        by_ranking: Array = by_person[Respondents.of(self.rankings).of_ranking]
        return by_ranking

    def take(self, rows: Array) -> Survey:
        """The rankings with these numbers."""
        occasions = self.occasions if self.occasions.empty else self.occasions.iloc[rows]
        varying = self.varying
        if not varying.empty:
            varying = varying.iloc[self.rankings.spelled_out().entries_of(rows)]
        rankings = self.rankings.take(rows)
        return Survey(rankings, self.items, self.new_items, self.respondents, occasions, varying)

    def of_people(self, people: Array) -> Survey:
        return self.take(np.flatnonzero(np.isin(self.rankings.respondents, people)))

    def sample(self, most: int, rng: np.random.Generator) -> Survey:
        """At most this many respondents, each with all their rankings."""
        people = self.people
        if len(people) <= most:
            return self
        return self.of_people(people[at_most(len(people), most, rng)])

    def thinned(self, most: int, rng: np.random.Generator) -> Survey:
        """About this many rankings at most: the same share of each person's, and at least one."""
        n_rankings = len(self.rankings)
        if n_rankings <= most:
            return self
        person = Respondents.of(self.rankings).of_ranking
        allowed = np.maximum(np.bincount(person) * most // n_rankings, 1)
        turns = turns_of(person, queue=rng.random(n_rankings).argsort())
        return self.take(np.flatnonzero(turns < allowed[person]))

    def individuals(self, most: int, rng: np.random.Generator) -> Survey:
        """As `sample`, but a row with a whole-number count becomes that many respondents.

        Otherwise holding out a row would hide everyone who gave that answer.
        """
        weights = self.rankings.weights
        is_frequency = self.rankings.weight_kind == "frequency"
        whole_counts = is_frequency and weights.max() > 1 and not (weights % 1).any()
        if whole_counts and len(self.people) == len(weights):
            return self._counted_out(most, rng)
        sample = self.sample(most, rng)
        rankings = sample.rankings
        if is_frequency:
            rankings = rankings.reweighted(rankings.weights / rankings.weights.mean())
        return replace(sample, rankings=on_effective_scale(rankings))

    def _counted_out(self, most: int, rng: np.random.Generator) -> Survey:
        counts = self.rankings.weights
        drawn = at_most(int(counts.sum()), most, rng)
        part = self.take(np.searchsorted(np.cumsum(counts), drawn, side="right"))
        covariates = part.respondents
        if not covariates.empty:
            covariates = covariates.iloc[part.rankings.respondents].reset_index(drop=True)
        singles = replace(
            part.rankings, weights=np.ones(len(drawn)), respondents=np.arange(len(drawn))
        )
        return replace(part, rankings=singles, respondents=covariates)

    def folds(self, rng: np.random.Generator) -> list[Split]:
        """Splits by respondent: five, or three in a large survey."""
        people = self.people
        n_folds = 5 if len(people) <= 1000 else 3
        fold_of = assign_folds(len(people), n_folds, rng, in_blocks=True)
        return [
            Split(self.of_people(people[fold_of != fold]), self.of_people(people[fold_of == fold]))
            for fold in range(n_folds)
        ]
