"""Tasks that lie in a row: some items were shown, and a best or a worst was picked among them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.cells import folded
from rankwright.readers.entries import (
    DECLINED,
    NO_PICK,
    Entries,
    Vocabulary,
    end_to_end,
    option_name,
    row_entries,
    stack,
)
from rankwright.readers.layouts.orders import separator_of, split_order
from rankwright.readers.layouts.view import View
from rankwright.readers.picks import MARK_SIGNS, named_position, position_names
from rankwright.readers.tables.grid import cells_of
from rankwright.readers.tables.table import Column
from rankwright.readers.words import tokens

DRAWN = -1
VARYING = "varying "  # and then its name: a role with a column for each item shown
ATTRIBUTE = "attribute "  # likewise, with a column for each product


def picks(view: View) -> Entries:
    """Each row as the best, then the rest tied, then the worst."""
    slots = slots_of(view)
    positions = np.arange(len(slots))
    best = _picked(view, slots, "result", "chosen", "best")
    worst = _picked(view, slots, "worst")
    is_best = best[:, None] == positions
    is_worst = worst[:, None] == positions
    unpicked = np.isnan(best) & np.isnan(worst)
    declined = np.any(list(map(view.declines, view.columns("result", "chosen"))), axis=0)
    faults = {
        DECLINED: unpicked & declined,
        NO_PICK: unpicked,
        "the same item is best and worst": np.any(is_best & is_worst, axis=1),
    }
    shown = shown_in(view, slots)
    if (unoffered := (is_best | is_worst) & (shown.codes < 0)).any() and "available" in view:
        raise view.table.error("the pick was not available.", unoffered.any(axis=1).argmax())
    faults["the pick is an empty slot"] = unoffered.any(axis=1)
    entries = task_entries(view, shown, np.int8(2) - is_best + is_worst, faults)
    return stack([entries, *_against_local(view, shown)])


def among_products(view: View) -> Entries:
    """As `picks`, among options that have numbers for names."""
    roles = {
        VARYING + role.removeprefix(ATTRIBUTE) if role.startswith(ATTRIBUTE) else role: names
        for role, names in view.roles.items()
    }
    width = max(len(names) for role, names in roles.items() if role.startswith(VARYING))
    return picks(
        replace(view, roles={**roles, "names": [option_name(at + 1) for at in range(width)]})
    )


def marks(view: View) -> Entries:
    """A column for each item, marked as the best, as the worst or as neither."""
    columns = view.columns("marks")
    signs = np.column_stack([view.meanings(column, MARK_SIGNS) for column in columns])
    view.one_each("shown" if "shown" in view else "names", len(columns))
    names, codes = shown_in(view, slots_of(view))
    if "display_order" in view:
        orders = view.columns("display_order")
        was_shown = np.column_stack([_displayed(column, orders) for column in columns])
    elif "neither" in view.reading.results and "shown" not in view:
        was_shown = ~np.isnan(signs)
    else:
        was_shown = codes >= 0
    signs = np.nan_to_num(signs)
    if (unshown := (signs != 0) & ~(was_shown & (codes >= 0))).any():
        row, at = np.argwhere(unshown)[0]
        raise view.table.error(f"'{columns[at].label}' is marked, but it was not shown.", row)
    shown = Vocabulary(names, np.where(was_shown, codes, -1))
    return task_entries(view, shown, 2 - signs, {NO_PICK: ~signs.any(axis=1)})


def slots_of(view: View) -> list[Column]:
    """For each position in the task, the item that stood there in each row."""
    if "first" in view:
        return [view.joined("first"), view.joined("second")]
    if "names" in view:
        names = view.roles["names"]
        limits.refuse_above(limits.CELLS, len(view.table) * len(names), "cells", view.table.source)
        return [fixed_slot(name, len(view.table)) for name in names]
    first, *others = view.columns("shown")
    return [first, *others] if others else listed_slots(first, separator_of(view))


def fixed_slot(name: str, n_rows: int) -> Column:
    return Column(name, np.zeros(n_rows, dtype=np.int8), np.array([name], dtype=object))


def listed_slots(column: Column, separator: str) -> list[Column]:
    lists = [[tied[0] for tied in split_order(text, separator)] for text in column.values]
    slots = []
    for at in range(min(limits.OPTIONS, max(2, *map(len, lists)))):
        texts = [names[at] if at < len(names) else "" for names in lists]
        cells = cells_of(np.array(texts, dtype=object))
        slots.append(Column(column.name, cells.codes[column.codes], cells.texts))
    return slots


def shown_in(view: View, slots: Sequence[Column]) -> Vocabulary:
    """The items of the slots, without those that were not available."""
    if "names" in view:
        names = list(view.roles["names"])
        codes = np.tile(np.arange(len(names), dtype=np.int32), (len(view.table), 1))
    else:
        names, codes = view.items_in(slots)
    if "available" in view:
        for at, name in enumerate(view.one_each("available", len(slots))):
            codes[~view.is_available(view.table.named(name)), at] = -1
    # As R's mlogit writes it, an option that was not offered has no value in any column.
    described = [columns for _, columns in _varying(view, len(slots))]
    for at, columns in enumerate(zip(*described, strict=True) if "names" in view else ()):
        codes[np.all([column.mapped(_is_blank, bool) for column in columns], axis=0), at] = -1
    return Vocabulary(names, codes)


def task_entries(view: View, shown: Vocabulary, ranks: Array, faults: dict[str, Array]) -> Entries:
    """A task a row. Logs do set an item against itself, which says nothing and is dropped."""
    ordered = np.sort(shown.codes, axis=1)
    twice = np.any((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0), axis=1)
    codes = np.where(twice[:, None], -1, shown.codes)
    entries = row_entries(view.table, Vocabulary(shown.names, codes), ranks)
    rows, slots = np.nonzero(codes >= 0)
    varying = []
    for name, columns in _varying(view, codes.shape[1]):
        by_entry = end_to_end(columns).take(slots * len(codes) + rows)
        varying.append(replace(by_entry, name=name, header=name, label=name))
    faults = {"an item was shown against itself": twice, **faults}
    position = slots.astype(np.int8) if _records_positions(view) else None
    return replace(entries, unranked="not-shown", faults=faults, varying=varying, position=position)


def _records_positions(view: View) -> bool:
    """A winner's column is no side, and a tricot trial's plots are not on a screen."""
    has_slots = "first" in view or "shown" in view or view.reading.layout == "products"
    is_short = len(view.roles.get("shown", view.roles.get("names", ()))) <= limits.OPTIONS
    return has_slots and is_short and view.reading.layout != "best-worst"


def _picked(view: View, slots: Sequence[Column], *roles: str) -> Array:
    """The position picked, `DRAWN`, or NaN. A word for a position outweighs an item's name."""
    role = next((role for role in roles if role in view), None)
    if role is None:
        return np.full(len(view.table), np.nan, dtype=np.float32)
    column = view.column(role)
    named = named_position(column, slots)
    values = {name: at for at, name in enumerate(position_names(len(slots)))} | {"draw": DRAWN}
    meant = view.meanings(column, values, settled=named >= 0)
    picked: Array = np.where((meant >= 0) | (named < 0), meant, named)
    return np.where(is_drawn(view), DRAWN, picked)


def is_drawn(view: View) -> Array:
    """A further column may say that a game was drawn after all."""
    if "drawn" not in view:
        return np.zeros(len(view.table), dtype=bool)
    return np.asarray(view.meanings(view.column("drawn"), {"drawn": 1, "decided": 0}) == 1)


def _is_blank(text: str) -> bool:
    return folded(text) in ("", "na")


def _varying(view: View, width: int) -> list[tuple[str, list[Column]]]:
    return [
        (role.removeprefix(VARYING), list(map(view.table.named, view.one_each(role, width))))
        for role in view.roles
        if role.startswith(VARYING)
    ]


def _displayed(item: Column, orders: list[Column]) -> Array:
    """Qualtrics gives one column of names or numbers, or else splits it into one for each item."""
    number = (tokens(item.name) or ("",))[-1]
    if len(orders) == 1:
        names = {number, folded(item.label)}
        return orders[0].mapped(lambda text: bool(names & set(map(folded, text.split("|")))), bool)
    by_label = [order for order in orders if order.label.endswith(f"- {item.label}")]
    by_number = [order for order in orders if tokens(order.name)[-1:] == (number,)]
    own = by_label or by_number
    return own[0].filled() if own else np.zeros(len(item.codes), dtype=bool)


def _against_local(view: View, shown: Vocabulary) -> list[Entries]:
    """In a tricot trial, each item's verdict against the local variety is a further pair."""
    if "against_local" not in view:
        return []
    local = view.reading.local or "Local"
    of_local = np.full(len(view.table), len(shown.names))
    pairs = []
    for at, name in enumerate(view.one_each("against_local", shown.codes.shape[1])):
        lead = view.meanings(view.table.named(name), {"better": 1, "worse": -1, "draw": 0})
        sides = Vocabulary([*shown.names, local], np.column_stack([shown.codes[:, at], of_local]))
        entries = row_entries(view.table, sides, np.column_stack([lead < 0, lead > 0]))
        pairs.append(replace(entries, faults={f"no comparison with '{local}'": np.isnan(lead)}))
    return pairs
