"""This module recognises layout `choices` with columns such as `price.Bus` and `price.Car`.

There, Bus and Car are the *options*, and the price is an attribute. `scene.options` is something
else: the user's settings for reading the table.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from rankwright.readers.cells import folded, is_missing
from rankwright.readers.guess.item_choice import rank_patterns_in
from rankwright.readers.guess.offers import ShownItems, names_in, rows_differ, share_names
from rankwright.readers.guess.option_columns import (
    says_availability,
    with_available,
    with_option_columns,
)
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.guess.row_tasks import task_of
from rankwright.readers.layouts.tasks import VARYING
from rankwright.readers.picks import is_no_pick
from rankwright.readers.reading import ABSENT, Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.words import ANSWER, AVAILABLE, CHOSEN, WORST, tokens

_MOST_OPTIONS = 100


class _Options(NamedTuple):
    """This holds the options' names, and each attribute's columns.

    `attributes` has a column for every option. `partial` has the attributes that only some options
    have, with a column's name or `ABSENT` for each option.
    """

    names: list[str]
    attributes: dict[str, list[Column]]
    partial: dict[str, list[str]]


def propose(scene: Scene) -> list[Proposal]:
    """Propose a reading for each column that picks among options which the headers name.

    The `scene` holds the table and the user's settings. Its `free` columns are those to which the
    user gave no other role.
    """
    proposals = []
    in_headers = {word for column in scene.table.columns for word in tokens(column.header)}
    for pick in scene.free:
        is_named = scene.options.columns or (ANSWER | CHOSEN | WORST).occur_in(pick.header)
        words = {word for text in pick.values[:9] if not is_no_pick(text) for word in tokens(text)}
        may_pick = is_named or (words <= in_headers and not (pick.is_numeric or scene.options.best))
        options = (
            _options(scene, pick) if may_pick and 1 < len(pick.values) <= _MOST_OPTIONS else None
        )
        if not options or any(map(_are_ranks_or_sides, options.attributes.values())):
            continue
        proposal = _proposal(scene, pick, options)
        if is_named:
            proposals.append(proposal)
        elif len(options.attributes) > 1:  # its cells name the options, whatever its header
            note = f"Column '{pick.name}' was taken to say which option was picked."
            proposals.append(replace(proposal, strength=ProposalStrength.FITS).noting(note))
    return proposals


def _options(scene: Scene, pick: Column) -> _Options | None:
    """Return the options that the headers name and `pick` picks.

    If several sets of options fit, the one with the most attributes is taken.
    """
    by_names: dict[frozenset[str], dict[str, dict[str, Column]]] = {}
    by_stem = _by_stem(scene, pick)
    for stem, members in by_stem.items():
        are_names = all(
            len(name) > 1 and not name.isdecimal() and not AVAILABLE.match(name) for name in members
        )
        if len(members) > 1 and are_names:
            by_names.setdefault(frozenset(map(folded, members)), {})[stem] = members
    picked = _names_picked(pick)
    fitting = [names for names in by_names if picked <= names]
    if pick.is_numeric and not fitting:
        fitting = [
            names
            for names in by_names
            if len(by_names[names]) > 1 and len(picked - {"0"}) <= len(names)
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
    partial = {}
    for stem, members in by_stem.items():
        own = {folded(name): column.name for name, column in members.items()}
        if own.keys() < set(map(folded, names)):
            partial[stem] = [own.get(folded(name), ABSENT) for name in names]
    return _Options(names, attributes, partial)


def _names_picked(pick: Column) -> set[str]:
    return {name for name in names_in(pick) if not is_no_pick(name)}


def _are_ranks_or_sides(columns: list[Column]) -> bool:
    """Return whether the columns rank the options or name the two sides of a duel."""
    if columns[0].is_numeric:
        return rank_patterns_in(columns, None).is_conclusive
    return len(columns) == 2 and rows_differ(columns) and share_names(columns)


def _proposal(scene: Scene, pick: Column, options: _Options) -> Proposal:
    names, attributes, partial = options
    blanks = [text for text in pick.values if is_no_pick(text) and text not in names]
    task = task_of(ShownItems.fixed(names, len(scene.table)), pick)
    reading = Reading("maxdiff" if task.worst else "choices", task.roles)
    explained = [column for columns in attributes.values() for column in columns]
    reading = with_words(reading, {"": blanks})  # the meaning "" is no answer
    # The pick's column gives it a title, and no weaker proposal may use the attributes' columns.
    proposal = Proposal(reading, ProposalStrength.NAMED, names=[pick.name], explains=explained)
    proposal = with_option_columns(scene, proposal, attributes)
    if not scene.options.varying:
        proposal = replace(proposal, reading=_all_varying(scene, proposal.reading, attributes))
    proposal = replace(proposal, reading=_with_partial(scene, proposal.reading, partial))
    # Numbers have to be given their options, which the parser asks for. They are only a hint that
    # these are choices, unless columns of availability confirm it.
    is_settled = _names_picked(pick) - {"0"} <= {*map(folded, names), *scene.stated}
    is_sure = is_settled or "available" in proposal.reading.roles
    return proposal if is_sure else replace(proposal, strength=ProposalStrength.HINTED)


def _with_partial(scene: Scene, reading: Reading, partial: dict[str, list[str]]) -> Reading:
    """Add the attributes of only some options: those asked for, or else those of two or more."""
    for stem, names in partial.items():
        columns = [scene.table.named(name) for name in names if name != ABSENT]
        is_usual = (
            len(columns) > 1 and not scene.options.varying and stem not in scene.options.unused
        )
        if not set(columns) <= set(scene.free):
            continue
        if len(columns) > 1 and all(map(says_availability, columns)):
            reading = with_available(reading, columns).with_roles({"available": names})
        elif tokens(stem) in map(tokens, scene.varying) or (
            is_usual and all(column.filled().all() for column in columns)
        ):
            reading = reading.with_roles({VARYING + stem: names})
    return reading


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
