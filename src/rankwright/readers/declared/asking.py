"""This module asks for the columns' roles, where the data bear out no reading."""

import json
from dataclasses import replace

import yaml

from rankwright.errors import RankwrightError, listing
from rankwright.options import ReadOptions
from rankwright.readers.declared.roles import decisive
from rankwright.readers.doubts import BLANK, Advice, NeedsRoles
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.design import ADDED
from rankwright.readers.tables.table import Column, Table

_ONE, _SEVERAL = [BLANK], [BLANK, BLANK, "..."]
# The usual shapes of a table, with the roles that each needs.
_SHAPES = {
    "a row is one option of a task": {"task": _ONE, "item": _ONE, "chosen": _ONE},
    "a row is one product of a task": {"task": _ONE, "attributes": _SEVERAL, "chosen": _ONE},
    "a row is a task among items": {"shown": _SEVERAL, "chosen": _ONE},
    "a row is a task among products": {"attribute NAME": _SEVERAL, "chosen": _ONE},
    "a row is a duel": {"first": _ONE, "second": _ONE, "result": _ONE},
    "a row is one item of a ranking": {"ranking": _ONE, "item": _ONE, "rank": _ONE},
    "a column has an item's ranks or ratings": {"items": _SEVERAL},
    "a column has the items in one place": {"places": _SEVERAL},
}
_MOST_COLUMNS = 60
_WIDEST_NAME = 40
_WIDEST_VALUE = 24


def needs_roles(table: Table, options: ReadOptions, cause: str = "") -> NeedsRoles:
    """Return the refusal that shows the columns, and commands with their roles to fill in."""
    given = decisive(options.roles)
    if given and not cause:
        cause = f"the roles {listing(options.roles, 20)} make no whole reading."
    where = f" under the header in row {table.header_rows[0]}" if table.header_rows[0] > 0 else ""
    what = f"layout {options.layout}" if options.layout else "rankings"
    columns = [column for column in table.columns if not column.name.startswith(ADDED)]
    width = min(_WIDEST_NAME, max((len(column.name) for column in columns), default=0))
    lines = [
        f"{table.source}: {cause or f'found no {what}{where}.'} The columns are:",
        *(f"  {column.name:{width}}  {_values(column)}" for column in columns[:_MOST_COLUMNS]),
        *([f"  and {len(columns) - _MOST_COLUMNS:,} more"] if columns[_MOST_COLUMNS:] else []),
        *table.notes,
        "Say what they hold, by putting their names in place of the capitals. If people gave "
        "several answers, add --role respondent=COLUMN. docs/readings.md lists all the roles, and "
        "check --save FILE writes a draft to edit.",
    ]
    advice = []
    for shape, needed in _SHAPES.items():
        lacking = {role: blanks for role, blanks in needed.items() if not _has(given, role)}
        if lacking and len(needed) - len(lacking) >= len({_kind(role) for role in given}):
            advice.append(Advice(f"If {shape}", {"roles": lacking}))
    return NeedsRoles("\n".join(lines), advice, _draft(columns, options))


def _kind(role: str) -> str:
    return "chosen" if role in ("marks", "best", "worst") else role.split(" ")[0]


def _has(roles: Roles, role: str) -> bool:
    return _kind(role) in map(_kind, roles)


def _values(column: Column) -> str:
    texts = [" ".join(text.split()) for text in column.values[:6] if text][:5]
    shown = [text if len(text) <= _WIDEST_VALUE else f"{text[:_WIDEST_VALUE]}…" for text in texts]
    count = sum(column.values != "")
    return (" | ".join(shown) or "(empty)") + (f" | ... ({count:,} values)" if count > 5 else "")


def _draft(columns: list[Column], options: ReadOptions) -> str:
    """Return a reading to fill in. It has the headers but no cell, so it shows nobody's answer."""
    given = {"respondent": [options.id] if options.id else [], **options.roles}
    roles = dict.fromkeys([*given, *(role for needed in _SHAPES.values() for role in needed)])
    lines = [
        "# A draft. Give the roles of one of these shapes a column, or a list such as [a, b]:",
        *(f"#   if {shape}: {', '.join(needed)}" for shape, needed in _SHAPES.items()),
        "# Then pass this file to --reading. Roles that stay empty are ignored.",
        "roles:",
        *(f"  {_yaml(role)}: {_yaml(list(given.get(role, ())))}" for role in roles),
        "# The columns are:",
        *(f"#   {json.dumps(column.name, ensure_ascii=False)}" for column in columns),
    ]
    return "\n".join(lines) + "\n"


def _yaml(value: str | list[str]) -> str:
    text: str = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True)
    return text.strip()[1:-1]


def options_from_draft(draft: Reading, options: ReadOptions) -> ReadOptions:
    """Return the options completed by a reading that has no layout, whose rest is worked out."""
    if draft.tasks:
        raise RankwrightError("A reading with 'tasks' needs its 'layout'.")
    roles = {role: names for role, names in draft.roles.items() if any(names)}
    results = [f"{meaning}={word}" for meaning, words in draft.results.items() for word in words]
    shared = vars(draft).keys() & ReadOptions.declared().keys() - {"roles", "results", "layout"}
    filled = {name: getattr(options, name) or getattr(draft, name) for name in shared}
    roles |= options.roles
    return replace(options, roles=roles, results=[*results, *options.results], **filled)
