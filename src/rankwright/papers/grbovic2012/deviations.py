"""How far a mean loss moves between faithful runs, which share their rows but not their draws.

Two runs give one gap for each loss, which is too little. So the squared gaps are smoothed in two
ways, and the larger estimate counts:

    a factor for the method and missing rate × a factor for the data set
    a factor for the method and missing rate × the variance over the folds
"""

import numpy as np
import pandas as pd

from rankwright.papers.grbovic2012.datasets import SYNTHETIC

ROUNDS = 20
_TRACE = 1e-10


def deviations(losses: pd.DataFrame) -> "pd.Series[float]":
    """Of one run, for those lines of losses.csv that have a `second_loss`."""
    lines = losses.dropna(subset="second_loss")
    squares = (lines["loss"] - lines["second_loss"]) ** 2 / 2 + _TRACE
    by_method = [lines[key] for key in ("task", "method", "missing")]

    def scaled(model: "pd.Series[float]", keys: list["pd.Series[str]"]) -> "pd.Series[float]":
        return model * (squares / model).groupby(keys).transform("mean")

    by_factors = pd.Series(1.0, lines.index)
    for _ in range(ROUNDS):
        by_factors = scaled(scaled(by_factors, [lines["dataset"]]), by_method)
    same_fits = [lines[key] for key in ("task", "method", "dataset")]
    over_folds = (lines["se"] ** 2).groupby(same_fits).transform("mean") + _TRACE
    variances = np.maximum(by_factors, scaled(over_folds, by_method))
    # Another run would generate other rows too.
    return pd.Series(np.sqrt(variances + over_folds * lines["dataset"].isin(SYNTHETIC)))
