"""This module estimates the effects of the items' attributes on their scores."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.covariance import (
    Covariance,
    gradient_variance_under_model,
    model_covariance,
    widening,
)
from rankwright.fitting.design import categories_of, design_of, terms_of
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.estimation import LinearFit, fit_linear
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.optimiser import OnDesign
from rankwright.survey.consensus.scores import fit_consensus
from rankwright.survey.data import Survey
from rankwright.survey.drivers.effects import (
    effects_frame,
    independent_terms,
    no_effects,
    no_tests,
    on_any_item,
    terms_by_column,
    tests_frame,
)
from rankwright.survey.drivers.residual_variance import MetaRegression
from rankwright.survey.model import AttributeModel
from rankwright.survey.newcomers import Rivals, place_items

MOST_NEW_ITEMS = 100


@dataclass(frozen=True)
class Explained:
    """This says how well the attributes account for the scores.

    Attributes:
        degrees: The residual degrees of freedom. With none, the attributes would fit any scores.
        share: The share of the scores' variance, beyond sampling error, that the attributes
            explain. It is adjusted for the number of terms.
        p: The p-value of the test that the attributes explain all of that variance.
    """

    degrees: int
    share: float
    p: float | None


@dataclass(frozen=True)
class AttributeEffects:
    """This holds a fit in which the scores are linear in the attributes.

    `model` is None if no attribute is usable.
    """

    model: AttributeModel | None = None
    effects: pd.DataFrame = field(default_factory=no_effects)
    tests: pd.DataFrame = field(default_factory=no_tests)
    log_likelihood: float | None = None
    explained: Explained | None = None
    new_items: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)


def fit_attributes(survey: Survey) -> AttributeEffects:
    """Estimate the effects by maximum likelihood, and test them against the items' residuals."""
    if survey.items.empty:
        return AttributeEffects()
    fitted = fit_consensus(survey)
    consensus = fitted.fit
    likelihood = Likelihood(survey.rankings)
    candidates = terms_of(survey.items, with_reference=True)
    with_all = OnDesign(likelihood, design_of(candidates, survey.items))
    terms, notes = independent_terms(candidates, with_all.information(np.zeros(len(candidates))))
    if not terms:
        return AttributeEffects(notes=notes)

    design = design_of(terms, survey.items)
    fit = fit_linear(OnDesign(likelihood, design), np.zeros((len(terms), len(terms))))
    if fit.penalty:
        notes.append(
            "Some attributes predict the rankings perfectly, so all their effects have a weak "
            "prior to keep them finite."
        )
    regression = MetaRegression(
        consensus.scores, fitted.estimates.covariance.matrix(), design, consensus.groups
    )
    covariance = _covariance(likelihood, design, fit, regression)
    # A new item has a residual too. Its variance is only roughly known, so it is widened.
    unexplained = regression.residual_variance * float(widening(max(regression.degrees, 2))) ** 2
    model = AttributeModel(
        terms=terms,
        categories=categories_of(survey.items),
        coefficients=fit.coefficients,
        covariance=covariance.floor,
        scores=design @ fit.coefficients,
        unexplained_variance=unexplained,
        leverage=np.linalg.pinv(design.T @ design),
    )
    estimates = on_any_item(Estimates.unnamed(fit.coefficients, covariance))
    tests = {name: regression.test(numbers) for name, numbers in terms_by_column(terms).items()}
    rivals = Rivals(consensus.scores, fitted.estimates.errors, consensus.groups)
    return AttributeEffects(
        model=model,
        effects=effects_frame(estimates, terms, model.categories),
        tests=tests_frame(tests),
        log_likelihood=fit.log_likelihood,
        explained=Explained(
            regression.degrees, regression.share_explained, regression.p_beyond_sampling
        ),
        new_items=_place_new_items(survey.new_items, model, rivals, notes),
        notes=notes,
    )


def _covariance(
    likelihood: Likelihood, design: Array, fit: LinearFit, regression: MetaRegression
) -> Covariance:
    """Return the covariance of the effects.

    Its `floor` treats these items as fixed. Its `robust` treats them as a sample of such items.
    """
    scores = design @ fit.coefficients
    rankings = likelihood.rankings
    gradient_variance = gradient_variance_under_model(
        lambda factors: design.T @ likelihood.information(scores, factors) @ design,
        rankings,
        scores[rankings.listed],
    )
    model = model_covariance(fit.inverse, fit.penalty, gradient_variance)
    # To first order, the effects are this linear map of the items' unconstrained scores.
    influence = fit.inverse @ design.T @ likelihood.information(scores)
    sampling = influence @ regression.sampling @ influence.T
    sampling += np.diag((model.diagonal() - sampling.diagonal()).clip(0))
    across_items = influence @ regression.total_covariance() @ influence.T
    if regression.degrees > 0:
        across_items *= widening(regression.degrees) ** 2
    return Covariance(model, sampling, across_items)


def _place_new_items(
    table: pd.DataFrame, model: AttributeModel, rivals: Rivals, notes: list[str]
) -> pd.DataFrame:
    if table.empty:
        return pd.DataFrame()
    try:
        return place_items(model, rivals, table[:MOST_NEW_ITEMS])
    except RankwrightError as error:
        notes.append(f"The new items are not placed: {error}")
        return pd.DataFrame()
