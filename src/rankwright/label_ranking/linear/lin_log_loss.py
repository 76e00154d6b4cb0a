"""This module implements Lin-LL (Dekel, Manning and Singer 2003)."""

import numpy as np

from rankwright.arrays import Array, slices
from rankwright.fitting.optimiser import Evaluation, Objective
from rankwright.label_ranking.base import ranks_table
from rankwright.label_ranking.linear.utilities import LinearRanker
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import label_contrasts, pair_signs

# Working arrays of this many numbers stay in the processor's cache.
CELLS_AT_ONCE = 15_000


class LinearLogLoss(LinearRanker):
    """Fits linear utilities f by minimising a logistic loss on pairs of labels.

    A ranking's loss is the mean, over its pairs a ≻ b, of log(1 + exp(f_b(x) − f_a(x))).
    """

    @staticmethod
    def objective(design: Array, rankings: Rankings) -> Objective:
        signs = pair_signs(ranks_table(rankings))
        ordered = np.abs(signs)
        pair_weights = ordered * (rankings.weights / ordered.sum(axis=1))[:, None]
        signed_weights = signs * pair_weights
        contrasts = label_contrasts(rankings.n_items)

        def minus_loss(coefficients: Array) -> Evaluation:
            value = 0.0
            gradient = np.zeros_like(coefficients)
            by_pair = coefficients @ contrasts.T
            for rows in slices(len(design), len(contrasts), CELLS_AT_ONCE):
                odds_wrong = np.exp(np.minimum(-signs[rows] * (design[rows] @ by_pair), 700))
                odds_either = odds_wrong + 1
                value -= np.vdot(pair_weights[rows], np.log(odds_either))
                by_gap = signed_weights[rows] * odds_wrong / odds_either
                gradient += design[rows].T @ by_gap @ contrasts
            return Evaluation(float(value), gradient)

        return minus_loss
