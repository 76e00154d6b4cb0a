"""This module implements Cohen classification (Kamishima and Akaho 2007, Sect. 3.1)."""

import numpy as np

from rankwright.arrays import Array
from rankwright.ordering.naive_bayes import LogCounts, PairClassification, log_chance


class CohenClassification(PairClassification):
    """CC finds the order that maximises the sum of Pr[a ≻ b] over its pairs (Eq. 2).

    `search` is "greedy" or "exhaustive". Numeric attributes are cut into `n_bins` bins.
    """

    def _preferences(self, log_counts: LogCounts) -> Array:
        return np.asarray(np.exp(log_chance(self._log_odds(log_counts))))
