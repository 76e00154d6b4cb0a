"""The type in which the fit of one group of respondents ends."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates
from rankwright.survey.data import Survey


@dataclass(frozen=True)
class GroupEstimates:
    """One group's estimates, and how far each respondent pulls them.

    The pulls give the covariance between two groups that share respondents, as the waves of a
    panel do. A *unit* is a respondent of the whole survey, as `rankings.people.Units` defines it.

    Attributes:
        survey: The group's rankings.
        is_fitted: A mask of the whole survey's terms that the group has an estimate for.
        estimates: Those estimates. The next three arrays have one entry for each of them.
        sets: Only estimates with the same number here can be compared with each other.
        is_well_seen: Whether enough of the group saw the term.
        people: The effective number of people behind the estimate.
        members: A mask of the units that are in the group.
        gradients: A sparse matrix with a row for each unit.
        to_terms: A row of `gradients` times this matrix is that unit's pull on the estimates.
    """

    survey: Survey
    is_fitted: Array
    estimates: Estimates
    sets: Array
    is_well_seen: Array
    people: Array
    members: Array
    gradients: Any
    to_terms: Array

    def covariance_with(self, other: "GroupEstimates") -> Array:
        """Return the covariance of this group's estimates with another's, from the pulls."""
        products = (self.gradients.T @ other.gradients).toarray()
        covariance: Array = self.to_terms.T @ products @ other.to_terms
        return covariance

    @cached_property
    def measured_covariance(self) -> Array:
        return self.covariance_with(self)


class GroupTables(NamedTuple):
    """The rows that describe each group, and any notes on how to read them."""

    tables: list[pd.DataFrame]
    notes: list[str]
