"""What is each feature worth, to everybody and to each person?"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.fitting.coding import POSITION, Coding
from rankwright.fitting.hierarchical.evidence import Normal
from rankwright.fitting.hierarchical.sampling import (
    Replicates,
    estimated_mean,
    exact_draws,
    replicates_of,
    root_of,
)
from rankwright.rankings.people import Units
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part
from rankwright.survey.individuals.own_scores import DECIMALS, fit_by_person
from rankwright.survey.individuals.tastes import (
    MOST_WORK,
    Tastes,
    affordable,
    fit_tastes,
    obstacle,
)
from rankwright.survey.products.differences import Differences, Scored, find_differences
from rankwright.survey.products.importance import Importance, importance_in
from rankwright.survey.products.market import Market
from rankwright.survey.products.posteriors import posteriors_of

N_REPLICATES = 100


@dataclass(frozen=True)
class Own:
    """Respondent × part-worth `values` and their `errors`, and how well each person's `fit`."""

    values: Array = field(default_factory=lambda: np.zeros((0, 0)))
    errors: Array = field(default_factory=lambda: np.zeros((0, 0)))
    fit: Array = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class Partworths:
    """The `mean` of people's coefficients, in the market's coding, and its `covariance`.

    Attributes:
        effects: Those of one taste for everybody, as effects.csv has them.
        declined: The share of the tasks whose answer was "none of these".
        notes: What was left out, and why.
    """

    market: Market
    mean: Array
    covariance: Array
    importance: Importance
    own: Own
    effects: pd.DataFrame
    log_likelihood: float
    differences: Differences
    declined: float | None
    notes: list[str]

    @property
    def people_may_differ(self) -> bool:
        return len(self.market.draws) > 1


class _Fit(NamedTuple):
    estimate: Normal
    replicates: Replicates
    draws: Array
    own: Own
    gradients: Callable[[Survey], Array]


def find_partworths(given: Survey, fit: Callable[[], Tastes | None], seed: int) -> Partworths:
    """Where the options are items too, the item is one more attribute."""
    survey = given.as_products()
    rng = stream(seed, "partworths")
    notes = []
    pooled = affordable_part(survey, survey.coding.size, rng)
    if pooled is not survey:
        notes.append(f"The pooled effects come from a random {len(pooled.rankings):,} tasks.")
    tastes = fit() if given.has_products else fit_tastes(survey, seed)
    used = affordable(survey, 4 * MOST_WORK, rng)
    if tastes is None:
        notes.append(f"Everybody is taken to have one taste, since {obstacle(survey)}.")
        found = _of_one_taste(pooled, rng)
    else:
        found = _of_many_tastes(used, tastes, rng)
        if used is not survey:
            notes.append(
                f"There are no own part-worths: a random {len(used.people):,} were fitted."
            )
            found = found._replace(own=Own())

    coding = survey.coding.without(POSITION)
    kept = ~survey.coding.terms_of(POSITION)
    market = _market(coding, survey.price, found, kept)
    mean = found.estimate.mean[kept]
    covariance = found.estimate.covariance[np.ix_(kept, kept)]
    differences = Differences()
    if given.has_products:
        scored = Scored(coding, mean, lambda part: found.gradients(part)[:, kept])
        differences = find_differences(survey, used, scored)
    return Partworths(
        market=market,
        mean=mean,
        covariance=covariance,
        importance=importance_in(market),
        own=found.own,
        effects=_pooled_effects(pooled),
        log_likelihood=pooled.tasks.pooled.log_likelihood,
        differences=differences,
        declined=_declined(survey),
        notes=[*notes, *differences.notes],
    )


def _of_many_tastes(survey: Survey, tastes: Tastes, rng: np.random.Generator) -> _Fit:
    found = posteriors_of(survey, tastes, rng)
    sampled = (found.gradients, found.weights)
    is_shown = (survey.coding.labels()["attribute"] != POSITION).to_numpy()
    own = Own(
        (found.own @ survey.coding.partworths()[is_shown].T).round(DECIMALS),
        found.errors[:, is_shown].round(DECIMALS),
        fit_by_person(survey, found.own),
    )

    def gradients(part: Survey) -> Array:
        return (found if part is survey else posteriors_of(part, tastes, rng)).gradients.by_mean

    return _Fit(
        estimated_mean(found.population, *sampled),
        replicates_of(found.moments, *sampled, found.population, N_REPLICATES, rng),
        found.draws,
        own,
        gradients,
    )


def _of_one_taste(survey: Survey, rng: np.random.Generator) -> _Fit:
    coefficients = survey.tasks.pooled.coefficients
    covariance = survey.tasks.pooled_covariance().matrix()
    means = np.vstack([coefficients, coefficients + exact_draws(covariance, N_REPLICATES, rng)])
    replicates = Replicates(means, np.zeros((len(means), *covariance.shape)))

    def gradients(part: Survey) -> Array:
        summing = Units.of(part.rankings).summing(np.ones(len(part.rankings)))
        return part.tasks.summed_gradients(coefficients, summing)

    return _Fit(Normal(coefficients, covariance), replicates, coefficients[None], Own(), gradients)


def _market(coding: Coding, price: str | None, found: _Fit, kept: Array) -> Market:
    """With the `kept` coefficients only: on a market, no product has a place on a screen."""
    departures = found.draws[:, kept] - found.draws[:, kept].mean(axis=0)
    spread = root_of(departures.T @ departures / len(departures))
    roots = found.replicates.roots[:, kept]
    draws = departures @ np.linalg.pinv(spread, hermitian=True)
    means = found.replicates.means[:, kept]
    return Market(coding, price, draws.astype(np.float32), means, root_of(roots @ roots.mT))


def _pooled_effects(survey: Survey) -> pd.DataFrame:
    """Against each category's first level."""
    coding = survey.coding
    shown = coding.without(POSITION)
    matrix = np.zeros((len(shown.labels()), coding.size))
    matrix[:, ~coding.terms_of(POSITION)] = shown.against_first()
    covariance = survey.tasks.pooled_covariance().transformed(matrix)
    columns = {
        "term": shown.term_names(),
        "item": None,
        "estimate": matrix @ survey.tasks.pooled.coefficients,
        "se": covariance.errors,
        "se_model": covariance.model_errors,
    }
    return pd.DataFrame(columns).take(np.flatnonzero(matrix.any(axis=1))).reset_index(drop=True)


def _declined(survey: Survey) -> float | None:
    if not survey.coding.has_opt_out:
        return None
    rankings = survey.rankings
    is_out = survey.item_names[rankings.listed[rankings.offsets[:-1]]] == survey.opt_out
    return float(np.average(is_out, weights=rankings.weights))
