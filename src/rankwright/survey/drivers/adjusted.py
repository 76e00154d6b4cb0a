"""This module estimates the order with the varying columns, such as the price, held equal."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.coding import POSITION
from rankwright.fitting.estimates import Estimates
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.consensus.places import Standing, places_of
from rankwright.survey.consensus.scale import share_columns
from rankwright.survey.consensus.scores import fit_held_equal
from rankwright.survey.consensus.standing import item_standing
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part


@dataclass(frozen=True)
class Adjusted:
    """This holds the scores with the varying columns held equal.

    Attributes:
        columns: The names of those columns.
        items: The adjusted columns of items.csv, in the survey's order. It is empty if there is
            neither a varying column nor an effect of screen position.
        coefficients: The coefficients of those columns, with any curves and interactions.
    """

    columns: list[str]
    items: pd.DataFrame
    standing: Standing | None
    coefficients: Estimates | None


def adjust_scores(survey: Survey, seed: int) -> Adjusted:
    """Return the items' scores in the model with one taste and every varying column."""
    coding = survey.coding
    if not coding.size:
        return Adjusted([], pd.DataFrame(), None, None)
    sample = affordable_part(survey, 1 + coding.size, stream(seed, "adjusted"))
    fit, scores = fit_held_equal(sample)
    groups, bounds = fit.groups, Bounds.of(fit)
    of_columns = sample.tasks.n_scores + np.flatnonzero(~coding.terms_of(POSITION))
    columns = {
        "adjusted_score": scores.values,
        "adjusted_se": scores.errors,
        "adjusted_place": places_of(scores.values, groups),
        "adjusted_se_model": scores.covariance.model_errors,
    }
    shares = share_columns(scores, groups, survey.is_well_seen, bounds)
    columns |= {f"adjusted_{name}": values for name, values in shares.items()}
    return Adjusted(
        columns=survey.coding_without_position.names,
        items=pd.DataFrame(columns),
        standing=item_standing(survey, scores, bounds, survey.is_contender),
        coefficients=coding.shrunk(sample.tasks.estimates).take(of_columns),
    )
