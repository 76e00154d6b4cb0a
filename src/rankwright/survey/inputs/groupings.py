"""This module finds each ranking's group in the columns that `--by` names.

Such a column may be in the survey's file or in the table of respondents.
"""

from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.fitting.design import is_quantity, levels_of
from rankwright.options import InputOptions
from rankwright.rankings.names import name_as_text
from rankwright.readers.cells import folded
from rankwright.readers.side_tables import read_side_table
from rankwright.survey.labels import CROSS

MOST_GROUPS = 30


def columns_in(by: str) -> list[str]:
    """Return the columns that a value of `--by` names. "wave*town" names two, to be crossed."""
    parts = [part.strip() for part in by.split("*")]
    return parts if all(parts) else [by]


def grouping_columns(options: InputOptions) -> list[str]:
    return list(dict.fromkeys(name for by in options.by for name in columns_in(by)))


def with_groupings_read(options: InputOptions) -> InputOptions:
    """Return options that make the reader also read the `--by` columns, as covariates."""
    if not options.by:
        return options
    known = list(options.covariates)
    if options.respondents is not None:
        known += list(read_side_table(options.respondents, (), options.encoding).frame.columns)
    spellings = set(map(folded, known))
    in_file = [name for name in grouping_columns(options) if folded(name) not in spellings]
    return replace(options, covariates=[*options.covariates, *dict.fromkeys(in_file)])


def groupings_of(by_ranking: pd.DataFrame, options: InputOptions) -> pd.DataFrame:
    """Return a categorical column for each value of `--by`, with a row for each ranking.

    Numbers are put in rising order, and other values keep the order that they have.
    """
    spellings = {folded(str(name)): name for name in reversed(by_ranking.columns)}
    groupings = {}
    for by in options.by:
        if unknown := [name for name in columns_in(by) if folded(name) not in spellings]:
            raise RankwrightError(
                f"--by names '{unknown[0]}', which is not the whole name of a usable column."
            )
        columns = [by_ranking[spellings[folded(name)]] for name in columns_in(by)]
        grouping = reduce(_crossed, map(_as_groups, columns))
        groupings[grouping.name] = grouping
    return pd.DataFrame(groupings)


def on_missing_groups(groupings: pd.DataFrame) -> list[str]:
    """Return a note for each `--by` column in which some rankings have no value."""
    return [
        f"Rankings with no '{name}' are in no group: {absent:,}."
        for name, column in groupings.items()
        if (absent := int(column.isna().sum()))
    ]


def _crossed(first: "pd.Series[Any]", second: "pd.Series[Any]") -> "pd.Series[Any]":
    levels = map(CROSS.join, product(first.cat.categories, second.cat.categories))
    codes = first.cat.codes.astype(int) * len(second.cat.categories) + second.cat.codes
    cells = pd.Categorical.from_codes(
        codes.where(first.notna() & second.notna(), -1), pd.Index(list(levels))
    )
    return _as_groups(pd.Series(cells, name=f"{first.name}{CROSS}{second.name}"))


def _as_groups(column: "pd.Series[Any]") -> "pd.Series[Any]":
    count = column.nunique()
    if count < 2:
        raise RankwrightError(f"--by '{column.name}' gives no groups: it does not vary.")
    if count > MOST_GROUPS:
        raise RankwrightError(
            f"--by '{column.name}' gives {count:,} groups, and the limit is {MOST_GROUPS}. "
            "Put its values into bands first."
        )
    levels = sorted(column.dropna().unique()) if is_quantity(column) else levels_of(column)
    coded = pd.Categorical(column, levels).remove_unused_categories()
    return pd.Series(coded.rename_categories(name_as_text), name=column.name)
