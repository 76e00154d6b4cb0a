"""This module joins the answers to a design file, such as Sawtooth's.

A design lists what each version of a survey showed in each task.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.cells import word_of
from rankwright.readers.tables.table import Column, Table

ADDED = "design: "
ADDED_ATTRIBUTE = re.compile(
    rf"{ADDED}task (?P<task>\d+), product (?P<product>\d+), (?P<attribute>.*)", re.DOTALL
)
# Sawtooth's fixed tasks, which everybody sees, are for checking a model and not for fitting it.
_FIXED_VERSION = "0"


def shown_in(task: int, position: int) -> str:
    """Return the name of the added column that holds the item at one position of a task."""
    return f"{ADDED}task {task}, item {position}"


def attribute_in(task: int, product: int, attribute: str) -> str:
    """Return the name of the added column that holds one attribute of a product."""
    return f"{ADDED}task {task}, product {product}, {attribute}"


def with_design(table: Table, design: Table, version: Column | None) -> Table:
    """Return the answers with added columns for what each task showed.

    The design's columns are the version, the task, and the items. For products they are the
    version, the task, the product's number, and its attributes. If the answers have no `version`
    column, the design must have only one version.
    """
    if len(design.columns) < 4:
        raise design.error("a design's columns are the version, the task, and each item shown.")
    keys = _keys(design, 2)
    if is_of_products := keys.has_duplicates:
        is_fixed = keys.get_level_values(0) == _FIXED_VERSION
        design = design if is_fixed.all() else design.take(np.flatnonzero(~is_fixed))
        keys = _keys(design, 3)
    _refuse_faulty_keys(design, keys)
    seen = _versions_seen(table, design, keys.get_level_values(0), version)
    added: list[Column] = []
    for task_key in keys.droplevel(0).unique():
        numbers = list(task_key) if is_of_products else [task_key]
        asked = [seen, *(np.full(len(seen), number) for number in numbers)]
        rows = keys.get_indexer(pd.MultiIndex.from_arrays(asked))
        added += _columns_at(design, rows, list(map(int, numbers)))
    return replace(table, columns=[*table.columns, *added])


def _keys(design: Table, count: int) -> pd.MultiIndex:
    columns = design.columns[:count]
    return pd.MultiIndex.from_arrays([column.mapped(word_of, object) for column in columns])


def _refuse_faulty_keys(design: Table, keys: pd.MultiIndex) -> None:
    for level, what in zip(range(1, keys.nlevels), ("task", "product"), strict=False):
        texts = keys.get_level_values(level)
        if (wrong := ~texts.str.isdecimal()).any():
            row = int(wrong.argmax())
            raise design.error(f"the {what} '{texts[row]}' is not a number.", row)
    if keys.has_duplicates:
        message = (
            "this version and task stand in an earlier row too. A design has a row for each task, "
            "or for each product of each task, numbered in its third column."
        )
        raise design.error(message, keys.duplicated().argmax())


def _versions_seen(
    table: Table, design: Table, versions: pd.Index, version: Column | None
) -> Array:
    if version is None and versions.nunique() > 1:
        raise table.error("the design has several versions, but no column here names one.")
    seen = version.mapped(word_of, object) if version else np.full(len(table), versions[0])
    if (unknown := ~pd.Index(seen).isin([*versions, ""])).any():
        row = unknown.argmax()
        raise table.error(f"{design.source} has no version '{seen[row]}'.", row)
    return seen


def _columns_at(design: Table, rows: Array, numbers: list[int]) -> Iterator[Column]:
    """Yield the columns of one task, or of one product in it. A row of −1 gives an empty cell."""
    task, *product = numbers
    for position, column in enumerate(design.columns[1 + len(numbers) :], 1):
        name = attribute_in(task, product[0], column.name) if product else shown_in(task, position)
        codes = np.where(rows < 0, len(column.values), column.codes[rows])
        yield Column(name, codes, np.append(column.values, ""), name, label=name)
