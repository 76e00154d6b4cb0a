"""This module estimates the overall order: each item's score and place, with uncertainty."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.fitting.coding import POSITION, Coding
from rankwright.fitting.covariance import covariance_of_scores
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.estimation import ScoreFit, fit_scores
from rankwright.rankings.borda import borda_scores
from rankwright.rankings.consensus import thurstone_sums
from rankwright.rankings.data import Rankings, ranks_of
from rankwright.rankings.kemeny import kemeny_order
from rankwright.rankings.people import head_counts, people_who_saw
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.consensus.links import Links, find_links
from rankwright.survey.consensus.places import Standing, place_intervals, places_of
from rankwright.survey.consensus.positions import positions_of
from rankwright.survey.consensus.scale import share_columns
from rankwright.survey.consensus.standing import item_standing
from rankwright.survey.data import Survey
from rankwright.survey.subjects import subject_of

SIMPLE_RULES = ("Borda", "Kemeny", "Thurstone")


class Fitted(NamedTuple):
    """This holds the fit with one taste for everybody, from which several steps start."""

    fit: ScoreFit
    estimates: Estimates


@dataclass(frozen=True)
class Consensus:
    """This holds the overall order.

    Attributes:
        items: A row for each item, in the survey's order, with the columns of items.csv.
        prior: Whether the scores needed the weak prior to be finite.
        links: Which items were compared with each other, and which never lost or never won.
        standing: The items that could be first, and those that could be last.
        too_little_seen: The items that too few people saw for them to be judged.
    """

    items: pd.DataFrame
    log_likelihood: float
    prior: bool
    links: Links
    standing: Standing
    too_little_seen: list[str]


def fit_consensus(survey: Survey) -> Fitted:
    """Fit the scores, adjusted for screen position but not for price or other varying columns."""
    return _centred(survey, _fit_with(survey, survey.coding.only([POSITION])))


def fit_held_equal(survey: Survey) -> Fitted:
    """Fit the scores with every varying column, such as the price, held equal."""
    return _centred(survey, _fit_with(survey, survey.coding))


def _centred(survey: Survey, fitted: Fitted) -> Fitted:
    """Leave any item that always or never won out of the scores' centre."""
    fit, estimates = fitted
    if not fit.penalty or (centre := subject_of(survey).bounds().centre).all():
        return fitted
    estimates = estimates.centred(fit.groups, centre)
    return Fitted(replace(fit, scores=estimates.values), estimates)


def _fit_with(survey: Survey, coding: Coding) -> Fitted:
    rankings = survey.rankings
    subject = subject_of(survey)
    if not coding.size:
        fit = fit_scores(rankings)
        return Fitted(
            fit, Estimates(subject.terms, fit.scores, covariance_of_scores(rankings, fit))
        )
    tasks = survey.tasks if coding == survey.coding else survey.tasks_with(coding)
    one_taste = tasks.pooled
    coefficients = coding.shrunk(tasks.estimates)
    estimates = coefficients.contrast(subject.from_coefficients(coding), subject.terms)
    sets = subject.linked_sets()
    return Fitted(
        ScoreFit(estimates.values, one_taste.log_likelihood, sets, one_taste.penalty, rankings),
        estimates,
    )


def simple_scores(rankings: Rankings, fit: ScoreFit) -> dict[str, Array]:
    """Return scores by the Borda, Kemeny and Thurstone rules.

    They can be compared only within a group of linked items.
    """
    kemeny = np.empty(rankings.n_items)
    for group in np.unique(fit.groups):
        members = np.flatnonzero(fit.groups == group)
        counts = fit.counts[np.ix_(members, members)]
        (order,) = kemeny_order((counts - counts.T)[None])
        kemeny[members] = -ranks_of(order)
    scores = (borda_scores(rankings), kemeny, thurstone_sums(fit.counts))
    return dict(zip(SIMPLE_RULES, scores, strict=True))


def find_consensus(survey: Survey, fitted: Fitted, seed: int) -> Consensus:
    """Return each item's score, place and share with their errors, and which could be first."""
    rankings = survey.rankings
    fit, estimates = fitted
    bounds = Bounds.of(fit)
    interval = place_intervals(estimates, bounds, stream(seed, "places"))
    other_places = {
        f"{rule.lower()}_place": places_of(scores, fit.groups)
        for rule, scores in simple_scores(rankings, fit).items()
    }
    times_listed = np.repeat(head_counts(rankings), rankings.lengths)
    columns = {
        "item": survey.item_names,
        "place": places_of(fit.scores, fit.groups),
        "score": fit.scores,
        "se": estimates.errors,
        "place_low": interval.low,
        "place_high": interval.high,
        **other_places,
        "group": fit.groups + 1,
        "rankings": np.bincount(rankings.listed, times_listed, rankings.n_items),
        "se_model": estimates.covariance.model_errors,
        **_rank_columns(rankings),
        "respondents": people_who_saw(rankings),
        **share_columns(estimates, fit.groups, survey.is_well_seen, bounds),
        "unbounded": bounds.of_scores().open_sides,
    }
    return Consensus(
        items=pd.DataFrame(columns),
        log_likelihood=fit.log_likelihood,
        prior=fit.penalty > 0,
        links=find_links(survey.item_names, fit.counts),
        standing=item_standing(survey, estimates, bounds, survey.is_contender),
        too_little_seen=survey.item_names[~survey.is_well_seen].tolist(),
    )


def _rank_columns(rankings: Rankings) -> dict[str, Array]:
    """Return the mean rank, and the shares of first, top-three and last places.

    Being first of four items shown is not being first of all, so the two have separate columns.
    """
    mean_rank, *shares = positions_of(rankings)
    names = ("first", "top3", "last")
    missing = np.full(rankings.n_items, np.nan)
    shows_all = (rankings.compared == rankings.n_items).all()
    return {
        "mean_rank": mean_rank,
        **{
            name: values if shows_all else missing
            for name, values in zip(names, shares, strict=True)
        },
        **{f"{name}_of_shown": values for name, values in zip(names, shares, strict=True)},
    }
