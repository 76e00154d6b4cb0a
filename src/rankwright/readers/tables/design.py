"""This module joins the answers to a design file, from `rankwright design` or from Sawtooth.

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
from rankwright.readers.words import Words

ADDED = "design: "
ADDED_ATTRIBUTE = re.compile(
    rf"{ADDED}task (?P<task>\d+), product (?P<product>\d+), (?P<attribute>.*)", re.DOTALL
)
ADDED_ITEM = re.compile(rf"{ADDED}task (?P<task>\d+), (?P<attribute>item) (?P<product>\d+)")
ITEM_COLUMN = Words("item")
TASK_NUMBER = Words("task taskid tasknumber taskno aufgabe tâche tarea tarefa")
_KEY_HEADERS = (Words("version"), Words("task"), Words("position"))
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

    The design's columns are the version, the task, and the items. Or they are the version, the
    task, the position, and then `item` or a product's attributes. If the answers have no `version`
    column, the design must have only one version. If they have a `task` column, each row is one
    task, and its added columns are those of a task 1.
    """
    design, keys = keyed(design)
    seen = _versions_seen(table, design, keys.get_level_values(0), version)
    task_column = table.find(TASK_NUMBER)
    tasks_seen = _tasks_seen(table, design, keys, seen, task_column) if task_column else None
    places = keys.to_frame(index=False).iloc[:, 1:]
    if task_column:
        places[1] = "1"
    added: list[Column] = []
    for numbers in places.drop_duplicates().to_numpy():
        task, *position = (np.full(len(seen), number) for number in numbers)
        asked = [seen, task if tasks_seen is None else tasks_seen, *position]
        rows = keys.get_indexer(pd.MultiIndex.from_arrays(asked))
        added += _columns_at(design, rows, list(map(int, numbers)))
    return replace(table, columns=[*table.columns, *added])


def keyed(design: Table) -> tuple[Table, pd.MultiIndex]:
    """Return the design without fixed tasks, and each row's version, task and any position."""
    if len(design.columns) < 4:
        raise design.error("a design's columns are the version, the task, and each item shown.")
    named = [column for word in _KEY_HEADERS if (column := design.find(word))]
    if len(named) == len(_KEY_HEADERS):
        design = replace(design, columns=list(dict.fromkeys([*named, *design.columns])))
    keys = _keys(design, 2)
    if keys.has_duplicates:
        is_fixed = keys.get_level_values(0) == _FIXED_VERSION
        design = design if is_fixed.all() else design.take(np.flatnonzero(~is_fixed))
        keys = _keys(design, 3)
    _refuse_faulty_keys(design, keys)
    return design, keys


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


def _tasks_seen(
    table: Table, design: Table, keys: pd.MultiIndex, versions: Array, task: Column
) -> Array:
    seen = task.mapped(word_of, object)
    known = keys if keys.nlevels == 2 else keys.droplevel(2)
    if (unknown := ~pd.MultiIndex.from_arrays([versions, seen]).isin(known)).any():
        row = unknown.argmax()
        message = f"{design.source} has no task '{seen[row]}' in version '{versions[row]}'."
        raise table.error(message, row)
    return seen


def _columns_at(design: Table, rows: Array, numbers: list[int]) -> Iterator[Column]:
    """Yield the columns of one task, or of one product in it. A row of −1 gives an empty cell."""
    task, *product = numbers
    columns = design.columns[1 + len(numbers) :]
    if not product:
        names = [shown_in(task, position + 1) for position in range(len(columns))]
    elif len(columns) == 1 and ITEM_COLUMN.match(columns[0].header):
        names = [shown_in(task, product[0])]
    else:
        names = [attribute_in(task, product[0], column.name) for column in columns]
    for name, column in zip(names, columns, strict=True):
        codes = np.where(rows < 0, len(column.values), column.codes[rows])
        added = Column(name, codes, np.append(column.values, ""), name, label=name)
        # A position that is always empty is "none of these", so it keeps no other's values.
        yield added if added.filled().any() else added.take(slice(None))
