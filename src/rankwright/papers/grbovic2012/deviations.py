"""This module estimates how much a mean loss varies between draws.

Draws use the same rows with different folds. A few draws give only a rough variance for each loss.
So for each task and missing rate we fit two models to the variances, and take the larger estimate:

    variance = a constant for the method + a factor for all methods × the variance over folds
    variance = a factor for the method × the variance over folds
"""

from typing import TypeAlias

import numpy as np
import pandas as pd

from rankwright.papers.grbovic2012.datasets import SYNTHETIC

Values: TypeAlias = "pd.Series[float]"

ROUNDS = 60
_TINY = 1e-10


def deviations(losses: pd.DataFrame) -> Values:
    """Return one draw's standard deviation, for each loss that has a `variance` between draws."""
    rows = losses.dropna(subset="variance")
    observed = rows["variance"] + _TINY

    def total(values: Values, *keys: str) -> Values:
        return values.groupby([rows[key] for key in keys]).transform("sum")

    def refined(term: Values, modelled: Values, *keys: str) -> Values:
        """Move one term of the variance towards its most likely size (Févotte and Idier 2011)."""
        shares = term / modelled
        return term * (total(shares * observed / modelled, *keys) / total(shares, *keys)) ** 0.5

    by_method = ("task", "method", "missing")
    same_fits = [rows[key] for key in ("task", "method", "dataset")]
    over_folds = (rows["se"] ** 2).groupby(same_fits).transform("mean") + _TINY
    noise = observed.groupby(rows["task"]).transform("mean") / 2
    sampling = over_folds
    for _ in range(ROUNDS):
        noise = refined(noise, noise + sampling, *by_method)
        sampling = refined(sampling, noise + sampling, "task", "missing")
    in_proportion = over_folds * total(observed, *by_method) / total(over_folds, *by_method)
    variances = (noise + sampling).clip(lower=in_proportion)
    # For a synthetic set, a truly new draw would also generate new rows, which adds variance.
    return pd.Series(np.sqrt(variances + over_folds * rows["dataset"].isin(SYNTHETIC)))
