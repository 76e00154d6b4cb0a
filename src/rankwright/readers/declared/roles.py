"""This module checks the roles that the user declares, and applies them to a table."""

from collections.abc import Sequence
from dataclasses import replace

from rankwright.errors import RankwrightError
from rankwright.options import ReadOptions, hint
from rankwright.readers.layouts.forms import EVERYWHERE, FORMS, roles_by_task
from rankwright.readers.layouts.task_rows import ROW_IN_TASK
from rankwright.readers.reading import ABSENT, LITERAL_ROLES, Reading, Roles
from rankwright.readers.tables.table import Column, Table

# The roles from which the layout follows. The others only add to a reading.
_DECISIVE = {role for form in FORMS for role in form.needs.replace("|", " ").split()} - {"levels"}
_KNOWN = {*EVERYWHERE, *_DECISIVE, *(role for form in FORMS for role in form.allows.split())}
_TAKE_A_NAME = ("attribute", "levels", "varying")
_ALIKE = ({"chosen", "result", "best", "marks", "chance"}, {"task", "ranking"})
# The header by which the guesser knows each role.
_HEADERS = {role: role for role in ("task", "ranking", "item", "rank", "best", "worst", "loser")}
_HEADERS |= {"chosen": "choice", "marks": "choice", "result": "winner", "winner": "winner"}
_ORDINALS = ("1st", "2nd", "3rd", *(f"{place}th" for place in range(4, 21)))


def checked(options: ReadOptions, table: Table) -> ReadOptions:
    """Return the options with each role's columns spelled as in the table."""
    roles = {role: _columns_of(role, names, table) for role, names in options.roles.items()}
    if options.columns and decisive(roles):
        raise RankwrightError("--role and --columns both name the answer. Leave out --columns.")
    if both := [name for name in options.unused if name in Reading("", roles).columns]:
        raise RankwrightError(f"'{both[0]}' cannot both have a --role and be --unused.")
    return replace(options, roles=roles)


def _columns_of(role: str, names: Sequence[str], table: Table) -> list[str]:
    kind, _, name = role.partition(" ")
    if kind not in _KNOWN or (name and kind not in _TAKE_A_NAME):
        raise RankwrightError(f"There is no role '{role}'. {hint(role, sorted(_KNOWN))}")
    if not name and kind in ("attribute", "levels"):
        raise RankwrightError(f"The role '{kind}' needs the attribute's name: '{kind} NAME=...'.")
    if role in LITERAL_ROLES:
        return list(names)
    for separator in (",", ", "):  # a header may itself hold commas
        if table.called(separator.join(names)):
            return [table.named(separator.join(names)).name]
    may_be_absent = bool(name) or role == "available"
    literal = ABSENT if may_be_absent else ROW_IN_TASK if role == "option" else None
    return [name if name == literal else table.named(name).name for name in names]


def decisive(roles: Roles) -> Roles:
    """Return those of the roles that say where the answer and the options are."""
    return {role: names for role, names in roles.items() if role.split(" ")[0] in _DECISIVE}


def with_usual_headers(table: Table, roles: Roles) -> Table:
    """Give the declared columns the headers that the guesser knows, so it can find the rest."""
    headers = {name: _HEADERS[role] for role in roles.keys() & _HEADERS for name in roles[role]}
    for name, ordinal in zip(roles.get("places", ()), _ORDINALS, strict=False):
        headers[name] = f"{ordinal} preference"

    def renamed(column: Column) -> Column:
        return replace(column, header=headers[column.name]) if column.name in headers else column

    return replace(table, columns=list(map(renamed, table.columns)))


def agrees(reading: Reading, roles: Roles) -> bool:
    """Return whether a guessed reading gives the declared columns their roles."""
    tasks = roles_by_task(reading) if reading.columns else []
    for role, names in decisive(roles).items():
        alike = next((group for group in _ALIKE if role in group), {role})
        guessed = [name for task in tasks for other in alike for name in task.get(other, ())]
        is_key = role in _ALIKE[1]  # the respondent may be added to a task's keys
        if not (set(names) <= set(guessed) if is_key else list(names) == guessed):
            return False
    return True
