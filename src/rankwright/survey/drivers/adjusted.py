"""This module estimates the order with the varying columns, such as the price, held equal."""

from dataclasses import dataclass, replace

import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.coding import POSITION
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.estimation import fit_linear
from rankwright.rankings.pairs import components, pair_counts
from rankwright.survey.consensus.places import Standing, places_of, standing_of
from rankwright.survey.consensus.scale import share_columns
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import prepare
from rankwright.survey.subjects import subject_of


@dataclass(frozen=True)
class Adjusted:
    """This holds the scores with the varying columns held equal.

    Attributes:
        columns: The names of those columns.
        items: The adjusted columns of items.csv, in the survey's order. It is empty if there is
            neither a varying column nor an effect of screen position.
    """

    columns: list[str]
    items: pd.DataFrame
    standing: Standing | None


def adjust_scores(survey: Survey, seed: int) -> Adjusted:
    """Return the items' baseline scores in a regression on the varying columns alone."""
    without_covariates = replace(survey, respondents=pd.DataFrame(), occasions=pd.DataFrame())
    terms, sample, _ = prepare(without_covariates, stream(seed, "adjusted"))
    if not terms:
        return Adjusted([], pd.DataFrame(), None)
    groups = components(pair_counts(survey.rankings))
    model = terms.regression(sample)
    fit = fit_linear(model, model.flat(groups))
    coefficients = Estimates.unnamed(fit.coefficients, model.covariance(fit))
    scores = replace(coefficients.take(slice(model.n_targets)), terms=subject_of(survey).terms)
    columns = {
        "adjusted_score": scores.values,
        "adjusted_se": scores.errors,
        "adjusted_place": places_of(scores.values, groups),
        "adjusted_se_model": scores.covariance.model_errors,
    }
    shares = share_columns(scores, groups, survey.is_well_seen)
    columns |= {f"adjusted_{name}": values for name, values in shares.items()}
    return Adjusted(
        columns=list(
            dict.fromkeys(term.column for term in terms.varying if term.column != POSITION)
        ),
        items=pd.DataFrame(columns),
        standing=standing_of(scores, survey.is_well_seen),
    )
