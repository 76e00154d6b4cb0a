"""This module loads pandas on first use, since importing it takes longer than most jobs do."""

from typing import TYPE_CHECKING, Any, TypeGuard

import lazy_loader
import numpy as np

if TYPE_CHECKING:
    import pandas as pd
else:
    pd = lazy_loader.load("pandas")

__all__ = ["is_frame", "is_series", "pd"]


def is_frame(value: object) -> "TypeGuard[pd.DataFrame]":
    """Return whether the value is a DataFrame, without loading pandas for a NumPy array."""
    return not isinstance(value, np.ndarray) and isinstance(value, pd.DataFrame)


def is_series(value: object) -> "TypeGuard[pd.Series[Any]]":
    return value is not None and not isinstance(value, np.ndarray) and isinstance(value, pd.Series)
