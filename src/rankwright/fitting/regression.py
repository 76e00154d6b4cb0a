"""Scores that differ from ranking to ranking.

    score of item j in ranking r = Σₜ features[r, t] · B[t, j] + varying[r and j] · γ

The first feature is 1, so B's first row is the items' baseline. The coefficients are B, row by
row, and then γ. Products have no features, and so no B.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, slices
from rankwright.fitting.covariance import (
    Covariance,
    Support,
    incidence_of,
    model_filling,
    sandwich,
    weighted_gram,
)
from rankwright.fitting.estimation import LinearFit, group_means
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.optimiser import Evaluation
from rankwright.fitting.stages import worths_of
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units, head_counts


class Regression:
    """The log-likelihood as a function of the coefficients.

    Args:
        rankings: With every compared item listed, as by `spelled_out`.
        features: Ranking × term, starting with a column of ones.
        varying: Entry × term.
    """

    def __init__(self, rankings: Rankings, features: Array, varying: Array) -> None:
        self.rankings = rankings
        self.features = features
        self.varying = varying
        self.likelihood = Likelihood(rankings.by_entry())
        self.n_by_item = features.shape[1] * rankings.n_items
        self.size = self.n_by_item + varying.shape[1]

    @cached_property
    def design(self) -> Any:
        """Sparse entry × coefficient."""
        n_entries, n_varying = self.varying.shape
        n_terms = self.features.shape[1]
        width = n_terms + n_varying
        values = np.empty((n_entries, width))
        columns = np.empty((n_entries, width), dtype=np.int32)
        owners = self.rankings.owners
        first_of_term = self.rankings.n_items * np.arange(n_terms)
        for run in slices(n_entries, width):
            values[run, :n_terms] = self.features[owners[run]]
            columns[run, :n_terms] = self.rankings.listed[run, None] + first_of_term
        values[:, n_terms:] = self.varying
        columns[:, n_terms:] = np.arange(self.n_by_item, self.size)
        starts = np.arange(n_entries + 1, dtype=np.int32) * width
        return sparse.csr_array((values.ravel(), columns.ravel(), starts), (n_entries, self.size))

    @cached_property
    def units(self) -> Units:
        return Units.of(self.rankings)

    def utilities(self, coefficients: Array) -> Array:
        """Of each entry. Products' design is dense, and much faster as that."""
        return np.asarray((self.design if self.n_by_item else self.varying) @ coefficients)

    def transposed_times(self, by_entry: Array) -> Array:
        return np.asarray((self.design if self.n_by_item else self.varying).T @ by_entry)

    def flat(self, groups: Array) -> Array:
        """The projection on what no ranking can determine: each term's mean over a group."""
        by_item = np.kron(np.eye(self.features.shape[1]), group_means(groups))
        return np.pad(by_item, (0, self.varying.shape[1]))

    def __call__(self, coefficients: Array) -> Evaluation:
        by_entry = self.likelihood(self.utilities(coefficients))
        return Evaluation(by_entry.value, self.transposed_times(by_entry.gradient))

    def information(self, coefficients: Array, factors: Array | None = None) -> Array:
        """Minus the Hessian. `factors` multiply the rankings' weights."""
        n_items = self.rankings.n_items
        n_terms = self.features.shape[1]
        by_pair = np.zeros((n_items * (n_items + 1) // 2, n_terms**2))
        curved_varying = np.zeros((len(self.varying) + 1, self.varying.shape[1]))
        for block, stages in self.likelihood.walk(worths_of(self.utilities(coefficients))):
            weights = block.weights if factors is None else block.weights * factors[block.rows]
            curvature = stages.information() * weights[:, None, None]
            # Padding has no worth to speak of, so it can be booked to any real entry.
            entries = np.minimum(block.items.T, len(self.varying) - 1)
            items = self.rankings.listed[entries]
            if n_terms:
                _add_by_pair(by_pair, curvature, items, self.features[block.rows])
            # An entry stands once in a block. The last row takes the padding.
            curved_varying[block.items.T] += curvature @ self.varying[entries]

        total = np.empty((self.size, self.size))
        item = np.arange(n_items)
        blocks = by_pair[_pair_number(item[:, None], item)]
        blocks = blocks.reshape(n_items, n_items, n_terms, n_terms).transpose(2, 0, 3, 1)
        by_item = slice(self.n_by_item)
        total[by_item, by_item] = blocks.reshape(self.n_by_item, self.n_by_item)
        with_varying = self.transposed_times(curved_varying[:-1])
        total[:, self.n_by_item :] = with_varying
        total[self.n_by_item :, :] = with_varying.T
        return total

    def entry_gradients(self, entry_scores: Array) -> Any:
        """Sparse unit × entry: the weighted gradient of one copy of each unit."""
        by_ranking = self.likelihood.gradients(entry_scores).listed
        return self.units.summing(self.rankings.weights) @ by_ranking

    def leverages(self, terms: Array) -> Array:
        """The share of each unit's variation that effects of these terms on the items absorb."""
        features = self.features[:, terms]
        weights = self.rankings.weights
        inverse = np.linalg.pinv(features.T * weights @ features, hermitian=True)
        hat_values = self.units.summing(weights) @ ((features @ inverse) * features).sum(axis=1)
        leverages: Array = hat_values / self._share_seen
        return leverages

    @cached_property
    def _share_seen(self) -> float:
        """The share of the items' scores that a typical unit says something about."""
        seen = self.units.summing(np.ones(len(self.rankings))) @ incidence_of(self.rankings)
        n_seen = np.average(np.diff(seen.indptr), weights=self.units.copies)
        return float((n_seen - 1) / (self.rankings.n_items - 1))

    def covariance(self, fit: LinearFit) -> Covariance:
        entry_scores = self.utilities(fit.coefficients)
        under_model = model_filling(
            lambda factors: self.information(fit.coefficients, factors), self.rankings, entry_scores
        )
        filling = weighted_gram(self.entry_gradients(entry_scores) @ self.design, self.units.copies)
        every_term = np.arange(self.features.shape[1])
        leverage = np.average(self.leverages(every_term), weights=self.units.copies)
        return sandwich(fit.inverse, fit.penalty, under_model, filling, self._support(), leverage)

    def _support(self) -> Support:
        """A ranking bears on a term as it would in least squares."""
        counts = head_counts(self.rankings)
        incidence = incidence_of(self.rankings)
        inverse = np.linalg.pinv(self.features.T * counts @ self.features, hermitian=True)
        parts = [
            Support.of(self.units, counts, incidence, (self.features @ row) ** 2) for row in inverse
        ]
        every_ranking = sparse.csr_array(np.ones((len(self.rankings), 1)))
        owners = self.rankings.owners
        for values in self.varying.T:
            means = np.bincount(owners, values) / self.rankings.lengths
            spread = np.bincount(owners, (values - means[owners]) ** 2)
            parts.append(Support.of(self.units, counts, every_ranking, spread))
        people = np.concatenate([part.people for part in parts])
        return Support(people, np.concatenate([part.depth for part in parts]))


def _pair_number(first: Array, second: Array) -> Array:
    """Numbers the unordered pairs of items, an item with itself included."""
    high = np.maximum(first, second).astype(np.int64)
    numbers: Array = high * (high + 1) // 2 + np.minimum(first, second)
    return numbers


def _add_by_pair(total: Array, curvature: Array, items: Array, features: Array) -> None:
    """Add, for each pair of items, Σ over rankings of the pair's curvature × x xᵀ.

    Args:
        total: Pair × term², changed in place.
        curvature: Ranking × place × place.
        items: Ranking × place.
        features: Ranking × term.
    """
    upper, lower = np.triu_indices(items.shape[1])
    values = curvature[:, upper, lower]
    pairs = _pair_number(items[:, upper], items[:, lower])
    starts = np.arange(len(items) + 1) * len(upper)
    by_ranking = sparse.csr_array((values.ravel(), pairs.ravel(), starts), (len(items), len(total)))
    mostly_filled = 16 * len(upper) > len(total)
    for run in slices(len(items), total.shape[1], 8_000_000):
        products = features[run, :, None] * features[run, None, :]
        part = by_ranking[run].toarray() if mostly_filled else by_ranking[run]
        total += part.T @ products.reshape(len(products), -1)
