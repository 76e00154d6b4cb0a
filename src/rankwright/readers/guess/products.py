"""This module recognises layout `products` with a row for each product.

Options are products if only their attributes describe them, and no column names an item.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.cells import is_missing, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import end_to_end
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.option_columns import says_availability
from rankwright.readers.guess.proposal import Proposal, Scene, roles, with_words
from rankwright.readers.guess.row_groups import is_constant, share_distinct
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import (
    holds_amounts,
    holds_dates,
    holds_numbers,
)
from rankwright.readers.words import (
    CHOSEN,
    ITEM,
    KEY,
    OPT_OUT,
    OUTCOME,
    PRICE,
    SCORE,
    THING,
    Words,
    slot_of,
    tokens,
)

AS_PRODUCTS = Advice("If the options are products with attributes", {"layout": "products"})
_OPTION = Words("option alt alternative concept profile")
_POSITION = Words("position pos slot side displayorder screenposition")
_ANSWER = CHOSEN | OUTCOME | Words("rating rated rank ranking response answer utility probability")
_SHARE = Words("share allocation allocated chips tokens")
_SAWTOOTH_HEADER = re.compile(r"(?i)_random\d+$|\batt \d+ - ")
_MOST_LEVELS = 30


def in_rows(scene: Scene, proposal: Proposal, items: list[Column]) -> Proposal | None:
    """Return the proposal as one of products, or None if one of `items` names the options."""
    table = scene.table
    reading = proposal.reading.with_roles({"item": []})
    keys = (reading.roles.get(role, ()) for role in ("respondent", "task", "ranking"))
    tasks = groups_of([table.named(name) for names in keys for name in names])
    position = position_column(scene, reading, tasks)
    attributes = _attributes(scene, reading, tasks, position)
    if not attributes or not _are_meant(scene, items, attributes, position):
        return None
    picked_by = (
        []
        if "option" in reading.roles or not reading.roles.keys() & {"chosen", "best", "worst"}
        else items[:1]
    )
    reading = reading.with_roles(roles(attributes=attributes, position=position, option=picked_by))
    by_name = {column.name: [column] for column in attributes}
    as_products = replace(
        proposal, reading=with_kinds(scene, replace(reading, layout="products"), by_name)
    )
    asked = [
        column for column in attributes if _ANSWER.match(column.header) and column in scene.free
    ]
    if asked and not as_products.doubt:
        return as_products.doubting(
            f"it is unclear whether '{asked[0].name}' describes the products or is an answer.",
            Advice("If it is an answer", {"unused": [asked[0].name]}),
            Advice("If it describes them", {"varying": list(by_name)}),
        )
    return as_products


def shared_points(proposal: Proposal, names: Sequence[str]) -> Proposal:
    """Refuse, by name, points that each person shares out among a task's products."""
    return proposal.doubting(
        f"{listing(names, 4)} shares out a fixed number of points among each task's products. "
        "Such constant-sum answers cannot be analysed as shares.",
        Advice("To analyse only their order", {"roles": proposal.reading.roles, "best": "highest"}),
    )


def are_shared_out(header: str, points: Array) -> bool:
    """Return whether a task × product array has one total in each task, but not one pattern."""
    totals = np.nansum(points, axis=1)
    is_named = totals[0] == 100 or (_ANSWER | SCORE | _SHARE).occur_in(header)
    is_constant_sum = len(totals) > 2 and totals[0] >= 5 and np.allclose(totals, totals[0])
    return bool(is_named and is_constant_sum and not RankPatterns(points).has_one_pattern)


def position_column(scene: Scene, reading: Reading, tasks: Array) -> Column | None:
    """Return the column that numbers each task's options as they were on the screen."""
    taken = set(reading.columns) - set(reading.roles.get("option", ()))
    candidates = [
        column
        for column in scene.free
        if column.name not in taken and (_POSITION | _OPTION).occur_in(column.header)
        if len(tokens(column.header)) <= 2 and _numbers_options(column, tasks)
    ]
    return min(candidates, key=lambda column: not _POSITION.occur_in(column.header), default=None)


def with_kinds(scene: Scene, reading: Reading, attributes: dict[str, list[Column]]) -> Reading:
    """Mark the attributes whose numbers are levels as categories, and name the price column."""
    coded = [name for name, columns in attributes.items() if _are_levels(columns)]
    is_sawtooth = _is_sawtooth(reading, attributes)
    if is_sawtooth or len(coded) == len(attributes) > 1:
        price = tokens(scene.options.price or "")
        reading = replace(reading, categorical=[name for name in coded if tokens(name) != price])
    if is_sawtooth and any("0" in _words_in(attributes[name]) for name in reading.categorical):
        reading = with_words(reading, {"inapplicable": ["0"]})
    categorical = set(map(tokens, [*scene.options.categorical, *reading.categorical]))
    prices = [
        name
        for name, columns in attributes.items()
        if PRICE.occur_in(name) and tokens(name) not in categorical
        if holds_amounts(end_to_end(columns))
    ]
    return replace(reading, price=prices[0] if len(prices) == 1 else None)


def _is_sawtooth(reading: Reading, attributes: dict[str, list[Column]]) -> bool:
    """Return whether headers such as CBC_Random1, "Att 1 - Brand" or Concept show its format."""
    if any(map(_SAWTOOTH_HEADER.search, reading.columns)):
        return True
    has_concepts = any(tokens(name) == ("concept",) for name in reading.columns)
    return has_concepts and all(holds_numbers(columns[0]) for columns in attributes.values())


def _words_in(columns: list[Column]) -> set[str]:
    return {word_of(text) for column in columns for text in column.values[:99]}


def _are_levels(columns: list[Column]) -> bool:
    """Return whether the cells are 1, 2, 3 and so on, as Sawtooth numbers levels, or 0."""
    words = _words_in(columns) - {"", "0"}
    return 1 < len(words) <= _MOST_LEVELS and words == set(map(str, range(1, len(words) + 1)))


def _numbers_options(column: Column, tasks: Array) -> bool:
    if len(column.values) > np.bincount(tasks).max() + 1 or share_distinct(column, tasks) < 1:
        return False
    slots = [slot_of(word_of(text)) for text in column.values if text and not OPT_OUT.match(text)]
    return all(slot and all(map(THING.match, slot.stem)) for slot in slots)


def _attributes(
    scene: Scene, reading: Reading, tasks: Array, position: Column | None
) -> list[Column]:
    if declared := scene.options.roles.get("attributes") or (
        scene.options.varying and scene.varying
    ):
        return list(map(scene.table.named, declared))
    return [
        column
        for column in scene.free
        if column is not position and column.name not in reading.columns and column.header
        if not (is_constant(column, tasks) or column.holds_row_numbers or holds_dates(column))
        if not (says_availability(column) or _is_key(column) or _is_option(column, tasks))
    ]


def _is_key(column: Column) -> bool:
    *opening, last = tokens(column.header) or ("",)
    return KEY.match(last) and all(map((THING | _OPTION | Words("row")).match, opening))


def _is_option(column: Column, tasks: Array) -> bool:
    """Return whether the column numbers the options again, or flags the opt-out."""
    is_flag = OPT_OUT.match(column.header) and len(column.values) == 2
    return is_flag or (_OPTION.match(column.header) and _numbers_options(column, tasks))


def _are_meant(
    scene: Scene, items: list[Column], attributes: list[Column], position: Column | None
) -> bool:
    """Return whether the options are products, although one of `items` might name them."""
    options = scene.options
    if options.layout == "products" or not items:
        return True
    item = items[0]
    if options.layout or not any(column is not item for column in attributes):
        return item is position and not options.columns
    is_dummy = set(map(word_of, item.values[:3])) == {"0", "1"}
    if item is position or is_dummy or (holds_amounts(item) and not THING.occur_in(item.header)):
        return True
    if options.varying or ITEM.match(item.header):
        return False
    has_blanks = any(map(is_missing, item.values))
    is_numbered = position is not None and _OPTION.occur_in(position.header)
    return has_blanks or is_numbered or bool(options.price)
