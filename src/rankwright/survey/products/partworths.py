"""This module estimates what each feature is worth, on average and to each respondent."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.fitting.coding import POSITION
from rankwright.fitting.covariance import Covariance
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.hierarchical.evidence import Normal
from rankwright.fitting.hierarchical.sampling import (
    Replicates,
    exact_draws,
    root_of,
)
from rankwright.survey.checks.model import CheckedModel
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part
from rankwright.survey.individuals.person_scores import DECIMALS, PersonEstimates, fit_by_person
from rankwright.survey.individuals.tastes import (
    MOST_WORK,
    Tastes,
    affordable,
    obstacle,
)
from rankwright.survey.privacy.buyers import made_up_buyers
from rankwright.survey.products.market import Market
from rankwright.survey.products.pairings import find_pairings
from rankwright.survey.products.posteriors import posteriors_of
from rankwright.survey.products.ranges import RangeShares

N_REPLICATES = 100


@dataclass(frozen=True)
class Partworths:
    """This holds the fit of a survey whose options have attributes, such as brand and price.

    Attributes:
        market: The simulated buyers, from whom shares are computed.
        coefficients: The mean of people's coefficients. A category has one fewer than it has
            levels, and a quantity's is standardised. `market.coding` turns them into part-worths.
        importance: Each attribute's importance, averaged over the people.
        people: Each respondent's own part-worths.
        declined: The share of the tasks whose answer was "none of these", if that was offered.
        notes: What was left out, and why.
    """

    market: Market
    coefficients: Estimates
    importance: Estimates
    people: PersonEstimates
    declined: float | None
    notes: list[str]

    @property
    def estimates(self) -> Estimates:
        """The mean part-worths."""
        coding = self.market.coding
        return self.coefficients.contrast(coding.partworths(), coding.terms())


class _PopulationFit(NamedTuple):
    """This holds the parts of `Partworths` and `Market`.

    Its coefficients still include the effects of places on the screen, which are dropped later.
    """

    coefficients: Estimates
    importance: Normal
    replicates: Replicates
    buyers: Array
    people: PersonEstimates


def find_partworths(given: Survey, model: CheckedModel, seed: int) -> Partworths:
    """Fit the part-worths. If the options are named items, the item is one more attribute."""
    survey = replace(given.as_products(), coding=model.coding)
    rng = stream(seed, "partworths")
    notes = []
    if model.tastes is None:
        notes.append(f"Everybody is taken to have one taste, since {obstacle(survey)}.")
        fitted = _of_one_taste(affordable_part(survey, survey.coding.size, rng), rng)
    else:
        sample = affordable(survey, 4 * MOST_WORK, rng)
        fitted = _of_many_tastes(sample, model.tastes, rng)
        if sample is not survey:
            notes.append(
                "There are no own part-worths: the survey is large, so only a random "
                f"{len(sample.people):,} respondents were fitted."
            )
            fitted = fitted._replace(people=PersonEstimates())

    # On a market, no product has a place on a screen.
    is_kept = ~survey.coding.terms_of(POSITION)
    names = pd.DataFrame({"attribute": survey.coding_without_position.names})
    market = _market(survey, fitted, is_kept)
    return Partworths(
        market=replace(market, extremes=model.extremes, item_attribute=given.item_column),
        coefficients=fitted.coefficients.take(is_kept),
        importance=Estimates(
            names, fitted.importance.mean, Covariance.of(fitted.importance.covariance)
        ),
        people=fitted.people,
        declined=_declined(survey),
        notes=notes,
    )


def mean_tastes(partworths: Partworths) -> Estimates | None:
    """Return the mean of people's part-worths, or None if everybody was given one taste."""
    return partworths.estimates if partworths.market.buyers_differ else None


def _of_many_tastes(survey: Survey, tastes: Tastes, rng: np.random.Generator) -> _PopulationFit:
    posteriors = posteriors_of(survey, tastes, rng)
    is_attribute = (survey.coding.terms()["attribute"] != POSITION).to_numpy()
    people = PersonEstimates(
        values=(posteriors.means @ survey.coding.partworths()[is_attribute].T).round(DECIMALS),
        errors=posteriors.errors[:, is_attribute].round(DECIMALS),
        fit=fit_by_person(survey, posteriors.means),
    )
    mean, covariance = posteriors.population_errors.estimated_mean(survey.coding.one_sign)
    return _PopulationFit(
        survey.coding.shrunk(Estimates.unnamed(mean, Covariance.of(covariance))),
        posteriors.importance,
        posteriors.population_errors.replicates(posteriors.moments, N_REPLICATES, rng),
        made_up_buyers(posteriors.draws, posteriors.drawn_people, survey.min_group, rng),
        people,
    )


def _of_one_taste(survey: Survey, rng: np.random.Generator) -> _PopulationFit:
    estimates = survey.coding.shrunk(survey.tasks.estimates)
    covariance = estimates.covariance.matrix()
    mean = estimates.values
    means = np.vstack([mean, mean + exact_draws(covariance, N_REPLICATES, rng)])
    importance = RangeShares(survey.coding)(means)
    changes = importance[1:] - importance[0]
    return _PopulationFit(
        replace(estimates, covariance=Covariance.of(covariance)),
        Normal(importance[0], changes.T @ changes / len(changes)),
        Replicates(means, np.zeros((len(means), *covariance.shape))),
        mean[None],
        PersonEstimates(),
    )


def _market(survey: Survey, fitted: _PopulationFit, is_kept: Array) -> Market:
    """Return the market, with only the coefficients of the mask `is_kept`.

    The buyers are stored as standardised `draws`. The estimate and each replicate (an estimate that
    another sample could have given) rescale them by a mean and a square root of a covariance.
    """
    buyers = fitted.buyers[:, is_kept]
    departures = buyers - buyers.mean(axis=0)
    spread = root_of(departures.T @ departures / len(departures))
    standardised = departures @ np.linalg.pinv(spread, hermitian=True)
    # Without some rows a root is no longer square, so the kept covariance gets a new root below.
    roots = fitted.replicates.roots[:, is_kept]
    return Market(
        coding=survey.coding_without_position,
        price=survey.price,
        draws=standardised.astype(np.float32),
        means=fitted.replicates.means[:, is_kept],
        roots=root_of(roots @ roots.mT),
        pairings=find_pairings(survey.varying, survey.coding_without_position),
    )


def _declined(survey: Survey) -> float | None:
    if not survey.coding.has_opt_out:
        return None
    rankings = survey.rankings
    is_declined = survey.item_names[rankings.listed[rankings.offsets[:-1]]] == survey.opt_out
    return float(np.average(is_declined, weights=rankings.weights))
