"""Tests of whether a difference is more than chance."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from rankwright.arrays import Array


def upper_tail(t: float, degrees: float) -> float:
    """The one-sided p-value of Student's t."""
    return float(special.stdtr(degrees, -t))


def paired_t(differences: ArrayLike) -> tuple[float, float]:
    """The t-value of a mean difference from zero, and its two-sided p-value."""
    values = np.asarray(differences, dtype=float)
    if len(values) < 2 or not values.any():
        return 0.0, 1.0
    t = float(values.mean() / max(values.std(ddof=1), 1e-12) * np.sqrt(len(values)))
    return t, 2 * upper_tail(abs(t), len(values) - 1)


def rho_test(rho: float, length: int) -> tuple[float, float]:
    """Eq. 1 of Kamishima and Akaho 2007, and the chance that a random order reaches this ρ."""
    t = rho * float(np.sqrt((length - 2) / max(1 - rho**2, 1e-300)))
    return t, upper_tail(t, length - 2)


def holm(p_values: ArrayLike) -> Array:
    """Holm's (1979) correction for testing several hypotheses at once."""
    values = np.asarray(p_values, dtype=float)
    rising = np.argsort(values)
    corrected = np.empty(len(values))
    corrected[rising] = np.maximum.accumulate(values[rising] * np.arange(len(values), 0, -1))
    return np.minimum(corrected, 1)


def wilcoxon_p(differences: ArrayLike) -> float:
    from scipy import stats  # slow to load, and most jobs here need only t

    return float(stats.wilcoxon(differences).pvalue) if np.any(differences) else 1.0


def compare_methods(losses: pd.DataFrame) -> pd.DataFrame:
    """From data set × method: Friedman's test, then Wilcoxon's on each pair (Demšar 2006)."""
    from scipy import stats

    pairs = pd.DataFrame(combinations(losses.columns, 2), columns=["method", "other"])
    gaps = [losses[method] - losses[other] for method, other in pairs.to_numpy()]
    p_values = [wilcoxon_p(gap) for gap in gaps]
    enough = losses.shape[1] > 2 and (losses.nunique(axis=1) > 1).any()
    friedman = stats.friedmanchisquare(*losses.to_numpy().T).pvalue if enough else np.nan
    return pairs.assign(
        difference=[gap.mean() for gap in gaps],
        p=p_values,
        p_holm=holm(p_values),
        friedman_p=friedman,
    )
