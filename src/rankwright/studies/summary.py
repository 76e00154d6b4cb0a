"""An experiment's tables, from the outcomes of its trials."""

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
# Only experiments on ordering have these, and they come last.
_OF_ORDERING = ["rho", "rho_sd", "noise", "level"]


@dataclass(frozen=True)
class Tables:
    """Each property named after a result file is that file, once `as_file` has tidied it.

    Attributes:
        ordering: Whether the methods order items, and so are judged by ρ and not by τ.
        control: The method that is set against the rest; by default the first.
    """

    outcomes: Sequence[Outcome]
    ordering: bool = False
    control: str | None = None

    @cached_property
    def _lines(self) -> pd.DataFrame:
        lines = [
            {"dataset": outcome.dataset, "method": outcome.method, **scored}
            for outcome in self.outcomes
            for scored in outcome.scores
        ]
        table = pd.DataFrame(lines, columns=[*_FOLD, *_MEASURES, "chosen"])
        return table.astype(dict.fromkeys(["missing", "level", *_MEASURES], float))

    @property
    def measure(self) -> str:
        return "rho" if self.ordering else "tau"

    @property
    def champion(self) -> str:
        return self.control or self.methods[0]

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(outcome.dataset for outcome in self.outcomes))

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(outcome.method for outcome in self.outcomes))

    @property
    def conditions(self) -> list[Condition]:
        return [Condition(*own) for own in self._lines[_CONDITION].drop_duplicates().to_numpy()]

    def under(self, condition: Condition, table: pd.DataFrame) -> pd.DataFrame:
        return table[(table[_CONDITION] == list(condition)).all(axis=1)]

    def as_file(self, name: str) -> pd.DataFrame:
        table: pd.DataFrame = getattr(self, name)
        later = [column for column in _OF_ORDERING if column in table]
        return table[[*table.columns.drop(later), *(later if self.ordering else [])]]

    @property
    def scores(self) -> pd.DataFrame:
        return self._lines.drop(columns="chosen")

    @property
    def tuning(self) -> pd.DataFrame:
        return self._lines.loc[self._lines["chosen"] != "{}", [*_FOLD, "chosen"]]

    @property
    def failures(self) -> pd.DataFrame:
        lines = [(one.dataset, one.method, one.error) for one in self.outcomes if one.error]
        return pd.DataFrame(lines, columns=["dataset", "method", "error"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Means and standard deviations over all folds of all repeats.

        Only methods that ran on every data set have a `rank`, so that all ranks are among the same.
        """
        table = (
            self._lines.groupby(_KEYS, sort=False)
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
        """The methods that failed nowhere, and have a score wherever another has one."""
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
        """Data set × method mean `measure`, for the methods that ran on every set."""
        lines = self.under(condition, self._ranked)
        return lines.pivot_table(self.measure, "dataset", "method", sort=False)

    @property
    def testable(self) -> bool:
        return len(self.datasets) >= LEAST_DATASETS and self._ranked["method"].nunique() > 1

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Each pair of methods over the data sets. `difference` is method less other."""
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
        """The control against each other method on each data set, by the corrected t-test."""
        overlaps = {outcome.dataset: outcome.overlap for outcome in self.outcomes if outcome.scores}
        lines = []
        for keys, own in self._lines.groupby(["dataset", *_CONDITION], sort=False):
            scores = own.pivot_table(self.measure, ["repeat", "fold"], "method", sort=False)
            others = list(scores.columns.drop(self.champion)) if self.champion in scores else []
            gaps = [(scores[self.champion] - scores[other]).dropna() for other in others]
            p_values = [corrected_t(gap, overlaps[str(keys[0])]).p for gap in gaps]
            lines += [
                (*keys, self.champion, other, gap.mean(), p, corrected)
                for other, gap, p, corrected in zip(
                    others, gaps, p_values, holm(p_values), strict=True
                )
            ]
        table = pd.DataFrame(lines, columns=["dataset", *_PAIR])
        is_clear = table["p_holm"] < LEVEL
        return table.assign(
            outcome=np.select([~is_clear, table["difference"] > 0], ["tie", "win"], "loss")
        )

    @cached_property
    def against_the_rest(self) -> pd.DataFrame:
        """The control against each other method over the data sets, with its record on them.

        Only methods that ran on every data set take part, so that all lines cover the same sets.
        """
        complete = self._ranked["method"].unique()
        tests = self.dataset_tests
        tests = tests[tests["method"].isin(complete) & tests["other"].isin(complete)]
        lines = []
        for keys, own in tests.groupby([*_CONDITION, "method", "other"], sort=False):
            p = wilcoxon_p(own["difference"].round(10)) if len(own) >= LEAST_DATASETS else np.nan
            record = [(own["outcome"] == outcome).sum() for outcome in ("win", "tie", "loss")]
            lines.append((*keys, own["difference"].mean(), p, np.nan, *record))
        table = pd.DataFrame(lines, columns=[*_PAIR, "wins", "ties", "losses"])
        tested = table.dropna(subset="p")
        return table.assign(p_holm=tested.groupby(_CONDITION)["p"].transform(holm))
