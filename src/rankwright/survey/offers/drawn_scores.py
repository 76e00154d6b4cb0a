"""This module draws people's own scores, from which their rankings are completed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, at_most
from rankwright.fitting.hierarchical.fit import approximate, draw_scores, fit_population
from rankwright.fitting.hierarchical.population import People, Population
from rankwright.survey.consensus.scores import fit_held_equal
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import camp_chances, most_people

# Among more people than this, one random assignment to camps is as good as two.
MANY_PEOPLE = 500


class PopulationSource(NamedTuple):
    """This says where the population of some people's tastes comes from.

    Attributes:
        most_work: The limit on the work of a new fit.
        fitted: A normal population to use unless people form camps. If None, one is fitted.
    """

    people: People
    most_work: float
    fitted: Population | None = None


def one_taste_draws(
    survey: Survey, n_people: int, n_draws: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield draws of the consensus scores, with the same row for each respondent."""
    scores = fit_held_equal(survey).estimates  # at equal prices and other varying columns
    shape = (n_people, survey.rankings.n_items)
    for _ in range(n_draws):
        yield np.broadcast_to(rng.normal(scores.values, scores.errors), shape)


def own_taste_draws(
    sample: Survey, source: PopulationSource, n_draws: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield draws of people's own scores, with a row for each respondent.

    Each draw first redraws the population's parameters, so that their uncertainty is included.
    """
    n_items = sample.rankings.n_items
    for model, people, n_model_draws in _populations(sample, source, n_draws, rng):
        approximations = list(approximate(sample.tasks, people, model))
        for _ in range(n_model_draws):
            population = model.drawn(rng)
            drawn = np.empty((len(sample.people), n_items))
            for approximation in approximations:
                coefficients = draw_scores(approximation, people, population, rng)
                drawn[approximation.panel.people] = coefficients[:, :n_items]
            yield drawn


def _populations(
    sample: Survey, source: PopulationSource, n_draws: int, rng: np.random.Generator
) -> Iterator[tuple[Population, People, int]]:
    """Yield each population to draw from, with its people and the number of draws to take.

    A normal population has one peak. If people fall into two camps, it understates how many a menu
    with something for each camp would reach. So each person is then assigned to a camp at random,
    by their posterior chance, and the model is refitted with the camp as a covariate.
    """
    people, most_work, fitted = source
    chances = camp_chances(sample, rng)
    if chances is None:
        yield fitted or _fit_within(most_work, sample, people, rng), people, n_draws
        return
    n_assignments = 1 if len(chances) > MANY_PEOPLE else 2
    for n_model_draws in map(len, np.array_split(range(n_draws), n_assignments)[::-1]):
        in_first = rng.random(len(chances)) < chances
        features = np.column_stack([people.features, in_first - in_first.mean()])
        in_camps = people._replace(features=features)
        yield _fit_within(most_work, sample, in_camps, rng), in_camps, n_model_draws


def _fit_within(
    most_work: float, sample: Survey, people: People, rng: np.random.Generator
) -> Population:
    """Fit the population to as many of the people as the limit on work allows."""
    chosen = at_most(len(sample.people), most_people(sample, most_work), rng)
    tasks = sample.of_people(sample.people[chosen]).tasks
    return fit_population(tasks, People(people.features[chosen], people.weights[chosen]), rng)
