"""This module defines `Survey`, which holds everything that the analysis reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.splits import Fold, every_fold, folds_by_unit
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import POSITION, Coding
from rankwright.fitting.design import Term, design_of
from rankwright.fitting.tasks import Tasks
from rankwright.options import DEFAULT_MIN_GROUP
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents, heads_of, on_effective_scale, people_who_saw
from rankwright.survey.labels import Labels

# The fewest respondents who can be split into a part to fit and a part to check the fit on. Other
# steps that learn how people differ use the same minimum.
FEWEST_TO_VALIDATE = 10
FEWEST_TO_JUDGE_AN_ITEM = 5


@dataclass(frozen=True)
class Survey:
    """This holds the rankings and all that may explain them. A table that was not given is empty.

    Attributes:
        rankings: The answers. Sampling weights are scaled to sum to the effective sample size.
        items: The attributes of the ranked items, with a row for each.
        new_items: The attributes of items that nobody ranked.
        respondents: The respondents' covariates. Row i belongs to respondent number i.
        occasions: The covariates that change between one person's rankings, with a row for each
            ranking.
        varying: The columns that describe an option as it was shown, such as its price. There is a
            row for each item in each ranking, in the order of `rankings.spelled_out()`, which also
            lists the items that a top few leaves out.
        groupings: The columns to compare groups by, with a row for each ranking. `take` drops them.
        min_group: The fewest people whose results may be shown as a group's.
        pooled: The covariates whose rarest values were pooled or taken as missing.
        coding: How the varying columns become the terms of a model.
        has_products: Whether the varying columns are all that is known of an option. An option's
            item is then only its number in the task.
        item_column: For choices among a few named items with varying columns, such as a bus and a
            train with prices, the name that `as_products` gives to the attribute "which item". It
            is None for any other survey.
        price: The varying column that is a price.
        interactions: The pairs of varying columns whose interaction the user asked for.
        confounded: The attributes whose effects the design cannot tell from each other's.
        opt_out: The item that stands for "none of these". It has no varying values.
        positions: Each entry's place on the screen, from 0. It is empty if the file has no places,
            if there are very few tasks, or if one place nearly always wins.
        anchors: A row for each answer on whether a person would take an item at all. The columns
            are `ranking` (the number of one of that person's rankings), `item` (its number) and
            `takes`. The method `take` drops this table.
        on_sale: The market that the user gave: a row for each product, indexed by its name, and a
            column for each attribute.
    """

    rankings: Rankings
    items: pd.DataFrame = field(default_factory=pd.DataFrame)
    new_items: pd.DataFrame = field(default_factory=pd.DataFrame)
    respondents: pd.DataFrame = field(default_factory=pd.DataFrame)
    occasions: pd.DataFrame = field(default_factory=pd.DataFrame)
    varying: pd.DataFrame = field(default_factory=pd.DataFrame)
    groupings: pd.DataFrame = field(default_factory=pd.DataFrame)
    min_group: int = DEFAULT_MIN_GROUP
    pooled: list[str] = field(default_factory=list)
    coding: Coding = field(default_factory=Coding)
    has_products: bool = False
    item_column: str | None = None
    price: str | None = None
    interactions: list[list[str]] = field(default_factory=list)
    confounded: list[str] = field(default_factory=list)
    opt_out: str | None = None
    positions: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int8))
    anchors: pd.DataFrame = field(default_factory=pd.DataFrame)
    labels: Labels = field(default_factory=Labels)
    on_sale: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def tasks(self) -> Tasks:
        """The rankings, with the design matrix of the varying columns that can be estimated."""
        return self.tasks_with(self.coding)

    def tasks_with(self, coding: Coding) -> Tasks:
        if self.varying.empty or not coding.size:
            return Tasks(self.rankings)
        columns = coding.design(self.varying)
        return Tasks(self.rankings.spelled_out(), columns, not self.has_products, coding.one_sign)

    @property
    def kinds(self) -> set[str]:
        """The values of a question's `asked_of` that suit this survey."""
        if self.has_products:
            return {"all", "products", "market"}
        applies = {"market": self.item_column is not None, "anchor": not self.anchors.empty}
        return {"all", "items", *(kind for kind in applies if applies[kind])}

    @property
    def holds_positions(self) -> bool:
        """Whether the place on the screen is one of the varying columns."""
        return POSITION in self.varying

    @property
    def coding_without_position(self) -> Coding:
        """The coding of the varying columns, without the place on the screen."""
        return self.coding.without(POSITION)

    @property
    def respondent_names(self) -> list[str]:
        return list(self.rankings.respondent_names or map(str, self.people + 1))

    @property
    def people(self) -> Array:
        """The numbers of the respondents who gave these rankings."""
        return np.unique(self.rankings.respondents)

    @property
    def item_names(self) -> Array:
        return np.array(self.rankings.items, dtype=object)

    @property
    def n_heads(self) -> float:
        """How many people answered. A row with a count stands for that many."""
        return float(heads_of(self.rankings).sum())

    @property
    def respondent_counts(self) -> Array | None:
        """How many people each row of `respondents` stands for, or None if each is one."""
        heads = heads_of(self.rankings)
        if self.respondents.empty or np.all(heads == 1):
            return None
        return np.bincount(self.people, heads, len(self.respondents))

    @property
    def is_well_seen(self) -> Array:
        """A mask of the items that enough people saw for them to be judged."""
        return enough_saw(people_who_saw(self.rankings), self.n_heads)

    @property
    def is_contender(self) -> Array:
        """A mask of the items that may be called first or last. "None of these" is not one."""
        return np.asarray(self.is_well_seen & (self.item_names != self.opt_out))

    def respondent_features(self, terms: Sequence[Term]) -> Array:
        """Return a row for each ranking, with these terms of its respondent's covariates."""
        if not terms:
            return np.empty((len(self.rankings), 0))
        by_person = design_of(terms, self.respondents.iloc[self.people])
        by_ranking: Array = by_person[Respondents.of(self.rankings).of_ranking]
        return by_ranking

    def take(self, rows: Array) -> Survey:
        """Return the survey with only the rankings that have these numbers."""
        occasions = self.occasions if self.occasions.empty else self.occasions.iloc[rows]
        varying, positions = self.varying, self.positions
        if not varying.empty or len(positions):
            entries = self.rankings.spelled_out().entries_of(rows)
            varying = varying if varying.empty else varying.iloc[entries]
            positions = positions[entries] if len(positions) else positions
        return replace(
            self,
            rankings=self.rankings.take(rows),
            occasions=occasions,
            varying=varying,
            positions=positions,
            groupings=pd.DataFrame(),
            anchors=pd.DataFrame(),
        )

    def only(self, kept: Array) -> Survey:
        """Return the survey as if only the respondents of a mask had answered.

        Unlike `take`, this renumbers the respondents and keeps the groupings and anchors.
        """
        if kept.all():
            return self
        person = Respondents.of(self.rankings).of_ranking
        stays = kept[person]
        subset = self.take(np.flatnonzero(stays))
        rankings = replace(
            subset.rankings,
            respondents=(np.cumsum(kept) - 1)[person[stays]],
            respondent_names=tuple(np.array(self.respondent_names, dtype=object)[kept]),
        )
        respondents, groupings, anchors = self.respondents, self.groupings, self.anchors
        if not respondents.empty:
            respondents = respondents.iloc[self.people[kept]].reset_index(drop=True)
        if not groupings.empty:
            groupings = groupings[stays].reset_index(drop=True)
        if not anchors.empty:
            anchors = anchors[stays[anchors["ranking"]]]
            anchors = anchors.assign(ranking=(np.cumsum(stays) - 1)[anchors["ranking"]])
        return replace(
            subset,
            rankings=on_effective_scale(rankings),
            respondents=respondents,
            groupings=groupings,
            anchors=anchors,
        )

    def as_products(self) -> Survey:
        """Return a survey of products in which the item is one more attribute, if it can be."""
        if self.item_column is None:
            return self
        items = pd.Series(self.item_names[self.rankings.spelled_out().listed])
        items = items.where(items != self.opt_out)
        attributes = [Attribute.of(self.item_column, items), *self.coding.attributes]
        return replace(
            self,
            varying=self.varying.reset_index(drop=True).assign(**{self.item_column: items}),
            coding=Coding(attributes, self.opt_out is not None),
            has_products=True,
            item_column=None,
        )

    def of_people(self, people: Array) -> Survey:
        return self.take(np.flatnonzero(np.isin(self.rankings.respondents, people)))

    def folds(self, rng: np.random.Generator) -> list[Fold[Survey]]:
        """Return cross-validation folds by respondent: five, or three in a large survey."""
        n_folds = 5 if len(self.people) <= 1000 else 3
        return every_fold(folds_by_unit(self.rankings.respondents, n_folds, rng), self)


def enough_saw(seen_by: Array, n_people: float) -> Array:
    """Return a mask of the things that five people saw, or half the people if fewer than ten.

    If that leaves fewer than two to compare, all of them count.
    """
    is_enough = seen_by >= min(FEWEST_TO_JUDGE_AN_ITEM, n_people / 2)
    return is_enough if is_enough.sum() > 1 else np.ones_like(is_enough)
