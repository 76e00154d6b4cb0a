"""This module builds an attribute that has no single column of its own for every option."""

from collections.abc import Sequence

import numpy as np

from rankwright.readers.cells import folded, is_missing, word_of
from rankwright.readers.entries import end_to_end
from rankwright.readers.layouts.view import View
from rankwright.readers.picks import plain_mark_of
from rankwright.readers.reading import ABSENT
from rankwright.readers.tables.grid import cells_of
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.values import holds_amounts
from rankwright.readers.words import slot_of

# The prefix of a role such as "levels wood", whose columns code one attribute.
LEVELS = "levels "
BASE_LEVEL = "(other)"
INAPPLICABLE = "(does not apply)"
_CODES = {"best": 1, "neither": 0, "worst": -1}


def constant_column(text: str, n_rows: int) -> Column:
    """Return a column that has the same text in every row."""
    return Column(text, np.zeros(n_rows, dtype=np.int8), np.array([text], dtype=object))


def column_of_each_option(view: View, attribute: str, names: Sequence[str]) -> list[Column]:
    """Return an attribute's columns. For an option without one, a quantity is 0."""
    present = [view.table.named(name) for name in names if name != ABSENT]
    if not present:
        raise view.table.error(f"no option has a column for '{attribute}'.")
    if len(present) == len(names):
        return present
    is_category = folded(attribute) in map(folded, view.reading.categorical)
    is_quantity = not is_category and holds_amounts(end_to_end(present))
    filler = constant_column("0" if is_quantity else INAPPLICABLE, len(view.table))
    return [filler if name == ABSENT else view.table.named(name) for name in names]


def coded_attributes(view: View, width: int = 1) -> list[tuple[str, list[Column]]]:
    """Return each attribute of a role "levels NAME", with a column for each of `width` options.

    The role lists the first option's columns, then the second's. Their headers name the levels.
    """
    attributes = []
    for role in (role for role in view.roles if role.startswith(LEVELS)):
        name, columns = role.removeprefix(LEVELS), view.columns(role)
        count, rest = divmod(len(columns), width)
        if rest or not count:
            raise view.table.error(f"the role '{role}' needs the same columns for each option.")
        levels = [_level_of(column, width) for column in columns[:count]]
        by_option = [columns[start : start + count] for start in range(0, len(columns), count)]
        attributes.append((name, [_decoded(view.table, name, own, levels) for own in by_option]))
    return attributes


def _level_of(column: Column, width: int) -> str:
    slot = slot_of(column.label) if width > 1 else None
    return " ".join(slot.stem) if slot and slot.stem else column.label or column.name


def _decoded(table: Table, name: str, columns: list[Column], levels: list[str]) -> Column:
    """Return the level whose column has the 1. The base level has 0 in all, or −1 in all."""
    codes = np.column_stack([column.mapped(_code_of) for column in columns])
    has_one = ((codes == 1).sum(axis=1) == 1) & ((codes == 0).sum(axis=1) == len(columns) - 1)
    has_zeros, has_minus = (codes == 0).all(axis=1), (codes == -1).all(axis=1)
    is_blank = np.isnan(codes).all(axis=1)
    if not (is_valid := has_one | has_zeros | has_minus | is_blank).all():
        message = f"the columns of '{name}' need one 1 among zeros, or else all 0 or all -1."
        raise table.error(message, is_valid.argmin())
    # Where −1 marks the base level, zeros are left for an option without the attribute.
    texts = [*levels, BASE_LEVEL, INAPPLICABLE if has_minus.any() else BASE_LEVEL, ""]
    cases = [(codes == 1).argmax(axis=1), len(levels), len(levels) + 1]
    index = np.select([has_one, has_minus, has_zeros], cases, len(levels) + 2)
    cells = cells_of(np.array(texts, dtype=object))
    return Column(name, cells.codes[index], cells.texts, name, label=name).take(slice(None))


def _code_of(text: str) -> float:
    if is_missing(text):
        return np.nan
    return _CODES.get(plain_mark_of(word_of(text)) or "", np.inf)
