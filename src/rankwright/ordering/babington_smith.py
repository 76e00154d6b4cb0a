"""This module implements Babington Smith classification (Kamishima and Akaho 2007, Sect. 3.2)."""

from rankwright.arrays import Array
from rankwright.ordering.naive_bayes import LogCounts, PairClassification, log_chance


class BabingtonSmithClassification(PairClassification):
    """BSC finds the order that maximises the product of Pr[a ≻ b] over its pairs (Eq. 3).

    `search` is "greedy" or "exhaustive". Numeric attributes are cut into `n_bins` bins.
    """

    def _preferences(self, log_counts: LogCounts) -> Array:
        return log_chance(self._log_odds(log_counts))
