"""Tests of whether a difference is more than chance."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from rankwright.arrays import Array

LEVEL = 0.05
# With fewer, Wilcoxon's p cannot fall below 0.05, and Friedman's χ² is a poor approximation.
LEAST_DATASETS = 6


class TTest(NamedTuple):
    """Student's t and its p-value."""

    t: float
    p: float


def upper_tail(t: float, degrees: float) -> float:
    """The one-sided p-value of Student's t."""
    return float(scipy.special.stdtr(degrees, -t))


def paired_t(differences: ArrayLike) -> TTest:
    """The two-sided test that n differences have mean zero: t = √n · mean / deviation."""
    values = np.asarray(differences, dtype=float)
    if len(values) < 2 or not values.any():
        return TTest(t=0.0, p=1.0)
    deviation = max(values.std(ddof=1), 1e-12)
    t = float(values.mean() / deviation * np.sqrt(len(values)))
    return TTest(t, 2 * upper_tail(abs(t), len(values) - 1))


def corrected_t(differences: ArrayLike, overlap: float) -> TTest:
    """`paired_t` for splits of one data set, which are not independent (Nadeau and Bengio 2003).

    The variance of the mean is taken as (1/n + `overlap`) times that of a difference, where
    `overlap` is the size of a held-out part over that of a training part.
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
    """Holm's (1979) correction: the k-th smallest of m p-values is multiplied by m − k + 1."""
    values = np.asarray(p_values, dtype=float)
    rising = np.argsort(values)
    factors = np.arange(len(values), 0, -1)
    corrected = np.empty(len(values))
    corrected[rising] = np.maximum.accumulate(values[rising] * factors)
    return np.minimum(corrected, 1)


def wilcoxon_p(differences: ArrayLike) -> float:
    """The two-sided p-value of Wilcoxon's signed-rank test."""
    return float(scipy.stats.wilcoxon(differences).pvalue) if np.any(differences) else 1.0


def friedman_p(losses: pd.DataFrame) -> float:
    """From data set × method losses. NaN with fewer than three methods, or if all are tied."""
    all_tied = (losses.nunique(axis=1) <= 1).all()
    if losses.shape[1] < 3 or all_tied:
        return np.nan
    return float(scipy.stats.friedmanchisquare(*losses.to_numpy().T).pvalue)


def compare_methods(losses: pd.DataFrame) -> pd.DataFrame:
    """From data set × method losses, a line for each pair of methods (Demšar 2006).

    It holds their mean difference, Wilcoxon's p before and after Holm's correction, and the p of
    Friedman's test over all methods. With fewer than `LEAST_DATASETS`, every p is NaN.
    """
    pairs = pd.DataFrame(combinations(losses.columns, 2), columns=["method", "other"])
    gaps = [losses[method] - losses[other] for method, other in pairs.to_numpy()]
    pairs["difference"] = [gap.mean() for gap in gaps]
    if len(losses) < LEAST_DATASETS:
        return pairs.assign(p=np.nan, p_holm=np.nan, friedman_p=np.nan)
    p_values = [wilcoxon_p(gap) for gap in gaps]
    return pairs.assign(p=p_values, p_holm=holm(p_values), friedman_p=friedman_p(losses))


def differing(pairs: pd.DataFrame) -> pd.DataFrame:
    """The lines of `compare_methods` that pass Holm's correction, unless Friedman's test fails."""
    return pairs[(pairs["p_holm"] < LEVEL) & ~(pairs["friedman_p"] >= LEVEL)]


def datasets_needed(n_methods: int) -> int:
    """The fewest on which a pair can pass. A win on each of n has p = 2 / 2ⁿ, before correction."""
    n_pairs = math.comb(n_methods, 2)
    return math.floor(math.log2(2 * n_pairs / LEVEL)) + 1
