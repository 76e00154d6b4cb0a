"""The groups of each `--by` column side by side, and whether they differ."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.fitting.estimates import Estimates
from rankwright.survey.data import Survey
from rankwright.survey.drivers.covariates import column_tests
from rankwright.survey.drivers.effects import no_tests
from rankwright.survey.groups.differences import both_ways, differences_among
from rankwright.survey.groups.fitting import fit_groups
from rankwright.survey.groups.letters import letter_of, letter_tests, letters_of_lower_groups
from rankwright.survey.privacy.crowd import Crowd
from rankwright.survey.subjects import subject_of

_TEST_COLUMNS = ["difference", "se", "p", "p_holm"]


@dataclass(frozen=True)
class Groups:
    """What was found for the groups of all the `--by` columns.

    Attributes:
        estimates: One row for each group and term. Without any group it has no columns.
        differences: One row for each term and pair of groups, in both directions. Holm's
            correction covers every term, pair and column.
        tests: For each column with two groups or more, the test of whether they differ at all.
    """

    estimates: pd.DataFrame
    differences: pd.DataFrame
    tests: pd.DataFrame = field(default_factory=no_tests)
    notes: list[str] = field(default_factory=list)


def compare_groups(survey: Survey, means: Estimates | None, seed: int) -> Groups:
    """Fit and compare the groups of each column of `survey.groupings`.

    Args:
        means: Everybody's mean part-worths, if the groups are to be put on their scale.
    """
    subject = subject_of(survey)
    estimates, differences, of_figures, tests, notes = [], [], [], [], []
    for name, values in survey.groupings.items():
        column, names = str(name), list(values.cat.categories)
        if not names:
            continue
        codes = values.cat.codes.to_numpy().astype(int)
        groups = fit_groups(survey, codes, means)
        described = subject.group_tables(column, groups)
        sizes = Crowd.of(survey).sizes(codes)
        estimates += [
            table.assign(
                column=column, group=names[code], respondents=sizes[code], letter=letter_of(code)
            )
            for code, table in enumerate(described.tables)
        ]
        notes += described.notes
        pairs = differences_among(dict(zip(names, groups, strict=True)), subject)
        differences += [table.assign(column=column) for table in pairs]
        pairs = letter_tests(dict(zip(names, described.figures, strict=True)), subject)
        of_figures += [table.assign(column=column) for table in pairs]
        if len(names) > 1:
            tests.append(_test_of_column(survey, values, seed))

    corrected = _corrected(differences, list(subject.terms))
    if not estimates:
        return Groups(pd.DataFrame(), corrected)
    table = pd.concat(estimates, ignore_index=True)
    table["above"] = letters_of_lower_groups(table, of_figures)
    return Groups(table, corrected, pd.concat(tests or [no_tests()], ignore_index=True), notes)


def _test_of_column(survey: Survey, values: "pd.Series[Any]", seed: int) -> pd.DataFrame:
    """Test the column as the only covariate, on the rankings that are in some group."""
    alone = replace(survey, respondents=pd.DataFrame(), occasions=values.to_frame())
    rows: Array = np.flatnonzero(values.notna())
    tests = column_tests(alone.take(rows), seed)
    return tests[tests["column"] == values.name]


def _corrected(differences: list[pd.DataFrame], term_columns: list[Any]) -> pd.DataFrame:
    columns = ["column", "group", "other", *term_columns, *_TEST_COLUMNS, "unbounded"]
    if not differences:
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(_TEST_COLUMNS, float))
    table = pd.concat(differences, ignore_index=True)
    return both_ways(table.assign(p_holm=holm(table["p"])))[columns]
