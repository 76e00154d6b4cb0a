"""This module has two ways to divide respondents: by their rankings, or by their covariates."""

from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.design import design_of, terms_of
from rankwright.fitting.mixture import Mixture
from rankwright.survey.data import Survey

if TYPE_CHECKING:
    from rankwright.label_ranking.mmpl.prototypes import Prototypes


class Segmenter(Protocol):
    """This is a fit of `count` segments to a survey. `scores` has a column for each segment."""

    method: str
    scores: Array

    def __init__(self, survey: Survey, count: int, rng: np.random.Generator) -> None: ...

    def log_likelihoods(self, survey: Survey) -> Array:
        """Return the log-likelihood of each respondent's rankings."""

    def memberships(self, survey: Survey) -> Array:
        """Return the chance that each respondent (a row) is in each segment (a column)."""


class ByTaste:
    """This fits a mixture model, in which a respondent's segment shows only in their rankings."""

    method = "a Plackett-Luce mixture"

    def __init__(self, survey: Survey, count: int, rng: np.random.Generator) -> None:
        self.components = Mixture(survey.tasks).fit(survey.tasks.consensus(), count, rng)
        self.scores = self.components.scores

    def log_likelihoods(self, survey: Survey) -> Array:
        return Mixture(survey.tasks).posterior(self.components).log_likelihoods

    def memberships(self, survey: Survey) -> Array:
        return Mixture(survey.tasks).posterior(self.components).chances


class ByCovariates:
    """This fits MM-PL: a respondent is in the segment of the prototype nearest their covariates."""

    method = "MM-PL"

    def __init__(self, survey: Survey, count: int, rng: np.random.Generator) -> None:
        # It loads scikit-learn, which takes longer than most steps.
        from rankwright.label_ranking.mmpl.prototypes import started, train_prototypes

        rankings = survey.rankings
        mixture = Mixture(survey.tasks)
        consensus = survey.tasks.consensus()
        self.terms = terms_of(survey.respondents, with_reference=False)
        features = survey.respondent_features(self.terms)
        first_rankings = np.unique(rankings.respondents, return_index=True)[1]
        best_merit = -np.inf
        # Few prototypes give simple borders, and many can fit odd shapes. The AIC decides.
        for n_prototypes in (count, 2 * count, 5 * count) if count > 1 else (1,):
            if count > 1:
                prototypes = train_prototypes(
                    features, rankings, n_prototypes, count, rng, learn_stretch=True
                )
            else:  # a lone prototype is nearest to everybody, wherever it stands
                prototypes = started(features, rankings, 1, 1, "features", rng)
            prototypes = _of_enough_people(prototypes, features[first_rankings], survey.min_group)
            shares = np.eye(prototypes.scores.shape[1])[prototypes.nearest_cluster(features)]
            scores = mixture.fit_known(consensus, shares)
            n_parameters = n_prototypes * features.shape[1]
            merit = survey.tasks(scores, shares).value - n_parameters
            if merit > best_merit:
                best_merit = merit
                self.prototypes = prototypes
                self.scores = scores

    def log_likelihoods(self, survey: Survey) -> Array:
        by_segment = Mixture(survey.tasks).by_segment(self.scores)
        return np.asarray((by_segment * self.memberships(survey)).sum(axis=1))

    def memberships(self, survey: Survey) -> Array:
        features = design_of(self.terms, survey.respondents.iloc[survey.people])
        return np.asarray(np.eye(self.scores.shape[1])[self.prototypes.nearest_cluster(features)])


def _of_enough_people(prototypes: "Prototypes", features: Array, least: int) -> "Prototypes":
    """Drop the prototypes that fewer than `least` people are nearest to.

    Such a prototype would reveal those people's covariates in model.json.
    """
    from rankwright.label_ranking.distances import nearest

    kept = np.arange(len(prototypes.positions))
    while len(kept) > 1:
        assigned = nearest(
            features * prototypes.stretch, prototypes.positions[kept] * prototypes.stretch
        )
        sizes = np.bincount(assigned, minlength=len(kept))
        if sizes.min() >= least:
            break
        kept = np.delete(kept, sizes.argmin())
    return replace(
        prototypes, positions=prototypes.positions[kept], clusters=prototypes.clusters[kept]
    )
