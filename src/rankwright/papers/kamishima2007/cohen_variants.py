"""These variants of CC implement the readings that the verdicts do not use."""

import numpy as np

from rankwright.arrays import Array
from rankwright.ordering.cohen import CohenClassification
from rankwright.ordering.naive_bayes import LogCounts


class UnnormalisedCC(CohenClassification):
    """Uses the prior times the likelihoods as a preference, without normalising it."""

    def _preferences(self, log_counts: LogCounts) -> Array:
        of_items = log_counts.of_items
        log_prior = of_items - np.logaddexp(of_items, of_items.transpose(0, 2, 1))
        log_product = log_prior + log_counts.of_attributes
        log_product[:, np.eye(log_product.shape[1], dtype=bool)] = -np.inf
        # A factor common to all pairs changes no order, and keeps the sums from underflowing.
        return np.asarray(np.exp(log_product - log_product.max(axis=(1, 2), keepdims=True)))


class FlatPriorCC(CohenClassification):
    """Takes both orders of two objects as equally likely before their attributes are seen."""

    def _log_odds(self, log_counts: LogCounts) -> Array:
        return super()._log_odds(log_counts._replace(of_items=np.zeros(1)))


class LaplaceCC(CohenClassification):
    """Adds 1 to the count of each pair of levels, as the usual naive Bayes classifier does."""

    def _smoothings(self, sizes: Array) -> list[float]:
        return [0.5, *np.ones(len(sizes))]
