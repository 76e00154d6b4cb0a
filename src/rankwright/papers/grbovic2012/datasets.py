"""This module lists the slides' two synthetic and 22 real data sets, and tabulates their sizes."""

from collections.abc import Mapping

import pandas as pd

from rankwright.experiments.labels import LabelProblem
from rankwright.registry import DATASETS

SYNTHETIC = [name for name, entry in DATASETS.items() if entry.source is None]
REAL = [name for name in DATASETS if name not in SYNTHETIC]


def summary_sets(losses: pd.DataFrame) -> list[str]:
    """Return the sets that means and tests cover: the real ones if several ran, or else all."""
    names = list(losses["dataset"].unique())
    real = [name for name in names if name in REAL]
    return real if len(real) > 1 else names


def sizes(datasets: Mapping[str, LabelProblem]) -> pd.DataFrame:
    """Return each data set's numbers of rows, features and labels."""
    rows = [(name, *data.features.shape, data.ranks.shape[1]) for name, data in datasets.items()]
    return pd.DataFrame(rows, columns=["dataset", "rows", "features", "labels"])
