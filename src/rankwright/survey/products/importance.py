"""This module makes importance.csv: how much each attribute counts, and whether it clearly does.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.fitting.covariance import Z_95, Covariance
from rankwright.fitting.estimates import Estimates
from rankwright.survey.consensus.places import standing_of
from rankwright.survey.drivers.effects import tests_frame
from rankwright.survey.products.partworths import Partworths

# A buyer is `opposed` if the level that is best on average is this far, in utility, below the one
# that is worst on average.
CLEAR_LOSS = 0.5
# The correction for the population's shape could take a tiny importance below zero.
LEAST_IMPORTANCE = 0.001
# People seem to differ a little even where they do not, which widens ranges. That error does not
# fall with more people. It is about this large for an importance of one half.
ERROR_OF_SHAPE = 0.012


def importance_table(partworths: Partworths) -> pd.DataFrame:
    """Return a row for each attribute, the most important first.

    Its importance to one buyer is its range of part-worths as a share of all such ranges.
    That is averaged over the buyers, since the mean part-worths would understate the importance
    of an attribute on which people disagree.
    """
    market = partworths.market
    shares = _with_error_of_shape(partworths)
    names = shares.terms
    values = shares.values.clip(LEAST_IMPORTANCE)
    values /= values.sum()
    margins = Z_95 * shares.errors
    p_values = attribute_tests(partworths)["p"]
    gains = market.buyers() @ best_over_worst(partworths).T
    table = names.assign(
        importance=values,
        importance_low=(values - margins).clip(0),
        importance_high=(values + margins).clip(max=1),
        could_be_first=names["attribute"].isin(standing_of(shares).leaders),
        p=p_values,
        p_holm=holm(p_values),
        opposed=np.mean(gains < -CLEAR_LOSS, axis=0),
    )
    for extreme in market.extremes:  # its range has no upper bound
        is_extreme = table["attribute"] == extreme.name
        table.loc[is_extreme, "importance_high"] = 1.0
        table.loc[~is_extreme, "importance_low"] = 0.0
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _with_error_of_shape(partworths: Partworths) -> Estimates:
    shares = partworths.importance
    if not partworths.market.buyers_differ:
        return shares
    values = shares.values.clip(0, 1)
    variances = 4 * values * (1 - values) * ERROR_OF_SHAPE**2
    return replace(shares, covariance=Covariance.of(shares.covariance.model + np.diag(variances)))


def attribute_tests(partworths: Partworths) -> pd.DataFrame:
    """Test for each attribute whether its mean part-worths are all zero."""
    coding = partworths.market.coding
    coefficients = partworths.coefficients
    tests = {}
    for name in coding.names:
        bends = coding.terms_added_by(coding.refinements_of(name, "curve"))
        tests[name] = coefficients.take(coding.terms_of(name) | bends).test()
    # Wald's test loses its power as an effect grows without bound. The sign test does not.
    for extreme in partworths.market.extremes:
        tests[extreme.name] = tests[extreme.name]._replace(p=min(tests[extreme.name].p, extreme.p))
    return tests_frame(tests)


def best_over_worst(partworths: Partworths) -> Array:
    """Return for each attribute the contrast of its best-liked level with its least liked.

    Both are judged by the mean part-worths. A quantity's levels are the values that were shown.
    """
    coding = partworths.market.coding
    contrasts = []
    for profile in map(coding.profile, coding.names):
        worths = profile @ partworths.coefficients.values
        contrasts.append(profile[worths.argmax()] - profile[worths.argmin()])
    return np.array(contrasts)
