"""This module reads a user's table of features and ranks for an experiment."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, count_below
from rankwright.errors import listing
from rankwright.experiments.labels import LabelProblem, has_a_pair
from rankwright.fitting.design import is_quantity, levels_of
from rankwright.readers import limits
from rankwright.readers.cells import parse_rank
from rankwright.readers.side_tables import file_table, frame_of
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.words import RESPONDENT
from rankwright.studies.design import LabelFile

MOST_LABELS = 500
MOST_LEVELS = 100
# What R and pandas call the row numbers, which have gaps once rows were filtered.
_INDEX = re.compile(r"|index|unnamed: \d+", re.IGNORECASE)


class LabelReading(NamedTuple):
    problem: LabelProblem
    notes: list[str]


def read_label_file(source: LabelFile) -> LabelReading:
    """Read the `labels` columns as ranks, and the other columns as features.

    The notes say which columns and rows were left out, and why.
    """
    table = file_table(Path(source.file), source.encoding, source.sheet)
    table = replace(table, decimal=source.decimal)
    limits.refuse_above(limits.RANKINGS, len(table), "rows", table.source)
    limits.refuse_above(MOST_LABELS, len(source.labels), "labels", table.source)
    labels = _columns_named(table, source, "labels")
    if len(set(labels)) < len(labels):
        raise table.error("two of the `labels` name the same column.")
    notes = list(table.notes)
    ranks = _ranks(table, labels, source.unranked, notes)
    kept = has_a_pair(ranks)
    if not kept.any():
        raise table.error("no row ranks two of the `labels`.")
    if not kept.all():
        rows = table.numbers[~kept]
        notes.append(f"Left out the rows that rank fewer than two labels: {listing(rows)}.")
    categorical = _columns_named(table, source, "categorical")
    respondent = table.find(RESPONDENT, other_than=[*labels, *categorical])
    not_features = {*labels, *_columns_named(table, source, "ignore")}
    columns = _feature_columns(table, not_features, respondent, kept, notes)
    used = replace(table.take(kept), columns=columns)
    features = _features(used, [column.name for column in categorical], notes)
    units = _units(respondent.take(kept), used.numbers, notes) if respondent else used.numbers
    problem = LabelProblem(features, ranks[kept], np.array(source.labels), used.numbers, units)
    return LabelReading(problem, notes)


def _columns_named(table: Table, source: LabelFile, key: str) -> list[Column]:
    try:
        return [table.named(name) for name in getattr(source, key)]
    except ValueError as error:
        raise type(error)(f"Key '{key}' of the data set '{source.name}': {error}") from None


def _ranks(table: Table, labels: list[Column], unranked: str, notes: list[str]) -> Array:
    given = np.column_stack([_rank_cells(table, column, len(labels)) for column in labels])
    blank = np.isnan(given)
    if never_ranked := [
        column.name for column, empty in zip(labels, blank.all(0), strict=True) if empty
    ]:
        notes.append(f"No row ranks {listing(never_ranked)}.")
    partial = blank.any(axis=1) & ~blank.all(axis=1)
    if unranked == "below":
        given[blank & partial[:, None]] = len(labels) + 1
    elif partial.any():
        notes.append(
            f"A label is blank in {partial.sum():,} of {len(given):,} rows, and counts as unknown. "
            "If it means that the label ranks last, set `unranked: below`."
        )
    return np.where(np.isnan(given), np.nan, count_below(given.T).T + 1)


def _rank_cells(table: Table, column: Column, n_labels: int) -> Array:
    def is_valid(text: str) -> bool:
        rank = parse_rank(text)
        return rank is not None and not (rank < 1 or rank > n_labels)

    valid = column.mapped(is_valid, bool)
    if not valid.all():
        row = valid.argmin()
        raise table.error(
            f"'{column.cell(row)[:80]}' in column '{column.name}' is not a rank from 1 to "
            f"{n_labels}. The best label has 1, and one that is not ranked is left blank.",
            row,
        )
    return column.mapped(parse_rank)


def _feature_columns(
    table: Table,
    not_features: set[Column],
    respondent: Column | None,
    kept: Array,
    notes: list[str],
) -> list[Column]:
    columns = []
    for column in table.columns:
        of_kept_rows = column.take(kept)
        if column in not_features or of_kept_rows.is_empty:
            continue
        # The rows that are left out may be numbered too, or may be footnotes.
        if column is respondent or _is_row_identifier(column) or _is_row_identifier(of_kept_rows):
            notes.append(f"Left out '{column.name}': it names or numbers the rows.")
        else:
            columns.append(of_kept_rows)
    # Some methods sample features by position, so sort them: the file's order must not matter.
    return sorted(columns, key=lambda column: column.name.casefold())


def _features(table: Table, categorical: list[str], notes: list[str]) -> Array:
    frame, left_out = frame_of(table, table.columns, categorical)
    notes += left_out
    blocks = {name: _encode_feature(str(name), column, notes) for name, column in frame.items()}
    used = [name for name, block in blocks.items() if block]
    if not used:
        raise table.error(" ".join(["no column is left to be a feature.", *notes]))
    notes.append(f"The features are {listing(used, 30)}.")
    width = sum(map(len, blocks.values()))
    limits.refuse_above(limits.CELLS, width * len(table), "feature values", table.source)
    return np.column_stack([values for block in blocks.values() for values in block]).astype(float)


def _is_row_identifier(column: Column) -> bool:
    """Return whether a column only names or numbers the rows.

    Such a column must not be a feature: in a file that is sorted by ranking, it leaks the answer.
    """
    all_differ = len(column.values) == len(column.codes)
    has_key_name = RESPONDENT.match(column.header) or _INDEX.fullmatch(column.header)
    return all_differ and bool(column.holds_row_numbers or has_key_name)


def _units(respondent: Column, numbers: Array, notes: list[str]) -> Array:
    """Return a number for each row's respondent, which is that of the respondent's first row.

    One person's rows must stay in one fold, or the training rows would leak the held-out ones.
    """
    _, first_rows, of_row = np.unique(respondent.codes, return_index=True, return_inverse=True)
    if len(first_rows) == 1:
        return numbers
    units = np.where(respondent.filled(), numbers[first_rows][of_row], numbers)
    if (units != numbers).any():
        notes.append(
            f"Rows with the same '{respondent.name}' are by one respondent, and stay in one fold. "
            "If it is a feature, name it under `categorical`."
        )
    return units


def _encode_feature(name: str, column: pd.Series, notes: list[str]) -> list[Array]:
    """Return a column's features: a number as it is, or an indicator for each category.

    If values are missing, one more indicator marks them.
    """
    missing = column.isna().to_numpy()
    n_values = column.nunique()
    if n_values + missing.any() < 2:
        notes.append(f"Left out '{name}': it does not vary.")
        return []
    if is_quantity(column):
        encoded = [column.to_numpy(float)]
    elif n_values > MOST_LEVELS or n_values == len(column):
        notes.append(
            f"Left out '{name}': it has {n_values:,} different texts, too many to be categories."
        )
        return []
    else:
        encoded = [(column == level).to_numpy() for level in levels_of(column)]
    if missing.any():
        notes.append(f"'{name}' is missing in {missing.sum():,} of {len(column):,} rows.")
        encoded.append(missing)
    return encoded
