"""This module fits the conditional logit, with one taste for everybody, as other packages do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.fitting.coding import POSITION
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part


@dataclass(frozen=True)
class PlainLogit:
    """This holds the fit. Its `effects` are measured against each attribute's first level."""

    effects: pd.DataFrame
    log_likelihood: float
    notes: list[str]


def fit_plain_logit(survey: Survey, seed: int) -> PlainLogit:
    """Fit one taste for everybody, and measure each level against its attribute's first."""
    sample = affordable_part(survey, survey.coding.size, stream(seed, "partworths"))
    notes = []
    if sample is not survey:
        notes.append(f"The pooled effects come from a random {len(sample.rankings):,} tasks.")
    coding = survey.coding_without_position
    coefficients = sample.tasks.estimates.take(~survey.coding.terms_of(POSITION))
    against_first = coding.against_first()
    effects = coefficients.contrast(against_first, coding.terms()["item"].to_frame("term"))
    table = effects.take(np.flatnonzero(against_first.any(axis=1))).summary()
    return PlainLogit(table, sample.tasks.pooled.log_likelihood, notes)
