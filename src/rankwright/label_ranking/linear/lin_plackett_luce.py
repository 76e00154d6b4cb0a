"""This module implements Lin-PL (Cheng, Dembczyński and Hüllermeier 2010)."""

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.optimiser import Evaluation, Objective
from rankwright.label_ranking.linear.utilities import LinearRanker
from rankwright.rankings.data import Rankings


class LinearPlackettLuce(LinearRanker):
    """Fits linear utilities f by the Plackett-Luce likelihood. Label j has the worth exp(fⱼ(x))."""

    @staticmethod
    def objective(design: Array, rankings: Rankings) -> Objective:
        spelled_out = rankings.spelled_out()
        likelihood = Likelihood(spelled_out.by_entry())
        cells = spelled_out.owners * spelled_out.n_items + spelled_out.listed

        def log_likelihood(coefficients: Array) -> Evaluation:
            utilities = design @ coefficients
            by_entry = likelihood(utilities.take(cells))
            by_utility = np.bincount(cells, by_entry.gradient, utilities.size)
            return Evaluation(by_entry.value, design.T @ by_utility.reshape(utilities.shape))

        return log_likelihood
