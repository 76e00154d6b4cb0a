"""This module estimates the covariance of a fit, whether or not its model holds.

Let H be the information and g each respondent's gradient. The sandwich estimate H⁻¹ (Σ g gᵀ) H⁻¹
does not rely on the model. But it is noisy if few respondents bear on an estimate, and useless if
only one does. So it is widened by Student's t, and is never allowed below the error that the model
itself implies. If the rankings have prompts, `clustered` measures it among those too.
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
from rankwright.rankings.clustering import Clustering, joint_covariance
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Units, head_counts

Z_95 = 1.959964
# One ranking cannot vary much more than the model allows, so the model acts as a prior on the
# variance, worth this many degrees of freedom. With k rankings from each person, tastes can add
# more variance, so the prior fades as 1 / k².
DEGREES_FROM_THE_MODEL = 10


@dataclass(frozen=True)
class Covariance:
    """This holds three estimates of a covariance. Errors use the larger of `floor` and `robust`.

    Attributes:
        model: What the covariance would be if the model held.
        floor: The model's covariance, enlarged for any estimate that rests on one person's taste.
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
        """Return the standard error of each gap between the estimates at two arrays of indexes."""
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
    """Return how many times wider Student's 95% interval is than the normal one."""
    return np.asarray(stdtrit(degrees, 0.975) / Z_95)


class Support(NamedTuple):
    """This says how much data stands behind each estimate.

    Attributes:
        people: The effective number of people who bear on each estimate.
        rankings_each: How many rankings each of them typically contributes to it.
    """

    people: Array
    rankings_each: Array

    @classmethod
    def of(
        cls, units: Units, counts: Array, incidence: Any, influence: Array | float = 1.0
    ) -> Support:
        """Count the effective people as (Σb)² / Σb², where b is each one's part of the evidence.

        Args:
            units: The independent sampling units, normally the respondents. With frequency weights,
                a unit's `copies` says how many people gave its answers, and each of them counts.
            counts: How often each ranking was given.
            incidence: A sparse matrix that is 1 where a ranking (a row) bears on an estimate.
            influence: How strongly each ranking bears on the estimates.
        """

        def mean_and_total(by_unit: Any) -> tuple[Array, Array]:
            total = np.maximum(units.copies @ by_unit, 1e-300)
            return np.maximum(units.copies @ by_unit**2 / total, 1e-300), total

        typical_size, total = mean_and_total(units.summing(counts * influence) @ incidence)
        rankings_each, _ = mean_and_total(units.summing(counts) @ incidence)
        return cls(np.maximum(total / typical_size, 1), np.maximum(rankings_each, 1))

    @property
    def degrees(self) -> Array:
        """The degrees of freedom of a variance that is measured among these people."""
        return np.asarray(
            np.maximum(self.people - 1 + DEGREES_FROM_THE_MODEL / self.rankings_each**2, 1)
        )


def incidence_of(rankings: Rankings) -> Any:
    """Return a sparse matrix that is 1 where a ranking (a row) compares an item (a column).

    Top-k rankings compare every item, so one column then stands for all the items.
    """
    if rankings.unranked == "below":
        return sparse.csr_array(np.ones((len(rankings), 1)))
    parts = (np.ones(len(rankings.listed)), rankings.listed, rankings.offsets)
    return sparse.csr_array(parts, shape=rankings.shape, copy=True)


def sandwich(
    inverse: Array,
    penalty: float,
    model_variance: Array | None,
    measured_variance: Array,
    support: Support,
    leverage: Array | float = 0.0,
) -> Covariance:
    """Return the covariance of a fit.

    Args:
        inverse: The inverse of the penalised information.
        penalty: The precision of the prior. It is added to each of the next two variances, as if it
            were evidence.
        model_variance: The variance of the gradient if the model holds, or None if that is just the
            information.
        measured_variance: The sum Σ g gᵀ over the respondents.
        support: How many people stand behind each estimate.
        leverage: The share of each respondent's variation that the fit has absorbed, if that is
            known to be more than 1 / people.
    """
    model = model_covariance(inverse, penalty, model_variance)
    absorbed = np.maximum(leverage, 1 / support.people)
    seen_by_several = support.people > 1.001
    # This undoes the leverage, as in HC2. The cap keeps it finite if one person dominates.
    correction = (1 - np.minimum(absorbed, 0.8) * seen_by_several) ** -0.5
    # The prior's part is exact, so it is not widened.
    measured = _scaled(inverse @ measured_variance @ inverse, correction)
    widened = _scaled(measured, np.where(seen_by_several, widening(support.degrees), 1))
    robust = widened + penalty * inverse @ inverse if penalty else widened
    floor = _scaled(model, _root(_lone_design_effects(model, measured, support)))
    return Covariance(model, floor, robust)


def clustered(clustering: Clustering, among: Callable[[Units], Covariance]) -> Covariance:
    """Return the covariance that allows for respondents and prompts, given that `among` units."""
    parts = [among(units) for units in clustering.divisions]
    robust = joint_covariance([part.robust for part in parts])
    floor = max((part.floor for part in parts), key=np.trace)
    return Covariance(parts[0].model, floor, robust)


def model_covariance(inverse: Array, penalty: float, model_variance: Array | None) -> Array:
    """Return the covariance if the model holds. The arguments are those of `sandwich`."""
    if model_variance is None:
        return inverse
    return np.asarray(inverse @ (model_variance + penalty * np.eye(len(inverse))) @ inverse)


def _lone_design_effects(model: Array, measured: Array, support: Support) -> Array:
    """Return the factor by which to enlarge the variance of an estimate that rests on one person.

    That person's taste is taken to vary as much as tastes do for the other estimates. The excess
    over the model's variance grows in proportion to the rankings that a person gives.
    """
    lone = support.people < 2
    known = ~lone & (model.diagonal() > 0)
    if not known.any():
        return np.ones(len(model))
    excess = measured.diagonal()[known] / model.diagonal()[known] - 1
    per_ranking = np.average(excess / support.rankings_each[known], weights=support.people[known])
    return np.asarray(1 + lone * max(per_ranking, 0) * support.rankings_each)


def gradient_variance_under_model(
    information: Callable[[Array], Array], rankings: Rankings, entry_scores: Array
) -> Array | None:
    """Return the gradient's variance if the model holds, or None if that is the information.

    Sampling weights enter the variance squared, and draws reduce it.

    Args:
        information: A function that returns the information, given a factor for each ranking's
            weight.
        entry_scores: The fitted score of each entry, that is, of each item in each ranking.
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
    """Return the share of the variance Σ p(1 − p) that remains when `draws` results count as ½."""
    # An even pair has the variance ¼, which a draw removes. The 0.5 adds two such pairs that were
    # decided, so that a handful of draws cannot wipe out the variance.
    return np.asarray(np.maximum(1 - draws / 4 / (variance + 0.5), 0.1))


def weighted_gram(rows: Any, weights: Array) -> Array:
    """Return Σ weight × r rᵀ over the rows r of a sparse matrix."""
    n_rows, size = rows.shape
    if rows.nnz < 0.05 * n_rows * size:
        return np.asarray((rows.T @ (sparse.diags_array(weights) @ rows)).toarray())
    total = np.zeros((size, size))
    for chunk in slices(n_rows, size):
        scaled_rows = rows[chunk].toarray() * np.sqrt(weights[chunk, None])
        total += scaled_rows.T @ scaled_rows
    return total


def respondent_filling(gradients: RankingGradients, weights: Array, units: Units) -> Array:
    """Return the middle of the sandwich: Σ g gᵀ over the respondents.

    Each g is the weighted sum of the gradients of one respondent's rankings.
    """
    summing = units.summing(weights)
    listed = summing @ gradients.listed
    filling = weighted_gram(listed, units.copies)
    if gradients.exposure.any():
        # In top-k rankings, g is the sparse `listed` minus the dense `exposure` × worths. Expanding
        # g gᵀ keeps the sum sparse: `across` gives the cross terms, and `alone` the dense square.
        exposure = summing @ gradients.exposure
        across = listed.T @ (units.copies * exposure)
        alone = units.copies @ exposure**2
        mixed = np.outer(across - alone / 2 * gradients.worths, gradients.worths)
        filling -= mixed + mixed.T
    return filling


def covariance_of_scores(rankings: Rankings, fit: ScoreFit) -> Covariance:
    """Return the covariance of the scores, centred within each set of comparable items."""
    likelihood = Likelihood(rankings)
    rankings = likelihood.rankings
    inverse = invert(likelihood.information(fit.scores), fit.penalty, group_means(fit.groups))
    under_model = gradient_variance_under_model(
        lambda factors: likelihood.information(fit.scores, factors),
        rankings,
        fit.scores[rankings.listed],
    )
    gradients = likelihood.gradients(fit.scores)

    def among(units: Units) -> Covariance:
        measured = respondent_filling(gradients, rankings.weights, units)
        support = Support.of(units, head_counts(rankings), incidence_of(rankings))
        for_each_item = Support(*(np.broadcast_to(values, rankings.n_items) for values in support))
        return sandwich(inverse, fit.penalty, under_model, measured, for_each_item)

    return clustered(Clustering.of(rankings), among)
