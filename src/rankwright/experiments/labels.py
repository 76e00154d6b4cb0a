"""This module holds a label-ranking data set, and fits and scores a ranker on it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rankwright.arrays import Array, count_below
from rankwright.errors import RankwrightError
from rankwright.experiments.metrics import Tally
from rankwright.experiments.missing_labels import delete_labels
from rankwright.experiments.problems import NOTHING_TO_LEARN
from rankwright.files import Location, read_arrays, write_arrays
from rankwright.lazy import pd


def has_a_pair(ranks: Array) -> Array:
    """Return whether each row ranks at least two labels."""
    enough: Array = np.count_nonzero(~np.isnan(ranks), axis=1) > 1
    return enough


def _without_gaps(ranks: Array) -> Array:
    """Return ranks that skip no number after a tie, which scikit-lr insists on."""
    in_order = np.sort(ranks, axis=1)
    is_repeat = np.diff(in_order, axis=1, prepend=np.nan) == 0
    distinct = np.where(is_repeat, np.nan, in_order)
    dense = np.where(np.isnan(ranks), np.nan, 1.0)
    for value in distinct.T:
        dense += value[:, None] < ranks
    return dense


class LabelData(NamedTuple):
    """Holds what a loader returns: row × feature values, and row × label ranks."""

    features: Array
    ranks: Array

    def take(self, rows: Array) -> LabelData:
        return LabelData(self.features[rows], self.ranks[rows])

    def as_problem(self) -> LabelProblem:
        """Name the labels L1, L2 and so on, and treat each row as a different respondent."""
        n_rows, n_labels = self.ranks.shape
        labels = np.array([f"L{number + 1}" for number in range(n_labels)])
        numbers = np.arange(n_rows) + 1
        features = self.features.astype(float)
        return LabelProblem(features, self.ranks.astype(float), labels, numbers, units=numbers)


@dataclass(frozen=True)
class LabelProblem:
    """Holds respondents' features, and the ranks that they gave to one shared set of labels.

    Attributes:
        features: A row × feature array, with NaN where a value is missing.
        ranks: A row × label array, with NaN where a label is unranked.
        labels: The labels' names.
        numbers: Each row's number in its file.
        units: A number for each row's respondent. A respondent's rows stay in one fold.
    """

    features: Array
    ranks: Array
    labels: Array
    numbers: Array
    units: Array

    def save(self, path: Location) -> None:
        write_arrays(path, vars(self))

    @classmethod
    def load(cls, path: Location) -> LabelProblem:
        return cls(**read_arrays(path))

    @property
    def has_ties(self) -> bool:
        return bool((np.diff(np.sort(self.ranks, axis=1), axis=1) == 0).any())

    def take(self, rows: Array) -> LabelProblem:
        return replace(
            self,
            features=self.features[rows],
            ranks=self.ranks[rows],
            numbers=self.numbers[rows],
            units=self.units[rows],
        )

    def with_missing(self, rate: float, rng: np.random.Generator) -> LabelProblem:
        return replace(self, ranks=delete_labels(self.ranks, rate, rng))

    def fit_predict(self, model: Any, held_out: LabelProblem, rng: np.random.Generator) -> Array:
        """Fit the model to these rows, and return its ranks for the held-out rows.

        A missing feature is replaced by its mean over the training rows.
        """
        training = self.take(has_a_pair(self.ranks))
        if not len(training.ranks):
            raise RankwrightError(NOTHING_TO_LEARN)
        known = ~np.isnan(training.features)
        means = np.nansum(training.features, axis=0) / np.maximum(known.sum(axis=0), 1)
        model.fit(np.where(known, training.features, means), _without_gaps(training.ranks))
        returned = model.predict(np.where(np.isnan(held_out.features), means, held_out.features))
        predicted = np.asarray(returned, dtype=float)
        if predicted.shape != held_out.ranks.shape:
            expected = held_out.ranks.shape
            raise RankwrightError(
                f"predict gave the shape {predicted.shape}, not rows × labels, {expected}."
            )
        if not np.isfinite(predicted).all():
            raise RankwrightError("predict gave NaN or infinity. Every label needs a rank.")
        return count_below(predicted.T).T + 1

    def tally(self, predicted: Array) -> Tally:
        return Tally.of(self.ranks, predicted)

    def table(self, predicted: Array, keys: dict[str, Array]) -> pd.DataFrame:
        names = [f"rank_{label}" for label in self.labels]
        ranks = pd.DataFrame(predicted, columns=names)
        return pd.concat([pd.DataFrame({**keys, "row": self.numbers}), ranks], axis=1)
