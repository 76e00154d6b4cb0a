"""Who is in a segment? Its covariates beside everyone's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.design import is_quantity
from rankwright.survey.gate import least_z

# Standard deviations from everyone's mean, below which a covariate does not describe a segment.
LEAST_CONTRAST = 0.2
# Each segment is searched for traits, and few surveys have more than this.
_MOST_SEGMENTS = 5


@dataclass(frozen=True)
class Trait:
    """A covariate's mean, or with `level` its share, in a segment and among everyone."""

    column: str
    level: str | None
    inside: float
    overall: float
    contrast: float


def profile_of(
    covariates: pd.DataFrame, inside: Array, weights: Array, heads: Array
) -> list[Trait]:
    """What sets the respondents of a mask apart, the most telling first.

    A trait must be beyond chance, after Bonferroni's correction for all that could have been named.
    `heads` says for how many people each respondent stands.
    """
    traits = []
    if inside.all():
        return []
    n_candidates = sum(
        1 if is_quantity(column) else column.nunique() for _, column in covariates.items()
    )
    bound = least_z(_MOST_SEGMENTS * n_candidates)
    for name, column in covariates.items():
        known = column.notna().to_numpy()
        if not (known & inside).any():
            continue
        numeric = is_quantity(column)
        values = (column.to_frame() if numeric else pd.get_dummies(column))[known].astype(float)
        own = np.average(values, axis=0, weights=(weights * inside)[known])
        overall = np.average(values, axis=0, weights=weights[known])
        squares = np.average((values - overall) ** 2, axis=0, weights=heads[known])
        contrasts = (own - overall) / np.sqrt(np.maximum(squares, 1e-300))
        at = int(contrasts.argmax())
        level = None if numeric else str(values.columns[at])
        pulls = weights * (inside / (weights @ (inside & known)) - 1 / (weights @ known)) * known
        if abs(contrasts[at]) > bound * np.sqrt(np.sum(pulls**2 / heads)):
            traits.append(Trait(str(name), level, own[at], overall[at], abs(contrasts[at])))
    telling = [trait for trait in traits if trait.contrast >= LEAST_CONTRAST]
    return sorted(telling, key=lambda trait: -trait.contrast)
