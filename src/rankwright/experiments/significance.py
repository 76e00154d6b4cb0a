"""These tests say whether a difference between methods is more than chance."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from rankwright.arrays import Array

LEVEL = 0.05
# With fewer data sets, Wilcoxon's p cannot fall below 0.05, and Friedman's χ² is inaccurate.
LEAST_DATASETS = 6


class TTest(NamedTuple):
    """Holds Student's t and its p-value."""

    t: float
    p: float


def upper_tail(t: float, degrees: float) -> float:
    """Return the one-sided p-value of Student's t."""
    return float(scipy.special.stdtr(degrees, -t))


def paired_t(differences: ArrayLike) -> TTest:
    """Test, two-sided, whether n differences have mean zero: t = √n · mean / standard deviation."""
    values = np.asarray(differences, dtype=float)
    if len(values) < 2 or not values.any():
        return TTest(t=0.0, p=1.0)
    deviation = max(values.std(ddof=1), 1e-12)
    t = float(values.mean() / deviation * np.sqrt(len(values)))
    return TTest(t, 2 * upper_tail(abs(t), len(values) - 1))


def corrected_t(differences: ArrayLike, overlap: float) -> TTest:
    """Run Nadeau and Bengio's (2003) paired t-test for overlapping splits of one data set.

    Such splits are not independent. So the variance of the mean is taken as (1/n + `overlap`) times
    that of one difference, where `overlap` is the ratio of held-out to training rows.
    """
    count = np.size(differences)
    t = paired_t(differences).t / math.sqrt(1 + count * overlap)
    return TTest(t, 2 * upper_tail(abs(t), max(count - 1, 1)))


def chance_of_rho(rho: Array, length: int) -> Array:
    """Return the chance that a random order reaches each Spearman's ρ.

    It comes from Student's t = ρ √((length − 2) / (1 − ρ²)).
    """
    t = rho * np.sqrt((length - 2) / np.maximum(1 - rho**2, 1e-300))
    chance: Array = scipy.special.stdtr(length - 2, -t)
    return chance


def holm(p_values: ArrayLike) -> Array:
    """Apply Holm's (1979) correction: multiply the k-th smallest of m p-values by m − k + 1."""
    values = np.asarray(p_values, dtype=float)
    rising = np.argsort(values)
    factors = np.arange(len(values), 0, -1)
    corrected = np.empty(len(values))
    corrected[rising] = np.maximum.accumulate(values[rising] * factors)
    return np.minimum(corrected, 1)


def wilcoxon_p(differences: ArrayLike) -> float:
    """Return the two-sided p-value of Wilcoxon's signed-rank test."""
    return float(scipy.stats.wilcoxon(differences).pvalue) if np.any(differences) else 1.0


def friedman_p(losses: pd.DataFrame) -> float:
    """Return the p-value of Friedman's test on a data set × method table of losses.

    It is NaN with fewer than three methods, or if all methods tie on every data set.
    """
    all_tied = (losses.nunique(axis=1) <= 1).all()
    if losses.shape[1] < 3 or all_tied:
        return np.nan
    return float(scipy.stats.friedmanchisquare(*losses.to_numpy().T).pvalue)


def compare_methods(losses: pd.DataFrame) -> pd.DataFrame:
    """Test each pair of methods in a data set × method table of losses (Demšar 2006).

    Each row of the result has a pair's mean difference, Wilcoxon's p before and after Holm's
    correction, and the p of Friedman's test over all methods. With fewer than `LEAST_DATASETS` data
    sets, every p is NaN.
    """
    pairs = pd.DataFrame(combinations(losses.columns, 2), columns=["method", "other"])
    gaps = [losses[method] - losses[other] for method, other in pairs.to_numpy()]
    pairs["difference"] = [gap.mean() for gap in gaps]
    if len(losses) < LEAST_DATASETS:
        return pairs.assign(p=np.nan, p_holm=np.nan, friedman_p=np.nan)
    p_values = [wilcoxon_p(gap) for gap in gaps]
    return pairs.assign(p=p_values, p_holm=holm(p_values), friedman_p=friedman_p(losses))


def differing(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `compare_methods` that are significant after Holm's correction.

    If Friedman's test was run and is not significant, no row is returned.
    """
    return pairs[(pairs["p_holm"] < LEVEL) & ~(pairs["friedman_p"] >= LEVEL)]


def datasets_needed(n_methods: int) -> int:
    """Return the fewest data sets on which a pair of methods can differ significantly.

    A method that wins on all of n data sets has p = 2 / 2ⁿ, before Holm's correction.
    """
    n_pairs = math.comb(n_methods, 2)
    return math.floor(math.log2(2 * n_pairs / LEVEL)) + 1
