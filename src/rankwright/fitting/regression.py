"""This module holds a regression in which covariates change the items' scores in each ranking.

    score of item j in ranking r = Σₜ features[r, t] · B[t, j] + varying[r and j] · γ

The first feature is 1, so the first row of B holds the items' baseline scores. Without any feature
there is no B, and the model is a plain conditional logit on the varying columns.

An *entry* is one item in one ranking. A *unit* is a respondent or a prompt, and its `copies` are
the people who gave those same answers.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, slices
from rankwright.fitting.blocks import Block
from rankwright.fitting.covariance import (
    Covariance,
    Support,
    clustered,
    gradient_variance_under_model,
    incidence_of,
    sandwich,
    weighted_gram,
)
from rankwright.fitting.estimation import LinearFit, group_means
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.optimiser import Evaluation
from rankwright.fitting.stages import worths_of
from rankwright.rankings.clustering import Clustering
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units, head_counts


class Regression:
    """Calling this gives the log-likelihood of the coefficients: B row by row, and then γ.

    A *target* is something that the features act on. Here it is an item.

    Args:
        rankings: The rankings, with every compared item listed, as `spelled_out` gives them.
        features: One row for each ranking and one column for each term, starting with ones.
        varying: One row for each entry. Its columns have one effect for all items.
    """

    def __init__(self, rankings: Rankings, features: Array, varying: Array) -> None:
        self.rankings = rankings
        self.features = features
        self.varying = varying
        self.likelihood = Likelihood(rankings.by_entry())
        self.n_by_target = features.shape[1] * self.n_targets
        self.size = self.n_by_target + varying.shape[1]

    @property
    def n_targets(self) -> int:
        return self.rankings.n_items

    @property
    def targets(self) -> Any:
        """A sparse matrix of how much of each target (a column) each entry (a row) has."""
        return sparse.eye_array(self.n_targets, format="csr")[self.rankings.listed]

    @property
    def is_fully_crossed(self) -> bool:
        """Whether the design is sure to compare every target under every feature."""
        return bool(np.all(self.rankings.lengths == self.rankings.n_items))

    @cached_property
    def incidence(self) -> Any:
        """A sparse matrix that is 1 where a ranking (a row) bears on a target (a column)."""
        return incidence_of(self.rankings)

    @cached_property
    def _design(self) -> Any:
        """The sparse design matrix, with a row for each entry."""
        n_entries, n_varying = self.varying.shape
        n_terms = self.features.shape[1]
        width = n_terms + n_varying
        values = np.empty((n_entries, width))
        columns = np.empty((n_entries, width), dtype=np.int32)
        owners = self.rankings.owners
        first_of_term = self.rankings.n_items * np.arange(n_terms)
        for chunk in slices(n_entries, width):
            values[chunk, :n_terms] = self.features[owners[chunk]]
            columns[chunk, :n_terms] = self.rankings.listed[chunk, None] + first_of_term
        values[:, n_terms:] = self.varying
        columns[:, n_terms:] = np.arange(self.n_by_target, self.size)
        starts = np.arange(n_entries + 1, dtype=np.int32) * width
        return sparse.csr_array((values.ravel(), columns.ravel(), starts), (n_entries, self.size))

    @cached_property
    def clustering(self) -> Clustering:
        return Clustering.of(self.rankings)

    def utilities(self, coefficients: Array) -> Array:
        """Return the utility of each entry."""
        # Without features the design is dense, and much faster as a dense matrix.
        return np.asarray((self._design if self.n_by_target else self.varying) @ coefficients)

    def transposed_times(self, by_entry: Array) -> Array:
        """Return the transposed design matrix times the values of the entries."""
        return np.asarray((self._design if self.n_by_target else self.varying).T @ by_entry)

    def times_design(self, by_entry: Any) -> Any:
        """Return a sparse matrix with a column for each entry, times the design matrix."""
        return by_entry @ self._design

    def flat(self, groups: Array) -> Array:
        """Return the projection on each term's mean over linked items, which no ranking fixes."""
        by_item = np.kron(np.eye(self.features.shape[1]), group_means(groups))
        return np.pad(by_item, (0, self.varying.shape[1]))

    def __call__(self, coefficients: Array) -> Evaluation:
        by_entry = self.likelihood(self.utilities(coefficients))
        return Evaluation(by_entry.value, self.transposed_times(by_entry.gradient))

    def information(self, coefficients: Array, factors: Array | None = None) -> Array:
        """Return minus the Hessian. `factors` multiply the rankings' weights."""
        n_items = self.rankings.n_items
        n_terms = self.features.shape[1]
        by_pair = np.zeros((n_items * (n_items + 1) // 2, n_terms**2))
        curved_varying = np.zeros((len(self.varying) + 1, self.varying.shape[1]))
        for block, entries, curvature in self._curvatures(coefficients, factors):
            items = self.rankings.listed[entries]
            if n_terms:
                _add_by_pair(by_pair, curvature, items, self.features[block.rows])
            # No entry occurs twice in a block, so += is safe. The last row collects the padding.
            curved_varying[block.items.T] += curvature @ self.varying[entries]

        total = np.empty((self.size, self.size))
        item = np.arange(n_items)
        blocks = by_pair[_pair_number(item[:, None], item)]
        blocks = blocks.reshape(n_items, n_items, n_terms, n_terms).transpose(2, 0, 3, 1)
        by_item = slice(self.n_by_target)
        total[by_item, by_item] = blocks.reshape(self.n_by_target, self.n_by_target)
        with_varying = self.transposed_times(curved_varying[:-1])
        total[:, self.n_by_target :] = with_varying
        total[self.n_by_target :, :] = with_varying.T
        return total

    def _curvatures(
        self, coefficients: Array, factors: Array | None
    ) -> Iterator[tuple[Block, Array, Array]]:
        """Yield each block of rankings, its entries, and each ranking's information matrix."""
        for block, stages in self.likelihood.walk(worths_of(self.utilities(coefficients))):
            weights = block.weights if factors is None else block.weights * factors[block.rows]
            # Padding has a negligible worth, so it can be assigned to any real entry.
            entries = np.minimum(block.items.T, len(self.varying) - 1)
            yield block, entries, stages.information() * weights[:, None, None]

    def entry_gradients(self, entry_scores: Array) -> Any:
        """Return the unweighted gradient of each ranking (a row) by each entry's utility."""
        return self.likelihood.gradients(entry_scores).listed

    def leverages(self, terms: Array, units: Units) -> Array:
        """Return the share of each unit's variation that the effects of these features absorb."""
        features = self.features[:, terms]
        weights = self.rankings.weights
        inverse = np.linalg.pinv(features.T * weights @ features, hermitian=True)
        hat_values = units.summing(weights) @ ((features @ inverse) * features).sum(axis=1)
        leverages: Array = hat_values / self.share_seen(units)
        return leverages

    def share_seen(self, units: Units) -> float:
        """Return the share of the targets that a typical unit says something about."""
        return (self._mean_targets_seen(units) - 1) / (self.n_targets - 1)

    def _mean_targets_seen(self, units: Units) -> float:
        seen = units.summing(np.ones(len(self.rankings))) @ self.incidence
        return float(np.average(np.diff(seen.indptr), weights=units.copies))

    def covariance(self, fit: LinearFit) -> Covariance:
        entry_scores = self.utilities(fit.coefficients)
        under_model = gradient_variance_under_model(
            lambda factors: self.information(fit.coefficients, factors), self.rankings, entry_scores
        )
        by_ranking = self.entry_gradients(entry_scores)
        every_term = np.arange(self.features.shape[1])

        def among(units: Units) -> Covariance:
            gradients = self.times_design(units.summing(self.rankings.weights) @ by_ranking)
            measured = weighted_gram(gradients, units.copies)
            leverage = np.average(self.leverages(every_term, units), weights=units.copies)
            support = self._support(units)
            return sandwich(fit.inverse, fit.penalty, under_model, measured, support, leverage)

        return clustered(self.clustering, among)

    def _support(self, units: Units) -> Support:
        """Count the units behind each coefficient, weighted by their least-squares influence."""
        counts = head_counts(self.rankings)
        incidence = self.incidence
        inverse = np.linalg.pinv(self.features.T * counts @ self.features, hermitian=True)
        parts = [
            Support.of(units, counts, incidence, (self.features @ row) ** 2) for row in inverse
        ]
        every_ranking = sparse.csr_array(np.ones((len(self.rankings), 1)))
        owners = self.rankings.owners
        for values in self.varying.T:
            means = np.bincount(owners, values) / self.rankings.lengths
            spread = np.bincount(owners, (values - means[owners]) ** 2)
            parts.append(Support.of(units, counts, every_ranking, spread))
        people = np.concatenate([part.people for part in parts])
        return Support(people, np.concatenate([part.rankings_each for part in parts]))


def _pair_number(first: Array, second: Array) -> Array:
    """Number the unordered pairs of items, an item with itself included."""
    high = np.maximum(first, second).astype(np.int64)
    numbers: Array = high * (high + 1) // 2 + np.minimum(first, second)
    return numbers


def _add_by_pair(total: Array, curvature: Array, items: Array, features: Array) -> None:
    """Add, for each pair of items, Σ over rankings of the pair's curvature × x xᵀ.

    Args:
        total: One row for each pair and one column for each pair of terms. It is changed in place.
        curvature: Each ranking's information matrix, by place.
        items: The item at each place of each ranking.
        features: One row for each ranking.
    """
    upper, lower = np.triu_indices(items.shape[1])
    values = curvature[:, upper, lower]
    pairs = _pair_number(items[:, upper], items[:, lower])
    starts = np.arange(len(items) + 1) * len(upper)
    by_ranking = sparse.csr_array((values.ravel(), pairs.ravel(), starts), (len(items), len(total)))
    mostly_filled = 16 * len(upper) > len(total)
    for chunk in slices(len(items), total.shape[1], 8_000_000):
        products = features[chunk, :, None] * features[chunk, None, :]
        part = by_ranking[chunk].toarray() if mostly_filled else by_ranking[chunk]
        total += part.T @ products.reshape(len(products), -1)
