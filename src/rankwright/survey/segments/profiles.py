"""This module describes who is in a segment, by comparing its covariates with everyone's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.design import is_quantity
from rankwright.survey.gate import least_z

# A covariate describes a segment only if it is this many standard deviations from everyone's mean.
LEAST_CONTRAST = 0.2
# Each segment is searched for traits, and few surveys have more than this.
_MOST_SEGMENTS = 5


@dataclass(frozen=True)
class Trait:
    """This describes one covariate on which a segment differs from everyone.

    Attributes:
        level: The category that is most over-represented, or None for a numeric covariate.
        inside: The covariate's mean in the segment, or the share of the segment with that level.
        overall: The same among everyone.
        contrast: The size of the difference, in standard deviations.
    """

    column: str
    level: str | None
    inside: float
    overall: float
    contrast: float


def profile_of(
    covariates: pd.DataFrame, inside: Array, weights: Array, heads: Array
) -> list[Trait]:
    """Return the traits that set the respondents of the mask `inside` apart, the largest first.

    A trait must be significant after Bonferroni's correction for all that could have been named.
    `heads` says how many people each respondent stands for.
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
        in_segment = np.average(values, axis=0, weights=(weights * inside)[known])
        overall = np.average(values, axis=0, weights=weights[known])
        variances = np.average((values - overall) ** 2, axis=0, weights=heads[known])
        contrasts = (in_segment - overall) / np.sqrt(np.maximum(variances, 1e-300))
        largest = int(contrasts.argmax())
        level = None if numeric else str(values.columns[largest])
        contrast_weights = (
            weights * (inside / (weights @ (inside & known)) - 1 / (weights @ known)) * known
        )
        if abs(contrasts[largest]) > bound * np.sqrt(np.sum(contrast_weights**2 / heads)):
            traits.append(
                Trait(
                    str(name), level, in_segment[largest], overall[largest], abs(contrasts[largest])
                )
            )
    large_enough = [trait for trait in traits if trait.contrast >= LEAST_CONTRAST]
    return sorted(large_enough, key=lambda trait: -trait.contrast)
