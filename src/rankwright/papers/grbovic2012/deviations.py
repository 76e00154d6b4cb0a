"""How far a mean loss moves between draws, which share their rows but not their folds.

A few draws give only a rough variance for each loss. So for each task and missing rate the
variances are smoothed in two ways, and the larger estimate counts:

    the method's own noise + one multiple, for all methods, of the variance over the folds
    the method's own multiple of the variance over the folds
"""

from typing import TypeAlias

import numpy as np
import pandas as pd

from rankwright.papers.grbovic2012.datasets import SYNTHETIC

Values: TypeAlias = "pd.Series[float]"

ROUNDS = 60
_TRACE = 1e-10


def deviations(losses: pd.DataFrame) -> Values:
    """Return one draw's standard deviation, for each loss that has a `variance` between draws."""
    lines = losses.dropna(subset="variance")
    squares = lines["variance"] + _TRACE

    def total(values: Values, *keys: str) -> Values:
        return values.groupby([lines[key] for key in keys]).transform("sum")

    def nearer(part: Values, whole: Values, *keys: str) -> Values:
        """One step towards the most likely size of a part (Févotte and Idier 2011)."""
        shares = part / whole
        return part * (total(shares * squares / whole, *keys) / total(shares, *keys)) ** 0.5

    by_method = ("task", "method", "missing")
    same_fits = [lines[key] for key in ("task", "method", "dataset")]
    over_folds = (lines["se"] ** 2).groupby(same_fits).transform("mean") + _TRACE
    noise = squares.groupby(lines["task"]).transform("mean") / 2
    sampling = over_folds
    for _ in range(ROUNDS):
        noise = nearer(noise, noise + sampling, *by_method)
        sampling = nearer(sampling, noise + sampling, "task", "missing")
    in_proportion = over_folds * total(squares, *by_method) / total(over_folds, *by_method)
    variances = (noise + sampling).clip(lower=in_proportion)
    # Another draw would generate other rows too.
    return pd.Series(np.sqrt(variances + over_folds * lines["dataset"].isin(SYNTHETIC)))
