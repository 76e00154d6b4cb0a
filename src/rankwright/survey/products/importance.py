"""This module makes importance.csv: how much each attribute counts, and whether it clearly does.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.fitting.covariance import Covariance
from rankwright.fitting.estimates import Estimates
from rankwright.survey.consensus.places import standing_of
from rankwright.survey.drivers.effects import tests_frame
from rankwright.survey.products.market import averaged
from rankwright.survey.products.partworths import Partworths

# A buyer is `opposed` if the level that is best on average is this far, in utility, below the one
# that is worst on average.
CLEAR_LOSS = 0.5


def importance_table(partworths: Partworths) -> pd.DataFrame:
    """Return a row for each attribute, the most important first.

    Its importance to one buyer is its range of part-worths as a share of all such ranges.
    That is averaged over the buyers, since the mean part-worths would understate the importance
    of an attribute on which people disagree.
    """
    market = partworths.market
    coding = market.coding
    averages = averaged(market, partial(_shares_of_range, list(map(coding.profile, coding.names))))
    names = pd.DataFrame({"attribute": coding.names})
    # Each replicate's departure from the estimate is in log odds. The slope p(1 − p) turns it into
    # a departure in importance (the delta method), and these give the sampling covariance.
    changes = averages.changes * averages.values * (1 - averages.values)
    shares = Estimates(names, averages.values, Covariance.of(changes.T @ changes / len(changes)))
    p_values = attribute_tests(partworths)["p"]
    gains = market.buyers() @ best_over_worst(partworths).T
    table = names.join(averages.frame("importance")).assign(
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


def attribute_tests(partworths: Partworths) -> pd.DataFrame:
    """Test for each attribute whether its mean part-worths are all zero."""
    coding = partworths.market.coding
    coefficients = partworths.coefficients
    tests = {}
    for name in coding.names:
        bends = coding.terms_added_by(coding.refinements_of(name, "curve"))
        tests[name] = coefficients.take(coding.terms_of(name) | bends).test()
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


def _shares_of_range(profiles: list[Array], buyers: Array) -> Array:
    """Return each attribute's importance (a column) to each buyer (a row)."""
    ranges = np.column_stack([np.ptp(profile @ buyers.T, axis=0) for profile in profiles])
    return np.asarray(ranges / np.maximum(ranges.sum(axis=1, keepdims=True), 1e-300))
