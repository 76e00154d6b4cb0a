"""This module measures how well the model predicts whole tasks that it was not fitted to."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream, turns_of
from rankwright.fitting.choice_chances import first_choice_chances
from rankwright.rankings.people import Respondents, head_counts
from rankwright.survey import thinning
from rankwright.survey.checks.model import as_modelled, checked_model
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part
from rankwright.survey.individuals.tastes import POPULATION_WORK, Tastes, affordable, obstacle

HIDDEN_SHARE = 0.2
FEWEST_HIDDEN = 20
N_DRAWS = 200
MOST_PEOPLE = 1000
MOST_RANKINGS = 20_000
# Drawing from a person's posterior costs about the cube of the number of coefficients.
MOST_DRAWING_WORK = 2_000_000_000


@dataclass(frozen=True)
class HeldOut:
    """This says how well the first choices in hidden tasks were predicted.

    Attributes:
        hit_rate: The share of them in which the likeliest option was the one chosen.
        log_loss: Minus the mean log of the chance that the chosen option was given.
        chance: The hit rate of guessing.
        tasks: How many tasks were hidden.
        one_taste_hit_rate: The hit rate of one taste for everybody, if the other figures use each
            person's own. Otherwise None.
    """

    hit_rate: float
    log_loss: float
    chance: float
    tasks: int
    one_taste_hit_rate: float | None = None


def find_held_out(survey: Survey, seed: int) -> HeldOut | None:
    """Hide a fifth of the tasks, and predict them. Return None if that is too few to judge by.

    The curves and interactions are chosen afresh, without the hidden tasks.
    """
    rng = stream(seed, "held out")
    survey = survey.as_products()
    n_tasks = np.bincount(Respondents.of(survey.rankings).of_ranking)
    knows_people = bool(np.median(n_tasks) > 1) and not obstacle(survey)
    if knows_people:
        n_people = min(MOST_PEOPLE, MOST_DRAWING_WORK // survey.tasks.size**3)
        sample = affordable(thinning.sample(survey, rng, n_people), POPULATION_WORK, rng)
    else:
        sample = thinning.sample(survey, rng, MOST_RANKINGS, MOST_RANKINGS)
        sample = affordable_part(sample, 1 + survey.coding.size, rng)
    is_hidden = _hidden_tasks(sample, knows_people, rng)
    is_judged = is_hidden & _has_one_winner(sample)
    if is_judged.sum() < FEWEST_HIDDEN or not sample.rankings.informative[~is_hidden].any():
        return None

    shown = sample.take(np.flatnonzero(~is_hidden))
    model = checked_model(shown, rng)
    shown = as_modelled(shown, model)
    hidden = as_modelled(sample.take(np.flatnonzero(is_judged)), model)
    by_one_taste = _scored(hidden, chances_in(hidden, shown, None, rng))
    if not knows_people or obstacle(shown):
        return by_one_taste
    tastes = model.tastes or Tastes.fit(shown, rng)
    by_own_tastes = _scored(hidden, chances_in(hidden, shown, tastes, rng))
    return replace(by_own_tastes, one_taste_hit_rate=by_one_taste.hit_rate)


def chances_in(
    hidden: Survey,
    shown: Survey,
    tastes: Tastes | None,
    rng: np.random.Generator,
    count: int = N_DRAWS,
) -> Array:
    """Return the chance that each entry of the hidden tasks is its task's first choice.

    With `tastes`, everybody who has a hidden task must have a shown one too.
    """
    tasks = replace(hidden.tasks, rankings=hidden.rankings.spelled_out())
    owners = tasks.rankings.owners
    if tastes is None:
        return first_choice_chances(tasks.utilities(shown.tasks.consensus())[:, None], owners)
    person = np.searchsorted(shown.people, hidden.rankings.respondents)[owners]
    entries_of = pd.Series(person).groupby(person).indices
    chances = np.empty(len(owners))
    for number, draws in tastes.posterior_draws(shown, count, rng):
        entries = np.asarray(entries_of.get(number, []), dtype=int)
        chances[entries] = first_choice_chances(tasks.utilities(draws, entries), owners[entries])
    return chances


def _hidden_tasks(survey: Survey, by_person: bool, rng: np.random.Generator) -> Array:
    """Return a mask of a random share of each person's tasks but never all, or of all tasks."""
    person = Respondents.of(survey.rankings).of_ranking * by_person
    n_tasks = np.bincount(person)
    n_hidden = np.minimum(np.ceil(HIDDEN_SHARE * n_tasks), n_tasks - 1)
    return np.asarray(turns_of(person, queue=rng.permutation(len(person))) < n_hidden[person])


def _has_one_winner(survey: Survey) -> Array:
    rankings = survey.rankings
    n_first = np.bincount(rankings.owners, rankings.places == 1, len(rankings))
    return np.asarray((n_first == 1) & rankings.informative)


def _scored(hidden: Survey, chances: Array) -> HeldOut:
    rankings = hidden.rankings.spelled_out()
    winners = rankings.offsets[:-1]
    # Options that are equally likely, such as two identical products, share the hit.
    is_likeliest = np.isclose(chances, np.maximum.reduceat(chances, winners)[rankings.owners])
    hits = is_likeliest[winners] / np.bincount(rankings.owners, is_likeliest)
    losses = -np.log(chances[winners].clip(1e-12))
    hit_rate, log_loss, chance = (
        round(float(np.average(values, weights=rankings.weights)), 3)
        for values in (hits, losses, 1 / rankings.lengths)
    )
    return HeldOut(hit_rate, log_loss, chance, int(head_counts(rankings).sum()))
