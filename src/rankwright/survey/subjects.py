"""What a survey is about: items, which have scores, or products, whose attributes have part-worths.

A `Subject` holds all that differs between the two. The code for groups, covariates and segments
uses it, and so serves both. A *term* is one thing that gets an estimate: an item, a level of an
attribute, or a quantity such as the price.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.coding import POSITION, Coding
from rankwright.fitting.covariance import incidence_of
from rankwright.fitting.product_regression import ProductRegression
from rankwright.fitting.regression import Regression
from rankwright.rankings.pairs import components, links_of
from rankwright.rankings.people import Respondents, heads_of
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey, enough_saw
from rankwright.survey.groups.estimates import GroupEstimates, GroupTables
from rankwright.survey.groups.item_tables import item_tables


class Subject(ABC):
    """This lists one survey's terms, and turns its models' coefficients into estimates of them."""

    varying_noun: ClassVar[str]
    """What `rankwright check` calls a column that describes the options."""
    fewest_people: ClassVar[int]
    """The fewest respondents for whom each person's tastes are fitted."""
    fewest_picks: ClassVar[int]
    """The fewest picks by the typical respondent for which each person's tastes are fitted."""
    work_factor: ClassVar[int]
    """The factor by which the limit on the cost of fitting people's tastes is raised."""
    most_effects: ClassVar[int]
    """The most coefficients that a model of the covariates may have."""
    most_segments: ClassVar[int]
    most_rankings_for_segments: ClassVar[int]
    segment_bases: ClassVar[tuple[str, ...]]
    """The values that `--segment-by` may take."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey

    @property
    @abstractmethod
    def item_names(self) -> list[str]:
        """The names of the ranked items. Products have none."""

    @property
    @abstractmethod
    def terms(self) -> pd.DataFrame:
        """One row for each term. The column `item` has its name."""

    @property
    @abstractmethod
    def attributes(self) -> Array:
        """The index of each term's attribute. The opt-out has −1, as it is never compared."""

    @property
    @abstractmethod
    def spans(self) -> Array:
        """For a quantity, the range of the values that were shown. For any other term, zero."""

    @property
    def is_level(self) -> Array:
        """A mask of the items and levels. Only the gaps between their estimates mean anything."""
        return np.asarray((self.spans == 0) & (self.attributes >= 0))

    @property
    @abstractmethod
    def incidence(self) -> Any:
        """A sparse matrix that is 1 where a ranking (a row) shows a term (a column)."""

    @property
    @abstractmethod
    def is_well_seen(self) -> Array:
        """A mask of the terms that enough people saw for them to be judged."""

    @property
    @abstractmethod
    def n_targets(self) -> int:
        """How many *targets* a covariate has an effect on: the items, or products' coefficients."""

    @property
    @abstractmethod
    def additive_columns(self) -> pd.DataFrame:
        """The varying columns that have one effect for all, with no interaction with covariates."""

    @abstractmethod
    def from_coefficients(self, coding: Coding) -> Any:
        """Return the matrix that turns the coefficients of a model with this coding into terms."""

    @abstractmethod
    def linked_sets(self) -> Array:
        """Return a number for each term. Only terms with the same number can be compared."""

    def bounds(self) -> Bounds:
        """Return which gaps between the terms the answers bound."""
        return Bounds.closed(self.linked_sets())

    @abstractmethod
    def narrowed(self) -> tuple[Survey, Array]:
        """Return the survey without the terms that it cannot fit, and a mask of those that stay."""

    @abstractmethod
    def regression(self, features: Array, varying: Array) -> Regression:
        """Return the model in which each coded covariate in `features` affects each term."""

    @abstractmethod
    def group_tables(self, column: str, groups: Sequence[GroupEstimates]) -> GroupTables:
        """Return the rows that describe each group of a `--by` column."""


class Items(Subject):
    """Items that each have a score. They act as the levels of one attribute."""

    varying_noun = "Varying column"
    fewest_people = 2
    fewest_picks = 0
    work_factor = 1
    most_effects = 2500
    most_segments = 8
    most_rankings_for_segments = 50_000
    segment_bases = ("covariates", "taste")

    @property
    def item_names(self) -> list[str]:
        return list(map(str, self.survey.item_names))

    @property
    def terms(self) -> pd.DataFrame:
        return pd.DataFrame({"item": self.survey.item_names})

    @property
    def attributes(self) -> Array:
        return np.zeros(self.n_targets, dtype=int)

    @property
    def spans(self) -> Array:
        return np.zeros(self.n_targets)

    @property
    def incidence(self) -> Any:
        return incidence_of(self.survey.rankings)

    @property
    def is_well_seen(self) -> Array:
        return self.survey.is_well_seen

    @property
    def n_targets(self) -> int:
        return self.survey.rankings.n_items

    @property
    def additive_columns(self) -> pd.DataFrame:
        return self.survey.varying

    def from_coefficients(self, coding: Coding) -> Any:
        return sparse.eye_array(self.n_targets, self.n_targets + coding.size, format="csr")

    def linked_sets(self) -> Array:
        return components(links_of(self.survey.rankings))

    def bounds(self) -> Bounds:
        return Bounds.of_counts(links_of(self.survey.rankings))

    def narrowed(self) -> tuple[Survey, Array]:
        rankings = self.survey.rankings
        says_something = rankings.informative | rankings.drawn
        if rankings.unranked == "below":
            is_compared = np.full(rankings.n_items, says_something.any())
        else:
            listed = rankings.listed[says_something[rankings.owners]]
            is_compared = np.bincount(listed, minlength=rankings.n_items) > 0
        if is_compared.all():
            return self.survey, is_compared
        return replace(self.survey, rankings=rankings.restrict(is_compared)), is_compared

    def regression(self, features: Array, varying: Array) -> Regression:
        return Regression(self.survey.rankings.spelled_out(), features, varying)

    def group_tables(self, column: str, groups: Sequence[GroupEstimates]) -> GroupTables:
        return item_tables(self.survey, column, groups)


class Products(Subject):
    """Products that are known only by their attributes. Each term is a part-worth."""

    varying_noun = "Attribute"
    fewest_people = FEWEST_TO_VALIDATE
    fewest_picks = 3
    work_factor = 4
    most_effects = 1500
    # Tastes for products vary smoothly, so more segments keep fitting better without being real.
    most_segments = 4
    most_rankings_for_segments = 20_000
    segment_bases = ("taste",)

    @property
    def item_names(self) -> list[str]:
        return []

    @cached_property
    def terms(self) -> pd.DataFrame:
        return self.survey.coding_without_position.terms()

    @property
    def attributes(self) -> Array:
        # "None of these" gets −1 and is never compared, because its part-worth depends on where
        # each quantity has its zero.
        numbers = self.linked_sets()
        return np.where(numbers < len(self.survey.coding_without_position.attributes), numbers, -1)

    @property
    def spans(self) -> Array:
        attributes = self.survey.coding_without_position.attributes
        by_attribute = [0.0 if each.levels else np.ptp(each.values) for each in attributes]
        return np.append(by_attribute, 0.0)[self.attributes]

    @cached_property
    def incidence(self) -> Any:
        varying = self.survey.varying
        is_shown = [
            np.ones(len(varying), dtype=bool) if level is None else varying[attribute] == level
            for attribute, level in self.terms[["attribute", "level"]].to_numpy()
        ]
        starts = self.survey.rankings.spelled_out().offsets[:-1]
        return sparse.csr_array(1.0 * np.logical_or.reduceat(np.column_stack(is_shown), starts))

    @property
    def is_well_seen(self) -> Array:
        rankings = self.survey.rankings
        cells = (Respondents.of(rankings).of_ranking, np.arange(len(rankings)))
        by_person = sparse.csr_array((np.ones(len(rankings)), cells)) @ self.incidence
        return enough_saw(heads_of(rankings) @ (by_person > 0), self.survey.n_heads)

    @property
    def n_targets(self) -> int:
        return self.survey.coding_without_position.size

    @property
    def additive_columns(self) -> pd.DataFrame:
        return self.survey.varying.filter([POSITION])

    def from_coefficients(self, coding: Coding) -> Any:
        matrix = np.zeros((len(self.terms), coding.size))
        matrix[:, ~coding.terms_of(POSITION)] = self.survey.coding_without_position.partworths()
        return matrix

    def linked_sets(self) -> Array:
        coding = self.survey.coding_without_position
        widths = [max(len(attribute.levels), 1) for attribute in coding.attributes]
        return np.repeat(np.arange(len(widths) + 1), [*widths, coding.has_opt_out])

    def narrowed(self) -> tuple[Survey, Array]:
        varying, coding = self.survey.varying, self.survey.coding
        shown = {name: set(varying[name].dropna().unique()) for name in coding.names}
        attributes = [
            replace(
                attribute,
                levels=[level for level in attribute.levels if level in shown[attribute.name]],
            )
            for attribute in coding.attributes
            if len(shown[attribute.name]) > 1
        ]
        narrowed = replace(self.survey, coding=replace(coding, attributes=attributes))
        if not narrowed.coding_without_position.attributes:
            # No attribute varies, and a model needs at least one. So keep them all: their
            # estimates then come from the weak prior alone.
            narrowed = self.survey
        return narrowed, self.terms["item"].isin(Products(narrowed).terms["item"]).to_numpy()

    def regression(self, features: Array, varying: Array) -> Regression:
        tasks = self.survey.tasks
        attributes = tasks.columns[:, ~self.survey.coding.terms_of(POSITION)]
        return ProductRegression(tasks.rankings, features, varying, attributes)

    def group_tables(self, column: str, groups: Sequence[GroupEstimates]) -> GroupTables:
        estimates = (group.estimates for group in groups)
        tables = [each.terms.assign(mean=each.values, se=each.errors) for each in estimates]
        return GroupTables(tables, [[group] for group in groups], [])


def subject_of(survey: Survey) -> Subject:
    """Return what the survey is about: its items, or its products."""
    return Products(survey) if survey.has_products else Items(survey)
