"""This module says which measures of the calibration miss their targets.

A measure counts as a miss only if it misses by more than the simulation's own error.
"""

import pandas as pd
from scipy.stats import binom

from rankwright.fitting.covariance import Z_95
from rankwright_validation.calibration import markets, measure, sentences
from rankwright_validation.calibration.tally import WORST

LEAST_MEAN_COVERAGE = 0.93
LEAST_COVERAGE_OF_A_TERM = 0.90
MOST_FALSE = 0.07
_FALSE_FINDINGS = (sentences.FALSE, measure.FALSE_COLUMN, measure.FALSE_ORDER, markets.FALSE_SHAPE)


def misses(measures: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of a calibration's table that miss their target."""
    names, values, runs = (measures[column] for column in ("measure", "value", "runs"))
    is_coverage = names.str.contains("coverage") & ~names.str.endswith(measure.MODEL_COVERAGE)
    is_worst = names.str.startswith(WORST)
    is_low_mean = values + Z_95 * measures["se"] < LEAST_MEAN_COVERAGE
    is_low_term = values < binom.ppf(0.025, runs, LEAST_COVERAGE_OF_A_TERM) / runs
    is_too_often = values > binom.ppf(0.975, runs, MOST_FALSE) / runs
    is_too_narrow = is_coverage & is_low_term.where(is_worst, is_low_mean)
    is_missed: pd.Series[bool] = is_too_narrow | (
        names.str.startswith(_FALSE_FINDINGS) & is_too_often
    )
    return measures[is_missed]
