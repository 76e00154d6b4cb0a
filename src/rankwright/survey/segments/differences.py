"""This module tests what sets each segment apart from everybody else.

A segment that is merely more consistent has larger scores or part-worths throughout. So a
difference must show both as it stands, and after each segment's estimates are divided by the sum of
its attributes' ranges. The larger of the two p-values counts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.fitting.estimates import Estimates, two_sided_p
from rankwright.survey.consensus.bounds import Ends
from rankwright.survey.subjects import Subject

_FIGURES = ["difference", "se", "p", "p_holm"]


class SegmentFigures(NamedTuple):
    """This holds one segment's estimates and errors, both raw and divided by their ranges.

    The last two fields say whether its members' rankings bound each estimate, as `Ends` does.
    """

    values: Array
    errors: Array
    relative_values: Array
    relative_errors: Array
    has_floor: Array
    has_ceiling: Array

    @classmethod
    def of(
        cls, estimates: Estimates, ends: Ends, subject: Subject, is_compared: Array
    ) -> "SegmentFigures":
        weights = _range_weights(estimates.values, subject, is_compared)
        total = max(weights @ estimates.values, 1e-9)
        # The delta method: the slopes of each ratio by each estimate.
        slopes = (np.eye(len(weights)) - np.outer(estimates.values / total, weights)) / total
        relative_errors = estimates.contrast(slopes).errors
        return cls(
            estimates.values, estimates.errors, estimates.values / total, relative_errors, *ends
        )


def segment_differences(
    segments: Sequence[SegmentFigures], shares: Array, terms: pd.DataFrame, is_compared: Array
) -> pd.DataFrame:
    """Test each compared term in each segment against its weighted mean in the other segments."""
    columns = ["segment", *terms, *_FIGURES]
    if len(segments) < 2:
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(_FIGURES, float))
    among_others = shares * (1 - np.eye(len(shares)))
    among_others /= among_others.sum(axis=1, keepdims=True)

    def leads(values: Array, errors: Array) -> tuple[Array, Array]:
        variances = errors**2 + among_others**2 @ errors**2
        return (values - among_others @ values)[:, is_compared], np.sqrt(variances[:, is_compared])

    stacked = SegmentFigures._make(map(np.array, zip(*segments, strict=True)))
    differences, errors = leads(stacked.values, stacked.errors)
    relative = leads(stacked.relative_values, stacked.relative_errors)
    p_values = np.maximum(two_sided_p(differences, errors), two_sided_p(*relative))
    p_values[differences * relative[0] <= 0] = 1
    # A figure that the rankings leave open on one side could lie anywhere on that side.
    can_lead = stacked.has_floor & (among_others @ ~stacked.has_ceiling == 0)
    can_trail = stacked.has_ceiling & (among_others @ ~stacked.has_floor == 0)
    p_values[~np.where(differences > 0, can_lead[:, is_compared], can_trail[:, is_compared])] = 1
    table = pd.concat([terms[is_compared]] * len(segments), ignore_index=True).assign(
        segment=np.repeat(np.arange(len(segments)) + 1, is_compared.sum()),
        difference=differences.ravel(),
        se=errors.ravel(),
        p=p_values.ravel(),
        p_holm=holm(p_values.ravel()),
    )
    return table[columns]


def _range_weights(values: Array, subject: Subject, is_compared: Array) -> Array:
    """Return the weights that turn the estimates into the sum of the attributes' ranges."""
    weights = np.sign(values) * subject.spans
    levels = pd.Series(values)[is_compared & (subject.spans == 0)]
    by_attribute = levels.groupby(subject.attributes[levels.index])
    weights[by_attribute.idxmax().to_numpy(int)] += 1
    weights[by_attribute.idxmin().to_numpy(int)] -= 1
    return np.asarray(weights)
