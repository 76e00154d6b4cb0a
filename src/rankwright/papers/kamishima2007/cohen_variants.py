"""CC under the readings that the verdicts do not use."""

import numpy as np

from rankwright.arrays import Array
from rankwright.ordering.cohen import CohenClassification
from rankwright.ordering.naive_bayes import LogCounts


class UnnormalisedCC(CohenClassification):
    """The prior times the likelihoods, as they stand."""

    def _preferences(self, log_counts: LogCounts) -> Array:
        of_items = log_counts.of_items
        log_prior = of_items - np.logaddexp(of_items, of_items.transpose(0, 2, 1))
        log_product = log_prior + log_counts.of_attributes
        log_product[:, np.eye(log_product.shape[1], dtype=bool)] = -np.inf
        # A factor common to all pairs changes no order, and keeps the sums from rounding away.
        return np.asarray(np.exp(log_product - log_product.max(axis=(1, 2), keepdims=True)))


class FlatPriorCC(CohenClassification):
    """Either order of two objects is as likely, until their attributes are seen."""

    def _log_odds(self, log_counts: LogCounts) -> Array:
        return super()._log_odds(log_counts._replace(of_items=np.zeros(1)))


class LaplaceCC(CohenClassification):
    """Each count of two levels starts from 1, as in the usual naive Bayes classifier."""

    def _smoothings(self, sizes: Array) -> list[float]:
        return [0.5, *np.ones(len(sizes))]
