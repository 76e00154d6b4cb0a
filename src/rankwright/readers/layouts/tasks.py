"""These parsers read tasks that lie in one row: the items shown, and the best or worst."""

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
from rankwright.readers.layouts.attributes import (
    coded_attributes,
    column_of_each_option,
    constant_column,
)
from rankwright.readers.layouts.orders import separator_of, split_order
from rankwright.readers.layouts.ranks import ranks_in
from rankwright.readers.layouts.view import View
from rankwright.readers.picks import MARK_SIGNS, named_position, position_names
from rankwright.readers.reading import ABSENT
from rankwright.readers.tables.grid import cells_of
from rankwright.readers.tables.table import Column
from rankwright.readers.words import tokens

DRAWN = -1
# Prefixes of roles such as "varying price", which have a column for each item or product shown.
VARYING = "varying "
ATTRIBUTE = "attribute "


def picks(view: View) -> Entries:
    """Parse each row into a ranking: the best or the first few, the rest tied, then the worst."""
    slots = slots_of(view)
    best = [view.column(role) for role in ("result", "chosen", "best") if role in view][:1]
    worst = [view.column("worst")] if "worst" in view else []
    ends = [*best, *view.columns("places"), *worst]
    n_places = len(ends) - len(worst)
    ranks = np.full((len(view.table), len(slots)), n_places, dtype=np.int16)
    times_picked = np.zeros(ranks.shape, dtype=np.int8)
    is_blank = []
    for place, column in enumerate(ends):
        picked = _picked(view, slots, column)
        is_pick = picked[:, None] == np.arange(len(slots))
        ranks[is_pick] = place if place < n_places else n_places + 1
        times_picked += is_pick
        is_blank.append(np.isnan(picked))
    unpicked = np.all(is_blank, axis=0)
    declined = np.any(list(map(view.declines, view.columns("result", "chosen"))), axis=0)
    twice = "an option has two places" if n_places > 1 else "the same item is best and worst"
    faults = {
        DECLINED: unpicked & declined,
        NO_PICK: unpicked,
        twice: (times_picked > 1).any(axis=1),
    }
    if n_places > 1:  # an option that was not picked could belong in the empty place
        faults["a place was left empty"] = (
            np.diff(np.int8(1) * np.array(is_blank[:n_places]), axis=0) < 0
        ).any(axis=0)
    shown = shown_in(view, slots)
    if (unoffered := (times_picked > 0) & (shown.codes < 0)).any() and "available" in view:
        raise view.table.error("the pick was not available.", unoffered.any(axis=1).argmax())
    faults["the pick is an empty slot"] = unoffered.any(axis=1)
    entries = task_entries(view, shown, ranks, faults)
    return stack([entries, *_against_local(view, shown)])


def among_products(view: View) -> Entries:
    """Parse picks or ranks among products, which are named "option 1", "option 2" and so on."""
    roles = {
        VARYING + role.removeprefix(ATTRIBUTE) if role.startswith(ATTRIBUTE) else role: names
        for role, names in view.roles.items()
    }
    width = max(len(names) for role, names in roles.items() if role.startswith(VARYING))
    names = [option_name(position + 1) for position in range(width)]
    view = replace(view, roles={**roles, "names": names})
    return ranked(view) if "ranks" in view else picks(view)


def ranked(view: View) -> Entries:
    """Parse tasks that have a column for the rank of each position."""
    slots = slots_of(view)
    view.one_each("ranks", len(slots))
    ranks = np.column_stack([ranks_in(view, column) for column in view.columns("ranks")])
    # All of them were shown, so one without a number comes below those that have one.
    return task_entries(view, shown_in(view, slots), np.nan_to_num(ranks, nan=np.inf), {})


def marks(view: View) -> Entries:
    """Parse tasks that have a column for each item, marked as the best, the worst or neither."""
    columns = view.columns("marks")
    signs = np.column_stack([view.meanings(column, MARK_SIGNS) for column in columns])
    view.one_each("shown" if "shown" in view else "names", len(columns))
    names, codes = shown_in(view, slots_of(view))
    view.one_each("marks", codes.shape[1])
    if "display_order" in view:
        orders = view.columns("display_order")
        was_shown = np.column_stack([_displayed(column, orders) for column in columns])
    elif "neither" in view.reading.results and "shown" not in view:
        was_shown = ~np.isnan(signs)
    else:
        was_shown = codes >= 0
    signs = np.nan_to_num(signs)
    if (unshown := (signs != 0) & ~(was_shown & (codes >= 0))).any():
        row, position = np.argwhere(unshown)[0]
        raise view.table.error(f"'{columns[position].label}' is marked, but it was not shown.", row)
    shown = Vocabulary(names, np.where(was_shown, codes, -1))
    return task_entries(view, shown, 2 - signs, {NO_PICK: ~signs.any(axis=1)})


def slots_of(view: View) -> list[Column]:
    """Return a column for each position in the task, with the item shown there in each row."""
    if "first" in view:
        return [view.joined("first"), view.joined("second")]
    if "names" in view:
        names = view.roles["names"]
        limits.refuse_above(limits.CELLS, len(view.table) * len(names), "cells", view.table.source)
        return [constant_column(name, len(view.table)) for name in names]
    first, *others = view.columns("shown")
    return [first, *others] if others else listed_slots(first, separator_of(view))


def listed_slots(column: Column, separator: str) -> list[Column]:
    """Split a column that lists the items shown into a column for each position."""
    lists = [[tied[0] for tied in split_order(text, separator)] for text in column.values]
    slots = []
    for position in range(min(limits.OPTIONS, max(2, *map(len, lists)))):
        texts = [names[position] if position < len(names) else "" for names in lists]
        cells = cells_of(np.array(texts, dtype=object))
        slots.append(Column(column.name, cells.codes[column.codes], cells.texts))
    return slots


def shown_in(view: View, slots: Sequence[Column]) -> Vocabulary:
    """Return the items in the slots, leaving out those that were not available."""
    if "names" in view:
        names = list(view.roles["names"])
        codes = np.tile(np.arange(len(names), dtype=np.int32), (len(view.table), 1))
    else:
        names, codes = view.items_in(slots)
    if "available" in view:
        for position, name in enumerate(view.one_each("available", len(slots))):
            if name != ABSENT:
                codes[~view.is_available(view.table.named(name)), position] = -1
    # R's mlogit leaves every column of an option blank if the option was not offered.
    described = [view.one_each(role, len(slots)) for role in view.roles if role.startswith(VARYING)]
    for position, own in enumerate(zip(*described, strict=True) if "names" in view else ()):
        blanks = [view.table.named(name).mapped(_is_blank, bool) for name in own if name != ABSENT]
        if blanks:
            codes[np.all(blanks, axis=0), position] = -1
    return Vocabulary(names, codes)


def task_entries(view: View, shown: Vocabulary, ranks: Array, faults: dict[str, Array]) -> Entries:
    """Return a ranking for each row. A task that shows one item twice is marked to be dropped."""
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
    """Return whether the order of the columns is the order on the screen.

    It is not for columns of winners and losers, or for the plots of a tricot trial. Nor is it for
    two verdicts on one pair, which is usually shown once in each order.
    """
    if "first" in view.reading.roles and len(view.reading.roles.get("result", ())) > 1:
        return False
    has_slots = "first" in view or "shown" in view or view.reading.layout == "products"
    is_short = len(view.roles.get("shown", view.roles.get("names", ()))) <= limits.OPTIONS
    return has_slots and is_short and view.reading.layout != "best-worst"


def _picked(view: View, slots: Sequence[Column], column: Column) -> Array:
    """Return the position picked in each row, `DRAWN`, or NaN.

    A word that the reading gives to a position takes precedence over an item of that name.
    """
    named = named_position(column, slots)
    values = {name: position for position, name in enumerate(position_names(len(slots)))} | {
        "draw": DRAWN
    }
    meant = view.meanings(column, values, settled=named >= 0)
    picked: Array = np.where((meant >= 0) | (named < 0), meant, named)
    return np.where(is_drawn(view), DRAWN, picked)


def is_drawn(view: View) -> Array:
    """Return which rows the column with the role `drawn` marks as draws."""
    if "drawn" not in view:
        return np.zeros(len(view.table), dtype=bool)
    return np.asarray(view.meanings(view.column("drawn"), {"drawn": 1, "decided": 0}) == 1)


def _is_blank(text: str) -> bool:
    return folded(text) in ("", "na")


def _varying(view: View, width: int) -> list[tuple[str, list[Column]]]:
    attributes = {
        role.removeprefix(VARYING): role for role in view.roles if role.startswith(VARYING)
    }
    return [
        *(
            (name, column_of_each_option(view, name, view.one_each(role, width)))
            for name, role in attributes.items()
        ),
        *coded_attributes(view, width),
    ]


def _displayed(item: Column, orders: list[Column]) -> Array:
    """Return the rows in which an item was shown, according to Qualtrics' display order.

    That is one column that lists names or numbers, or else a column for each item.
    """
    number = (tokens(item.name) or ("",))[-1]
    if len(orders) == 1:
        names = {number, folded(item.label)}
        return orders[0].mapped(lambda text: bool(names & set(map(folded, text.split("|")))), bool)
    by_label = [order for order in orders if order.label.endswith(f"- {item.label}")]
    by_number = [order for order in orders if tokens(order.name)[-1:] == (number,)]
    matching = by_label or by_number
    return matching[0].filled() if matching else np.zeros(len(item.codes), dtype=bool)


def _against_local(view: View, shown: Vocabulary) -> list[Entries]:
    """Return the extra pairs of a tricot trial, which compare each item with the local variety."""
    if "against_local" not in view:
        return []
    local = view.reading.local or "Local"
    of_local = np.full(len(view.table), len(shown.names))
    pairs = []
    for position, name in enumerate(view.one_each("against_local", shown.codes.shape[1])):
        lead = view.meanings(view.table.named(name), {"better": 1, "worse": -1, "draw": 0})
        sides = Vocabulary(
            [*shown.names, local], np.column_stack([shown.codes[:, position], of_local])
        )
        entries = row_entries(view.table, sides, np.column_stack([lead < 0, lead > 0]))
        pairs.append(replace(entries, faults={f"no comparison with '{local}'": np.isnan(lead)}))
    return pairs
