"""This module recognises layout `choices` with columns such as `price.Bus` and `price.Car`.

There, Bus and Car are the *options*, and the price is an attribute. `scene.options` is something
else: the user's settings for reading the table.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from rankwright.errors import listing
from rankwright.readers.cells import folded, is_missing
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.item_choice import rank_patterns_in
from rankwright.readers.guess.offers import ShownItems, names_in, rows_differ, share_names
from rankwright.readers.guess.option_columns import with_option_columns
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.guess.row_tasks import task_of
from rankwright.readers.layouts.tasks import VARYING
from rankwright.readers.picks import is_no_pick, position_names
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.words import ANSWER, CHOSEN

_MOST_OPTIONS = 100


class _Options(NamedTuple):
    """This holds the options' names and, for each attribute, a column for each option."""

    names: list[str]
    attributes: dict[str, list[Column]]


def propose(scene: Scene) -> list[Proposal]:
    """Propose a reading for each column that picks among options which the headers name.

    The `scene` holds the table and the user's settings. Its `free` columns are those to which the
    user gave no other role.
    """
    proposals = []
    for pick in scene.free:
        is_named = scene.options.columns or (ANSWER | CHOSEN).occur_in(pick.header)
        options = (
            _options(scene, pick) if is_named and 1 < len(pick.values) <= _MOST_OPTIONS else None
        )
        if options and not any(map(_are_ranks_or_sides, options.attributes.values())):
            proposals.append(_proposal(scene, pick, options))
    return proposals


def _options(scene: Scene, pick: Column) -> _Options | None:
    """Return the options that the headers name and `pick` picks.

    If several sets of options fit, the one with the most attributes is taken.
    """
    by_names: dict[frozenset[str], dict[str, dict[str, Column]]] = {}
    for stem, members in _by_stem(scene, pick).items():
        are_names = all(len(name) > 1 and not name.isdecimal() for name in members)
        if len(members) > 1 and are_names:
            by_names.setdefault(frozenset(map(folded, members)), {})[stem] = members
    picked = _names_picked(pick)
    fitting = [names for names in by_names if picked <= names]
    if pick.is_numeric and not fitting:
        fitting = [
            names for names in by_names if len(by_names[names]) > 1 and len(picked) <= len(names)
        ]
    if not fitting:
        return None
    stems = by_names[max(fitting, key=lambda names: (len(by_names[names]), len(names)))]
    spellings = {folded(text): text for text in pick.values}
    names = [spellings.get(folded(name), name) for name in next(iter(stems.values()))]
    attributes = {}
    for stem, members in stems.items():
        by_name = {folded(name): column for name, column in members.items()}
        attributes[stem] = [by_name[folded(name)] for name in names]
    return _Options(names, attributes)


def _names_picked(pick: Column) -> set[str]:
    return {name for name in names_in(pick) if not is_no_pick(name)}


def _are_ranks_or_sides(columns: list[Column]) -> bool:
    """Return whether the columns rank the options or name the two sides of a duel."""
    if columns[0].is_numeric:
        return rank_patterns_in(columns, None).is_conclusive
    return len(columns) == 2 and rows_differ(columns) and share_names(columns)


def _proposal(scene: Scene, pick: Column, options: _Options) -> Proposal:
    names, attributes = options
    blanks = [text for text in pick.values if is_no_pick(text) and text not in names]
    reading = Reading("choices", task_of(ShownItems.fixed(names, len(scene.table)), pick).roles)
    explained = [column for columns in attributes.values() for column in columns]
    reading = with_words(reading, {"": blanks})  # the meaning "" is no answer
    # The pick's column gives it a title, and no weaker proposal may use the attributes' columns.
    proposal = Proposal(reading, ProposalStrength.NAMED, names=[pick.name], explains=explained)
    proposal = with_option_columns(scene, proposal, attributes)
    if not scene.options.varying:
        proposal = replace(proposal, reading=_all_varying(scene, proposal.reading, attributes))
    # It is settled if each pick is an option's name, or a word whose meaning the user stated.
    if _names_picked(pick) <= {*map(folded, names), *scene.stated}:
        return proposal
    in_order = [
        f"{meaning}={number}" for number, meaning in enumerate(position_names(len(names)), 1)
    ]
    # Columns of availability confirm that these are choices. Without them it is only a hint.
    strength = (
        ProposalStrength.NAMED if "available" in proposal.reading.roles else ProposalStrength.HINTED
    )
    return replace(proposal, strength=strength).doubting(
        f"it is unclear which of {listing(names)} the numbers in '{pick.name}' stand for.",
        Advice("If they count them in that order", {"results": in_order}),
    )


def _by_stem(scene: Scene, pick: Column) -> dict[str, dict[str, Column]]:
    """Split each header into an attribute and an option in every way, and in both orders."""
    stems: dict[str, dict[str, Column]] = {}
    for column in scene.table.columns:
        header = column.header.removesuffix("]") if column is not pick else ""
        for gap in list(re.finditer(r"[._: \[]+", header))[:6]:
            opening, rest = header[: gap.start()], header[gap.end() :]
            stems.setdefault(opening, {})[rest] = column
            stems.setdefault(rest, {})[opening] = column
    return stems


def _all_varying(scene: Scene, reading: Reading, attributes: dict[str, list[Column]]) -> Reading:
    """Add as varying those of the remaining attributes that have the fewest blank cells."""
    taken = {*reading.columns, *scene.options.unused}
    blanks = {
        stem: sum(int(column.mapped(is_missing, bool).sum()) for column in family)
        for stem, family in attributes.items()
        if not taken & {stem, *(column.name for column in family)}
    }
    complete = [stem for stem in blanks if blanks[stem] == min(blanks.values())]
    return reading.with_roles(roles(**{VARYING + stem: attributes[stem] for stem in complete}))
