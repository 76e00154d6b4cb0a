"""This module collects what a fit leaves unexplained.

An entry's *residual* is the gradient of the log-likelihood by its utility. In a choice, that is 1
for the option that was picked and 0 for the others, less the chance that the model gives each. The
gradient by any new term's coefficient is then the residuals times that term.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.hierarchical.evidence import times
from rankwright.fitting.hierarchical.fit import approximate
from rankwright.fitting.hierarchical.sampling import (
    MEAN_PRECISION,
    SHAPE_PRECISION,
    gradients_of,
    sample_posteriors,
)
from rankwright.rankings.people import Respondents, Units
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import Tastes

# No population is quite normal. That leaves slight bends in the residuals which no person has, and
# enough people would make them significant.
MOST_PEOPLE_IN_TEST = 500


class Residuals(NamedTuple):
    """This holds gradients by *piece*: a part of the answers that the model takes as independent.

    Attributes:
        by_entry: A sparse matrix of each piece's (a row's) residual for each entry.
        by_parameter: A sparse matrix of each piece's gradients by the parameters that were fitted.
        precisions: The precision of a weak prior on each of those parameters.
        weights: Each piece's weight.
        ways: The truly independent units: the people, or the prompts, or each of these in turn.
        most_evidence: A test counts the evidence of at most so many pieces.
    """

    by_entry: Any
    by_parameter: Any
    precisions: Array
    weights: Array
    ways: tuple[Units, ...]
    most_evidence: float = np.inf

    def with_parameters(self, gradients: Array, precision: float) -> "Residuals":
        """Return the residuals as if further parameters, with these gradients, had been fitted."""
        return self._replace(
            by_parameter=sparse.hstack([self.by_parameter, sparse.csr_array(gradients)], "csr"),
            precisions=np.append(self.precisions, np.full(gradients.shape[1], precision)),
        )


class ShapeGradients(NamedTuple):
    """This holds each person's gradients by the shape of the population.

    Attributes:
        by_skew: The gradient by each coefficient's skewness.
        by_consistency: The gradient by how far people differ in consistency.
        by_sign: The gradient by letting the one-signed coefficient pass zero, if there is one.
    """

    by_skew: Array
    by_consistency: Array
    by_sign: Array


def pooled_residuals(survey: Survey) -> Residuals:
    """Return the residuals of one taste for everybody. Each ranking is a piece."""
    tasks = survey.tasks
    regression = tasks.regression
    by_entry = regression.likelihood.gradients(tasks.utilities(tasks.pooled.coefficients)).listed
    weights = tasks.rankings.weights
    return Residuals(
        by_entry=by_entry,
        by_parameter=sparse.csr_array(regression.times_design(by_entry)),
        precisions=np.full(tasks.size, MEAN_PRECISION),
        weights=weights,
        ways=regression.clustering.ways,
    )


def hierarchical_residuals(
    survey: Survey, tastes: Tastes, rng: np.random.Generator
) -> tuple[Residuals, ShapeGradients]:
    """Return the residuals, averaged over each person's posterior. Each person is a piece.

    One taste for everybody would not do here: if people differ, it shows bends and interactions
    that no single person has.
    """
    tasks = survey.tasks
    people = tastes.people(survey)
    population = tastes.population.marginal(people)
    signed = tasks.one_sign.terms
    values = np.zeros(len(tasks.columns))
    by_panel, person_numbers = [], []
    for approximation in approximate(tasks, people, tastes.population):
        panel = approximation.panel
        assert panel.design is not None
        sample = sample_posteriors(approximation, population, rng)
        by_draw = panel.utility_gradients(sample.draws)
        by_slot = times(by_draw, sample.weights).ravel()
        values[panel.entries] = by_slot[panel.likelihood.rankings.listed]
        by_sign = np.zeros((len(panel.people), 0))
        if signed:
            by_excess = tasks.one_sign.by_excess(panel.design.mT @ by_draw)
            by_sign = times(by_excess[:, None] * sample.draws[:, signed].clip(0), sample.weights)
        by_panel.append((*gradients_of(panel, sample, population), by_sign))
        person_numbers.append(panel.people)
    in_order = np.argsort(np.concatenate(person_numbers))
    by_mean, by_spread, by_skew, by_consistency, by_sign = (
        np.concatenate(parts)[in_order] for parts in zip(*by_panel, strict=True)
    )
    person = Respondents.of(survey.rankings).of_ranking[tasks.rankings.owners]
    by_entry = sparse.csr_array((values, (person, np.arange(len(values)))))
    # The same gradient as the candidates', so that one which the design determines has none left.
    by_term = by_entry @ tasks.columns
    by_term[:, signed] = by_mean[:, signed]
    copies = Units.of(survey.rankings).copies
    residuals = Residuals(
        by_entry=by_entry,
        by_parameter=sparse.csr_array(by_term),
        precisions=np.full(tasks.size, MEAN_PRECISION),
        weights=people.weights,
        ways=(Units(np.arange(len(copies)), copies),),
        most_evidence=MOST_PEOPLE_IN_TEST,
    )
    return residuals.with_parameters(by_spread, SHAPE_PRECISION), ShapeGradients(
        by_skew, by_consistency, by_sign
    )
