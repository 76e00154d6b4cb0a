"""This module makes importance.csv: how much each attribute counts, and whether it clearly does.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.fitting.coding import Attribute, Coding
from rankwright.fitting.covariance import Covariance
from rankwright.fitting.estimates import Estimates
from rankwright.survey.consensus.places import standing_of
from rankwright.survey.drivers.effects import tests_frame
from rankwright.survey.products.market import averaged
from rankwright.survey.products.partworths import Partworths

# A buyer is `opposed` if the level that is best on average is this far, in utility, below the one
# that is worst on average. For a quantity, the two are one unit apart.
CLEAR_LOSS = 0.5


def importance_table(partworths: Partworths) -> pd.DataFrame:
    """Return a row for each attribute, the most important first.

    Its importance to one buyer is its range of part-worths as a share of all such ranges.
    That is averaged over the buyers, since the mean part-worths would understate the importance
    of an attribute on which people disagree.
    """
    market = partworths.market
    coding = market.coding
    averages = averaged(market, partial(_shares_of_range, coding))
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
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def attribute_tests(partworths: Partworths) -> pd.DataFrame:
    """Test for each attribute whether its mean part-worths are all zero."""
    coding = partworths.market.coding
    coefficients = partworths.coefficients
    return tests_frame(
        {name: coefficients.take(coding.terms_of(name)).test() for name in coding.names}
    )


def best_over_worst(partworths: Partworths) -> Array:
    """Return for each attribute the contrast of its best-liked level with its least liked.

    Both are judged by the mean part-worths. For a quantity, it is one unit in the preferred
    direction.
    """
    coding = partworths.market.coding
    contrasts = np.zeros((len(coding.attributes), coding.size))
    for contrast, attribute in zip(contrasts, coding.attributes, strict=True):
        terms = coding.terms_of(attribute.name)
        # `rows` turns the attribute's coefficients into a part-worth for each level.
        worths = attribute.rows @ partworths.coefficients.values[terms]
        if attribute.levels:
            contrast[terms] = attribute.rows[worths.argmax()] - attribute.rows[worths.argmin()]
        else:
            contrast[terms] = np.sign(worths) * attribute.rows[0]
    return contrasts


def _shares_of_range(coding: Coding, buyers: Array) -> Array:
    """Return each attribute's importance (a column) to each buyer (a row)."""
    ranges = np.column_stack(
        [_range_of(coding, attribute, buyers) for attribute in coding.attributes]
    )
    return np.asarray(ranges / np.maximum(ranges.sum(axis=1, keepdims=True), 1e-300))


def _range_of(coding: Coding, attribute: Attribute, buyers: Array) -> Array:
    worths = buyers[:, coding.terms_of(attribute.name)] @ attribute.rows.T
    ends = worths if attribute.levels else worths * np.array(attribute.values)[[0, -1]]
    return np.asarray(np.ptp(ends, axis=1))
