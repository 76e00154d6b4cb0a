"""This module pairs rankings with the design matrix of the options that were shown.

    utility of an entry = its item's score + its row of `columns` · their coefficients

An *entry* is one option in one ranking. The coefficients are the items' scores, and then those of
the columns. Products have no scores.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.estimation import (
    LinearFit,
    ScoreFit,
    appearances,
    fit_linear,
    fit_scores,
    group_means,
    invert,
)
from rankwright.fitting.likelihood import ByRanking, Likelihood
from rankwright.fitting.one_sign import OneSign
from rankwright.fitting.optimiser import Evaluation
from rankwright.fitting.regression import Regression
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import components, pair_counts

_EVERY_ENTRY = slice(None)


@dataclass(frozen=True)
class Tasks:
    """This holds rankings and their design. Calling it gives the log-likelihood of coefficients.

    For a mixture, the coefficients may have a column for each component.

    Attributes:
        rankings: The rankings. If there are columns, every compared item must be listed, as by
            `spelled_out`.
        columns: One row for each entry and one column for each term, scaled to about unit spread.
        by_item: Whether the items have scores.
        one_sign: The coefficient, if any, that the hierarchical model keeps negative for everybody.
    """

    rankings: Rankings
    columns: Array = field(default_factory=lambda: np.empty((0, 0)))
    by_item: bool = True
    one_sign: OneSign = field(default_factory=OneSign)

    @property
    def n_scores(self) -> int:
        return self.rankings.n_items if self.by_item else 0

    @property
    def n_terms(self) -> int:
        return int(self.columns.shape[1])

    @property
    def size(self) -> int:
        return self.n_scores + self.n_terms

    @cached_property
    def regression(self) -> Regression:
        """The model in which everybody has the same coefficients."""
        whole = self.rankings.spelled_out()
        columns = self.columns if self.n_terms else np.empty((len(whole.listed), 0))
        return Regression(whole, np.ones((len(whole), int(self.by_item))), columns)

    @cached_property
    def pooled(self) -> LinearFit:
        """The fit of that model."""
        groups = components(pair_counts(self.rankings))
        return fit_linear(self.regression, self.regression.flat(groups))

    @cached_property
    def estimates(self) -> Estimates:
        """The pooled coefficients, with their covariance."""
        return Estimates.unnamed(self.pooled.coefficients, self.regression.covariance(self.pooled))

    def consensus(self) -> Array:
        """Return the pooled coefficients, by the quickest way."""
        return self.pooled.coefficients if self.n_terms else fit_scores(self.rankings).scores

    def rough_information(self) -> Array:
        """Return a rough information for each coefficient, to precondition the optimiser."""
        of_items = appearances(self.rankings)[: self.n_scores]
        if not self.n_terms:
            return of_items
        by_entry = (self.rankings.weights / self.rankings.lengths.clip(1))[self.rankings.owners]
        return np.append(of_items, by_entry @ self.columns**2 + by_entry.mean())

    def utilities(self, coefficients: Array, entries: Array | slice = _EVERY_ENTRY) -> Array:
        """Return the utility of each entry, or of only those with these numbers."""
        listed = self.rankings.listed[entries]
        of_items = coefficients[listed] if self.by_item else 0
        of_columns = self.columns[entries] @ coefficients[self.n_scores :] if self.n_terms else 0
        return np.asarray(of_items + of_columns)

    def person_utilities(self, coefficients: Array, person: Array) -> Array:
        """Return the utility of each listed entry to the person who ranked it.

        Args:
            coefficients: One row for each person.
            person: The number of each ranking's person.
        """
        entry_person = person[self.rankings.owners]
        utilities = (
            coefficients[entry_person, self.rankings.listed]
            if self.by_item
            else np.zeros(len(entry_person))
        )
        for term in range(self.n_terms):
            utilities += self.columns[:, term] * coefficients[entry_person, self.n_scores + term]
        return np.asarray(utilities)

    def __call__(self, coefficients: Array, shares: Array | None = None) -> Evaluation:
        value, gradient = self._likelihood(self._scores(coefficients), shares)
        return Evaluation(value, self._by_coefficient(gradient))

    def by_ranking(self, coefficients: Array) -> ByRanking:
        values, gradient = self._likelihood.by_ranking(self._scores(coefficients))
        return ByRanking(values, lambda shares: self._by_coefficient(gradient(shares)))

    def summed_gradients(self, coefficients: Array, summing: Any) -> Array:
        """Return sums of the rankings' gradients, with a column for each coefficient.

        Each row of the sparse matrix `summing` holds the rankings' weights in one sum.
        """
        if not self.n_terms:
            listed, exposure, worths = self._likelihood.gradients(coefficients)
            return np.asarray((summing @ listed).toarray() - np.outer(summing @ exposure, worths))
        by_entry = summing @ self._likelihood.gradients(self.utilities(coefficients)).listed
        if self.by_item:
            return np.asarray(self.regression.times_design(by_entry).toarray())
        return np.asarray(by_entry @ self.columns)

    def pulls(self, fit: ScoreFit, summing: Any) -> tuple[Any, Array]:
        """Return how far each sum of rankings pulls the pooled coefficients, as two factors.

        Their product has a row for each sum and a column for each coefficient. The first factor is
        sparse. Without columns the scores are taken from `fit`, which is much quicker.
        """
        if self.n_terms:
            by_entry = self._likelihood.gradients(self.utilities(self.pooled.coefficients)).listed
            return self.regression.times_design(summing @ by_entry), self.pooled.inverse
        information = self._likelihood.information(fit.scores)
        inverse = invert(information, fit.penalty, group_means(fit.groups))
        listed, exposure, worths = self._likelihood.gradients(fit.scores)
        parts = [summing @ listed, sparse.csr_array((summing @ exposure)[:, None])]
        return sparse.hstack(parts, "csr"), np.vstack([inverse, -worths @ inverse])

    def _scores(self, coefficients: Array) -> Array:
        """Return the likelihood's scores: by entry if there are columns, and else by item."""
        return self.utilities(coefficients) if self.n_terms else coefficients

    def _by_coefficient(self, by_score: Array) -> Array:
        if not self.n_terms:
            return by_score
        return self.regression.transposed_times(by_score)

    @cached_property
    def _likelihood(self) -> Likelihood:
        return self.regression.likelihood if self.n_terms else Likelihood(self.rankings)
