"""What do the items' attributes do to their scores?"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.fitting.covariance import Covariance, model_covariance, model_filling, widening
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
    """How well the attributes account for the scores.

    Attributes:
        degrees: Of freedom left to judge them by. With none they fit any scores.
        share: Of the scores' variance beyond sampling error, adjusted for the number of terms.
        p: Of the test that the attributes leave nothing out.
    """

    degrees: int
    share: float
    p: float | None


@dataclass(frozen=True)
class AttributeEffects:
    """Scores linear in the attributes. Without a usable attribute there is no `model`."""

    model: AttributeModel | None = None
    effects: pd.DataFrame = field(default_factory=no_effects)
    tests: pd.DataFrame = field(default_factory=no_tests)
    log_likelihood: float | None = None
    explained: Explained | None = None
    new_items: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)


def fit_attributes(survey: Survey) -> AttributeEffects:
    """Effects by maximum likelihood, judged against how far the items stray from them."""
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
            "Some attributes split the items perfectly, so all their effects have the weak prior."
        )
    regression = MetaRegression(
        consensus.scores, fitted.estimates.covariance.matrix(), design, consensus.groups
    )
    covariance = _covariance(likelihood, design, fit, regression)
    # A new item strays too, by a variance that is itself only roughly known.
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
    tests = {name: regression.test(own) for name, own in terms_by_column(terms).items()}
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
    """Return the effects' covariance: `floor` for these very items, `robust` for any such items."""
    scores = design @ fit.coefficients
    rankings = likelihood.rankings
    filling = model_filling(
        lambda factors: design.T @ likelihood.information(scores, factors) @ design,
        rankings,
        scores[rankings.listed],
    )
    model = model_covariance(fit.inverse, fit.penalty, filling)
    # To first order, the effects are this linear map of the items' own scores.
    influence = fit.inverse @ design.T @ likelihood.information(scores)
    sampling = influence @ regression.sampling @ influence.T
    sampling += np.diag((model.diagonal() - sampling.diagonal()).clip(0))
    general = influence @ regression.total_covariance() @ influence.T
    if regression.degrees > 0:
        general *= widening(regression.degrees) ** 2
    return Covariance(model, sampling, general)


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
