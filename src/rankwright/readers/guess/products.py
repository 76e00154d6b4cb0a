"""Layout `products` with a row for each: are a task's options known only by their attributes?"""

from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers.cells import is_missing, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.beside import says_availability
from rankwright.readers.guess.proposal import Proposal, Scene, roles
from rankwright.readers.guess.row_groups import is_constant, share_distinct
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import holds_dates, holds_numbers
from rankwright.readers.words import (
    CHOSEN,
    ITEM,
    KEY,
    OPT_OUT,
    OUTCOME,
    PRICE,
    THING,
    Words,
    slot_of,
    tokens,
)

AS_PRODUCTS = Advice("If the options are products with attributes", {"layout": "products"})
_OPTION = Words("option alt alternative concept profile")
_POSITION = Words("position pos slot side displayorder screenposition")
_ANSWER = CHOSEN | OUTCOME | Words("rating rated rank ranking response answer utility probability")
_MOST_LEVELS = 12


def in_rows(scene: Scene, proposal: Proposal, items: list[Column]) -> Proposal | None:
    """A proposal that lacks its item as one of products, unless one of the `items` names that."""
    table = scene.table
    reading = proposal.reading.with_roles({"item": []})
    keys = (reading.roles.get(role, ()) for role in ("respondent", "task", "ranking"))
    tasks = groups_of([table.named(name) for names in keys for name in names])
    position = position_column(scene, reading, tasks)
    attributes = _attributes(scene, reading, tasks, position)
    if not attributes or not _are_meant(scene, items, attributes, position):
        return None
    picked_by = [] if "option" in reading.roles or "chosen" not in reading.roles else items[:1]
    reading = reading.with_roles(roles(attributes=attributes, position=position, option=picked_by))
    by_name = {column.name: [column] for column in attributes}
    found = replace(
        proposal, reading=with_kinds(scene, replace(reading, layout="products"), by_name)
    )
    asked = [own for own in attributes if _ANSWER.match(own.header) and not scene.options.varying]
    if asked and not found.doubt:
        return found.doubting(
            f"it is unclear whether '{asked[0].name}' describes the products or is an answer.",
            Advice("If it is an answer", {"unused": [asked[0].name]}),
            Advice("If it describes them", {"varying": list(by_name)}),
        )
    return found


def position_column(scene: Scene, reading: Reading, tasks: Array) -> Column | None:
    """The column that numbers each task's options, as they stood on the screen."""
    taken = set(reading.columns) - set(reading.roles.get("option", ()))
    found = [
        column
        for column in scene.free
        if column.name not in taken and (_POSITION | _OPTION).occur_in(column.header)
        if len(tokens(column.header)) <= 2 and _numbers_options(column, tasks)
    ]
    return min(found, key=lambda column: not _POSITION.occur_in(column.header), default=None)


def with_kinds(scene: Scene, reading: Reading, attributes: dict[str, list[Column]]) -> Reading:
    """With the price, and with categories where every attribute is a level's number."""
    if len(attributes) > 1 and all(map(_are_levels, attributes.values())):
        price = tokens(scene.options.price or "")
        return replace(reading, categorical=[own for own in attributes if tokens(own) != price])
    told = set(map(tokens, scene.options.categorical))
    prices = [
        name
        for name, columns in attributes.items()
        if PRICE.occur_in(name) and holds_numbers(columns[0]) and tokens(name) not in told
    ]
    return replace(reading, price=prices[0] if len(prices) == 1 else None)


def _are_levels(columns: list[Column]) -> bool:
    """1, 2, 3 and so on, as Sawtooth writes them. An opt-out has 0."""
    words = {word_of(text) for column in columns for text in column.values[:99]} - {"", "0"}
    return 1 < len(words) <= _MOST_LEVELS and words == set(map(str, range(1, len(words) + 1)))


def _numbers_options(column: Column, tasks: Array) -> bool:
    if len(column.values) > np.bincount(tasks).max() + 1 or share_distinct(column, tasks) < 1:
        return False
    slots = [slot_of(text) for text in column.values if text and not OPT_OUT.match(text)]
    return all(slot and all(map(THING.match, slot.stem)) for slot in slots)


def _attributes(
    scene: Scene, reading: Reading, tasks: Array, position: Column | None
) -> list[Column]:
    if scene.options.varying:
        return list(map(scene.table.named, scene.varying))
    return [
        column
        for column in scene.free
        if column is not position and column.name not in reading.columns and column.header
        if not (is_constant(column, tasks) or column.counts_rows or holds_dates(column))
        if not (says_availability(column) or _is_key(column) or _is_option(column, tasks))
    ]


def _is_key(column: Column) -> bool:
    *opening, last = tokens(column.header) or ("",)
    return KEY.match(last) and all(map((THING | _OPTION | Words("row")).match, opening))


def _is_option(column: Column, tasks: Array) -> bool:
    """A further number for the option, or a flag on the opt-out."""
    is_flag = OPT_OUT.match(column.header) and len(column.values) == 2
    return is_flag or (_OPTION.match(column.header) and _numbers_options(column, tasks))


def _are_meant(
    scene: Scene, items: list[Column], attributes: list[Column], position: Column | None
) -> bool:
    options = scene.options
    if options.layout == "products" or not items:
        return True
    item = items[0]
    if options.layout or not any(column is not item for column in attributes):
        return item is position and not options.columns
    is_dummy = set(map(word_of, item.values[:3])) == {"0", "1"}
    if item is position or is_dummy or (holds_numbers(item) and not THING.occur_in(item.header)):
        return True
    if options.varying or ITEM.match(item.header):
        return False
    has_blanks = any(map(is_missing, item.values))
    is_numbered = position is not None and _OPTION.occur_in(position.header)
    return has_blanks or is_numbered or bool(options.price)
