"""This module splits data into training rows and held-out rows."""

from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.folds import assign_folds


class Rows(Protocol):
    """Describes any data from which rows can be selected."""

    def take(self, rows: Array) -> Self:
        """Return the rows with these numbers."""


Data = TypeVar("Data", bound=Rows)


class Split(NamedTuple):
    """Identifies a fold by its rate of missing training labels, its repeat and its number."""

    missing: float = 0.0
    repeat: int = 0
    fold: int = 0


class Fold(NamedTuple, Generic[Data]):
    split: Split
    training: Data
    held_out: Data


def held_out(split: Split, fold_of: Array, data: Data, damaged: Data | None = None) -> Fold[Data]:
    """Hold out the rows of the split's fold.

    Args:
        split: Says which fold to hold out.
        fold_of: Each row's fold.
        data: All the rows.
        damaged: The same rows as training should see them, such as with labels deleted.
    """
    is_held = fold_of == split.fold
    training = (data if damaged is None else damaged).take(np.flatnonzero(~is_held))
    return Fold(split, training, data.take(np.flatnonzero(is_held)))


def every_fold(fold_of: Array, data: Data) -> list[Fold[Data]]:
    """Hold out each fold in turn, given each row's fold."""
    return [held_out(Split(fold=fold), fold_of, data) for fold in np.unique(fold_of).tolist()]


def folds_by_unit(units: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """Assign each row to a fold, keeping the rows of one unit, such as a respondent, together."""
    distinct, unit_of = np.unique(units, return_inverse=True)
    fold_of: Array = assign_folds(len(distinct), n_folds, rng)[unit_of]
    return fold_of
