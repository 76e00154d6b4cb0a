"""This module reads unanswered tasks for prediction.

They have a row for each option, under the same headers as the survey.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.cleaning.opt_out import with_opt_out
from rankwright.readers.entries import DECLINED, NO_PICK, Entries
from rankwright.readers.layouts.attributes import LEVELS
from rankwright.readers.layouts.forms import roles_by_task
from rankwright.readers.layouts.groups import grouped_entries, only_available
from rankwright.readers.layouts.tasks import ATTRIBUTE, VARYING
from rankwright.readers.layouts.view import View
from rankwright.readers.reading import Reading, load_reading
from rankwright.readers.side_tables import file_table
from rankwright.readers.tables.frames import frame_grid
from rankwright.readers.tables.table import Table
from rankwright.readers.tables.tidy import table_of
from rankwright.readers.words import RESPONDENT

_IF_PRESENT = ("respondent", "position", "available", "opt_out")


class FurtherTasks(NamedTuple):
    """This holds tasks whose answers are to be predicted.

    Attributes:
        frame: The rows of the options that were available.
        entries: An entry for each row of `frame`, followed by any opt-outs that were added.
        respondents: The key of each entry's respondent, or None if the tasks name nobody.
    """

    frame: pd.DataFrame
    entries: Entries
    respondents: Array


def read_tasks(
    source: Any, saved: Mapping[str, Any] | Path, opt_out: str | None, encoding: str | None
) -> FurtherTasks:
    """Read the tasks. If the survey had an `opt_out` and they have no row for it, add one."""
    is_frame = isinstance(source, pd.DataFrame)
    table = table_of(frame_grid(source)) if is_frame else file_table(Path(source), encoding)
    reading = _by_row(load_reading(saved), table)
    view = View(table, reading, reading.roles)
    entries = grouped_entries(view, "task", np.zeros(len(table)))
    entries = only_available(view, replace(entries, kind="choices"), np.zeros(len(table), bool))
    if is_frame:
        frame = source.iloc[table.numbers[entries.rows]]
    else:
        frame = pd.DataFrame(
            {column.name: column.values[column.codes[entries.rows]] for column in table.columns}
        )
    if opt_out is not None:
        everywhere = np.ones(len(entries.first_rows), dtype=bool)
        entries = with_opt_out(
            replace(entries, faults={DECLINED: everywhere, NO_PICK: everywhere}), reading
        )
    respondents = np.full(len(entries.item), None)
    if "respondent" in view:
        key = view.column("respondent")
        respondents = key.values[key.codes[entries.rows]]
    return FurtherTasks(frame, entries, respondents)


def _by_row(reading: Reading, table: Table) -> Reading:
    """Return the survey's reading, adapted to a table with a row for each option.

    If the survey had a whole task in each row, the new table needs columns `task` and `item`.
    """
    given = roles_by_task(reading)[0]
    families = [role.partition(" ")[2] for role in given if role.startswith((VARYING, ATTRIBUTE))]
    roles = {role: given[role] for role in _IF_PRESENT if role in given}
    roles = {
        role: names for role, names in roles.items() if len(names) == 1 and table.called(names[0])
    }
    keys = given.get("task") or given.get("ranking") or ["task"]
    is_person = [name in given.get("respondent", ()) for name in keys]
    roles["task"] = [
        name
        for name, names_a_person in zip(keys, is_person, strict=True)
        if table.called(name) or not names_a_person or all(is_person)
    ]
    if "respondent" not in roles and (person := table.find(RESPONDENT)):
        roles["respondent"] = [person.name]
    if reading.layout != "products":
        roles["item"] = given.get("item", ["item"])
    roles["varying"] = given.get("attributes") or given.get("varying") or families
    for role in (role for role in given if role.startswith(LEVELS)):
        if all(map(table.called, given[role])):
            roles[role] = given[role]
        else:  # the levels are given by name, in one column
            roles["varying"] = [*roles["varying"], role.removeprefix(LEVELS)]
    return replace(reading, roles=roles, tasks=())
