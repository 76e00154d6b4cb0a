"""This module computes an experiment's tables from each method's outcome on each data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rankwright.experiments.protocol import Condition
from rankwright.experiments.significance import (
    LEAST_DATASETS,
    LEVEL,
    compare_methods,
    corrected_t,
    holm,
    wilcoxon_p,
)
from rankwright.studies.outcomes import Outcome

_CONDITION = list(Condition._fields)
_KEYS = ["dataset", "method", *_CONDITION]
_FOLD = [*_KEYS, "repeat", "fold"]
_MEASURES = ["tau", "loss", "seconds", "rho"]
_PAIR = [*_CONDITION, "method", "other", "difference", "p", "p_holm"]
# Only experiments on ordering have these columns, and they come last.
_ORDERING_COLUMNS = ["rho", "rho_sd", "noise", "level"]


@dataclass(frozen=True)
class Tables:
    """Computes an experiment's tables. `as_file("summary")` returns summary.csv, and so on.

    Attributes:
        outcomes: The outcome of each method on each data set.
        ordering: Whether the methods order items, and so are judged by ρ and not by τ.
        control: The method that is tested against each of the others. By default it is the first.
    """

    outcomes: Sequence[Outcome]
    ordering: bool = False
    control: str | None = None

    @cached_property
    def _fold_rows(self) -> pd.DataFrame:
        rows = [
            {"dataset": outcome.dataset, "method": outcome.method, **fold_scores}
            for outcome in self.outcomes
            for fold_scores in outcome.scores
        ]
        table = pd.DataFrame(rows, columns=[*_FOLD, *_MEASURES, "chosen"])
        return table.astype(dict.fromkeys(["missing", "level", *_MEASURES], float))

    @property
    def measure(self) -> str:
        return "rho" if self.ordering else "tau"

    @property
    def control_method(self) -> str:
        return self.control or self.methods[0]

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(outcome.dataset for outcome in self.outcomes))

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(outcome.method for outcome in self.outcomes))

    @property
    def conditions(self) -> list[Condition]:
        return [
            Condition(*values)
            for values in self._fold_rows[_CONDITION].drop_duplicates().to_numpy()
        ]

    def under(self, condition: Condition, table: pd.DataFrame) -> pd.DataFrame:
        """Return the rows of a table that belong to one condition."""
        return table[(table[_CONDITION] == list(condition)).all(axis=1)]

    def as_file(self, name: str) -> pd.DataFrame:
        """Return the table of this name, with the columns that its file has."""
        table: pd.DataFrame = getattr(self, name)
        ordering_columns = [column for column in _ORDERING_COLUMNS if column in table]
        return table[
            [*table.columns.drop(ordering_columns), *(ordering_columns if self.ordering else [])]
        ]

    @property
    def scores(self) -> pd.DataFrame:
        return self._fold_rows.drop(columns="chosen")

    @property
    def tuning(self) -> pd.DataFrame:
        return self._fold_rows.loc[self._fold_rows["chosen"] != "{}", [*_FOLD, "chosen"]]

    @property
    def failures(self) -> pd.DataFrame:
        rows = [
            (outcome.dataset, outcome.method, outcome.error)
            for outcome in self.outcomes
            if outcome.error
        ]
        return pd.DataFrame(rows, columns=["dataset", "method", "error"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Means and standard deviations over all folds of all repeats.

        Only methods that ran on every data set have a `rank`, so that ranks are comparable.
        """
        table = (
            self._fold_rows.groupby(_KEYS, sort=False)
            .agg(
                tau=("tau", "mean"),
                tau_sd=("tau", "std"),
                loss=("loss", "mean"),
                loss_sd=("loss", "std"),
                seconds=("seconds", "mean"),
                rho=("rho", "mean"),
                rho_sd=("rho", "std"),
            )
            .reset_index()
        )
        # Equal predictions must tie, whatever the rounding.
        table[self.measure] = table[self.measure].round(10)
        complete = table[table["method"].isin(self._complete_methods(table))]
        ranks = complete.groupby(["dataset", *_CONDITION])[self.measure].rank(ascending=False)
        return table.assign(rank=ranks)

    def _complete_methods(self, summary: pd.DataFrame) -> list[str]:
        """Return the methods that never failed, and have a score wherever any method has one."""
        scored = summary.dropna(subset=self.measure)
        n_cells = len(scored.drop_duplicates(["dataset", *_CONDITION]))
        counts = scored["method"].value_counts()
        failed = set(self.failures["method"])
        return [name for name in self.methods if counts.get(name) == n_cells and name not in failed]

    @property
    def _ranked(self) -> pd.DataFrame:
        return self.summary.dropna(subset="rank")

    @cached_property
    def overall(self) -> pd.DataFrame:
        """Means over the data sets, for the methods that ran on all of them."""
        by_method = self._ranked.groupby([*_CONDITION, "method"], sort=False)
        table = by_method.agg(
            tau=("tau", "mean"),
            loss=("loss", "mean"),
            average_rank=("rank", "mean"),
            seconds=("seconds", "mean"),
            rho=("rho", "mean"),
        )
        return table.reset_index().sort_values(
            ["missing", "level"], kind="stable", ignore_index=True
        )

    def means(self, condition: Condition) -> pd.DataFrame:
        """Return a data set × method table of mean scores, for methods that ran on every set."""
        rows = self.under(condition, self._ranked)
        return rows.pivot_table(self.measure, "dataset", "method", sort=False)

    @property
    def testable(self) -> bool:
        return len(self.datasets) >= LEAST_DATASETS and self._ranked["method"].nunique() > 1

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The tests of each pair of methods. `difference` is `method` minus `other`."""
        parts = [
            compare_methods(self.means(condition)).assign(**condition._asdict())
            for condition in (self.conditions if self.testable else [])
        ]
        columns = [*_PAIR, "friedman_p"]
        return (
            pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)
        )

    @cached_property
    def dataset_tests(self) -> pd.DataFrame:
        """The corrected t-tests of the control against each other method, on each data set."""
        overlaps = {outcome.dataset: outcome.overlap for outcome in self.outcomes if outcome.scores}
        rows = []
        for keys, folds in self._fold_rows.groupby(["dataset", *_CONDITION], sort=False):
            scores = folds.pivot_table(self.measure, ["repeat", "fold"], "method", sort=False)
            others = (
                list(scores.columns.drop(self.control_method))
                if self.control_method in scores
                else []
            )
            gaps = [(scores[self.control_method] - scores[other]).dropna() for other in others]
            p_values = [corrected_t(gap, overlaps[str(keys[0])]).p for gap in gaps]
            rows += [
                (*keys, self.control_method, other, gap.mean(), p, corrected)
                for other, gap, p, corrected in zip(
                    others, gaps, p_values, holm(p_values), strict=True
                )
            ]
        table = pd.DataFrame(rows, columns=["dataset", *_PAIR])
        is_clear = table["p_holm"] < LEVEL
        return table.assign(
            outcome=np.select([~is_clear, table["difference"] > 0], ["tie", "win"], "loss")
        )

    @cached_property
    def against_the_rest(self) -> pd.DataFrame:
        """The control's tests, wins, ties and losses against each other method, over all sets.

        Only methods that ran on every data set take part, so that all rows cover the same sets.
        """
        complete = self._ranked["method"].unique()
        tests = self.dataset_tests
        tests = tests[tests["method"].isin(complete) & tests["other"].isin(complete)]
        rows = []
        for keys, by_dataset in tests.groupby([*_CONDITION, "method", "other"], sort=False):
            p = (
                wilcoxon_p(by_dataset["difference"].round(10))
                if len(by_dataset) >= LEAST_DATASETS
                else np.nan
            )
            record = [
                (by_dataset["outcome"] == outcome).sum() for outcome in ("win", "tie", "loss")
            ]
            rows.append((*keys, by_dataset["difference"].mean(), p, np.nan, *record))
        table = pd.DataFrame(rows, columns=[*_PAIR, "wins", "ties", "losses"])
        tested = table.dropna(subset="p")
        return table.assign(p_holm=tested.groupby(_CONDITION)["p"].transform(holm))
