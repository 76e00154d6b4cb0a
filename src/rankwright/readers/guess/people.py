"""This module guesses the columns of respondents and weights, if the data support them."""

from dataclasses import replace
from math import lgamma
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.cells import folded, parse_rank
from rankwright.readers.cleaning.respondents import people_of
from rankwright.readers.cleaning.weights import NO_WEIGHT, weights_in
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries
from rankwright.readers.guess.proposal import Scene, roles
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.values import holds_dates
from rankwright.readers.words import (
    COUNT,
    KEY,
    RANKING,
    RESPONDENT,
    WEIGHT,
    Words,
)

_TALLY = Words("n votes voters numberofvoters numberofvotes anzahl stimmen effectif voix votos")
_AS_WE_WRITE = ["ranking", "item", "rank", "weight"]


class Weighed(NamedTuple):
    """This holds a reading with its kind of weights, and the reason for that kind."""

    reading: Reading
    reason: str


def with_key(
    scene: Scene, reading: Reading, entries: Entries, respondent_table: Table | None
) -> Reading:
    """Add the column that names the respondents, if each row is one person's."""
    is_by_row = entries.entry_rows is None and entries.weights is None and not entries.respondent
    if "respondent" in reading.roles or not is_by_row:
        return reading
    table = scene.table
    used = [column for column in table.columns if column.name in reading.columns]
    first = table.columns[0]
    is_free = first not in used and first.name not in reading.unused
    is_unique = is_free and len(first.values) == len(table)
    may_be_key = is_unique and not holds_dates(first) and not (WEIGHT | _TALLY).match(first.header)
    key = scene.respondent(used) or (
        first if may_be_key and _is_key(first, respondent_table) else None
    )
    if key is None and respondent_table is not None:
        if may_be_key:
            advice = [Advice("If it is", {"id": first.name})]
            advice.append(Advice("To match people by their row", {"unused": [first.name]}))
            raise table.error(f"it is unclear whether '{first.name}' is the key.", advice=advice)
        refuse_unclear_rows(table, respondent_table)
    return reading.with_roles(roles(respondent=key))


def refuse_unclear_rows(table: Table, respondent_table: Table) -> None:
    """Refuse to match people by row number if it is unclear whether an empty row is a person."""
    serials = table.serials(np.arange(len(table)))
    empty = np.flatnonzero(serials != np.arange(1, len(table) + 1))
    if (
        len(empty)
        and not table.dropped
        and len(respondent_table) == len(table)
        and respondent_table.columns[0].holds_row_numbers
    ):
        raise table.error(
            f"the row above is empty, and {respondent_table.source} has a row only for each "
            "filled one, so it is unclear who is who. Give the survey a column 'id', or delete "
            "its empty rows.",
            empty[0],
        )


def _is_key(column: Column, respondent_table: Table | None) -> bool:
    """Return whether a column of distinct values is a key, and not ages or durations."""
    is_named = not column.header or (KEY | RESPONDENT | RANKING).occur_in(column.header)
    if is_named or not column.is_numeric or column.holds_row_numbers:
        return True
    if respondent_table is None:
        numbers = column.mapped(parse_rank)
        return len(numbers) > 4 and bool(np.all(np.diff(numbers) == 1))
    key = respondent_table.columns[0]
    return folded(key.header) == folded(column.header) or set(key.values) == set(column.values)


def with_weight(
    scene: Scene, reading: Reading, entries: Entries, respondent_table: Table | None
) -> Reading:
    """Add a column that has a usual name for weights, unless the user says otherwise."""
    if scene.options.weight or entries.weights is not None:
        return reading
    column = _weight_column(scene, reading, respondent_table)
    if column is None:
        return reading
    reading = reading.with_roles(roles(weight=column))
    weights = weights_in(column.name, entries, people_of(entries, reading), respondent_table)
    if not reading.weight_kind and not _look_like_weights(scene, reading, entries, weights):
        raise scene.table.error(
            f"it is unclear whether '{column.name}' weighs the rankings. Its numbers, from "
            f"{weights.min():g} to {weights.max():g}, neither average about 1 nor count distinct "
            "rankings.",
            advice=[Advice("If it does", {"weight": column.name}), NO_WEIGHT],
        )
    return reading


def with_weight_kind(reading: Reading, entries: Entries, respondent_table: Table | None) -> Weighed:
    """Decide whether the weights are frequencies or sampling weights, and say why."""
    if reading.weight_kind:
        return Weighed(reading, "that was asked for")
    if "weight" not in reading.roles:
        return Weighed(reading, "they are counts")
    (name,) = reading.roles["weight"]
    weights = weights_in(name, entries, people_of(entries, reading), respondent_table)
    kind, reason = _kind_of(name, weights, reading)
    return Weighed(replace(reading, weight_kind=kind), reason)


def _weight_column(scene: Scene, reading: Reading, respondent_table: Table | None) -> Column | None:
    options = scene.options
    taken = {*reading.columns, *options.unused, *options.varying, *options.categorical}
    used = [column for name in taken for column in scene.table.called(name)]
    if usual := scene.table.find(WEIGHT, used):
        return usual
    if respondent_table:
        used_there = [column for name in taken for column in respondent_table.called(name)]
        if usual := respondent_table.find(WEIGHT, used_there):
            return None if COUNT.match(usual.header) else usual
    tally = scene.table.find(_TALLY, used)
    if tally is None or ("respondent" in reading.roles and scene.respondent([])):
        return None
    counts_items = "item" in reading.roles and folded(tally.header) != "n"
    if counts_items or not all(text.isdecimal() and len(text) < 12 for text in tally.values):
        return None
    # R calls a count `n`, but so do people who number their rows.
    return None if np.isin(np.diff(tally.mapped(int)), (0, 1)).all() else tally


def _look_like_weights(scene: Scene, reading: Reading, entries: Entries, weights: Array) -> bool:
    """Return whether the numbers average about 1, or look like counts of distinct rankings."""
    if [column.name for column in scene.table.columns[:4]] == _AS_WE_WRITE:
        return True
    answered = np.bincount(entries.ranking, minlength=len(weights)) > 0
    weights = weights[answered]
    if np.all(weights == 1) or (weights % 1).any():
        return bool(0.75 <= weights.mean() <= 1.33)
    # A sum of hashes, one for each item at its rank, tells the rankings apart.
    ranks, _ = pd.factorize(entries.rank)
    fingerprints = np.zeros(len(answered), dtype=np.uint64)
    np.add.at(
        fingerprints, entries.ranking, pd.util.hash_array(ranks * len(entries.items) + entries.item)
    )
    if len(pd.unique(fingerprints[answered])) < len(weights):
        return False
    is_count = (COUNT | _TALLY).match(reading.roles["weight"][0])
    if not is_count and scene.respondent([]):
        return False
    if np.log(2 * len(weights)) >= lgamma(len(entries.items) + 1):
        return True  # most of the possible orders, once each
    if not is_count and weights.min() > max(2, weights.max() / 4):
        return False  # such as kilograms
    others = [
        column
        for column in scene.free
        if column.name not in reading.columns and len(column.values) > 1
    ]
    is_sorted = np.all(np.diff(weights) <= 0) or np.all(np.diff(weights) >= 0)
    has_shape = is_sorted or weights.max() > 12 or np.mean(weights == 1) >= 0.5
    return bool(has_shape and weights.min() > 0 and (is_count or not others))


def _kind_of(name: str, weights: Array, reading: Reading) -> tuple[str, str]:
    if (COUNT | _TALLY).match(name):
        return "frequency", "they are counts"
    if (weights % 1).any():
        return "sampling", "some are not whole numbers"
    keys = reading.roles.get("respondent", ())
    if any(not RANKING.match(key) and not key.startswith("column ") for key in keys):
        return "sampling", "they belong to named respondents"
    return "frequency", "they are whole numbers on rows that name no respondent"
