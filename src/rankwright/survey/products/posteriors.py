"""This module collects, in one pass, all that is needed from each respondent's posterior."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import Normal, posterior_of, times, update_of
from rankwright.fitting.hierarchical.fit import approximate
from rankwright.fitting.hierarchical.sampling import (
    Gradients,
    PopulationErrors,
    gradients_of,
    sample_posteriors,
)
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import Tastes
from rankwright.survey.products.ranges import RangeShares

N_DRAWS = 4000


class Posteriors(NamedTuple):
    """This summarises the posteriors of the people who chose among products.

    Attributes:
        means: The posterior mean of each coefficient (a column) for each person (a row).
        errors: The posterior standard deviation of each part-worth for each person.
        population_errors: What the sampling error of the population follows from.
        importance: The attributes' mean importance, with its sampling covariance.
        moments: The posterior mean and covariance of the latent values of a person who is picked at
            random, by weight.
        draws: One row for each draw from the posterior of such a person.
        drawn_people: The number of the person behind each draw.
    """

    means: Array
    errors: Array
    population_errors: PopulationErrors
    importance: Normal
    moments: Normal
    draws: Array
    drawn_people: Array


def posteriors_of(survey: Survey, tastes: Tastes, rng: np.random.Generator) -> Posteriors:
    """Compute each respondent's posterior under the fitted `tastes`, and summarise them."""
    people = tastes.people(survey)
    model = tastes.population
    population = model.marginal(people)
    partworths = survey.coding.partworths()
    range_shares, one_sign = RangeShares(survey.coding), survey.coding.one_sign

    def importance_of(latent: Array) -> Array:
        return range_shares(one_sign.coefficients(latent))

    shares = people.weights / people.weights.sum()
    # Systematic sampling gives everybody a number of draws in proportion to their weight.
    picked = np.searchsorted(np.cumsum(shares), (np.arange(N_DRAWS) + rng.random()) / N_DRAWS)
    n_draws = np.bincount(picked.clip(max=len(shares) - 1), minlength=len(shares))
    mean = np.zeros(survey.coding.size)
    squares = np.zeros((len(mean), len(mean)))
    curvature = np.zeros_like(squares)
    by_person, draws, drawn_people, person_numbers = [], [], [], []
    for approximation in approximate(survey.tasks, people, model):
        panel, evidence = approximation
        # The first allows for the uncertainty about the population, and the second does not.
        full_posterior, posterior = (
            posterior_of(prior, update_of(prior, evidence))
            for with_doubt in (True, False)
            for prior in [model.prior(panel, people, model.covariance(with_doubt=with_doubt))]
        )
        own_means, own_covariances = panel.one_sign.moments(*full_posterior)
        errors = np.sqrt((partworths @ own_covariances * partworths).sum(axis=2))
        sample = sample_posteriors(approximation, population, rng)
        by_draw = importance_of(sample.draws.mT.reshape(-1, len(mean)))
        own_importance = times(by_draw.reshape(*sample.weights.shape, -1).mT, sample.weights)
        by_person.append(
            (own_means, errors, own_importance, *gradients_of(panel, sample, population))
        )
        curvature += np.tensordot(people.weights[panel.people], sample.update.narrowing, 1)
        person_numbers.append(panel.people)

        share = shares[panel.people]
        mean += share @ posterior.mean
        squares += posterior.mean.T * share @ posterior.mean + np.tensordot(
            share, posterior.covariance, 1
        )
        drawn = np.repeat(np.arange(len(share)), n_draws[panel.people])
        drawn_people.append(panel.people[drawn])
        noise = rng.normal(size=(len(drawn), len(mean)))
        draws.append(
            posterior.mean[drawn] + times(np.linalg.cholesky(posterior.covariance)[drawn], noise)
        )
    in_order = np.argsort(np.concatenate(person_numbers))
    person_means, errors, importances, *gradients = (
        np.concatenate(by_panel)[in_order] for by_panel in zip(*by_person, strict=True)
    )
    moments = Normal(mean, squares - np.outer(mean, mean))
    drawn_parts = (np.concatenate(draws), np.concatenate(drawn_people))
    population_errors = PopulationErrors(
        population, Gradients(*gradients), people.weights, curvature
    )
    return Posteriors(
        person_means,
        errors,
        population_errors,
        population_errors.estimated_average(importance_of, importances, rng),
        moments,
        *drawn_parts,
    )
