"""This module makes curves.csv: each quantity's effect at each value, and each interaction."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding
from rankwright.fitting.estimates import Estimates
from rankwright.survey.checks.check import Check
from rankwright.survey.consensus.places import standing_of

_VERDICTS = ["could_be_first", "could_be_last", "could_be_steepest", "could_be_strongest"]
COLUMNS = ["attribute", "given", "value", "partworth", "se", "level", "given_attribute", *_VERDICTS]


def curves_table(coding: Coding, coefficients: Estimates, checks: list[Check]) -> pd.DataFrame:
    """Return the worth of each value of each quantity, on average and at each level it depends on.

    The worths of one curve have a mean of zero.
    """
    curves = [
        _curve(attribute, coefficients.contrast(coding.profile(attribute.name)))
        for attribute in coding.attributes
        if not attribute.levels and not attribute.is_flag
    ]
    for refinement in coding.refinements:
        if refinement.kind == "interaction":
            curves += _interaction(coding, coefficients, refinement.names)
    unseen_bends = {check.names[0]: check.unseen_bend for check in checks if check.unseen_bend}
    rows = []
    for curve in curves:
        errors = np.hypot(curve["se"], unseen_bends.get(curve["attribute"][0], 0.0))
        rows += curve.assign(se=errors).to_dict("records")
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.astype(dict.fromkeys(COLUMNS[2:5], float) | dict.fromkeys(_VERDICTS, bool))


def _curve(attribute: Attribute, worths: Estimates) -> pd.DataFrame:
    standing = standing_of(worths)
    steepest = []
    if not attribute.levels:
        steps = np.diff(np.eye(len(attribute.values)), axis=0) / np.diff(attribute.values)[:, None]
        steepest = _largest(worths, steps)
    columns = {
        "attribute": attribute.name,
        "given": None,
        "value": attribute.values or np.nan,
        "partworth": worths.values,
        "se": worths.errors,
        "level": attribute.levels or None,
        "given_attribute": None,
        "could_be_first": np.isin(worths.names, standing.leaders),
        "could_be_last": np.isin(worths.names, standing.trailers),
        # A row stands for the step up to its value.
        "could_be_steepest": np.isin(worths.names - 1, steepest),
        "could_be_strongest": False,
    }
    return pd.DataFrame(columns)


def _interaction(coding: Coding, coefficients: Estimates, names: list[str]) -> list[pd.DataFrame]:
    """Return the curve of the attribute with more values, at each level of the other."""
    drawn, held = sorted(map(coding.attribute, names), key=lambda each: -len(each.values))
    levels: list[Any] = held.levels or [held.values[0], held.values[-1]]
    profiles = [coding.profile(drawn.name, {held.name: level}) for level in levels]
    strongest = list(range(len(levels)))
    if drawn.width == 1:  # its effect is then one number
        strongest = _largest(coefficients, np.array([each[-1] - each[0] for each in profiles]))
    return [
        _curve(drawn, coefficients.contrast(profile)).assign(
            given=level if held.levels else f"{level:.10g}",
            given_attribute=held.name,
            could_be_strongest=number in strongest,
        )
        for number, (level, profile) in enumerate(zip(levels, profiles, strict=True))
    ]


def _largest(estimates: Estimates, contrasts: Array) -> list[Any]:
    """Return the numbers of the contrasts that could be the largest in size."""
    signs = np.where(contrasts @ estimates.values < 0, -1, 1)
    return standing_of(estimates.contrast(contrasts * signs[:, None])).leaders
