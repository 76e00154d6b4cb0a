"""The type in which the fit of one group of respondents ends."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates
from rankwright.survey.consensus.bounds import Bounds, Ends
from rankwright.survey.data import Survey


class Pulls(NamedTuple):
    """How far each unit of the whole survey, such as a respondent, pulls one group's estimates.

    Attributes:
        members: How many of each unit are in the group: its `copies`, or 0.
        people: The effective number of units behind each estimate.
        gradients: A sparse matrix with a row for each unit.
    """

    members: Array
    people: Array
    gradients: Any


@dataclass(frozen=True)
class GroupEstimates:
    """One group's estimates, and how far each respondent or prompt pulls them.

    The pulls give the covariance between two groups that share respondents, as the waves of a
    panel do, or that share prompts.

    Attributes:
        survey: The group's rankings.
        is_fitted: A mask of the whole survey's terms that the group has an estimate for.
        estimates: Those estimates. The next three fields have one entry for each of them.
        bounds: Which estimates can be compared, and which of their gaps the rankings bound.
        centre: A mask of the estimates on which the scores or levels are centred.
        is_well_seen: Whether enough of the group saw the term.
        ends: Whether the rankings bound each estimate from below, and from above.
        pulls: The pulls in each division of the whole survey's `Clustering`.
        to_terms: A row of their `gradients` times this matrix is that unit's pull on the estimates.
    """

    survey: Survey
    is_fitted: Array
    estimates: Estimates
    bounds: Bounds
    centre: Array
    is_well_seen: Array
    ends: Ends
    pulls: list[Pulls]
    to_terms: Array

    @property
    def sets(self) -> Array:
        """Only estimates with the same number here can be compared with each other."""
        return self.bounds.sets

    def covariances_with(self, other: "GroupEstimates") -> list[Array]:
        """Return the covariance of this group's estimates with another's, in each division."""
        return [
            self.to_terms.T @ (mine.gradients.T @ theirs.gradients).toarray() @ other.to_terms
            for mine, theirs in zip(self.pulls, other.pulls, strict=True)
        ]

    @cached_property
    def measured_covariances(self) -> list[Array]:
        return self.covariances_with(self)

    def rescaled(self, values: Array, slopes: Array, centre: Array, ends: Ends) -> "GroupEstimates":
        """Return other figures, given their slopes (a row for each) by the present estimates."""
        covariance = self.estimates.covariance.transformed(slopes)
        return replace(
            self,
            estimates=Estimates(self.estimates.terms, values, covariance),
            centre=centre,
            ends=ends,
            to_terms=self.to_terms @ slopes.T,
        )


class GroupTables(NamedTuple):
    """The rows that describe each group, and any notes on how to read them.

    Attributes:
        figures: For each group, the figures that a client reads in its rows.
    """

    tables: list[pd.DataFrame]
    figures: list[list[GroupEstimates]]
    notes: list[str]
