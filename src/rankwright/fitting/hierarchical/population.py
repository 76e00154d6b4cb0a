"""This module fits the normal distribution of people's own coefficients to their evidence.

Every column of effects and loadings has a normal prior, whose variance is estimated too (automatic
relevance determination, MacKay 1992). So a covariate or factor that does not help shrinks to zero.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import (
    Evidence,
    Normal,
    quadratic_log_marginal,
    update_of,
)
from rankwright.fitting.hierarchical.panels import Panel
from rankwright.fitting.optimiser import Evaluation, maximise

MOST_FACTORS = 12
# The precision of the normal prior on the noise's standard deviation.
NOISE_PENALTY = 0.25
# This floor keeps the standard error finite when a noise is estimated near zero.
LEAST_NOISE = 0.3
PENALTY_RANGE = (0.04, 1e4)
# Products have few coefficients, and their factors predict best if none is shrunk away.
PRODUCT_LOADING_PENALTY = 1.0
# The evidence is a local approximation, so one round may enlarge the scores by at most this factor.
MOST_GROWTH = 1.3
FIRST_SIZE = 1.5
# People who never contradict themselves would otherwise get scores without bound.
LARGEST_SIZE = 5.0


class People(NamedTuple):
    """Holds the covariates and weights of the respondents.

    Attributes:
        features: One row per person, holding a 1 for the intercept and then the covariates' terms.
        weights: Each person's weight.
    """

    features: Array
    weights: Array


@dataclass(frozen=True)
class Population:
    """Describes the normal distribution of people's own coefficients.

        mean = effects · features
        covariance = loadings · loadingsᵀ + diag(noise²)

    Attributes:
        columns: The effects and then the loadings, side by side, with one row per coefficient.
        n_terms: The number of features, and so of columns of effects.
        n_scores: How many of the first coefficients are items' scores. Their mean has no effect.
        noise: The residual standard deviations: one that all scores share, if there are scores, and
            then one for each other coefficient.
        penalties: The precision of each column's prior.
        information: The Fisher information on each entry of `columns`, with the others held fixed.
        noise_information: The Fisher information on each entry of `noise`, likewise.
        least_variance: A fixed variance that is added to `noise`².
    """

    columns: Array
    n_terms: int
    n_scores: int
    noise: Array
    penalties: Array
    information: Array
    noise_information: Array
    least_variance: float = 1e-4

    @classmethod
    def start(
        cls, mean: Array, n_scores: int, n_terms: int, rng: np.random.Generator
    ) -> Population:
        size = len(mean)
        n_factors = min(max(size - 1, 1), MOST_FACTORS)
        loadings = rng.normal(0, n_factors**-0.5, (size, n_factors))
        columns = np.column_stack([mean, np.zeros((size, n_terms - 1)), loadings])
        penalties = np.append(0.25, np.full(columns.shape[1] - 1, 2.0))
        noise = np.full(size - max(n_scores - 1, 0), 0.7)
        return cls(columns, n_terms, n_scores, noise, penalties, np.zeros_like(columns), 0 * noise)

    @property
    def effects(self) -> Array:
        return self.columns[:, : self.n_terms]

    @property
    def loadings(self) -> Array:
        return self.columns[:, self.n_terms :]

    @property
    def noise_numbers(self) -> Array:
        """Return each coefficient's index in `noise`."""
        return np.maximum(np.arange(len(self.columns)) - max(self.n_scores - 1, 0), 0)

    @property
    def variances(self) -> Array:
        """Return the approximate posterior variance of each entry of `columns`."""
        variances: Array = 1 / (self.information + self.penalties)
        return variances

    @property
    def size(self) -> float:
        """Return the root mean square of people's coefficients, given standardised features."""
        squares = self.centred(self.columns) ** 2
        return float(np.sqrt(np.mean(squares.sum(axis=1) + self.noise[self.noise_numbers] ** 2)))

    def centred(self, by_coefficient: Array) -> Array:
        """Return a copy in which the rows of the items' scores have a mean of zero."""
        centred = by_coefficient.copy()
        centred[: self.n_scores] -= centred[: self.n_scores].sum(axis=0) / max(self.n_scores, 1)
        return centred

    def within(self, size: float) -> Population:
        """Return the population scaled down, if necessary, so that its `size` is at most this."""
        factor = min(1, size / max(self.size, 1e-9))
        return replace(self, columns=factor * self.columns, noise=factor * self.noise)

    def narrowed(self, terms: list[int], factor: float) -> Population:
        """Return the population with people's departures in some coefficients scaled down."""
        columns, noise = self.columns.copy(), self.noise.copy()
        columns[terms, self.n_terms :] *= factor
        noise[self.noise_numbers[terms]] *= factor
        return replace(self, columns=columns, noise=noise)

    def no_further_than(self, earlier: Population, terms: list[int], most: float) -> Population:
        """Return the population moved back toward an earlier one, if these terms moved far."""
        columns, noise = self.columns - earlier.columns, self.noise - earlier.noise
        moved = np.linalg.norm(np.append(columns[terms], noise[self.noise_numbers[terms]]))
        if moved <= most:
            return self
        back = 1 - most / float(moved)
        return replace(self, columns=self.columns - back * columns, noise=self.noise - back * noise)

    def covariance(self, *, with_doubt: bool = False) -> Array:
        """Return the covariance matrix of people's own coefficients.

        `with_doubt` adds the uncertainty of the estimated population to the diagonal.
        """
        diagonal = self.noise[self.noise_numbers] ** 2 + self.least_variance
        if with_doubt:
            diagonal += self._estimation_variances()
        covariance: Array = self.loadings @ self.loadings.T + np.diag(diagonal)
        return covariance

    def _estimation_variances(self) -> Array:
        """Return the variance that the population's uncertainty adds to each coefficient.

        Loadings near zero are each poorly known, but the variance that their squares sum to is
        known better. So their contribution is capped.
        """
        errors = 2 * np.maximum(np.abs(self.noise), LEAST_NOISE)
        errors /= np.sqrt(self.noise_information + NOISE_PENALTY)
        bounds = errors[self.noise_numbers]
        # Few people may have seen an item, so its cap is the mean variance of all coefficients.
        bounds[: self.n_scores] = self.covariance().diagonal().mean()
        of_effects, of_loadings = np.split(self.variances, [self.n_terms], axis=1)
        return np.asarray(of_effects.sum(axis=1) + np.minimum(of_loadings.sum(axis=1), bounds))

    def marginal(self, people: People) -> Normal:
        """Return the distribution of the coefficients of a random one of these people."""
        means = people.features @ self.effects.T
        between = np.cov(means, rowvar=False, aweights=people.weights, ddof=0)
        mean = np.average(means, axis=0, weights=people.weights)
        return Normal(mean, self.covariance(with_doubt=True) + between)

    def drawn(self, rng: np.random.Generator) -> Population:
        """Draw a population from the approximate posterior of its parameters."""
        columns = rng.normal(self.columns, np.sqrt(self.variances))
        noise = rng.normal(self.noise, (self.noise_information + NOISE_PENALTY) ** -0.5)
        return replace(self, columns=columns, noise=noise)

    def prior(self, panel: Panel, people: People, covariance: Array) -> Normal:
        """Return each person's prior over their slots. Padding is independent standard normal."""
        effects = _in_slots(self.effects, panel)
        mean = (effects @ people.features[panel.people, :, None])[..., 0]
        among_seen = np.pad(covariance, (0, 1))[panel.seen[:, :, None], panel.seen[:, None, :]]
        slot = np.arange(panel.seen.shape[1])
        among_seen[:, slot, slot] += ~panel.real
        return Normal(mean, among_seen)


class Approximation(NamedTuple):
    """Holds a panel together with the evidence of its people."""

    panel: Panel
    evidence: Evidence


class _LogMarginalTerms(NamedTuple):
    """Holds the log marginal likelihood and its derivatives, summed over people.

    Attributes:
        value: The weighted sum of the log marginal likelihoods.
        by_column: Its gradient with respect to `Population.columns`.
        by_noise: Its gradient with respect to `Population.noise`.
        information: The Fisher information on each entry of the columns, or 0 if not requested.
        noise_information: The Fisher information on each entry of the noise, likewise.
    """

    value: float
    by_column: Array
    by_noise: Array
    information: Array
    noise_information: Array


def refit_population(
    population: Population, approximations: Sequence[Approximation], people: People
) -> Population:
    """Return the population that best explains the evidence, with its information updated."""
    shape = population.columns.shape

    def population_at(point: Array) -> Population:
        columns, noise = np.split(point, [population.columns.size])
        return replace(population, columns=columns.reshape(shape), noise=noise)

    def objective(point: Array) -> Evaluation:
        terms = _log_marginal_terms(population_at(point), approximations, people)
        return Evaluation(terms.value, np.append(terms.by_column, terms.by_noise))

    current = _log_marginal_terms(population, approximations, people, with_information=True)
    start = np.append(population.columns, population.noise)
    curvature = np.append(current.information, current.noise_information)
    noise_penalties = np.full(len(population.noise), NOISE_PENALTY)
    penalty = np.append(np.broadcast_to(population.penalties, shape), noise_penalties)
    best = population_at(maximise(objective, start, curvature, penalty, tolerance=0.7))
    best = best.within(min(MOST_GROWTH * max(population.size, FIRST_SIZE), LARGEST_SIZE))
    return replace(
        best, information=current.information, noise_information=current.noise_information
    )


def with_best_penalties(population: Population) -> Population:
    """Return the population with each column's penalty reset by MacKay's update.

    The penalty is the column's effective number of parameters divided by its sum of squares.
    """
    determined = (population.information * population.variances).sum(axis=0)
    squares = (population.columns**2).sum(axis=0) + 1e-12
    penalties = np.clip(determined / squares, *PENALTY_RANGE)
    if not population.n_scores:
        penalties[population.n_terms :] = PRODUCT_LOADING_PENALTY
    return replace(population, penalties=penalties)


def _in_slots(by_item: Array, panel: Panel) -> Array:
    """Look up each slot's row of `by_item`, giving an array indexed by person, slot and column."""
    in_slots: Array = np.pad(by_item, ((0, 1), (0, 0)))[panel.seen]
    return in_slots


def _log_marginal_terms(
    population: Population,
    approximations: Sequence[Approximation],
    people: People,
    with_information: bool = False,
) -> _LogMarginalTerms:
    covariance = population.covariance()
    by_panel = [
        _panel_terms(population, covariance, approximation, people, with_information)
        for approximation in approximations
    ]
    return _LogMarginalTerms._make(np.sum(field, axis=0) for field in zip(*by_panel, strict=True))


def _panel_terms(
    population: Population,
    covariance: Array,
    approximation: Approximation,
    people: People,
    with_information: bool,
) -> _LogMarginalTerms:
    panel = approximation.panel
    weights = people.weights[panel.people]
    features = people.features[panel.people, None, :]
    prior = population.prior(panel, people, covariance)
    shift, narrowing = update_of(prior, approximation.evidence)
    log_marginal = quadratic_log_marginal(prior, approximation.evidence, shift)
    loadings = _in_slots(population.loadings, panel)
    narrowed = narrowing @ loadings
    precisions = narrowing.diagonal(axis1=1, axis2=2)
    slots = np.arange(panel.seen.size + 1)
    csc_arrays = (np.repeat(weights, panel.seen.shape[1]), panel.seen.ravel(), slots)
    summing = scipy.sparse.csc_array(csc_arrays, shape=(len(covariance) + 1, panel.seen.size))

    def by_item(of_effects: Array, of_loadings: Array) -> Array:
        both = np.concatenate([of_effects, of_loadings], axis=2)
        return np.asarray(summing @ both.reshape(panel.seen.size, -1))[:-1]

    def for_noise(in_slots: Array) -> Array:
        return np.bincount(population.noise_numbers, (summing @ in_slots.ravel())[:-1])

    factors = shift[:, None, :] @ loadings
    by_column = by_item(shift[..., None] * features, shift[..., None] * factors - narrowed)
    by_noise = population.noise * for_noise(shift**2 - precisions)
    information = np.zeros_like(by_column)
    noise_information = np.zeros_like(by_noise)
    if with_information:
        factors_known = (loadings * narrowed).sum(axis=1, keepdims=True)
        of_loadings = precisions[..., None] * factors_known + narrowed**2
        information = by_item(precisions[..., None] * features**2, of_loadings)
        among_scores = (narrowing**2 * panel.is_score[:, None, :]).sum(axis=2)
        squares = for_noise(np.where(panel.is_score, among_scores, precisions**2))
        noise_information = 2 * np.maximum(np.abs(population.noise), LEAST_NOISE) ** 2 * squares
    value = float(weights @ log_marginal)
    return _LogMarginalTerms(value, by_column, by_noise, information, noise_information)
