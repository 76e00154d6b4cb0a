"""The uncertainty of a fit, whether or not its model holds.

With H the information, the sandwich H⁻¹ (Σ g gᵀ) H⁻¹ over respondents' gradients g needs no model.
But it is rough where few respondents bear on an estimate, and blind where one does. So it is
widened by Student's t, and never falls below the error that the model itself implies.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, stdtrit

from rankwright.arrays import Array, slices
from rankwright.fitting.estimation import ScoreFit, group_means, invert
from rankwright.fitting.likelihood import Likelihood, RankingGradients
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units, head_counts

Z_95 = 1.959964
# One ranking can hold little more variance than the model allows, which is worth this many degrees
# of freedom. With k rankings from each person their tastes can outweigh it, so it fades as 1 / k².
DEGREES_FROM_THE_MODEL = 10


@dataclass(frozen=True)
class Covariance:
    """The covariance of some estimates. Each variance is the larger by `floor` and by `robust`.

    Attributes:
        model: What the covariance would be if the model held.
        floor: The same, but allowing for the taste of a person who alone bears on an estimate.
        robust: The sandwich estimate, widened by Student's t.
    """

    model: Array
    floor: Array
    robust: Array

    @classmethod
    def of(cls, matrix: Array) -> Covariance:
        """Return a covariance of which there is only one estimate."""
        return cls(matrix, matrix, matrix)

    @property
    def errors(self) -> Array:
        """The standard error of each estimate. The estimate ± 1.96 errors is a 95% interval."""
        return _root(np.maximum(self.floor.diagonal(), self.robust.diagonal()))

    @property
    def model_errors(self) -> Array:
        return _root(self.model.diagonal())

    def gap_errors(self, first: Array, second: Array) -> Array:
        """Return the standard error of each `first` estimate minus its `second`, by number."""
        variances = [
            matrix[first, first] + matrix[second, second] - 2 * matrix[first, second]
            for matrix in (self.floor, self.robust)
        ]
        return _root(np.maximum(*variances))

    def transformed(self, matrix: Any) -> Covariance:
        """Return the covariance of a dense or sparse matrix times the estimates."""
        return self._each(lambda covariance: matrix @ covariance @ matrix.T)

    def take(self, rows: Array) -> Covariance:
        """Return the covariance of only the estimates with these numbers."""
        return self._each(lambda covariance: covariance[np.ix_(rows, rows)])

    def times(self, factor: float) -> Covariance:
        return self._each(lambda covariance: factor * covariance)

    def matrix(self) -> Array:
        """Return one matrix with the model's correlations, and `errors` squared on its diagonal."""
        return _scaled(self.floor, self.errors / np.maximum(_root(self.floor.diagonal()), 1e-300))

    def _each(self, change: Callable[[Array], Array]) -> Covariance:
        return Covariance(change(self.model), change(self.floor), change(self.robust))


def _root(variances: Array) -> Array:
    roots: Array = np.sqrt(variances.clip(0))
    return roots


def _scaled(covariance: Array, factors: Array) -> Array:
    scaled: Array = covariance * factors * factors[:, None]
    return scaled


def widening(degrees: Array | float) -> Array:
    """How much wider Student's 95% interval is than the normal one."""
    return np.asarray(stdtrit(degrees, 0.975) / Z_95)


class Support(NamedTuple):
    """For each estimate: how many people bear on it in effect, and with how many rankings each."""

    people: Array
    depth: Array

    @classmethod
    def of(cls, units: Units, counts: Array, incidence: Any, pull: Array | float = 1.0) -> Support:
        """From each person's share b of the evidence, the people are (Σb)² / Σb².

        Args:
            units: Who gave the rankings.
            counts: How often each ranking was given.
            incidence: Sparse ranking × estimate, 1 where the ranking bears on the estimate.
            pull: How strongly each ranking bears on them.
        """

        def mean_and_total(by_unit: Any) -> tuple[Array, Array]:
            total = np.maximum(units.copies @ by_unit, 1e-300)
            return np.maximum(units.copies @ by_unit**2 / total, 1e-300), total

        typical_share, total = mean_and_total(units.summing(counts * pull) @ incidence)
        depth, _ = mean_and_total(units.summing(counts) @ incidence)
        return cls(np.maximum(total / typical_share, 1), np.maximum(depth, 1))

    @property
    def degrees(self) -> Array:
        """Of freedom, of a variance measured among these people."""
        return np.asarray(np.maximum(self.people - 1 + DEGREES_FROM_THE_MODEL / self.depth**2, 1))


def incidence_of(rankings: Rankings) -> Any:
    """Sparse ranking × item, 1 where the item is compared. Top-k rankings share one column."""
    if rankings.unranked == "below":
        return sparse.csr_array(np.ones((len(rankings), 1)))
    parts = (np.ones(len(rankings.listed)), rankings.listed, rankings.offsets)
    return sparse.csr_array(parts, shape=rankings.shape, copy=True)


def sandwich(
    inverse: Array,
    penalty: float,
    model_filling: Array | None,
    filling: Array,
    support: Support,
    leverage: Array | float = 0.0,
) -> Covariance:
    """The covariance of a fit.

    Args:
        inverse: Of the penalised information.
        penalty: The precision of the prior, which counts as evidence in both fillings.
        model_filling: The variance of the gradient under the model; None if it is the information.
        filling: Σ g gᵀ over the respondents.
        support: Of each estimate.
        leverage: The share of each respondent's variation that the fit has absorbed, if known to
            be more than 1 / people.
    """
    model = model_covariance(inverse, penalty, model_filling)
    absorbed = np.maximum(leverage, 1 / support.people)
    seen_by_several = support.people > 1.001
    unbiased = (1 - np.minimum(absorbed, 0.8) * seen_by_several) ** -0.5
    # The prior's part is exact, so it is not widened.
    measured = _scaled(inverse @ filling @ inverse, unbiased)
    widened = _scaled(measured, np.where(seen_by_several, widening(support.degrees), 1))
    robust = widened + penalty * inverse @ inverse if penalty else widened
    floor = _scaled(model, _root(_lone_design_effects(model, measured, support)))
    return Covariance(model, floor, robust)


def model_covariance(inverse: Array, penalty: float, filling: Array | None) -> Array:
    """The covariance if the model holds; the arguments are those of `sandwich`."""
    if filling is None:
        return inverse
    return np.asarray(inverse @ (filling + penalty * np.eye(len(inverse))) @ inverse)


def _lone_design_effects(model: Array, measured: Array, support: Support) -> Array:
    """Where about one person bears on an estimate, tastes are taken to vary as they do elsewhere.

    The excess over the model's variance grows in step with the rankings that a person gives.
    """
    lone = support.people < 2
    known = ~lone & (model.diagonal() > 0)
    if not known.any():
        return np.ones(len(model))
    excess = measured.diagonal()[known] / model.diagonal()[known] - 1
    per_ranking = np.average(excess / support.depth[known], weights=support.people[known])
    return np.asarray(1 + lone * max(per_ranking, 0) * support.depth)


def model_filling(
    information: Callable[[Array], Array], rankings: Rankings, entry_scores: Array
) -> Array | None:
    """The variance of the gradient if the model holds, or None if that is just the information.

    Args:
        information: The information with each ranking's weight multiplied by a factor.
        rankings: Sampling weights enter the variance squared, and draws lessen it.
        entry_scores: The fitted score at each entry.
    """
    factors = rankings.weights.copy()
    if rankings.weight_kind == "frequency":
        factors[:] = 1
    if rankings.drawn.any():
        factors[rankings.compared == 2] *= _dispersion_of_pairs(rankings, entry_scores)
    return None if (factors == 1).all() else information(factors)


def _dispersion_of_pairs(rankings: Rankings, entry_scores: Array) -> Array:
    pairs = np.flatnonzero((rankings.lengths == 2) & (rankings.compared == 2))
    first = rankings.offsets[pairs]
    chances = expit(entry_scores[first] - entry_scores[first + 1])
    weights = rankings.weights[pairs]
    variance = weights @ (chances * (1 - chances))
    return dispersion_with_draws(variance, weights @ rankings.drawn[pairs])


def dispersion_with_draws(variance: Array, draws: Array) -> Array:
    """The share of Σ p(1 − p) that is left as variance when so many results are ½, not 0 or 1."""
    # Two more decided pairs keep a handful of draws from wiping out the variance.
    return np.asarray(np.maximum(1 - draws / 4 / (variance + 0.5), 0.1))


def weighted_gram(rows: Any, weights: Array) -> Array:
    """Σ weight × r rᵀ over the rows r of a sparse matrix."""
    n_rows, size = rows.shape
    if rows.nnz < 0.05 * n_rows * size:
        return np.asarray((rows.T @ (sparse.diags_array(weights) @ rows)).toarray())
    total = np.zeros((size, size))
    for run in slices(n_rows, size):
        part = rows[run].toarray() * np.sqrt(weights[run, None])
        total += part.T @ part
    return total


def respondent_filling(gradients: RankingGradients, weights: Array, units: Units) -> Array:
    """Σ g gᵀ over the respondents, g being the weighted sum of one's rankings' gradients."""
    summing = units.summing(weights)
    listed = summing @ gradients.listed
    filling = weighted_gram(listed, units.copies)
    if gradients.exposure.any():
        exposure = summing @ gradients.exposure
        across = listed.T @ (units.copies * exposure)
        alone = units.copies @ exposure**2
        mixed = np.outer(across - alone / 2 * gradients.worths, gradients.worths)
        filling -= mixed + mixed.T
    return filling


def covariance_of_scores(rankings: Rankings, fit: ScoreFit) -> Covariance:
    """Of the scores as they are centred."""
    likelihood = Likelihood(rankings)
    rankings = likelihood.rankings
    units = Units.of(rankings)
    inverse = invert(likelihood.information(fit.scores), fit.penalty, group_means(fit.groups))
    under_model = model_filling(
        lambda factors: likelihood.information(fit.scores, factors),
        rankings,
        fit.scores[rankings.listed],
    )
    filling = respondent_filling(likelihood.gradients(fit.scores), rankings.weights, units)
    support = Support.of(units, head_counts(rankings), incidence_of(rankings))
    for_each_item = Support(*(np.broadcast_to(part, rankings.n_items) for part in support))
    return sandwich(inverse, fit.penalty, under_model, filling, for_each_item)
