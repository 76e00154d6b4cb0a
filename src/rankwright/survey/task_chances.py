"""This module predicts each option's chance in new tasks, for `Analysis.predict(tasks=)`.

An *entry* is one option in one task.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from rankwright.arrays import Array, slices, stream
from rankwright.errors import listing
from rankwright.fitting.coding import POSITION
from rankwright.fitting.hierarchical.fit import approximate, whole_posterior
from rankwright.fitting.hierarchical.sampling import root_of
from rankwright.readers.cells import folded
from rankwright.readers.further_tasks import FurtherTasks, read_tasks
from rankwright.survey.answers import Answers
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import MOST_WORK, Tastes, affordable
from rankwright.survey.products.simulator import values_in

DRAWS_FOR_PERSON = 1000
DRAWS_FOR_CROWD = 4000


def task_chances(answers: Answers, source: Any, encoding: str | None = None) -> pd.DataFrame:
    """Return the table's rows, with the `probability` that each is its task's first choice."""
    survey = answers.survey
    further = read_tasks(source, answers.reading.reading, survey.opt_out, encoding)
    design = _design(survey, further)
    person_numbers = pd.Index(survey.respondent_names).get_indexer(pd.Index(further.respondents))
    chances = np.empty(len(design))
    rng = stream(answers.seed, "further tasks")
    by_person = pd.Series(person_numbers).groupby(person_numbers).indices
    for person, draws in _draws_by_person(
        survey, answers.tastes(), set(person_numbers.tolist()), rng
    ):
        rows = by_person[person]
        chances[rows] = _chances(design[rows], further.entries.ranking[rows], draws)
    return further.frame.assign(probability=chances[: len(further.frame)])


def _design(survey: Survey, further: FurtherTasks) -> Array:
    """Return a row for each option and a column for each coefficient, ignoring screen position."""
    entries = further.entries
    items = np.array(entries.items, dtype=object)[entries.item]
    is_offer = items != entries.opt_out
    offers = entries.table.take(entries.rows[is_offer])
    columns = {folded(column.name): column.take(is_offer) for column in entries.varying}
    values = {
        attribute.name: values_in(offers, columns[folded(attribute.name)], attribute)
        for attribute in survey.coding.without(POSITION).attributes
    }
    varying = pd.DataFrame(values, np.flatnonzero(is_offer)).reindex(range(len(items)))
    design = survey.coding.design(varying)
    if not survey.tasks.n_scores:
        return design
    numbers = {folded(item): number for number, item in enumerate(survey.item_names)}
    items[~is_offer] = survey.opt_out or entries.opt_out
    listed = np.array([numbers.get(folded(item), -1) for item in items])
    if (listed < 0).any():
        entry = listed.argmin()
        message = f"'{items[entry]}' is none of the survey's items: {listing(survey.item_names)}."
        raise entries.table.error(message, entries.rows[entry])
    return np.column_stack([listed[:, None] == np.arange(len(numbers)), design])


def _draws_by_person(
    survey: Survey, tastes: Tastes | None, wanted: set[int], rng: np.random.Generator
) -> Iterator[tuple[int, Array]]:
    """Yield each wanted person's number, and draws of their coefficients as columns.

    Person −1 is someone whom the survey does not know. Their draws come from all the respondents.
    """
    if tastes is None:
        yield from ((person, survey.tasks.consensus()[:, None]) for person in wanted)
        return
    if known := sorted(wanted - {-1}):
        for person, draws in _posterior_draws(
            survey.of_people(np.array(known)), tastes, DRAWS_FOR_PERSON, rng
        ):
            yield known[person], draws
    if -1 in wanted:
        crowd = affordable(survey, MOST_WORK / 10, rng)
        weights = tastes.people(crowd).weights
        counts = rng.multinomial(DRAWS_FOR_CROWD, weights / weights.sum())
        drawn = _posterior_draws(crowd, tastes, counts.max() + 1, rng)
        yield -1, np.column_stack([draws[:, : counts[person]] for person, draws in drawn])


def _posterior_draws(
    survey: Survey, tastes: Tastes, count: int, rng: np.random.Generator
) -> Iterator[tuple[int, Array]]:
    """Yield each person's number, and draws from their posterior in antithetic pairs."""
    people = tastes.people(survey)
    for approximation in approximate(survey.tasks, people, tastes.population):
        means, covariances = whole_posterior(approximation, people, tastes.population)
        for person, mean, root in zip(
            approximation.panel.people, means, root_of(covariances), strict=True
        ):
            noise = root @ rng.normal(size=(len(mean), count // 2))
            yield person, mean[:, None] + np.column_stack([noise, -noise])


def _chances(design: Array, tasks: Array, draws: Array) -> Array:
    """Return each option's logit chance within its task, averaged over the draws."""
    _, task = np.unique(tasks, return_inverse=True)
    slot = pd.Series(task).groupby(task).cumcount().to_numpy()
    totals = np.zeros(len(design))
    for chunk in slices(draws.shape[1], len(design)):
        utilities = np.full((task.max() + 1, slot.max() + 1, chunk.stop - chunk.start), -np.inf)
        utilities[task, slot] = design @ draws[:, chunk]
        totals += np.exp(utilities - logsumexp(utilities, 1, keepdims=True))[task, slot].sum(axis=1)
    return np.asarray(totals / draws.shape[1])
