"""One pass over everybody who chose among products, for all that their posteriors give."""

from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import Normal, posterior_of, times, update_of
from rankwright.fitting.hierarchical.fit import approximate
from rankwright.fitting.hierarchical.sampling import Gradients, gradients_of
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import Tastes

N_DRAWS = 4000


class Posteriors(NamedTuple):
    """Of the people of a survey.

    Attributes:
        own: Person × coefficient means.
        errors: Person × part-worth.
        gradients: At the `population`.
        moments: Of the coefficients of a person picked at random, by weight.
        draws: One row for each draw from the posterior of such a person.
        drawn_people: The number of the person behind each draw.
    """

    own: Array
    errors: Array
    population: Normal
    gradients: Gradients
    weights: Array
    moments: Normal
    draws: Array
    drawn_people: Array


def posteriors_of(survey: Survey, tastes: Tastes, rng: np.random.Generator) -> Posteriors:
    people = tastes.people(survey)
    model = tastes.population
    population = model.marginal(people)
    partworths = survey.coding.partworths()
    shares = people.weights / people.weights.sum()
    # Evenly spaced picks give everybody their due number of draws.
    picked = np.searchsorted(np.cumsum(shares), (np.arange(N_DRAWS) + rng.random()) / N_DRAWS)
    n_draws = np.bincount(picked.clip(max=len(shares) - 1), minlength=len(shares))
    mean = np.zeros(survey.coding.size)
    squares = np.zeros((len(mean), len(mean)))
    by_person, draws, drawn_people, sequence = [], [], [], []
    for approximation in approximate(survey.tasks, people, model):
        panel, evidence = approximation
        doubtful, sure = (
            posterior_of(prior, update_of(prior, evidence))
            for with_doubt in (True, False)
            for prior in [model.prior(panel, people, model.covariance(with_doubt=with_doubt))]
        )
        errors = np.sqrt((partworths @ doubtful.covariance * partworths).sum(axis=2))
        by_person.append((doubtful.mean, errors, *gradients_of(approximation, population, rng)))
        sequence.append(panel.people)

        share = shares[panel.people]
        mean += share @ sure.mean
        squares += sure.mean.T * share @ sure.mean + np.tensordot(share, sure.covariance, 1)
        drawn = np.repeat(np.arange(len(share)), n_draws[panel.people])
        drawn_people.append(panel.people[drawn])
        noise = rng.normal(size=(len(drawn), len(mean)))
        draws.append(sure.mean[drawn] + times(np.linalg.cholesky(sure.covariance)[drawn], noise))
    in_order = np.argsort(np.concatenate(sequence))
    own, errors, *gradients = (
        np.concatenate(part)[in_order] for part in zip(*by_person, strict=True)
    )
    moments = Normal(mean, squares - np.outer(mean, mean))
    drawn_parts = (np.concatenate(draws), np.concatenate(drawn_people))
    return Posteriors(
        own, errors, population, Gradients(*gradients), people.weights, moments, *drawn_parts
    )
